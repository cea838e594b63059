"""`prefix`, `one-turn`, `stop` and `speech`: how a turn runs, ends and sounds."""

import re
from typing import TYPE_CHECKING, Any

from anchorlab.protocol import events, frames, positions
from anchorlab.protocol.agent import Chunk, Prompt
from anchorlab.protocol.content import ToolStep
from anchorlab.protocol.lifecycles import TURN_TRANSITIONS
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Anchor, Message, Turn, turn_id_of
from anchorlab.sim import actions
from anchorlab.sim.invariants.base import Invariant, on_applied, on_emitted, quote
from anchorlab.sim.invariants.ledger import GLANCE_PARTS, Ledger
from anchorlab.sim.invariants.phrases import _
from anchorlab.surface.client import SurfaceClient

if TYPE_CHECKING:
    from anchorlab.sim.invariants.monitor import Monitor

_PRODUCTS = (events.ReasoningDelta, events.TextDelta, events.PartAdded, events.VoiceRequested)
_KEPT_ANSWERS = 1_024
_SPOKEN = GLANCE_PARTS.index("the position of the spoken turn")
_STARTS_WITH_A_WORD = re.compile(r"[*#_ ]{0,3}[^\W\d_]")


def _ends_with_a_tool(reply: Message) -> bool:
    """Whether a reply ends with a tool's step.

    A turn that fails, or that a restart cuts off, keeps its reply up to the last tool.
    """
    return bool(reply.parts) and isinstance(reply.parts[-1], ToolStep) and reply.parts[-1].at == len(reply.text)


class Prefix(Invariant):
    name = "prefix"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._produced: dict[str, str] = {}  # by turn id

    def loaded(self, anchor: Anchor, epoch: int) -> None:
        for turn_id, kept in self.monitor.ledgers[anchor.conversation_anchor_id].kept.items():
            self._produced.setdefault(turn_id, kept.text)

    def prompted(self, prompt: Prompt) -> None:
        self._produced[prompt.turn.turn_id] = ""
        if len(self._produced) > _KEPT_ANSWERS + len(self.monitor.ledgers):
            running = {ledger.running.turn_id for ledger in self.monitor.ledgers.values() if ledger.running}
            old = [turn_id for turn_id in self._produced if turn_id not in running]
            for turn_id in old[: len(old) // 2]:
                del self._produced[turn_id]

    def produced(self, turn_id: str, chunk: Chunk) -> None:
        self._produced[turn_id] = self._produced.get(turn_id, "") + chunk.text

    @on_emitted(events.MessageCommitted)
    def _commits_what_was_produced(self, ledger: Ledger, event: events.MessageCommitted) -> None:
        text, produced = event.message.text, self._produced.get(event.turn_id, "")
        if text != (produced[: len(text)] if _ends_with_a_tool(event.message) else produced):
            self.fail(
                "runtime",
                _("the reply was committed as {text}").fill(text=quote(text)),
                _("the agent wrote {text}").fill(text=quote(produced)),
            )
        self._is_unchanged("runtime", ledger, event.message)

    @on_applied(events.TextDelta)
    def _streams_a_prefix(self, client: SurfaceClient, ledger: Ledger, event: events.TextDelta) -> None:
        thread = client.follower.thread
        if thread is not None and thread.stream is not None:
            self._is_prefix(client.name, event.turn_id, thread.stream.text)

    def took(self, client: SurfaceClient, ledger: Ledger | None, answer: frames.Answer) -> None:
        if ledger is not None and isinstance(answer, frames.Excerpt):
            for message in answer.messages:
                self._is_unchanged(client.name, ledger, message)
        if isinstance(answer, frames.Snapshot) and answer.stream is not None:
            self._is_prefix(client.name, answer.stream.turn.turn_id, answer.stream.text)

    def _is_prefix(self, node: str, turn_id: str, text: str) -> None:
        produced = self._produced.get(turn_id)
        if produced is not None and not produced.startswith(text):
            self.fail(
                node,
                _("the reply reads {text}").fill(text=quote(text)),
                _("the agent wrote {text}").fill(text=quote(produced[: len(text)])),
            )

    def _is_unchanged(self, node: str, ledger: Ledger, message: Message) -> None:
        before = ledger.message_at(message.position)
        if before is not None and before != message:
            self.fail(
                node,
                _("a finished message reads {text}").fill(text=quote(message.text)),
                _("it was {text}").fill(text=quote(before.text)),
            )


class OneTurn(Invariant):
    name = "one-turn"

    @on_emitted(events.TurnAccepted, events.TurnStarted, events.TurnEnded)
    def _moves_legally(
        self, ledger: Ledger, event: events.TurnAccepted | events.TurnStarted | events.TurnEnded
    ) -> None:
        turn, before = event.turn, ledger.unfinished.get(event.turn_id)
        if turn.state == "accepted":
            changes = ledger.turns.get(turn.position)
            if changes and not (changes[-1][1].ended and changes[-1][1].attempt < turn.attempt):
                self.fail(
                    "runtime",
                    _("turn {turn} was accepted again").fill(turn=event.turn_id),
                    _("a turn is accepted once"),
                )
        elif before is None or turn.state not in TURN_TRANSITIONS[before.state]:
            was = before.state if before else _("not under way")
            self.fail(
                "runtime",
                _("turn {turn} became {state}").fill(turn=event.turn_id, state=turn.state),
                _("it was {state}").fill(state=was),
            )
        elif turn.state == "started":
            for other in ledger.unfinished.values():
                if other.state != "accepted" or other.position < turn.position:
                    self.fail(
                        "runtime",
                        _("turn {turn} started").fill(turn=event.turn_id),
                        _("turn {turn} should end first").fill(turn=other.turn_id),
                    )

    @on_emitted(*_PRODUCTS, events.MessageCommitted)
    def _only_the_running_turn_produces(self, ledger: Ledger, event: events.TurnEvent) -> None:
        turn = ledger.unfinished.get(event.turn_id)
        if turn is not None and turn is ledger.running:
            return
        if turn is None or not isinstance(event, events.MessageCommitted) or not _ends_with_a_tool(event.message):
            self.fail(
                "runtime", _("turn {turn} went on producing").fill(turn=event.turn_id), _("it is not the running turn")
            )

    def acted(self, action: Any) -> None:
        if action == actions.Launch("runtime") and not self.world.workspace.failure:
            for ledger in self.monitor.ledgers.values():
                in_this_epoch = self.world.runtime is not None and ledger.epoch == self.world.runtime.epoch
                for turn in ledger.unfinished.values():
                    if not in_this_epoch or (turn.state != "accepted" and turn is not ledger.running):
                        happened = _("turn {turn} runs on from an earlier epoch").fill(turn=turn.turn_id)
                        self.fail("runtime", happened, _("a restart should interrupt it"))

    def at_rest(self) -> None:
        for ledger in self.monitor.ledgers.values():
            for turn_id in ledger.unfinished if ledger.question is None else ():  # a question has no time limit
                self.fail("runtime", _("turn {turn} never ended").fill(turn=turn_id), _("each accepted turn ends once"))


class Stop(Invariant):
    name = "stop"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._stopping = ""  # the turn that a stop has named and not yet ended
        self._superseding = -1  # the tick at which a message came under the `interrupt` policy
        self._request: frames.Numbered | None = None  # the last that took effect

    def decided(self, sender: str, request: frames.Numbered, refusal: Refusal | None) -> None:
        self.at_rest()
        self._request = request if refusal is None else None
        if refusal is None and isinstance(request, frames.Stop):
            turn_id = turn_id_of(request.message_id, request.attempt)
            ledger = self.monitor.by_conversation.get(request.conversation)
            self._stopping = turn_id if ledger and turn_id in ledger.unfinished else ""
        elif (
            refusal is None and isinstance(request, frames.Say | frames.Retry) and self.world.setup.busy == "interrupt"
        ):
            self._superseding = self.world.clock.ticks

    @on_emitted(*_PRODUCTS, events.TurnStarted, events.TurnCompleted)
    def _nothing_follows_a_stop(self, ledger: Ledger, event: events.TurnEvent) -> None:
        if event.turn_id == self._stopping:
            self.at_rest()

    @on_emitted(events.TurnInterrupted)
    def _has_a_reason(self, ledger: Ledger, event: events.TurnInterrupted) -> None:
        turn = ledger.unfinished.get(event.turn_id)
        crashed = turn is not None and turn.state != "accepted" and turn is not ledger.running
        superseded = turn is ledger.running and self._superseding == self.world.clock.ticks
        if event.turn_id == self._stopping:
            self._stopping = ""
        elif not crashed and not superseded and not self._was_cancelled(ledger, event.turn):
            self.fail(
                "runtime",
                _("turn {turn} was interrupted").fill(turn=event.turn_id),
                _("nobody stopped it and it should run on"),
            )

    def _was_cancelled(self, ledger: Ledger, turn: Turn) -> bool:
        """Deleting ends any turn. Closing ends a question or a follow-up that has not begun; a message, a question."""
        if isinstance(self._request, frames.Delete):
            return True
        if ledger.running is None or ledger.running.turn_id != turn.turn_id:
            return turn.follow_up and ledger.status == "closed"
        reply = ledger.message_at(positions.reply_to(turn.position))
        last = reply.parts[-1] if reply and reply.parts else None
        had_asked = isinstance(last, ToolStep) and ledger.calls[last.call_id][-1][1].state == "cancelled"
        return had_asked and (ledger.status == "closed" or isinstance(self._request, frames.Say))

    def at_rest(self) -> None:
        if self._stopping:
            self.fail("runtime", _("turn {turn} went on").fill(turn=self._stopping), _("a stop had taken effect"))
            self._stopping = ""


class Speech(Invariant):
    name = "speech"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._stopped_here: dict[str, set[str]] = {}  # by surface: turns that it may rightly keep silent

    def acted(self, action: Any) -> None:
        if not isinstance(action, actions.Stop | actions.Launch):
            return
        if client := self.client_of(action.surface if isinstance(action, actions.Stop) else action.node):
            requests = (outgoing.request for outgoing in client.store.outbox.values())
            stopped = {turn_id_of(stop.message_id, stop.attempt) for stop in requests if isinstance(stop, frames.Stop)}
            self._stopped_here.setdefault(client.name, set()).update(stopped)
            if not client.error_is_news:  # a stop that could not be stored did not happen
                self._is_silent(client)

    @on_applied(events.InterruptAck, events.TurnFailed, events.TurnInterrupted)
    def _falls_silent(self, client: SurfaceClient, ledger: Ledger, event: events.TurnEvent) -> None:
        glance = ledger.glance(event.epoch, event.sequence)
        if glance is not None and glance[_SPOKEN] is None:
            self._is_silent(client)

    @on_emitted(events.MessageCommitted)
    def _words_are_spoken(self, ledger: Ledger, event: events.MessageCommitted) -> None:
        reply = event.message
        # An answer to a question, or a restart, silences what came before a tool.
        is_whole = not reply.stopped and not any(isinstance(part, ToolStep) for part in reply.parts)
        if is_whole and ledger.spoken is not ledger.running and _STARTS_WITH_A_WORD.match(reply.text):
            self.fail(
                "runtime",
                _("{text} was never spoken").fill(text=quote(reply.text)),
                _("a reply with words in it should be"),
            )

    @on_applied(events.VoiceRequested)
    def _speaks(self, client: SurfaceClient, ledger: Ledger, event: events.VoiceRequested) -> None:
        due = event.start_ms + event.duration_ms > self.world.clock.now_ms
        if due and client.speech is None and event.turn_id not in self._stopped_here.get(client.name, ()):
            self.fail(
                client.name,
                _("it is silent through {text}").fill(text=quote(event.text)),
                _("nobody stopped that reply"),
            )

    def _is_silent(self, client: SurfaceClient) -> None:
        if (speech := client.speech) is not None:
            self.fail(
                client.name,
                _("it goes on saying {text}").fill(text=quote(speech.sentences[-1].text)),
                _("it knows of the stop"),
            )
