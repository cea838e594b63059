"""An anchor that the runtime is working on: its parts, and the snapshots and pages made from them."""

from msgspec.structs import replace

from anchorlab.protocol import positions
from anchorlab.protocol.batches import last_that_fit
from anchorlab.protocol.content import Call
from anchorlab.protocol.frames import History, Page, Snapshot
from anchorlab.protocol.values import Anchor, Message, Speech, Turn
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
        rows = last_that_fit(rows)
        first = rows[0].position if rows else 0
        records = self._store.records.between(self.key, first, END)
        records += self._store.newest_records(self.key) + self._store.open_records(self.key)
        speech = presentation.speech
        return Snapshot(
            request_id,
            messages=[row.message for row in rows],
            turns=self._turns(first, END),
            unstored=[row.position for row in rows if not row.stored],
            records=list({(record.key, record.version): record for record in records}.values()),
            calls=self._calls(min(first, running.row.position) if running else first, END),
            anchor=self._services.directory.anchors[self.key],
            cursor=self.feed.cursor,
            queued=[row.turn for row in self.turns.queue if row.turn.state == "accepted"],
            stream=replace(running.stream) if running else None,
            speech=speech and Speech(speech.turn, list(speech.sentences)),
            activity=presentation.activity,
            activity_at_ms=presentation.activity_at_ms,
        )

    def page(self, request: History, from_realm: list[Message], held: list[MessageRow]) -> Page:
        """Answer a request for older messages.

        `held` is what the runtime had when it asked Realm, which may have lacked some of it.
        """
        size = self._services.sizes.page
        now_held = self.transcript.last(size, request.before)
        merged = {message.position: message for message in (*from_realm, *(row.message for row in held + now_held))}
        messages = last_that_fit([merged[position] for position in sorted(merged)[-size:]])
        first, end = (messages[0].position, messages[-1].position + 1) if messages else (0, 0)
        return Page(
            request.request_id,
            messages=messages,
            turns=self._turns(first, positions.turn_of(request.before - 1) + 1) if messages else [],
            unstored=[row.position for row in now_held if not row.stored and row.position >= first],
            records=self._store.records.between(self.key, first, end),
            calls=self._calls(first, end),
        )

    def picture(self, picture_id: str) -> bytes | None:
        """The bytes of one of its pictures, if Realm does not have them yet."""
        running = self.turns.running
        if running is not None and picture_id in running.pictures:
            return running.pictures[picture_id]
        return self._store.pictures.get(agent_id=self.key[0], conversation_id=self.key[1], picture_id=picture_id)

    def _turns(self, first: int, end: int) -> list[Turn]:
        rows = self._store.turns.between(self.key, positions.turn_of(first), end)
        return list({row.position: row.turn for row in rows}.values())  # the latest attempts

    def _calls(self, first: int, end: int) -> tuple[Call, ...]:
        return tuple(row.call for row in self._store.calls.between(self.key, first, end))
