"""`effect`: a tool acts at most once, never without its approval, and the thread shows that it did."""

from typing import TYPE_CHECKING

from anchorlab.protocol import events, frames
from anchorlab.protocol.content import ToolStep
from anchorlab.protocol.lifecycles import CALL_TRANSITIONS
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Key
from anchorlab.sim.invariants.base import Invariant, on_emitted, quote
from anchorlab.sim.invariants.ledger import Ledger
from anchorlab.sim.invariants.phrases import _

if TYPE_CHECKING:
    from anchorlab.sim.invariants.monitor import Monitor


class Effect(Invariant):
    name = "effect"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._acted: set[str] = set()  # call ids
        self._approved = ""  # the call that the last request said yes to

    def decided(self, sender: str, request: frames.Numbered, refusal: Refusal | None) -> None:
        self._approved = request.call_id if isinstance(request, frames.Approve) and refusal is None else ""

    def took_effect(self, conversation: Key, call_id: str, name: str) -> None:
        call = self.monitor.by_conversation[conversation].open_calls.get(call_id)
        if call_id in self._acted or call is None:
            self.fail(
                "runtime",
                _("the tool {name} acted again").fill(name=quote(name)),
                _("a call has one effect, which the thread shows"),
            )
        elif call.state != "running":
            self.fail("runtime", _("the tool {name} acted").fill(name=quote(name)), _("nobody had approved it"))
        self._acted.add(call_id)

    @on_emitted(events.CallUpdated)
    def _moves_legally(self, ledger: Ledger, event: events.CallUpdated) -> None:
        call, changes = event.call, ledger.calls.get(event.call.call_id)
        before = changes[-1][1] if changes else None
        happened = _("the call to {name} became {state}").fill(name=quote(call.name), state=call.state)
        if before is None:
            if call.state != ("asking" if call.question else "running"):
                self.fail("runtime", happened, _("a call begins by asking, or by running if it has no question"))
        elif call.state not in CALL_TRANSITIONS[before.state]:
            self.fail("runtime", happened, _("it was {state}").fill(state=before.state))
        elif call.state == "running" and call.call_id != self._approved:
            self.fail("runtime", happened, _("nobody had approved it"))

    @on_emitted(events.TurnEnded)
    def _is_kept_in_the_reply(self, ledger: Ledger, event: events.TurnEnded) -> None:
        if ledger.calls and event.turn.cause != "deleted":
            for call in ledger.calls_of(event.turn_id):
                reply = ledger.message_at(call.position)
                steps = [part.call_id for part in reply.parts if isinstance(part, ToolStep)] if reply else []
                if call.call_id not in steps or call.state == "asking":
                    happened = _("turn {turn} ended without settling its call to {name}").fill(
                        turn=event.turn_id, name=quote(call.name)
                    )
                    self.fail("runtime", happened, _("the reply keeps every tool, and leaves no question open"))

    def at_rest(self) -> None:
        for ledger in self.monitor.by_conversation.values():
            acted = {effect.call_id for effect in self.world.outside.effects(ledger.conversation)}
            for call in (changes[-1][1] for changes in ledger.calls.values()):
                if call.state == "running" or (call.state == "done") != (call.call_id in acted):
                    should = _("it has had its effect") if call.call_id in acted else _("it has had no effect")
                    self.fail(
                        "runtime",
                        _("the call to {name} shows as {state}").fill(name=quote(call.name), state=call.state),
                        should,
                    )
