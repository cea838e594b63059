"""A surface's copy of one conversation: a snapshot, moved on by events and extended by pages."""

from bisect import bisect_left
from collections.abc import Callable
from operator import attrgetter
from typing import Any, ClassVar

from msgspec.structs import replace

from anchorlab.protocol import events, positions
from anchorlab.protocol.content import Call, Picture, ToolStep, pictures_in
from anchorlab.protocol.frames import Excerpt, Snapshot
from anchorlab.protocol.values import NO_REPLY, Cursor, Message, Record, Sentence, Speech, Stream, Turn

_position = attrgetter("position")
KEPT_MESSAGES = 200  # by `unload`
UNLOAD_AFTER_MESSAGES = 200  # new ones, since the last page or the last unloading


class Thread:
    def __init__(self, snapshot: Snapshot) -> None:
        self.anchor = snapshot.anchor
        self.anchor_id = snapshot.anchor.conversation_anchor_id
        self.epoch, self.sequence = snapshot.cursor
        self.messages: list[Message] = []  # in thread order
        self.turns: dict[int, Turn] = {}  # the latest attempt, by its user message's position
        self.stored: set[int] = set()  # the positions that Realm is known to hold
        self.writes: dict[int, dict[tuple[str, int], Record]] = {}  # by the reply's position, then key and version
        self.facts: dict[str, Record] = {}  # each key's newest record
        self.conflicts: dict[str, Record] = {}
        self.calls: dict[str, Call] = {}
        self.queued = {turn.turn_id: turn for turn in snapshot.queued}
        # Frames are shared between surfaces, so what will change is copied.
        self.stream = snapshot.stream and replace(snapshot.stream)
        self.speech = snapshot.speech and Speech(snapshot.speech.turn, list(snapshot.speech.sentences))
        self.activity, self.activity_at_ms = snapshot.activity, snapshot.activity_at_ms
        self.previous_activity = snapshot.activity  # what a pose eases from
        self.revision = 0  # grows with each change but those to the stream and the presentation
        self._asked_for = 0  # how many messages were loaded after the last page
        self.prepend(snapshot)
        for record in snapshot.records:
            self._note(record)

    @property
    def cursor(self) -> Cursor:
        return self.epoch, self.sequence

    @property
    def has_older(self) -> bool:
        return bool(self.messages) and self.messages[0].position > 0

    @property
    def retryable(self) -> Turn | None:
        """The last message's turn, if it ended and left no reply."""
        turn = self.turns.get(self.messages[-1].position) if self.messages else None
        if turn is None or not turn.ended or self.anchor.status != "active":
            return None
        unfinished = (*([self.stream.turn] if self.stream else ()), *self.queued.values())
        return None if any(other.position > turn.position for other in unfinished) else turn  # a follow-up

    @property
    def question(self) -> Call | None:
        """The running turn's call that waits for an answer."""
        last = self.stream.parts[-1] if self.stream and self.stream.parts else None
        call = self.calls.get(last.call_id) if isinstance(last, ToolStep) else None
        return call if call is not None and call.state == "asking" else None

    @property
    def newest_reply(self) -> int:
        return next((message.position for message in reversed(self.messages) if not message.from_user), NO_REPLY)

    def pictures(self) -> list[Picture]:
        """The pictures of the loaded messages, and of the reply that is being written."""
        parts = [part for message in self.messages for part in message.parts]
        return pictures_in([*parts, *(self.provisional.parts if self.provisional else ())])

    @property
    def provisional(self) -> Stream | None:
        """The running turn, until its reply is committed."""
        stream = self.stream
        return (
            stream if stream is not None and self.message_at(positions.reply_to(stream.turn.position)) is None else None
        )

    def message_at(self, position: int) -> Message | None:
        index = bisect_left(self.messages, position, key=_position)
        return (
            self.messages[index] if index < len(self.messages) and self.messages[index].position == position else None
        )

    def prepend(self, excerpt: Excerpt) -> None:
        # A follow-up's reply may have come as an event, in front of the oldest message, while its page was on the way.
        self.messages[:0] = [each for each in excerpt.messages if self.message_at(each.position) is None]
        self.turns.update((turn.position, turn) for turn in excerpt.turns)
        self.stored.update({message.position for message in excerpt.messages}.difference(excerpt.unstored))
        for record in excerpt.records:
            # An event may have overtaken the page, and is then the newer word.
            self.writes.setdefault(record.position, {}).setdefault((record.key, record.version), record)
        for call in excerpt.calls:
            self.calls.setdefault(call.call_id, call)
        self._asked_for = len(self.messages)
        self.revision += 1

    @property
    def is_overgrown(self) -> bool:
        """Whether to unload. What a person has just scrolled back to stays for a while."""
        return len(self.messages) >= max(self._asked_for, KEPT_MESSAGES) + UNLOAD_AFTER_MESSAGES

    def unload(self) -> None:
        """Keep only the newest messages, and what belongs to them."""
        if len(self.messages) <= KEPT_MESSAGES:
            return
        first = positions.turn_of(self.messages[-KEPT_MESSAGES].position)
        del self.messages[: bisect_left(self.messages, first, key=_position)]
        self.turns = {position: turn for position, turn in self.turns.items() if position >= first}
        self.stored = {position for position in self.stored if position >= first}
        self.writes = {position: records for position, records in self.writes.items() if position >= first}
        self.calls = {call_id: call for call_id, call in self.calls.items() if call.position >= first}
        self._asked_for = 0
        self.revision += 1

    def apply(self, event: events.Event) -> None:
        self.sequence = event.sequence
        self._APPLY[type(event)](self, event)

    def _silence(self) -> None:
        self.speech = None

    def _insert(self, message: Message) -> None:
        if self.message_at(message.position) is None:
            self.messages.insert(bisect_left(self.messages, message.position, key=_position), message)
        self.revision += 1

    def _note(self, record: Record) -> None:
        self.writes.setdefault(record.position, {})[record.key, record.version] = record
        if record.version >= self.facts.get(record.key, record).version:
            self.facts[record.key] = record
        if record.state == "conflict":
            self.conflicts[record.key] = record
        elif record.key in self.conflicts and self.conflicts[record.key].version == record.version:
            del self.conflicts[record.key]
        self.revision += 1

    def _runs(self, turn_id: str) -> bool:
        return self.stream is not None and self.stream.turn.turn_id == turn_id

    def _accepted(self, event: events.TurnAccepted) -> None:
        if event.message is not None:
            self._insert(event.message)
        self.turns[event.turn.position] = self.queued[event.turn_id] = event.turn
        self.revision += 1

    def _started(self, event: events.TurnStarted) -> None:
        self.queued.pop(event.turn_id, None)
        self.turns[event.turn.position] = event.turn
        self.stream = Stream(event.turn, event.at_ms)
        self.revision += 1

    def _reasoned(self, event: events.ReasoningDelta) -> None:
        if self.stream is not None:
            self.stream.reasoning += event.text

    def _wrote(self, event: events.TextDelta) -> None:
        if self.stream is not None:
            self.stream.text += event.text

    def _part_added(self, event: events.PartAdded) -> None:
        if self.stream is not None:
            self.stream.parts += (event.part,)
        self.revision += 1

    def _call_updated(self, event: events.CallUpdated) -> None:
        self.calls[event.call.call_id] = event.call
        if event.call.state in ("running", "declined") and event.call.question:  # it need not finish asking
            self._silence()
        self.revision += 1

    def _committed(self, event: events.MessageCommitted) -> None:
        # A snapshot that was cut to size may begin after the running turn. Its reply then comes with a page.
        if not self.messages or self.messages[0].position <= positions.after(event.message.position):
            self._insert(event.message)

    def _ended(self, event: events.TurnEnded) -> None:
        self.queued.pop(event.turn_id, None)
        self.turns[event.turn.position] = event.turn
        if self._runs(event.turn_id):
            self.stream = None
            if event.turn.state != "completed":
                self._silence()
        self.revision += 1

    def _stop_acknowledged(self, event: events.InterruptAck) -> None:
        if self._runs(event.turn_id) or (self.speech is not None and self.speech.turn.turn_id == event.turn_id):
            self._silence()

    def _posed(self, event: events.ActivityRequested) -> None:
        self.previous_activity, self.activity, self.activity_at_ms = self.activity, event.activity, event.at_ms

    def _voiced(self, event: events.VoiceRequested) -> None:
        if self.stream is None:
            return
        if self.speech is None or self.speech.turn.turn_id != event.turn_id:
            self.speech = Speech(self.stream.turn, [])
        self.speech.sentences.append(Sentence(event.text, event.start_ms, event.duration_ms))

    def _mouthed(self, event: events.LipsyncBatch) -> None:
        if self.speech is not None:
            self.speech.sentences[-1] = replace(self.speech.sentences[-1], mouth=event.mouth)

    def _replicated(self, event: events.ReplicationUpdated) -> None:
        self._note(event.record)

    def _stored(self, event: events.MessageStored) -> None:
        self.stored.add(event.position)
        self.revision += 1

    def _closed(self, event: events.AnchorClosed) -> None:
        self.anchor = replace(self.anchor, status="closed")
        self.revision += 1

    def _reopened(self, event: events.AnchorReopened) -> None:
        self.anchor = replace(self.anchor, status="active")
        self.revision += 1

    def _renamed(self, event: events.AnchorRenamed) -> None:
        self.anchor = replace(self.anchor, metadata=replace(self.anchor.metadata, title=event.title, untitled=False))
        self.revision += 1

    def _deleted(self, event: events.AnchorDeleted) -> None:
        """The client drops the whole thread."""

    _APPLY: ClassVar[dict[type[events.Event], Callable[["Thread", Any], None]]] = {
        events.TurnAccepted: _accepted,
        events.TurnStarted: _started,
        events.ReasoningDelta: _reasoned,
        events.TextDelta: _wrote,
        events.PartAdded: _part_added,
        events.CallUpdated: _call_updated,
        events.MessageCommitted: _committed,
        events.TurnCompleted: _ended,
        events.TurnFailed: _ended,
        events.TurnInterrupted: _ended,
        events.InterruptAck: _stop_acknowledged,
        events.ActivityRequested: _posed,
        events.VoiceRequested: _voiced,
        events.LipsyncBatch: _mouthed,
        events.ReplicationUpdated: _replicated,
        events.MessageStored: _stored,
        events.AnchorClosed: _closed,
        events.AnchorReopened: _reopened,
        events.AnchorRenamed: _renamed,
        events.AnchorDeleted: _deleted,
    }
