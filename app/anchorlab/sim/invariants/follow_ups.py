"""`once`, for follow-ups: each that a completed reply promised arrives, not early, and not twice."""

from typing import TYPE_CHECKING

from anchorlab.protocol import events
from anchorlab.protocol.agent import Chunk
from anchorlab.protocol.content import FollowUp
from anchorlab.protocol.values import Key
from anchorlab.sim.invariants.base import Invariant, on_emitted, quote
from anchorlab.sim.invariants.ledger import Ledger
from anchorlab.sim.invariants.phrases import _

if TYPE_CHECKING:
    from anchorlab.sim.invariants.monitor import Monitor


class FollowUpOnce(Invariant):
    name = "once"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._promised: dict[str, FollowUp] = {}  # by the id of a turn that has not ended yet
        self._owed: dict[Key, list[tuple[int, str]]] = {}  # when each is due, and its text
        for key, row in self.world.runtime_store.follow_ups.find():
            self._owed.setdefault(key, []).append((row.due_ms, row.text))

    def produced(self, turn_id: str, chunk: Chunk) -> None:
        if chunk.follow_up is not None:
            self._promised[turn_id] = chunk.follow_up

    @on_emitted(events.TurnEnded)
    def _is_owed(self, ledger: Ledger, event: events.TurnEnded) -> None:
        promised, turn, now_ms = self._promised.pop(event.turn_id, None), event.turn, self.world.clock.now_ms
        if ledger.status == "active" and promised is not None and turn.state == "completed":
            self._owed.setdefault(ledger.conversation, []).append((now_ms + promised.after, promised.text))
        elif ledger.status == "active" and turn.follow_up and turn.cause == "restart":
            self._owed.setdefault(ledger.conversation, []).append((now_ms, "the one that a crash cut off"))

    @on_emitted(events.AnchorClosed, events.AnchorDeleted)
    def _is_cancelled(self, ledger: Ledger, event: events.Event) -> None:
        self._owed.pop(ledger.conversation, None)

    @on_emitted(events.TurnAccepted)
    def _was_due(self, ledger: Ledger, event: events.TurnAccepted) -> None:
        if event.turn.follow_up:
            owed = self._owed.get(ledger.conversation)
            if owed and min(owed)[0] <= self.world.clock.now_ms:
                owed.remove(min(owed))
            else:
                self.fail(
                    "runtime", _("a follow-up came in {title}").fill(title=quote(ledger.title)), _("none was due")
                )

    def at_rest(self) -> None:
        for owed in self._owed.values():
            if owed and min(owed)[0] < self.world.clock.now_ms:
                self.fail(
                    "runtime",
                    _("the follow-up {text} never came").fill(text=quote(min(owed)[1])),
                    _("it is past its time"),
                )
