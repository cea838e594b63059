"""One anchor's turns: accepted in order, run one at a time, each ended once.

`say`, `retry` and `stop` run inside the caller's transaction. What is in memory changes only after a commit.
"""

from collections import deque

from msgspec.structs import replace

from anchorlab.protocol import events, limits, positions, refusals
from anchorlab.protocol.agent import Chunk, Prompt
from anchorlab.protocol.lifecycles import TurnState
from anchorlab.protocol.refusals import Refused
from anchorlab.protocol.values import Key, Message, Script, Stream, Turn, turn_id_of
from anchorlab.runtime.feed import Feed, TurnFeed
from anchorlab.runtime.memory import MemoryBank
from anchorlab.runtime.presentation import Presentation
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import END, TurnRow
from anchorlab.runtime.transcript import Transcript
from anchorlab.workspace.database import StorageError

_ENDINGS = {"completed": events.TurnCompleted, "failed": events.TurnFailed, "interrupted": events.TurnInterrupted}
_EMPTY_ANSWER = "The answer was empty."


class Running:
    def __init__(self, row: TurnRow, feed: Feed, now_ms: int) -> None:
        self.row = row
        self.stream = Stream(row.turn, now_ms)
        self.feed = TurnFeed(feed, row.turn, now_ms)


class Turns:
    def __init__(
        self, services: Services, conversation: Key, feed: Feed, transcript: Transcript, memory: MemoryBank
    ) -> None:
        self.running: Running | None = None
        self.queue: deque[TurnRow] = deque()
        self.presentation = Presentation(services.timers)
        self._services, self._conversation, self._feed = services, conversation, feed
        self._transcript, self._memory = transcript, memory
        self._store, self._workspace, self._clock = services.store, services.store.workspace, services.timers.clock

    def recover(self, unfinished: list[TurnRow]) -> None:
        """Take up the turns that the last epoch left."""
        self.queue.extend(unfinished)
        self._advance()

    def say(self, message_id: str, text: str, origin: str, script: Script | None) -> None:
        if len(text) > limits.MESSAGE_CHARACTERS:
            raise Refused(refusals.MESSAGE_TOO_LONG)
        if not text.strip():
            raise Refused(refusals.EMPTY_MESSAGE)
        self._make_room()
        message = Message(message_id, self._transcript.head.next_position, text, origin, self._clock.now_ms)
        self._transcript.add(message)
        self._accept(TurnRow(Turn(message_id, message.position, 1, origin, "accepted"), script), message)

    def retry(self, origin: str) -> None:
        last = self._store.turns.before(self._conversation, END, 1)
        if not last or not last[0].ended or not self._transcript.last(1)[0].message.from_user:
            raise Refused(refusals.NOTHING_TO_RETRY)
        self._make_room()
        before = last[0]
        turn = Turn(before.message_id, before.position, before.attempt + 1, origin, "accepted")
        self._accept(TurnRow(turn, before.script), None)

    def stop(self, message_id: str, attempt: int) -> None:
        turn_id = turn_id_of(message_id, attempt)
        queued = next((row for row in self.queue if row.turn.turn_id == turn_id), None)
        speaker = self.presentation.speaker
        if self.running is not None and self.running.feed.turn_id == turn_id:
            self._workspace.after_commit(self.running.feed.emit, self._clock.now_ms, events.InterruptAck)
            self._interrupt("stop")
        elif queued is not None:
            self._workspace.after_commit(self._emit, queued.turn, events.InterruptAck)
            self._end_queued(queued, "stop")
        elif speaker is not None and speaker.turn_id == turn_id:
            self._workspace.after_commit(self._stop_speech, speaker)
        elif any(home != self._conversation for home, _ in self._store.turns.find(message_id=message_id)):
            raise Refused(refusals.FOREIGN_TURN)

    def take(self, turn_id: str, chunk: Chunk) -> None:
        running = self.running
        if running is None or running.feed.turn_id != turn_id:
            return
        for hook in self._services.hooks.produced:
            hook(turn_id, chunk)
        feed, stream = running.feed, running.stream
        if chunk.reasoning:
            stream.reasoning += chunk.reasoning
            feed.emit(self._clock.now_ms, events.ReasoningDelta, chunk.reasoning)
        if chunk.emotion or (chunk.text and not stream.text):
            self.presentation.pose(feed, chunk.emotion or "neutral")
        if chunk.text:
            stream.text += chunk.text
            feed.emit(self._clock.now_ms, events.TextDelta, chunk.text)
            self.presentation.hear(feed, chunk.text)
        if chunk.done or chunk.error is not None:
            self._conclude(running, chunk)

    def _make_room(self) -> None:
        self._transcript.check_open()
        if self.running is not None and self._services.busy == "reject":
            raise Refused(refusals.BUSY)
        if len(self.queue) >= limits.QUEUED_TURNS:
            raise Refused(refusals.QUEUE_FULL)
        if self._services.busy == "interrupt":
            self._interrupt("policy")

    def _accept(self, row: TurnRow, message: Message | None) -> None:
        self._store.turns.put(self._conversation, row)
        self._workspace.after_commit(self.queue.append, row)
        self._workspace.after_commit(self._emit, row.turn, events.TurnAccepted, row.turn, message)
        self._workspace.after_commit(self._advance)

    def _advance(self) -> None:
        try:
            while self.running is None and self.queue:
                with self._workspace.transaction():
                    self._take_up(self.queue[0])
        except StorageError:
            self._services.timers.call_later(limits.RESEND_MS, self._advance)
        self._services.directory.set_replying(self._conversation, self.running is not None or bool(self.queue))

    def _take_up(self, row: TurnRow) -> None:
        if row.turn.state == "accepted":
            self._transcript.begin(row.turn)
            self._workspace.after_commit(self._start, self._record(row, "started"))
        else:
            self._end_queued(row, "restart")

    def _start(self, row: TurnRow) -> None:
        self.queue.popleft()
        now_ms, services = self._clock.now_ms, self._services
        self.running = Running(row, self._feed, now_ms)
        self.running.feed.emit(now_ms, events.TurnStarted, row.turn, now_ms)
        self.presentation.begin(self.running.feed)
        *earlier, message = [held.message for held in self._transcript.last(services.sizes.prompt, row.position + 1)]
        anchor = services.directory.anchors[self._conversation]
        prompt = Prompt(anchor, row.turn, earlier, message, self._memory.recall(), row.script)
        for hook in services.hooks.prompted:
            hook(prompt)
        services.agents.answer(prompt, self, services.timers)

    def _conclude(self, running: Running, chunk: Chunk) -> None:
        if running is not self.running:
            return
        try:
            with self._workspace.transaction():
                if chunk.error is not None or not running.stream.text.strip():
                    self._end(running, "failed", chunk.error or _EMPTY_ANSWER)
                    return
                turn = running.row.turn
                self._workspace.after_commit(self.presentation.finish, running.feed)
                self._commit_reply(running, stopped=False)
                for key, value in (chunk.remember or {}).items():
                    self._memory.write(key, value, turn.origin, turn.turn_id, positions.reply_to(turn.position))
                self._end(running, "completed")
        except StorageError:
            self._services.timers.call_later(limits.RESEND_MS, self._conclude, running, chunk)

    def _interrupt(self, cause: str) -> None:
        if (running := self.running) is not None:
            if running.stream.text.strip():
                self._commit_reply(running, stopped=True)
            self._end(running, "interrupted", cause)

    def _commit_reply(self, running: Running, stopped: bool) -> None:
        turn, stream, now_ms = running.row.turn, running.stream, self._clock.now_ms
        reply = Message(
            turn.turn_id, positions.reply_to(turn.position), stream.text, turn.origin, now_ms, stream.reasoning, stopped
        )
        self._transcript.add(reply)
        self._workspace.after_commit(running.feed.emit, now_ms, events.MessageCommitted, reply)

    def _end(self, running: Running, state: TurnState, cause: str = "") -> None:
        self._workspace.after_commit(self._ended, running, self._record(running.row, state, cause).turn)

    def _ended(self, running: Running, turn: Turn) -> None:
        self.running = None
        self._services.agents.cancel(turn.turn_id)
        running.feed.emit(self._clock.now_ms, _ENDINGS[turn.state], turn)
        if turn.state != "completed":
            self.presentation.silence()
            self.presentation.pose(running.feed, "idle")
        self._advance()

    def _end_queued(self, row: TurnRow, cause: str) -> None:
        turn = self._record(row, "interrupted", cause).turn
        self._workspace.after_commit(self.queue.remove, row)
        self._workspace.after_commit(self._emit, turn, events.TurnInterrupted, turn)

    def _stop_speech(self, speaker: TurnFeed) -> None:
        speaker.emit(self._clock.now_ms, events.InterruptAck)
        self.presentation.silence()
        if self.running is None:
            self.presentation.pose(speaker, "idle")

    def _record(self, row: TurnRow, state: TurnState, cause: str = "") -> TurnRow:
        row = TurnRow(replace(row.turn, state=state, cause=cause), None if state == "completed" else row.script)
        self._store.turns.put(self._conversation, row)
        return row

    def _emit(self, turn: Turn, kind: type[events.TurnEvent], *fields: object) -> None:
        """An event of a turn that is not running."""
        TurnFeed(self._feed, turn, 0).emit(0, kind, *fields)
