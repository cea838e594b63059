"""One anchor's turns: accepted in order, run one at a time, each ended once.

What a request calls runs inside the caller's transaction. What is in memory changes only after a commit.
"""

from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from anchorlab.protocol import events, limits, refusals
from anchorlab.protocol.agent import Chunk, Prompt
from anchorlab.protocol.content import Call, Card, Part, Picture, Tool, ToolStep
from anchorlab.protocol.lifecycles import TurnState
from anchorlab.protocol.refusals import Refused
from anchorlab.protocol.values import Key, Message, Script, Stream, Turn, message_id_of, turn_id_of
from anchorlab.runtime.calls import Calls
from anchorlab.runtime.feed import Feed, TurnFeed
from anchorlab.runtime.follow_ups import FollowUps
from anchorlab.runtime.memory import MemoryBank
from anchorlab.runtime.presentation import Presentation
from anchorlab.runtime.running import RunningTurn, reply_of
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import FollowUpRow, TurnRow
from anchorlab.runtime.transcript import Transcript
from anchorlab.workspace.database import StorageError

_ENDINGS = {"completed": events.TurnCompleted, "failed": events.TurnFailed, "interrupted": events.TurnInterrupted}
_EMPTY_ANSWER = "The answer was empty."


class Turns:
    def __init__(
        self, services: Services, conversation: Key, feed: Feed, transcript: Transcript, memory: MemoryBank
    ) -> None:
        self.running: RunningTurn | None = None
        self.queue: deque[TurnRow] = deque()
        self.presentation = Presentation(services.timers)
        self.calls = services.parts[Calls](services, conversation, feed, self._go_on_after)
        self.follow_ups = FollowUps(services, conversation, self._accept_follow_up)
        self._services, self._conversation, self._feed = services, conversation, feed
        self._transcript, self._memory = transcript, memory
        self._store, self._workspace, self._clock = services.store, services.store.workspace, services.timers.clock

    def recover(self, unfinished: list[TurnRow]) -> None:
        """Take up the turns that the last epoch left. Their open calls have been taken up already."""
        self.queue.extend(unfinished)
        if any(row.call.turn_id == unfinished[0].turn.turn_id for row in self.calls.open.values()):
            self.running = RunningTurn(self.queue.popleft(), self._feed, self.presentation, self._clock)
            self._cancel_if_closed(self.running)
        self._advance()

    # Requests

    def say(self, message: Message, pictures: dict[str, bytes], script: Script | None) -> None:
        """Accept a user's message, give it its position and queue its turn."""
        if len(message.text) > limits.MESSAGE_CHARACTERS:
            raise Refused(refusals.MESSAGE_TOO_LONG)
        if not message.text.strip() and not message.parts:
            raise Refused(refusals.EMPTY_MESSAGE)
        self._make_room(ends_question=self.calls.question is not None)
        message = replace(message, position=self._transcript.head.next_position)
        self._transcript.add(message, pictures)
        turn = Turn(message.message_id, message.position, 1, message.origin, "accepted")
        self._accept(TurnRow(turn, script), message)

    def retry(self, origin: str) -> None:
        last = self._transcript.last(1)
        if not last or not last[0].message.from_user:
            raise Refused(refusals.NOTHING_TO_RETRY)
        before = self._store.turns.rows(*self._conversation, last[0].position)[-1]
        unfinished = (*([self.running.row] if self.running else ()), *self.queue)
        if any(row.position >= before.position for row in unfinished):
            raise Refused(refusals.NOTHING_TO_RETRY)
        self._make_room(ends_question=False)
        turn = Turn(before.message_id, before.position, before.attempt + 1, origin, "accepted")
        self._accept(TurnRow(turn, before.script), None)

    def stop(self, message_id: str, attempt: int) -> None:
        turn_id = turn_id_of(message_id, attempt)
        queued = next((row for row in self.queue if row.turn.turn_id == turn_id), None)
        speaker = self.presentation.speaker
        if self.running is not None and self.running.feed.turn_id == turn_id:
            self._workspace.after_commit(self.running.feed.emit, self._clock.now_ms, events.InterruptAck)
            self._interrupt(self.running, "stop")
        elif queued is not None:
            self._workspace.after_commit(self._emit, queued.turn, events.InterruptAck)
            self._end_queued(queued, "stop")
        elif speaker is not None and speaker.turn_id == turn_id:
            self._workspace.after_commit(self._stop_speech, speaker)
        elif any(home != self._conversation for home, _ in self._store.turns.find(message_id=message_id)):
            raise Refused(refusals.FOREIGN_TURN)

    def decide(self, call_id: str, approve: bool, sender: str) -> None:
        if self.calls.decide(call_id, approve, sender) and approve:
            self._workspace.after_commit(self._approved)

    def close(self) -> None:
        """Close the conversation.

        Accepted messages are still answered. A question is cancelled, and so are follow-ups that have not begun.
        """
        self._transcript.close()
        self.follow_ups.cancel_all()
        for row in self.queue:
            if row.turn.follow_up:
                self._end_queued(row, "closed")
        if self.running is not None and self.calls.question:
            self._interrupt(self.running, "closed")

    def abandon(self) -> None:
        """End every turn of a conversation whose rows have been deleted."""
        rows = [*([self.running.row] if self.running else ()), *self.queue]
        self.running = None
        self.queue.clear()
        for part in (self.calls, self.follow_ups, self.presentation):
            part.abandon()
        for row in rows:
            self._services.agents.cancel(row.turn.turn_id)
            self._emit(row.turn, events.TurnInterrupted, replace(row.turn, state="interrupted", cause="deleted"))

    # What the agent produces

    def take(self, turn_id: str, chunk: Chunk) -> None:
        running = self.running
        if running is None or running.feed.turn_id != turn_id:
            return
        for hook in self._services.hooks.produced:
            hook(turn_id, chunk)
        running.write(chunk)
        if chunk.done or chunk.error is not None:
            self._commit(self._conclude, running, chunk)

    def show(self, turn_id: str, part: Picture | Card, pictures: dict[str, bytes]) -> None:
        if (running := self.running) is not None and running.feed.turn_id == turn_id:
            running.pictures |= pictures
            running.add(running.placed(part))

    def use(self, turn_id: str, tool: Tool, rest: Script) -> None:
        if (running := self.running) is not None and running.feed.turn_id == turn_id:
            self._commit(self._begin_call, running, tool, rest)

    # The queue

    def _make_room(self, ends_question: bool) -> None:
        self._transcript.check_open()
        running, busy = self.running, self._services.busy
        if running is not None and busy == "reject" and not ends_question:
            raise Refused(refusals.BUSY)
        if sum(not row.turn.follow_up for row in self.queue) >= limits.QUEUED_TURNS:
            raise Refused(refusals.QUEUE_FULL)
        if running is not None and (ends_question or busy == "interrupt"):
            self._interrupt(running, "answered" if ends_question else "policy")

    def _accept(self, row: TurnRow, message: Message | None) -> None:
        self._store.turns.put(self._conversation, row)
        self._workspace.after_commit(self.queue.append, row)
        self._workspace.after_commit(self._emit, row.turn, events.TurnAccepted, row.turn, message)
        self._workspace.after_commit(self._advance)

    def _accept_follow_up(self, due: FollowUpRow) -> None:
        message_id = message_id_of(f"{self._feed.anchor_id}-follow-up", due.position)
        turn = Turn(message_id, self._transcript.skip_position(), 1, due.origin, "accepted", follow_up=True)
        self._accept(TurnRow(turn, Script(due.text)), None)

    def _advance(self) -> None:
        try:
            while self.running is None and self.queue:
                with self._workspace.transaction():
                    self._take_up(self.queue[0])
        except StorageError:
            self._services.timers.call_later(limits.RESEND_MS, self._advance)
        self._report_replying()

    def _report_replying(self) -> None:
        busy = self.running is not None or bool(self.queue)
        self._services.directory.set_replying(self._conversation, busy and not self.calls.question)

    def _take_up(self, row: TurnRow) -> None:
        if row.turn.state == "accepted":
            self._transcript.begin(row.turn)
            self._workspace.after_commit(self._start, self._record(row, "started"))
            return
        self._end_queued(row, "restart")
        if row.turn.follow_up and not self._transcript.is_closed:
            again = replace(row, turn=replace(row.turn, attempt=row.attempt + 1, state="accepted"))
            self._store.turns.put(self._conversation, again)
            self._workspace.after_commit(self.queue.appendleft, again)
            self._workspace.after_commit(self._emit, again.turn, events.TurnAccepted, again.turn, None)

    def _start(self, row: TurnRow) -> None:
        self.queue.popleft()
        now_ms, services = self._clock.now_ms, self._services
        self.running = RunningTurn(row, self._feed, self.presentation, self._clock)
        self.running.feed.emit(now_ms, events.TurnStarted, row.turn, now_ms)
        self.presentation.begin(self.running.feed)
        if row.turn.follow_up:
            services.agents.go_on(row.turn.turn_id, row.script or Script(), "", self, services.timers)
            return
        *earlier, message = [held.message for held in self._transcript.last(services.sizes.prompt, row.position + 1)]
        anchor = services.directory.anchors[self._conversation]
        prompt = Prompt(anchor, row.turn, earlier, message, self._memory.recall(), row.script)
        for hook in services.hooks.prompted:
            hook(prompt)
        services.agents.answer(prompt, self, services.timers)

    def _commit(self, work: Callable[..., None], running: RunningTurn, *arguments: object) -> None:
        """Do some work for the running turn in a transaction, now or as soon as storage allows."""
        if running is self.running:
            try:
                with self._workspace.transaction():
                    work(running, *arguments)
            except StorageError:
                self._services.timers.call_later(limits.RESEND_MS, self._commit, work, running, *arguments)

    # Tools

    def _begin_call(self, running: RunningTurn, tool: Tool, rest: Script) -> None:
        """Commit the call with all that came before it, and what the agent will say after it."""
        call = self.calls.begin(running.feed.turn_id, running.row.position, running.tool_steps, tool)
        step = running.placed(ToolStep(call.call_id))
        row = TurnRow(running.row.turn, rest, replace(running.stream, parts=(*running.stream.parts, step)))
        self._store.turns.put(self._conversation, row)
        self._transcript.hold_pictures(running.reply_position, running.pictures)
        self._workspace.after_commit(self._call_begun, running, row, step, call)

    def _call_begun(self, running: RunningTurn, row: TurnRow, step: Part, call: Call) -> None:
        running.row, running.pictures = row, {}
        running.add(step)
        self.presentation.pose(running.feed, "listening" if call.question else "thinking")
        self.presentation.say(running.feed, call.question)
        self._report_replying()
        self._cancel_if_closed(running)

    def _cancel_if_closed(self, running: RunningTurn) -> None:
        if self.calls.question and self._transcript.is_closed:
            self._commit(self._interrupt, running, "closed")

    def _approved(self) -> None:
        assert self.running is not None
        self.presentation.silence()
        self.presentation.pose(self.running.feed, "thinking")
        self._report_replying()

    def _go_on_after(self, call: Call, tool: Tool) -> None:
        running = self.running
        if running is None or running.feed.turn_id != call.turn_id:
            return  # it was stopped, and only its result is shown
        rest = running.row.script or Script()
        if call.state != "done":
            rest = Script(tool.declined if call.state == "declined" else "", pace=rest.pace)
        if call.state == "declined":
            self._workspace.after_commit(self.presentation.silence)
        if rest.reply or rest.fail_after == 0:
            agents, timers = self._services.agents, self._services.timers
            self._workspace.after_commit(agents.go_on, call.turn_id, rest, running.stream.text, self, timers)
            self._workspace.after_commit(self._report_replying)
        else:
            ending = Chunk(remember=rest.remember, follow_up=rest.follow_up, done=True)
            for hook in self._services.hooks.produced:
                self._workspace.after_commit(hook, call.turn_id, ending)
            self._conclude(running, ending)

    # Endings

    def _conclude(self, running: RunningTurn, chunk: Chunk) -> None:
        turn = running.row.turn
        if chunk.error is not None or running.is_empty:
            if running.row.kept is not None:
                self._commit_reply(running.feed, running.row.kept, {}, stopped=False)
            self._end(running, "failed", chunk.error or _EMPTY_ANSWER)
            return
        self._workspace.after_commit(self.presentation.finish, running.feed)
        self._commit_reply(running.feed, running.stream, running.pictures, stopped=False)
        for key, value in (chunk.remember or {}).items():
            self._memory.write(key, value, turn.origin, turn.turn_id, running.reply_position)
        if chunk.follow_up is not None and not self._transcript.is_closed:
            due_ms = self._clock.now_ms + chunk.follow_up.after
            self.follow_ups.schedule(FollowUpRow(running.reply_position, due_ms, chunk.follow_up.text, turn.origin))
        self._end(running, "completed")

    def _interrupt(self, running: RunningTurn, cause: str) -> None:
        self.calls.cancel_question()
        if not running.is_empty:
            self._commit_reply(running.feed, running.stream, running.pictures, stopped=True)
        self._end(running, "interrupted", cause)

    def _commit_reply(self, feed: TurnFeed, stream: Stream, pictures: dict[str, bytes], stopped: bool) -> None:
        reply = reply_of(stream, self._clock.now_ms, stopped)
        self._transcript.add(reply, pictures)
        self._workspace.after_commit(feed.emit, self._clock.now_ms, events.MessageCommitted, reply)

    def _end(self, running: RunningTurn, state: TurnState, cause: str = "") -> None:
        self._workspace.after_commit(self._ended, running, self._record(running.row, state, cause).turn)

    def _ended(self, running: RunningTurn, turn: Turn) -> None:
        self.running = None
        self._services.agents.cancel(turn.turn_id)
        running.feed.emit(self._clock.now_ms, _ENDINGS[turn.state], turn)
        if turn.state != "completed":
            self.presentation.silence()
            self.presentation.pose(running.feed, "idle")
        self._advance()

    def _end_queued(self, row: TurnRow, cause: str) -> None:
        if row.kept is not None:
            self._commit_reply(TurnFeed(self._feed, row.turn, self._clock.now_ms), row.kept, {}, stopped=True)
        turn = self._record(row, "interrupted", cause).turn
        self._workspace.after_commit(self.queue.remove, row)
        self._workspace.after_commit(self._emit, turn, events.TurnInterrupted, turn)

    def _stop_speech(self, speaker: TurnFeed) -> None:
        speaker.emit(self._clock.now_ms, events.InterruptAck)
        self.presentation.silence()
        if self.running is None:
            self.presentation.pose(speaker, "idle")

    def _record(self, row: TurnRow, state: TurnState, cause: str = "") -> TurnRow:
        """Store a turn's new state. A script is kept only while the turn may run, or be retried."""
        script = None if state == "completed" or row.kept else row.script
        row = TurnRow(replace(row.turn, state=state, cause=cause), script)
        self._store.turns.put(self._conversation, row)
        return row

    def _emit(self, turn: Turn, kind: type[events.TurnEvent], *fields: object) -> None:
        """Emit an event of a turn that is not running."""
        TurnFeed(self._feed, turn, 0).emit(0, kind, *fields)
