"""An anchor that the runtime is working on: its parts, and the snapshots and pages made from them."""

from msgspec.structs import replace

from anchorlab.protocol import positions
from anchorlab.protocol.frames import Page, Snapshot
from anchorlab.protocol.values import Anchor, Message, Record, Speech, Turn
from anchorlab.runtime.feed import Feed
from anchorlab.runtime.memory import MemoryBank
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import END, MessageRow
from anchorlab.runtime.transcript import Transcript
from anchorlab.runtime.turns import Turns


class Conversation:
    def __init__(self, services: Services, anchor: Anchor) -> None:
        parts = services.parts
        self.key = anchor.conversation
        self.feed = parts[Feed](anchor, services.epoch, services.hooks, services.sizes.buffer)
        self.transcript = Transcript(services, self.key, self.feed)
        self.memory = parts[MemoryBank](services, self.key, self.feed)
        self.turns = parts[Turns](services, self.key, self.feed, self.transcript, self.memory)
        self._services, self._store = services, services.store

    def snapshot(self, request_id: str) -> Snapshot:
        running, presentation = self.turns.running, self.turns.presentation
        rows = self.transcript.last(self._services.sizes.page)
        if running is not None and running.row.position < rows[0].position:  # its reply needs a place to go
            rows = self._store.messages.between(self.key, running.row.position, END)
        messages = [row.message for row in rows]
        turns, records = self._about(messages)
        records += self._store.newest_records(self.key) + self._store.open_records(self.key)
        speech = presentation.speech
        return Snapshot(
            request_id,
            messages=messages,
            turns=turns,
            unstored=[row.position for row in rows if not row.stored],
            records=list({(record.key, record.version): record for record in records}.values()),
            anchor=self._services.directory.anchors[self.key],
            cursor=self.feed.cursor,
            queued=[row.turn for row in self.turns.queue if row.turn.state == "accepted"],
            stream=replace(running.stream) if running else None,
            speech=speech and Speech(speech.turn, list(speech.sentences)),
            activity=presentation.activity,
            activity_at_ms=presentation.activity_at_ms,
        )

    def page(self, request_id: str, from_realm: list[Message], held: list[MessageRow]) -> Page:
        """`held` is what the runtime had when it asked Realm, which may have lacked some of it."""
        merged = {message.position: message for message in (*from_realm, *(row.message for row in held))}
        messages = [merged[position] for position in sorted(merged)[-self._services.sizes.page :]]
        turns, records = self._about(messages)
        now_held = self._store.messages.between(self.key, *_span(messages))
        return Page(
            request_id,
            messages=messages,
            turns=turns,
            unstored=[row.position for row in now_held if not row.stored],
            records=records,
        )

    def _about(self, messages: list[Message]) -> tuple[list[Turn], list[Record]]:
        first, end = _span(messages)
        latest = {row.position: row.turn for row in self._store.turns.between(self.key, positions.turn_of(first), end)}
        return list(latest.values()), self._store.records.between(self.key, first, end)


def _span(messages: list[Message]) -> tuple[int, int]:
    return (messages[0].position, messages[-1].position + 1) if messages else (0, 0)
