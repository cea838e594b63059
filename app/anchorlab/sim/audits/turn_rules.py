"""The events that one conversation must emit. A request, a piece of an answer or another event makes some due.

Each event must be one that is due, and each that is due must come before the clock moves on.
"""

from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.clock import Clock
from anchorlab.protocol import events, frames, positions
from anchorlab.protocol.agent import Chunk, Prompt
from anchorlab.protocol.content import Call, Card, Picture, Tool, ToolStep
from anchorlab.protocol.values import Activity, BusyPolicy, Message, Script, Stream, Turn, message_id_of, turn_id_of
from anchorlab.sim.audits.memory_rules import MemoryRules
from anchorlab.sim.audits.mismatch import Mismatch, require_equal, shown
from anchorlab.sim.audits.record import ConversationRecord
from anchorlab.sim.audits.samples import TITLES
from anchorlab.sim.audits.speech_rules import SpeechRules, mouth_of

LISTENING_MS = 200
_SPOKEN = (events.ActivityRequested, events.VoiceRequested, events.LipsyncBatch)


class GoOn(Struct, frozen=True):
    """The runtime tells the agent to say a follow-up, or the rest of an answer."""

    turn_id: str
    script: Script
    said: str


class _FollowUp(NamedTuple):
    due_ms: int
    origin: str
    text: str


class TurnRules:
    def __init__(self, record: ConversationRecord, memory: MemoryRules, busy: BusyPolicy, clock: Clock) -> None:
        self.record, self.memory, self._busy, self._clock = record, memory, busy, clock
        self._due: list[tuple[type, dict[str, Any]]] = []  # a kind of event, and the fields that it must have
        self._speech = SpeechRules()
        self._scripts: dict[str, Script | None] = {}  # by message id
        self._started_ms: dict[str, int] = {}  # by turn id
        self._tools: dict[str, tuple[Tool, Script]] = {}  # by call id: the tool, and what the agent says after it
        self._results_ms: dict[str, int] = {}  # by the id of each running call
        self._follow_ups: dict[str, _FollowUp] = {}  # by the message id that each will have
        self._next_pose: tuple[str, Activity, int] | None = None  # its turn, and when
        self._just_started = self._finishing = False

    @property
    def _now_ms(self) -> int:
        return self._clock.now_ms

    @property
    def follow_ups_due(self) -> int:
        return len(self._follow_ups)

    def expect(self, kind: type, **fields: Any) -> None:
        self._due.append((kind, fields))

    def check_nothing_due(self) -> None:
        for kind, _ in self._due:
            name = f"`{events.name_of(kind)}`" if issubclass(kind, events.Event) else "the agent's prompt"
            raise Mismatch(_invariant_of(kind), "runtime", f"{name} did not come", "it was due")
        for record in self.memory.unannounced:
            raise Mismatch(
                "replication", "runtime", f"nothing says that {shown(record.key)} is {record.state}", "it is"
            )
        self._speech.check_all_spoken()

    def check_nothing_overdue(self) -> None:
        """Check that every event that was due has come. Call this once the clock has moved on."""
        self.check_nothing_due()
        if self.record.queue and not self.record.stream:
            raise Mismatch("one-turn", "runtime", f"turn {self.record.queue[0].turn_id} waits", "no other turn runs")
        later = (
            ("effect", "a tool's result", self._results_ms.values()),
            ("once", "a follow-up", [follow_up.due_ms for follow_up in self._follow_ups.values()]),
            ("speech", "the next activity", self._next_pose[2:] if self._next_pose else ()),
        )
        for invariant, what, times_ms in later:
            if times_ms and min(times_ms) < self._now_ms:
                raise Mismatch(invariant, "runtime", f"{what} did not come", "its time has passed")

    # Requests that were accepted

    def perform(self, sender: str, request: frames.Numbered) -> None:
        record, now_ms = self.record, self._now_ms
        match request:
            case frames.Say():
                message_id, at = message_id_of(sender, request.number), record.next_position
                message = Message(
                    message_id, at, request.text, sender, now_ms, parts=request.pictures, spoken=request.spoken
                )
                self._scripts[message_id] = request.script
                self._accept(Turn(message_id, at, 1, sender, "accepted"), message)
                if record.anchor.metadata.untitled and request.text.strip():
                    self.expect(
                        events.AnchorRenamed, **{"title": TITLES[request.text]} if request.text in TITLES else {}
                    )
            case frames.Retry():
                last = record.turns[max(record.messages)]
                self._accept(Turn(last.message_id, last.position, last.attempt + 1, sender, "accepted"), None)
            case frames.Stop():
                self._stop(turn_id_of(request.message_id, request.attempt))
            case frames.Forget():
                self.memory[request.key].write(None, sender)
            case frames.Resolve():
                self.memory[request.key].resolve(request.keep)
            case frames.Decide() if (call := record.calls[request.call_id]).state == "asking":
                approves = isinstance(request, frames.Approve)
                self._move_call(call, state="running" if approves else "declined", answered_on=sender)
                if approves:
                    self._pose(call.turn_id, "thinking")
            case frames.Close():
                self._close()
            case frames.Reopen():
                self.expect(events.AnchorReopened)
            case frames.Rename():
                self.expect(events.AnchorRenamed, title=" ".join(request.title.split()))
            case frames.Delete():
                for turn in record.unfinished:
                    self._end(turn, "deleted")
                self._started_ms.clear()
                self.expect(events.AnchorDeleted)

    def _accept(self, turn: Turn, message: Message | None) -> None:
        if self.record.question and message:
            self._interrupt("answered")
        elif self.record.stream and self._busy == "interrupt":
            self._interrupt("policy")
        self.expect(events.TurnAccepted, turn=turn, message=message)

    def _stop(self, turn_id: str) -> None:
        record = self.record
        if named := next((turn for turn in record.unfinished if turn.turn_id == turn_id), None):
            self.expect(events.InterruptAck, turn_id=turn_id)
            self._end(named, "stop") if named in record.queue else self._interrupt("stop")
        elif record.speech and record.is_speaking(self._now_ms) and record.speech.turn.turn_id == turn_id:
            self.expect(events.InterruptAck, turn_id=turn_id)
            if record.stream is None:
                self._pose(turn_id, "idle")

    def _close(self) -> None:
        self.expect(events.AnchorClosed)
        self._follow_ups.clear()
        for turn in self.record.queue:
            if turn.follow_up:
                self._end(turn, "closed")
        if self.record.question:
            self._interrupt("closed")

    # The agent

    def prompted(self, prompt: Prompt) -> None:
        self._take_due(prompt)
        *earlier, message = self.record.last(self.record.sizes.prompt, prompt.turn.position + 1)
        held = {"conversation": prompt.anchor.conversation, "message": prompt.message, "earlier": prompt.earlier}
        expected = {"conversation": self.record.key, "message": message, "earlier": earlier}
        require_equal("isolation", "runtime", "the prompt", held, expected)
        require_equal("replication", "runtime", "the prompt's facts", prompt.facts, self.memory.recall())

    def told_to_go_on(self, order: GoOn) -> None:
        self._take_due(order)

    def wrote(self, stream: Stream, chunk: Chunk) -> None:
        turn_id = stream.turn.turn_id
        if chunk.reasoning:
            self.expect(events.ReasoningDelta, turn_id=turn_id, text=chunk.reasoning)
        if chunk.emotion or (chunk.text and not stream.text):
            self._pose(turn_id, chunk.emotion or "neutral")
        if chunk.text:
            self.expect(events.TextDelta, turn_id=turn_id, text=chunk.text)
            self._speech.hear(chunk.text, ends=False)
        if chunk.done or chunk.error is not None:
            whole = replace(stream, text=stream.text + chunk.text, reasoning=stream.reasoning + chunk.reasoning)
            self._conclude(whole, chunk)

    def showed(self, stream: Stream, part: Picture | Card | ToolStep) -> None:
        self._speech.hear("", ends=True)
        self.expect(events.PartAdded, turn_id=stream.turn.turn_id, part=replace(part, at=len(stream.text)))

    def used(self, stream: Stream, tool: Tool, rest: Script) -> None:
        turn_id, question = stream.turn.turn_id, tool.ask.strip()
        index = sum(isinstance(part, ToolStep) for part in stream.parts)
        place = f"{turn_id}#{index + 1}", turn_id, positions.reply_to(stream.turn.position), index
        call = Call(*place, tool.name, tool.label or tool.name, question, "asking", 0, button=tool.button)
        self._tools[call.call_id] = tool, rest
        self._move_call(call, state="asking" if question else "running")
        self.showed(stream, ToolStep(call.call_id))
        self._pose(turn_id, "listening" if question else "thinking")
        self._speech.hear(question, ends=True)

    def _go_on_after(self, stream: Stream, call: Call) -> None:
        tool, rest = self._tools[call.call_id]
        if call.state != "done":
            rest = Script(tool.declined if call.state == "declined" else "", pace=rest.pace)
        if rest.reply:
            self.expect(GoOn, turn_id=call.turn_id, script=rest, said=stream.text)
        else:
            self._conclude(stream, Chunk(remember=rest.remember, follow_up=rest.follow_up, done=True))

    # Endings

    def restart(self, epoch: int) -> None:
        record, now_ms = self.record, self._now_ms
        record.begin_epoch(epoch)
        self._speech, self._next_pose = SpeechRules(), None
        self._results_ms = {call_id: max(now_ms, due_ms) for call_id, due_ms in self._results_ms.items()}
        self._follow_ups = {
            name: each._replace(due_ms=max(now_ms, each.due_ms)) for name, each in self._follow_ups.items()
        }
        turn = record.stream.turn if record.stream else None
        if turn is None or any(call.is_open and call.turn_id == turn.turn_id for call in record.calls.values()):
            return
        self._commit(record.kept, stopped=True)
        self._end(turn, "restart")
        record.stream = record.kept = None
        self._started_ms.clear()
        if turn.follow_up and not record.is_closed:
            self.expect(
                events.TurnAccepted, turn=replace(turn, attempt=turn.attempt + 1, state="accepted"), message=None
            )

    def _conclude(self, stream: Stream, last: Chunk) -> None:
        turn, position = stream.turn, positions.reply_to(stream.turn.position)
        if last.error is not None or not (stream.text.strip() or stream.parts):
            self._commit(self.record.kept, stopped=False)
            cause = last.error or "The answer was empty."
            self.expect(events.TurnFailed, turn=replace(turn, state="failed", cause=cause))
            return
        self._speech.hear("", ends=True)
        self._finishing = True
        self._commit(stream, stopped=False)
        for key, value in (last.remember or {}).items():
            self.memory[key].write(value, turn.origin, turn.turn_id, position)
        if last.follow_up and not self.record.is_closed:
            name = message_id_of(f"{self.record.anchor.conversation_anchor_id}-follow-up", position)
            self._follow_ups[name] = _FollowUp(self._now_ms + last.follow_up.after, turn.origin, last.follow_up.text)
        self.expect(events.TurnCompleted, turn=replace(turn, state="completed"))

    def _interrupt(self, cause: str) -> None:
        stream = self.record.stream
        assert stream is not None
        if question := self.record.question:
            self._move_call(question, state="cancelled")
        self._commit(stream, stopped=True)
        self._end(stream.turn, cause)

    def _commit(self, stream: Stream | None, stopped: bool) -> None:
        if stream and (stream.text.strip() or stream.parts):
            turn, at = stream.turn, positions.reply_to(stream.turn.position)
            reply = Message(
                turn.turn_id, at, stream.text, turn.origin, self._now_ms, stream.reasoning, stopped, stream.parts
            )
            self.expect(events.MessageCommitted, turn_id=turn.turn_id, message=reply)

    def _end(self, turn: Turn, cause: str) -> None:
        self.expect(events.TurnInterrupted, turn=replace(turn, state="interrupted", cause=cause))

    def _move_call(self, call: Call, **changes: Any) -> None:
        self.expect(events.CallUpdated, turn_id=call.turn_id, call=replace(call, at_ms=self._now_ms, **changes))

    def _pose(self, turn_id: str, activity: Activity) -> None:
        self.expect(events.ActivityRequested, turn_id=turn_id, activity=activity, at_ms=self._now_ms)

    # Events

    def take(self, event: events.Event) -> None:
        record = self.record
        self._check_heading(event)
        if isinstance(event, events.VoiceRequested):
            self._speech.take(event, record.speech, self._now_ms)
        elif isinstance(event, events.ReplicationUpdated):
            due = self.memory.unannounced
            meant = next((each for each in due if each.key == event.record.key), None)
            require_equal("replication", "runtime", f"the write to {shown(event.record.key)}", event.record, meant)
            due.remove(event.record)
        else:
            self._expect_if_its_time_has_come(event)
            self._take_due(event)
        running = record.stream
        record.apply(event, self._now_ms)
        self._expect_what_follows(event, running)

    def _check_heading(self, event: events.Event) -> None:
        record = self.record
        heading: list[object] = [event.agent_id, event.epoch, event.sequence]
        expected: list[object] = [record.key[0], record.epoch, record.sequence + 1]
        if isinstance(event, events.TurnEvent):
            turn_id = event.turn.turn_id if hasattr(event, "turn") else event.turn_id
            started_ms = (
                self._now_ms if isinstance(event, events.CallUpdated) else self._started_ms.get(turn_id, self._now_ms)
            )
            heading += event.turn_id, event.stream_id, event.offset_ms
            expected += turn_id, f"{turn_id}@{record.epoch}", self._now_ms - started_ms
        if heading != expected:
            raise Mismatch("agreement", "runtime", f"{shown(event)} is headed {heading}", f"it should be {expected}")

    def _expect_if_its_time_has_come(self, event: events.Event) -> None:
        """Accept an event as due if the clock, or the end of another turn, has caused it."""
        record, now_ms = self.record, self._now_ms
        match event:
            case events.ActivityRequested(activity="idle") if self._finishing and not record.is_speaking(now_ms):
                self._finishing = False
                self._pose(event.turn_id, "idle")
            case events.ActivityRequested() if self._next_pose == (event.turn_id, event.activity, now_ms):
                if all(kind is not events.ActivityRequested for kind, _ in self._due):
                    self._pose(event.turn_id, event.activity)
            case events.TurnStarted() if record.queue and not record.stream:
                self.expect(events.TurnStarted, turn=replace(record.queue[0], state="started"), at_ms=now_ms)
            case events.CallUpdated(call=call) if self._results_ms.get(call.call_id) == now_ms:
                del self._results_ms[call.call_id]
                tool, _ = self._tools[call.call_id]
                state, result = ("done", tool.result) if tool.fails is None else ("failed", tool.fails)
                self._move_call(record.calls[call.call_id], state=state, result=result)
            case events.TurnAccepted(turn=Turn(message_id=name)) if name in self._follow_ups:
                due = self._follow_ups.pop(name)
                require_equal("once", "runtime", "the time of a follow-up", now_ms, due.due_ms)
                self._scripts[name] = Script(due.text)
                turn = Turn(name, record.next_position, 1, due.origin, "accepted", follow_up=True)
                self.expect(events.TurnAccepted, turn=turn, message=None)

    def _take_due(self, actual: object) -> None:
        kind, nearest = type(actual), None
        for index, (due, fields) in enumerate(self._due):
            if due is kind:
                found = {name: getattr(actual, name) for name in fields}
                if found == fields:
                    del self._due[index]
                    return
                nearest = nearest or (found, fields)
        what = shown(actual) if isinstance(actual, events.Event) else "the agent's prompt"
        if nearest:
            require_equal(_invariant_of(kind), "runtime", what, *nearest)
        raise Mismatch(_invariant_of(kind), "runtime", f"{what} came", "nothing called for it")

    def _expect_what_follows(self, event: events.Event, running: Stream | None) -> None:
        record, now_ms = self.record, self._now_ms
        match event:
            case events.ActivityRequested():
                self._next_pose = (event.turn_id, "thinking", now_ms + LISTENING_MS) if self._just_started else None
                self._just_started = False
            case events.VoiceRequested():
                self.expect(events.LipsyncBatch, turn_id=event.turn_id, mouth=mouth_of(event.text))
            case events.TurnStarted(turn=turn):
                self._speech.check_all_spoken()
                self._speech, self._just_started = SpeechRules(), True
                self._started_ms[turn.turn_id] = now_ms
                self._pose(turn.turn_id, "listening")
                script = self._scripts.get(turn.message_id)
                if turn.follow_up:
                    self.expect(GoOn, turn_id=turn.turn_id, script=script, said="")
                else:
                    self.expect(Prompt, turn=turn, script=script)
            case events.TurnCompleted() if self._finishing:
                self._finishing = False
                self._next_pose = event.turn_id, "idle", max(now_ms, record.speech.end_ms if record.speech else 0)
            case events.TurnEnded(turn=turn) if running and not record.stream:
                if turn.state != "completed" and turn.cause != "deleted":
                    self._pose(turn.turn_id, "idle")
            case events.PartAdded() if record.question and record.is_closed:
                self._interrupt("closed")
            case events.CallUpdated(call=Call(state="running") as call):
                self._results_ms[call.call_id] = now_ms + self._tools[call.call_id][0].takes
            case events.CallUpdated(call=Call(state="done" | "failed" | "declined") as call):
                if running and running.turn.turn_id == call.turn_id:
                    self._go_on_after(running, call)


def _invariant_of(kind: type) -> str:
    """The invariant that a wrong or missing event is reported under."""
    if issubclass(kind, _SPOKEN):
        return "speech"
    names: dict[type, str] = {
        events.TurnAccepted: "once",
        events.TurnInterrupted: "stop",
        events.InterruptAck: "stop",
        events.CallUpdated: "effect",
        events.MessageStored: "durable",
        events.AnchorDeleted: "erased",
        **dict.fromkeys((events.TextDelta, events.ReasoningDelta, events.PartAdded, events.MessageCommitted), "prefix"),
    }
    return names.get(kind, "one-turn")
