"""The part of a thread that the runtime holds: a bounded tail, and all that Realm has not acknowledged.

Methods that write run inside the caller's transaction.
"""

from typing import Any

from msgspec.structs import replace

from anchorlab.protocol import events, limits, positions, refusals
from anchorlab.protocol.content import ToolStep, words_in
from anchorlab.protocol.values import Key, LastReply, Message, Turn
from anchorlab.runtime.feed import Feed
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import END, Head, MessageRow

_TITLE_CHARACTERS = 48
_NOTIFIED_CHARACTERS = 1_000


def title_from(text: str) -> str:
    """The first line of a message, cut between words where it has any."""
    line = " ".join(text.strip().partition("\n")[0].split())
    if len(line) <= _TITLE_CHARACTERS:
        return line
    cut = line.rfind(" ", _TITLE_CHARACTERS // 2, _TITLE_CHARACTERS)
    return line[: cut if cut > 0 else _TITLE_CHARACTERS - 1].rstrip(",;:，、；：") + "…"


class Transcript:
    def __init__(self, services: Services, conversation: Key, feed: Feed) -> None:
        self._services, self._store, self._conversation, self._feed = services, services.store, conversation, feed

    @property
    def head(self) -> Head:
        return self._store.heads.rows(*self._conversation)[0]

    @property
    def is_closed(self) -> bool:
        return self._services.directory.anchors[self._conversation].status == "closed"

    def add(self, message: Message, pictures: dict[str, bytes]) -> None:
        if message.from_user and self.head.anchor.metadata.untitled and message.text.strip():
            self.rename(title_from(message.text))
        head = self.head
        changes: dict[str, Any] = {"last_message_id": message.message_id}
        if message.position == 0:
            changes["metadata"] = replace(head.anchor.metadata, began_on=message.origin)
        if not message.from_user:
            words = self.summary(message)[:_NOTIFIED_CHARACTERS]
            head = replace(head, reply=LastReply(message.position, words, message.at_ms))
        self._touch(replace(head, next_position=max(head.next_position, positions.after(message.position))), **changes)
        self._store.messages.put(self._conversation, MessageRow(message, stored=False))
        self.hold_pictures(message.position, pictures)
        self._store.workspace.after_commit(self._services.replicator.append, self._conversation, message)

    def summary(self, message: Message) -> str:
        """A message's text; if it has none, the words of its first card or picture, or of its last tool."""
        if message.text.strip() or not message.parts:
            return message.text
        if words := words_in(message.parts):
            return words[0]
        if any(isinstance(part, ToolStep) for part in message.parts):
            call = self._store.calls.rows(*self._conversation, message.position)[-1].call
            return call.result or call.label
        return ""

    def hold_pictures(self, position: int, pictures: dict[str, bytes]) -> None:
        """Keep the bytes of a message's pictures until Realm has the message."""
        for picture_id, data in pictures.items():
            self._store.pictures.put((*self._conversation, position, picture_id), data)

    def skip_position(self) -> int:
        """Give a follow-up its turn's position, which stays empty."""
        head = self.head
        self._save(replace(head, next_position=positions.after(head.next_position)))
        return head.next_position

    def begin(self, turn: Turn) -> None:
        head, sizes = self.head, self._services.sizes
        floor = max(head.floor, turn.position - sizes.tail_positions)
        if floor > head.floor:  # follow-ups that were stopped leave no message, and a whole page must stay
            floor = min(floor, max(head.floor, self.last(sizes.tail, turn.position + 1)[0].position))
        for row in self._store.messages.between(self._conversation, head.floor, floor):
            if row.stored:
                self._store.messages.delete(*self._conversation, row.position)
        self._touch(replace(head, floor=floor), last_turn_id=turn.turn_id)

    def close(self) -> None:
        self.check_open()
        self._touch(self.head, status="closed")
        self._store.workspace.after_commit(self._feed.emit, events.AnchorClosed)

    def reopen(self) -> None:
        if not self.is_closed:
            raise refusals.Refused(refusals.NOT_CLOSED)
        self._touch(self.head, status="active")
        self._store.workspace.after_commit(self._feed.emit, events.AnchorReopened)

    def rename(self, title: str) -> None:
        """Change the title. The conversation keeps its place in the list."""
        title, head = " ".join(title.split()), self.head
        if not title:
            raise refusals.Refused(refusals.EMPTY_TITLE)
        if len(title) > limits.NAME_CHARACTERS:
            raise refusals.Refused(refusals.NAME_TOO_LONG)
        metadata = replace(head.anchor.metadata, title=title, untitled=False)
        self._save(replace(head, anchor=replace(head.anchor, metadata=metadata)))
        self._store.workspace.after_commit(self._feed.emit, events.AnchorRenamed, title)

    def mark_read(self, position: int) -> None:
        """Move the read mark. The mark only moves forward, and never past the newest reply."""
        head = self.head
        if head.reply is not None and (read := min(position, head.reply.position)) > head.read:
            self._save(replace(head, read=read))

    def check_open(self) -> None:
        if self.is_closed:
            raise refusals.Refused(refusals.CLOSED)

    def mark_stored(self, message: Message) -> None:
        if message.position < self.head.floor:
            self._store.messages.delete(*self._conversation, message.position)
        else:
            self._store.messages.put(self._conversation, MessageRow(message, stored=True))
        if message.parts:
            self._store.pictures.delete(*self._conversation, message.position)
        self._store.workspace.after_commit(self._feed.emit, events.MessageStored, message.position)

    def last(self, count: int, end: int = END) -> list[MessageRow]:
        return self._store.messages.before(self._conversation, end, count)

    def _touch(self, head: Head, **changes: Any) -> None:
        """Save a change that moves the conversation to the top of the list."""
        self._save(replace(head, anchor=replace(head.anchor, updated_at=self._services.timers.clock.now_ms, **changes)))

    def _save(self, head: Head) -> None:
        self._store.heads.put(self._conversation, head)
        self._store.workspace.after_commit(self._publish)

    def _publish(self) -> None:
        """Update the directory.

        Reads the head afresh, because an earlier callback of this commit may have started a turn and saved it.
        """
        self._services.directory.update(self.head)
