"""Realm's tables, and the rows in them. Methods that write run inside the caller's transaction."""

from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct

from anchorlab.protocol import search
from anchorlab.protocol.realm_frames import MemoryNotice
from anchorlab.protocol.values import Hit, Key, Message, digest_of
from anchorlab.workspace import schema, search_blocks
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import BytesTable, TableField, delete_conversation_rows


class RemoteFact(Struct, frozen=True, omit_defaults=True):
    key: str
    version: int = 0
    value: str | None = None
    barred: str | None = None  # the reason
    # The runtime's last accepted write and the version that it became, so that a resend gets the same answer.
    last_write: int = 0
    last_write_became: int = 0


class PictureUse(Struct, frozen=True):
    """A conversation's use of a picture.

    A picture is stored once, and stays for as long as any conversation uses it.
    """

    picture_id: str


class Erased(Struct, frozen=True):
    digest: str


class RealmStore:
    messages = TableField(schema.RealmMessage, Message)
    facts = TableField(schema.RealmFact, RemoteFact)
    notices = TableField(schema.RealmNotice, MemoryNotice)
    picture_uses = TableField(schema.RealmPictureUse, PictureUse)
    tombstones = TableField(schema.RealmTombstone, Erased)

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.pictures = BytesTable(workspace, schema.RealmPicture)
        self._blocks = BytesTable(workspace, schema.RealmSearchBlock)

    def append(self, conversation: Key, message: Message) -> None:
        self.messages.put(conversation, message)
        key = *conversation, search_blocks.block_of(message)
        self._blocks.put(key, search_blocks.block_with([message], self._block(*key)))

    def preload(self, conversation: Key, thread: Iterable[Message]) -> None:
        """Store a whole thread that has no pictures."""
        for number, grouped in groupby(thread, search_blocks.block_of):
            messages = list(grouped)
            self.messages.put_many(conversation, messages)
            self._blocks.put((*conversation, number), search_blocks.block_with(messages))

    def picture(self, conversation: Key, picture_id: str) -> bytes | None:
        return self.pictures.get(picture_id=picture_id) if self.picture_uses.get(*conversation, picture_id) else None

    def search(self, query: str) -> list[Hit]:
        """The newest matching message of each conversation."""
        terms = search.terms_of(query)
        needles = [term.encode() for term in terms]
        hits: dict[Key, Hit] = {}
        for agent_id, conversation_id, number in sorted(
            self._blocks.keys_holding(needles) if needles else (), reverse=True
        ):
            key = agent_id, conversation_id
            if key not in hits:
                position = search_blocks.last_match(number, self._block(*key, number) or b"", needles)
                if position is not None:
                    hits[key] = search.hit_in(key, self.messages.rows(*key, position)[0], terms)
        return list(hits.values())

    def erase(self, conversation: Key) -> None:
        uses = self.picture_uses.rows(*conversation)
        for model in schema.conversation_tables_of("realm"):
            delete_conversation_rows(self.workspace, model, conversation)
        for use in uses:
            if not self.picture_uses.find(picture_id=use.picture_id):
                self.pictures.delete(use.picture_id)
        self.tombstones.put((), Erased(digest_of(conversation)))

    def _block(self, agent_id: str, conversation_id: str, number: int) -> bytes | None:
        return self._blocks.get(agent_id=agent_id, conversation_id=conversation_id, block=number)
