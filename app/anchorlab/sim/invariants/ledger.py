"""The invariants' own history of one anchor: what an always-connected surface would have shown at each cursor."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from anchorlab.protocol import events, positions
from anchorlab.protocol.content import Call, ToolStep
from anchorlab.protocol.values import Anchor, Cursor, Message, Record, Turn
from anchorlab.runtime.store import END, RuntimeStore
from anchorlab.sim.invariants.phrases import _
from anchorlab.surface.thread import Thread

T = TypeVar("T")
Changes = list[tuple[Cursor, T]]
Glance = tuple[object, ...]  # the parts of a view that are cheap enough to compare after every event

BEFORE: Cursor = (0, 0)  # what the workspace held when the run began
GLANCE_PARTS = (
    _("the position of the running turn"),
    _("the length of the streamed text"),
    _("the length of the reasoning"),
    _("the open question"),
    _("the number of streamed parts"),
    _("the activity"),
    _("the position of the spoken turn"),
    _("the number of spoken sentences"),
    _("the number of queued turns"),
    _("the position of the last message"),
    _("the anchor's status"),
)
_KEPT_MOMENTS = 4_096


def glance_at(thread: Thread) -> Glance:
    stream, speech, messages = thread.stream, thread.speech, thread.messages
    return (
        stream and stream.turn.position,
        len(stream.text) if stream else 0,
        len(stream.reasoning) if stream else 0,
        question.question if stream and stream.parts and (question := thread.question) else None,
        len(stream.parts) if stream else 0,
        thread.activity,
        speech and speech.turn.position,
        len(speech.sentences) if speech else 0,
        len(thread.queued),
        messages[-1].position if messages else None,
        thread.anchor.status,
    )


def as_of(changes: Changes[T], cursor: Cursor) -> T | None:
    return next((value for changed, value in reversed(changes) if changed <= cursor), None)


class Ledger:
    def __init__(self, anchor: Anchor, store: RuntimeStore, is_new: bool) -> None:
        self.conversation = key = anchor.conversation
        self.user_id = anchor.subject_user_id
        self.titles: Changes[str] = [(BEFORE, anchor.metadata.title)]
        self.status = anchor.status
        self.epoch = self.sequence = 0
        self.known_from = store.heads.rows(*key)[0].floor  # older messages are only in Realm
        held = store.messages.rows(*key)
        self.messages: dict[int, tuple[Cursor, Message]] = {row.position: (BEFORE, row.message) for row in held}
        self.stored: dict[int, Cursor] = {row.position: BEFORE for row in held if row.stored}
        self.unstored = {row.position for row in held if not row.stored}
        self.last_position = held[-1].position if held else None
        rows = store.turns.between(key, positions.turn_of(self.known_from), END)
        turns = [row.turn for row in rows]
        self.kept = {row.turn.turn_id: row.kept for row in rows if row.kept}  # of turns that an earlier run began
        calls = [row.call for row in store.calls.between(key, self.known_from, END)]
        self.calls: dict[str, Changes[Call]] = {call.call_id: [(BEFORE, call)] for call in calls}
        self.open_calls = {row.call.call_id: row.call for home, row in store.calls.find(is_open=True) if home == key}
        self._call_ids: dict[str, list[str]] = {}  # by turn id, of the calls that this run made
        self.turns: dict[int, Changes[Turn]] = {turn.position: [(BEFORE, turn)] for turn in turns}
        self.unfinished = {turn.turn_id: turn for turn in turns if not turn.ended}
        self.queued = sum(turn.state == "accepted" for turn in turns)
        # An anchor that has just been opened has yet to announce the records that it adopted.
        records = [] if is_new else store.newest_records(key)
        self.newest: dict[str, Changes[Record]] = {record.key: [(BEFORE, record)] for record in records}
        self._recalled = {record.key: record.value for record in records if record.recallable}
        self._compared: tuple[object, bool] = None, False
        self.open_writes = {(record.key, record.version): record for record in store.open_records(key)}
        self._epochs: dict[int, tuple[int, int]] = {}  # the index of each epoch's first moment, and of its last
        self._moments: list[tuple[int, Glance]] = []
        self._first_moment = self._epoch_start = 0
        self.running: Turn | None = None
        self.text_length = self.reasoning_length = self.parts = self.sentences = 0
        self.question: str | None = None
        self.activity = "idle"
        self.spoken: Turn | None = None
        for call in self.open_calls.values():
            if kept := self.kept.get(call.turn_id):
                self.running, self.parts = self.unfinished[call.turn_id], len(kept.parts)
                self.text_length, self.reasoning_length = len(kept.text), len(kept.reasoning)
                self.question = call.question if call.state == "asking" else None

    @property
    def title(self) -> str:
        return self.titles[-1][1]

    @property
    def cursor(self) -> Cursor:
        return self.epoch, self.sequence

    def message_at(self, position: int) -> Message | None:
        known = self.messages.get(position)
        return known[1] if known else None

    def calls_of(self, turn_id: str) -> list[Call]:
        return [self.calls[call_id][-1][1] for call_id in self._call_ids.get(turn_id, ())]

    def recall(self) -> dict[str, str | None]:
        return self._recalled

    def recalls(self, facts: dict[str, str]) -> bool:
        """Whether a prompt's facts are exactly this conversation's. Two invariants ask, and there may be thousands."""
        if facts is not self._compared[0]:
            self._compared = facts, facts == self._recalled
        return self._compared[1]

    def begin_epoch(self, epoch: int, now_ms: int) -> None:
        self._epochs[self.epoch] = self._epoch_start, self._epoch_start + self.sequence
        self.epoch, self.sequence, self._epoch_start = epoch, 0, self._first_moment + len(self._moments)
        self.activity = "idle"
        if self.running is None or all(call.turn_id != self.running.turn_id for call in self.open_calls.values()):
            self._run(None)  # only a turn with an open tool crosses epochs
        self._silence()
        self._note_moment(now_ms)

    def apply(self, event: events.Event, now_ms: int) -> None:
        self.sequence += 1
        self._APPLY[type(event)](self, event)
        self._note_moment(now_ms)

    def reached(self, epoch: int, sequence: int) -> bool:
        first, last = self._epochs.get(epoch, (1, 0))
        return sequence <= (self.sequence if epoch == self.epoch else last - first)

    def glance(self, epoch: int, sequence: int) -> Glance | None:
        """Return what a surface should show at a cursor.

        None if the cursor is too old to be remembered, or was never reached.
        """
        index = self._index(epoch, sequence)
        return self._moments[index][1] if 0 <= index < len(self._moments) else None

    def next_after_ms(self, cursor: Cursor) -> int | None:
        """When the first event after a cursor was emitted, at the latest. None at the head."""
        index = max(0, self._index(*cursor) + 1)
        return self._moments[index][0] if index < len(self._moments) else None

    def _index(self, epoch: int, sequence: int) -> int:
        start = self._epoch_start if epoch == self.epoch else self._epochs.get(epoch, (0, 0))[0]
        return start + sequence - self._first_moment

    def _note_moment(self, now_ms: int) -> None:
        running, spoken, moments = self.running, self.spoken, self._moments
        glance = (
            running and running.position,
            self.text_length,
            self.reasoning_length,
            self.question,
            self.parts,
            self.activity,
            spoken and spoken.position,
            self.sentences,
            self.queued,
            self.last_position,
            self.status,
        )
        moments.append((now_ms, glance))
        if len(moments) == 2 * _KEPT_MOMENTS:
            del moments[:_KEPT_MOMENTS]
            self._first_moment += _KEPT_MOMENTS

    def _silence(self) -> None:
        self.spoken, self.sentences = None, 0

    def _run(self, turn: Turn | None) -> None:
        self.running, self.question = turn, None
        self.text_length = self.reasoning_length = self.parts = 0

    def _add(self, message: Message) -> None:
        self.messages[message.position] = self.cursor, message
        self.unstored.add(message.position)
        self.last_position = max(message.position, self.last_position or 0)

    def _move(self, turn: Turn) -> None:
        before = self.unfinished.pop(turn.turn_id, None)
        self.queued += (turn.state == "accepted") - (before is not None and before.state == "accepted")
        self.turns.setdefault(turn.position, []).append((self.cursor, turn))
        if not turn.ended:
            self.unfinished[turn.turn_id] = turn

    def _accepted(self, event: events.TurnAccepted) -> None:
        if event.message is not None:
            self._add(event.message)
        self._move(event.turn)

    def _started(self, event: events.TurnStarted) -> None:
        self._move(event.turn)
        self._run(event.turn)

    def _reasoned(self, event: events.ReasoningDelta) -> None:
        self.reasoning_length += len(event.text)

    def _wrote(self, event: events.TextDelta) -> None:
        self.text_length += len(event.text)

    def _part_added(self, event: events.PartAdded) -> None:
        self.parts += 1
        call = self.open_calls.get(event.part.call_id) if isinstance(event.part, ToolStep) else None
        self.question = call.question if call is not None and call.state == "asking" else None

    def _call_updated(self, event: events.CallUpdated) -> None:
        call = event.call
        before = self.open_calls.pop(call.call_id, None)
        if before is None:
            self._call_ids.setdefault(call.turn_id, []).append(call.call_id)
        elif before.state == "asking":
            self.question = None
            if call.state != "cancelled":
                self._silence()
        self.calls.setdefault(call.call_id, []).append((self.cursor, call))
        if call.is_open:
            self.open_calls[call.call_id] = call

    def _committed(self, event: events.MessageCommitted) -> None:
        self._add(event.message)

    def _ended(self, event: events.TurnEnded) -> None:
        self._move(event.turn)
        if self.running is not None and self.running.turn_id == event.turn_id:
            self._run(None)
            if event.turn.state != "completed":
                self._silence()

    def _stopped(self, event: events.InterruptAck) -> None:
        if any(turn is not None and turn.turn_id == event.turn_id for turn in (self.running, self.spoken)):
            self._silence()

    def _posed(self, event: events.ActivityRequested) -> None:
        self.activity = event.activity

    def _voiced(self, event: events.VoiceRequested) -> None:
        self.sentences = self.sentences + 1 if self.spoken is self.running else 1
        self.spoken = self.running

    def _changes_nothing(self, event: events.Event) -> None:
        pass

    def _replicated(self, event: events.ReplicationUpdated) -> None:
        record = event.record
        changes = self.newest.setdefault(record.key, [])
        if not changes or changes[-1][1].version <= record.version:
            changes.append((self.cursor, record))
            self._recalled.pop(record.key, None)
            if record.recallable:
                self._recalled[record.key] = record.value
        if record.is_open:
            self.open_writes[record.key, record.version] = record
        else:
            self.open_writes.pop((record.key, record.version), None)

    def _stored(self, event: events.MessageStored) -> None:
        self.stored[event.position] = self.cursor
        self.unstored.discard(event.position)

    def _closed(self, event: events.AnchorClosed) -> None:
        self.status = "closed"

    def _reopened(self, event: events.AnchorReopened) -> None:
        self.status = "active"

    def _renamed(self, event: events.AnchorRenamed) -> None:
        self.titles.append((self.cursor, event.title))

    _APPLY: ClassVar[dict[type[events.Event], Callable[["Ledger", Any], None]]] = {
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
        events.InterruptAck: _stopped,
        events.ActivityRequested: _posed,
        events.VoiceRequested: _voiced,
        events.LipsyncBatch: _changes_nothing,
        events.ReplicationUpdated: _replicated,
        events.MessageStored: _stored,
        events.AnchorClosed: _closed,
        events.AnchorReopened: _reopened,
        events.AnchorRenamed: _renamed,
        events.AnchorDeleted: _changes_nothing,
    }
