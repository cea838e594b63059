"""The part of a thread that the runtime holds: a bounded tail, and all that Realm has not acknowledged.

Methods that write run inside the caller's transaction.
"""

from typing import Any

from msgspec.structs import replace

from anchorlab.protocol import events, positions, refusals
from anchorlab.protocol.values import Anchor, Key, Message, Turn
from anchorlab.runtime.feed import Feed
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import END, Head, MessageRow


class Transcript:
    def __init__(self, services: Services, conversation: Key, feed: Feed) -> None:
        self._services, self._store, self._conversation, self._feed = services, services.store, conversation, feed

    @property
    def head(self) -> Head:
        return self._store.heads.rows(*self._conversation)[0]

    def add(self, message: Message) -> None:
        head = self.head
        changes: dict[str, Any] = {"last_message_id": message.message_id}
        if message.position == 0:
            changes["metadata"] = replace(head.anchor.metadata, began_on=message.origin)
        next_position = max(head.next_position, positions.after(message.position))
        self._save(replace(head, next_position=next_position), **changes)
        self._store.messages.put(self._conversation, MessageRow(message, stored=False))
        self._store.workspace.after_commit(self._services.replicator.append, self._conversation, message)

    def begin(self, turn: Turn) -> None:
        head = self.head
        floor = max(head.floor, turn.position - self._services.sizes.tail_positions)
        for row in self._store.messages.between(self._conversation, head.floor, floor):
            if row.stored:
                self._store.messages.delete(*self._conversation, row.position)
        self._save(replace(head, floor=floor), last_turn_id=turn.turn_id)

    def close(self) -> None:
        self.check_open()
        self._save(self.head, status="closed")
        self._store.workspace.after_commit(self._feed.emit, events.AnchorClosed)

    def check_open(self) -> None:
        if self._services.directory.anchors[self._conversation].status == "closed":
            raise refusals.Refused(refusals.CLOSED)

    def mark_stored(self, message: Message) -> None:
        if message.position < self.head.floor:
            self._store.messages.delete(*self._conversation, message.position)
        else:
            self._store.messages.put(self._conversation, MessageRow(message, stored=True))
        self._store.workspace.after_commit(self._feed.emit, events.MessageStored, message.position)

    def last(self, count: int, end: int = END) -> list[MessageRow]:
        return self._store.messages.before(self._conversation, end, count)

    def _save(self, head: Head, **changes: Any) -> None:
        anchor: Anchor = replace(head.anchor, updated_at=self._services.timers.clock.now_ms, **changes)
        self._store.heads.put(self._conversation, replace(head, anchor=anchor))
        self._store.workspace.after_commit(self._services.directory.update, anchor)
