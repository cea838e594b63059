import pytest
from tests.helpers.scenarios import TRIP, play

from anchorlab.protocol import events

IN_CONFLICT = """
- cut: realm
- say: {surface: desktop, text: A, reply: Ok, remember: {budget: 800}}
- say: {surface: desktop, text: B, reply: Ok, remember: {budget: 900, seat: aisle}}
- wait: settled
- edit_remote: {conversation: trip, key: budget, value: 600}
- heal: realm
- wait: settled
- expect: {conversation: trip, memory: {budget: pending, seat: synced}, recall: {budget: 900, seat: aisle}}
"""


def states(runner, key):
    return [
        (e.record.version, e.record.state) for e in runner.events.of(events.ReplicationUpdated) if e.record.key == key
    ]


def test_keep_local_stays_a_conflict_until_realm_accepts_and_later_writes_follow():
    runner = play(IN_CONFLICT + "- resolve: {surface: desktop, key: budget, keep: local}")
    assert states(runner, "budget")[2:] == [(1, "conflict"), (1, "conflict"), (1, "synced"), (2, "synced")]
    assert runner.world.realm_store.facts.get(*TRIP, "budget").value == "900"


def test_keep_remote_invalidates_the_writes_behind_it_and_adopts_realms_value():
    runner = play(IN_CONFLICT + "- resolve: {surface: desktop, key: budget, keep: remote}")
    assert states(runner, "budget")[3:] == [(1, "invalidated"), (2, "invalidated"), (3, "synced")]
    assert runner.world.runtime_store.recall(TRIP)["budget"] == "600"


def test_keep_local_meets_a_newer_edit_as_a_new_conflict():
    runner = play(
        IN_CONFLICT
        + "- resolve: {surface: desktop, key: budget, keep: local}\n"
        + "- edit_remote: {conversation: trip, key: budget, value: 500}"
    )
    conflict = runner.world.surfaces["desktop"].client.thread.conflicts["budget"]
    assert (conflict.value, conflict.remote_value, conflict.keeping_local) == ("800", "500", False)


def test_resolving_what_is_not_a_conflict_is_refused():
    play("""
        - resolve: {surface: desktop, key: budget, keep: local}
        - wait: settled
        - expect: {surface: desktop, error: failed_precondition}
    """)


def test_writes_to_one_key_never_conflict_when_acks_are_lost():
    runner = play("""
        - drop: {link: realm, frame: ack, count: 9}
        - say: {surface: desktop, text: A, reply: Ok, remember: {n: 1}}
        - say: {surface: desktop, text: B, reply: Ok, remember: {n: 2}}
        - wait: 1500ms
        - crash: realm
        - launch: realm
    """)
    assert states(runner, "n") == [(1, "pending"), (2, "pending"), (1, "synced"), (2, "synced")]


def test_the_backlog_counts_attempts_through_a_crash():
    play_on = play("""
        - drop: {link: realm, frame: replicate, count: 3}
        - say: {surface: desktop, text: A, reply: Ok, remember: {n: 1}}
        - wait: 1500ms
        - crash: runtime
        - launch: runtime
        - edit_remote: {conversation: trip, key: n, value: 2}
    """)
    assert [entry.attempts for entry in play_on.world.runtime_store.backlog.rows(*TRIP)] == [4]


def test_a_bar_withdraws_a_synced_value_and_invalidates_later_writes():
    runner = play("""
        - say: {surface: desktop, text: A, reply: Ok, remember: {pin: 1}}
        - wait: settled
        - invalidate: {conversation: trip, key: pin, reason: secret}
        - wait: settled
        - expect: {conversation: trip, memory: {pin: invalidated}, recall: {}}
        - cut: realm
        - say: {surface: desktop, text: B, reply: Ok, remember: {pin: 2}}
        - wait: settled
        - expect: {conversation: trip, memory: {pin: invalidated}, recall: {}}
    """)
    assert states(runner, "pin") == [(1, "pending"), (1, "synced"), (2, "invalidated"), (3, "invalidated")]
    assert runner.events.of(events.ReplicationUpdated)[-1].record.reason == "secret"


def test_realm_keeps_changes_to_a_conversation_that_nobody_has_opened():
    play("""
        - crash: runtime
        - edit_remote: {conversation: later, key: hotel, value: Gion}
        - invalidate: {conversation: later, key: pin}
        - crash: realm
        - launch: realm
        - launch: runtime
        - wait: settled
        - start: {surface: desktop, conversation: later}
        - say: {surface: desktop, text: A, reply: Ok, remember: {pin: 1}}
        - wait: settled
        - expect: {conversation: later, memory: {hotel: synced, pin: invalidated}, recall: {hotel: Gion}}
    """)


@pytest.mark.parametrize("fault", ["drop", "duplicate", "reorder"])
def test_remote_edits_take_effect_once_and_in_order(fault):
    runner = play(f"""
        - wait: 1s
        - {fault}: {{link: realm, frame: memory}}
        - edit_remote: {{conversation: trip, key: a, value: 1}}
        - edit_remote: {{conversation: trip, key: b, value: 2}}
        - edit_remote: {{conversation: trip, key: a, value: 3}}
    """)
    assert [event.record.value for event in runner.events.of(events.ReplicationUpdated)] == ["1", "2", "3"]


def test_a_realm_slower_than_the_ping_timeout_still_gets_the_backlog():
    play("""
        - delay: {link: realm, by: 8s}
        - say: {surface: desktop, text: A, reply: Ok, remember: {n: 1}}
        - wait: settled
        - expect: {conversation: trip, memory: {n: synced}, stored: [A, Ok]}
    """)
