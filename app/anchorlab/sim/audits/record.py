"""All that is true of one conversation, built from its events once the rules have accepted them."""

from collections import deque

from msgspec.structs import replace

from anchorlab.protocol import events, positions
from anchorlab.protocol.batches import last_that_fit
from anchorlab.protocol.content import Call, ToolStep, words_in
from anchorlab.protocol.frames import Page, Snapshot
from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.values import (
    NO_REPLY,
    Activity,
    Anchor,
    ConversationEntry,
    Cursor,
    LastReply,
    Message,
    Record,
    Sentence,
    Speech,
    Stream,
    Turn,
)

PREVIEW_CHARACTERS = 120
NOTIFIED_CHARACTERS = 1_000


class ConversationRecord:
    def __init__(self, anchor: Anchor, sizes: Sizes) -> None:
        self.anchor, self.key, self.sizes = anchor, anchor.conversation, sizes
        self.epoch = self.sequence = 0
        self.buffer: deque[events.Event] = deque(maxlen=sizes.buffer)
        self.messages: dict[int, Message] = {}
        self.unstored: set[int] = set()
        self.next_position = 0
        self.floor = 0  # below this, the runtime holds only what Realm lacks
        self.turns: dict[int, Turn] = {}  # the latest attempt at each position
        self.queue: list[Turn] = []
        self.stream: Stream | None = None
        self.kept: Stream | None = None  # the running turn's reply up to its last tool
        self.calls: dict[str, Call] = {}
        self.records: dict[tuple[str, int], Record] = {}
        self.speech: Speech | None = None
        self.activity: Activity = "idle"
        self.activity_at_ms = 0
        self.read = NO_REPLY
        self.reply: LastReply | None = None

    @property
    def cursor(self) -> Cursor:
        return self.epoch, self.sequence

    @property
    def is_closed(self) -> bool:
        return self.anchor.status == "closed"

    @property
    def question(self) -> Call | None:
        return next((call for call in self.calls.values() if call.state == "asking"), None)

    @property
    def unfinished(self) -> list[Turn]:
        return [self.stream.turn, *self.queue] if self.stream else self.queue

    def is_speaking(self, now_ms: int) -> bool:
        return self.speech is not None and self.speech.end_ms > now_ms

    def last(self, count: int, before: int | None = None) -> list[Message]:
        earlier = sorted(position for position in self.messages if before is None or position < before)
        return [self.messages[position] for position in earlier[-count:]]

    def held(self) -> list[Message]:
        """The messages that the runtime keeps itself."""
        return [self.messages[at] for at in sorted(self.messages) if at >= self.floor or at in self.unstored]

    def newest_records(self) -> dict[str, Record]:
        return {key: self.records[key, version] for key, version in sorted(self.records)}

    # What the runtime must say about it

    def missed(self, cursor: Cursor | None) -> list[events.Event] | None:
        """The events to replay to a surface at a cursor, or None if it must get a snapshot."""
        if cursor is None or cursor[0] != self.epoch or cursor[1] > self.sequence:
            return None
        missed = [event for event in self.buffer if event.sequence > cursor[1]]
        return missed if len(missed) == self.sequence - cursor[1] else None

    def snapshot(self, request_id: str) -> Snapshot:
        messages = self.last(self.sizes.page)
        running = self.stream.turn.position if self.stream else self.next_position
        if messages and running < messages[0].position:
            messages = [self.messages[at] for at in sorted(self.messages) if at >= running]
        messages = last_that_fit(messages)
        first, newest = messages[0].position if messages else 0, self.newest_records()
        return Snapshot(
            request_id,
            messages=messages,
            turns=self._turns(first, self.next_position),
            unstored=[message.position for message in messages if message.position in self.unstored],
            records=[
                r for _, r in sorted(self.records.items()) if r.position >= first or r.is_open or r is newest[r.key]
            ],
            calls=self._calls(min(first, running), self.next_position),
            anchor=self.anchor,
            cursor=self.cursor,
            queued=self.queue,
            stream=self.stream,
            speech=self.speech,
            activity=self.activity,
            activity_at_ms=self.activity_at_ms,
        )

    def page(self, request_id: str, before: int) -> Page:
        messages = last_that_fit(self.last(self.sizes.page, before))
        first, end = (messages[0].position, messages[-1].position + 1) if messages else (0, 0)
        return Page(
            request_id,
            messages=messages,
            turns=self._turns(first, before) if messages else [],
            unstored=[message.position for message in messages if message.position in self.unstored],
            records=[record for _, record in sorted(self.records.items()) if first <= record.position < end],
            calls=self._calls(first, end),
        )

    def entry(self, attached: tuple[str, ...]) -> ConversationEntry:
        last = self.messages[max(self.messages)] if self.messages else None
        preview = (last.text.strip() or "".join(words_in(last.parts)[:1])) if last else ""
        question, reply = self.question, self.reply
        unread = reply if reply and reply.position > self.read else None
        replying = bool(self.unfinished) and question is None
        return ConversationEntry(
            self.anchor, preview[:PREVIEW_CHARACTERS], replying, attached, self.read, unread, question
        )

    def _turns(self, first: int, end: int) -> list[Turn]:
        return [turn for at, turn in sorted(self.turns.items()) if positions.turn_of(first) <= at < end]

    def _calls(self, first: int, end: int) -> tuple[Call, ...]:
        calls = sorted(self.calls.values(), key=lambda call: (call.position, call.index))
        return tuple(call for call in calls if first <= call.position < end)

    # How it changes

    def begin_epoch(self, epoch: int) -> None:
        self.epoch, self.sequence = epoch, 0
        self.buffer.clear()
        self.speech, self.activity, self.activity_at_ms = None, "idle", 0

    def apply(self, event: events.Event, now_ms: int) -> None:
        self.sequence += 1
        self.buffer.append(event)
        if isinstance(event, events.TurnEvent):
            self._apply_to_turn(event, now_ms)
            return
        match event:
            case events.ReplicationUpdated(record=record):
                self.records[record.key, record.version] = record
            case events.MessageStored():
                self.unstored.remove(event.position)
            case events.AnchorClosed():
                self.anchor = replace(self.anchor, status="closed", updated_at=now_ms)
            case events.AnchorReopened():
                self.anchor = replace(self.anchor, status="active", updated_at=now_ms)
            case events.AnchorRenamed():
                metadata = replace(self.anchor.metadata, title=event.title, untitled=False)
                self.anchor = replace(self.anchor, metadata=metadata)

    def _apply_to_turn(self, event: events.TurnEvent, now_ms: int) -> None:
        stream, speech = self.stream, self.speech
        is_running = stream is not None and stream.turn.turn_id == event.turn_id
        is_spoken = speech is not None and speech.turn.turn_id == event.turn_id
        match event:
            case events.TextDelta() if stream:
                stream.text += event.text
            case events.ActivityRequested():
                self.activity, self.activity_at_ms = event.activity, now_ms
            case events.VoiceRequested() if stream:
                earlier = speech.sentences if speech and is_spoken else []
                self.speech = Speech(stream.turn, [*earlier, Sentence(event.text, event.start_ms, event.duration_ms)])
            case events.LipsyncBatch() if speech:
                speech.sentences[-1] = replace(speech.sentences[-1], mouth=event.mouth)
            case events.TurnAccepted(turn=turn):
                self.turns[turn.position] = turn
                self.next_position = max(self.next_position, positions.after(turn.position))
                is_restarted = turn.follow_up and turn.attempt > 1
                self.queue.insert(0 if is_restarted else len(self.queue), turn)
                if event.message:
                    self._add(event.message)
            case events.TurnStarted(turn=turn):
                self._start(turn, now_ms)
            case events.MessageCommitted():
                self._add(event.message)
            case events.TurnEnded(turn=turn):
                self.turns[turn.position] = turn
                self.queue = [other for other in self.queue if other.turn_id != turn.turn_id]
                if is_running:
                    self.stream = self.kept = None
                    self.speech = speech if turn.state == "completed" else None
            case events.ReasoningDelta() if stream:
                stream.reasoning += event.text
            case events.PartAdded() if stream:
                stream.parts += (event.part,)
                self.kept = replace(stream) if isinstance(event.part, ToolStep) else self.kept
            case events.CallUpdated(call=call):
                self.calls[call.call_id] = call
                if call.question and call.state in ("running", "declined"):
                    self.speech = None
            case events.InterruptAck() if is_running or is_spoken:
                self.speech = None

    def _start(self, turn: Turn, now_ms: int) -> None:
        self.turns[turn.position], self.stream = turn, Stream(turn, now_ms)
        del self.queue[0]
        self.anchor = replace(self.anchor, last_turn_id=turn.turn_id, updated_at=now_ms)
        if turn.position - self.sizes.tail_positions > self.floor:
            oldest_needed = self.last(self.sizes.tail, turn.position + 1)[0].position
            self.floor = max(self.floor, min(turn.position - self.sizes.tail_positions, oldest_needed))

    def _add(self, message: Message) -> None:
        self.messages[message.position] = message
        self.unstored.add(message.position)
        metadata = self.anchor.metadata
        metadata = replace(metadata, began_on=message.origin) if message.position == 0 else metadata
        self.anchor = replace(
            self.anchor, last_message_id=message.message_id, updated_at=message.at_ms, metadata=metadata
        )
        if not message.from_user:
            calls = self._calls(message.position, message.position + 1)
            words = [message.text, *words_in(message.parts), *(call.result or call.label for call in calls[-1:])]
            text = next((each for each in words if each.strip()), "")
            self.reply = LastReply(message.position, text[:NOTIFIED_CHARACTERS], message.at_ms)
