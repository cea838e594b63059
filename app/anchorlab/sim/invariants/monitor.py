"""Keeps the ledgers, and runs each invariant on the events that it watches."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from anchorlab.protocol.events import EVENT_TYPES, AnchorDeleted, Event
from anchorlab.protocol.frames import Answer, Numbered, Open
from anchorlab.protocol.observer import Observer
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Anchor, Key
from anchorlab.sim.invariants.base import Invariant, Violation
from anchorlab.sim.invariants.consistency import Agreement, Freshness
from anchorlab.sim.invariants.durability import Durable, Once, Replication
from anchorlab.sim.invariants.effects import Effect
from anchorlab.sim.invariants.erasure import Erased
from anchorlab.sim.invariants.follow_ups import FollowUpOnce
from anchorlab.sim.invariants.identity import Identity, Isolation
from anchorlab.sim.invariants.ledger import Ledger
from anchorlab.sim.invariants.phrases import _
from anchorlab.sim.invariants.turns import OneTurn, Prefix, Speech, Stop
from anchorlab.sim.invariants.unread import Unread

if TYPE_CHECKING:
    from anchorlab.sim.world import World

INVARIANTS: tuple[type[Invariant], ...] = (
    Identity,
    Isolation,
    Once,
    Prefix,
    OneTurn,
    Stop,
    Durable,
    Replication,
    Speech,
    Freshness,
    Agreement,
    Effect,
    Unread,
    Erased,
    FollowUpOnce,
)
INVARIANT_NAMES = tuple(dict.fromkeys(invariant.name for invariant in INVARIANTS))
_REPORTS_EACH = 20  # a flaw may break an invariant at every event


class Monitor(Observer):
    part_of_world = True

    def __init__(self, world: "World") -> None:
        self.world = world
        self.violations: list[Violation] = []
        self.ledgers: dict[str, Ledger] = {}  # by anchor id
        self.by_conversation: dict[Key, Ledger] = {}  # without the deleted ones
        self._opened: Key | None = None
        self._invariants = [invariant(self) for invariant in INVARIANTS]
        self._on_emitted, self._on_applied = self._checks("on_emitted"), self._checks("on_applied")
        for observer in (self, *self._invariants):
            world.hooks.add(observer)

    def report(self, violation: Violation) -> None:
        if sum(other.invariant == violation.invariant for other in self.violations) < _REPORTS_EACH:
            self.violations.append(violation)

    def report_stuck(self, outstanding: str) -> None:
        happened = _("with every fault healed it still waits for {outstanding}").fill(outstanding=outstanding)
        self._invariants[INVARIANTS.index(Agreement)].fail(
            "runtime", happened, _("all should converge with no relaunch")
        )

    def check_at_rest(self) -> None:
        for invariant in self._invariants:
            invariant.at_rest()
        if self.world.auditor:
            self.world.auditor.at_rest()

    def decided(self, sender: str, request: Numbered, refusal: Refusal | None) -> None:
        self._opened = request.conversation if isinstance(request, Open) and refusal is None else None

    def loaded(self, anchor: Anchor, epoch: int) -> None:
        anchor_id = anchor.conversation_anchor_id
        if anchor_id not in self.ledgers:
            ledger = Ledger(anchor, self.world.runtime_store, is_new=anchor.conversation == self._opened)
            self.ledgers[anchor_id] = self.by_conversation[anchor.conversation] = ledger
        self.ledgers[anchor_id].begin_epoch(epoch, self.world.clock.now_ms)

    def emitted(self, event: Event) -> None:
        ledger = self.ledgers[event.conversation_anchor_id]
        for check in self._on_emitted[type(event)]:
            check(ledger, event)
        ledger.apply(event, self.world.clock.now_ms)
        if type(event) is AnchorDeleted:
            del self.by_conversation[ledger.conversation]

    def applied(self, surface: str, event: Event) -> None:
        client, ledger = self.world.surfaces[surface].client, self.ledgers[event.conversation_anchor_id]
        for check in self._on_applied[type(event)]:
            check(client, ledger, event)

    def answered(self, surface: str, answer: Answer) -> None:
        client = self.world.surfaces[surface].client
        assert client is not None
        ledger = self.ledgers[client.thread.anchor_id] if client.thread else None
        for invariant in self._invariants:
            invariant.took(client, ledger, answer)

    def _checks(self, moment: str) -> dict[type[Event], list[Callable[..., None]]]:
        return {
            kind: [getattr(self._invariants[index], name) for index, name in checks]
            for kind, checks in _watchers(moment).items()
        }


@cache
def _watchers(moment: str) -> dict[type[Event], list[tuple[int, str]]]:
    return {
        kind: [
            (index, name)
            for index, invariant in enumerate(INVARIANTS)
            for name, member in vars(invariant).items()
            if issubclass(kind, getattr(member, moment, ()))
        ]
        for kind in EVENT_TYPES.values()
    }
