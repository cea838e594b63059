"""The flaws break ten of the invariants. These planted bugs break `durable`, and the other clauses of the rest."""

import re

import pytest
from msgspec.structs import replace
from tests.helpers.scenarios import runner_for

from anchorlab.realm.realm import Realm
from anchorlab.runtime.conversation import Conversation
from anchorlab.runtime.memory import MemoryBank
from anchorlab.runtime.presentation import Presentation
from anchorlab.runtime.replicator import Replicator
from anchorlab.runtime.turns import Turns
from anchorlab.sim.flaws import FLAWS
from anchorlab.sim.invariants.monitor import INVARIANT_NAMES
from anchorlab.surface.thread import Thread
from anchorlab.workspace.table import Table

STEPS = """
- say: {surface: desktop, text: A, reply: One two three., remember: {pin: 1, seat: 2}}
- wait: settled
- invalidate: {conversation: trip, key: pin}
- say: {surface: desktop, text: B, reply: Four five six., pace: 1}
- wait: {event: turn.text_delta, surface: desktop}
- stop: desktop
- wait: settled
- type: {surface: desktop, text: A draft}
- crash: desktop
- launch: desktop
- say: {surface: desktop, text: C, reply: Seven.}
"""


def nothing(*arguments):
    pass


def without(owner, method, when):
    original = getattr(owner, method)
    return owner, method, lambda self, *arguments: None if when(self, *arguments) else original(self, *arguments)


def changed(owner, method, change):
    original = getattr(owner, method)
    return owner, method, lambda self, *arguments: change(original(self, *arguments))


def unsaved(table):
    return without(Table, "put", lambda self, *_: self._model.__name__ == table)


def reworded(snapshot):
    return replace(snapshot, messages=[replace(message, text="Other") for message in snapshot.messages])


BUGS = {
    "Realm acknowledges a message that it did not store": ("durable", unsaved("RealmMessage")),
    "Realm acknowledges a write that it did not store": ("durable", unsaved("RealmFact")),
    "a draft is not stored": ("durable", unsaved("SurfaceDraft")),
    "an accepted message is ignored": ("once", (Turns, "say", nothing)),
    "a stop is ignored": ("stop", (Turns, "stop", nothing)),
    "a turn never starts": ("one-turn", (Turns, "_advance", nothing)),
    "nothing is spoken": ("speech", (Presentation, "_speak", nothing)),
    "a withdrawn fact is recalled": (
        "replication",
        (MemoryBank, "recall", lambda self: {r.key: r.value for r in self._store.newest_records(self._conversation)}),
    ),
    "a bar is ignored": ("replication", (MemoryBank, "take_notice", nothing)),
    "a write is never sent": ("replication", (Replicator, "replicate", nothing)),
    "a snapshot rewords the past": ("prefix", changed(Conversation, "snapshot", reworded)),
    "a snapshot lacks a reply": (
        "agreement",
        changed(Conversation, "snapshot", lambda s: replace(s, messages=s.messages[:1] + s.messages[2:])),
    ),
    "a snapshot lacks the facts": ("agreement", changed(Conversation, "snapshot", lambda s: replace(s, records=[]))),
    "a surface drops finished messages": ("agreement", (Thread, "_insert", nothing)),
    "Realm never answers": ("agreement", without(Realm, "_take", lambda self, frame: True)),
}


def test_the_steps_pass_with_no_bug():
    assert runner_for(STEPS).run().passed


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_breaks_its_invariant(bug, monkeypatch):
    invariant, patch = BUGS[bug]
    monkeypatch.setattr(*patch)
    runner = runner_for(re.sub(r"wait: .*", "wait: 1500ms", STEPS), f"violates: {invariant}")
    outcome = runner.run()
    assert outcome.passed, (outcome.message, [str(violation) for violation in runner.world.monitor.violations])


def test_every_invariant_is_seen_to_fail():
    assert {flaw.breaks for flaw in FLAWS.values()} | {name for name, _ in BUGS.values()} == set(INVARIANT_NAMES)


def test_a_violation_says_what_where_when_and_what_should_have_been():
    steps = "- duplicate: {link: desktop, frame: turn.text_delta}\n"
    steps += "- say: {surface: desktop, text: A, reply: one two}\n- wait: 1s"
    message = runner_for(steps, "flaws: [apply-duplicates]").run().message
    assert "prefix broke at 09:00:00.460 on desktop: the reply reads “one one ”, but the agent wrote “one ”." in message
    assert "agreement broke" in message
