"""The runtime's tables, and the rows in them."""

from msgspec import Struct

from anchorlab.protocol.content import Call, Tool
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import NO_REPLY, Anchor, Key, LastReply, Message, Record, Script, Stream, Turn, digest_of
from anchorlab.workspace import schema
from anchorlab.workspace.backups import erase_from_backups
from anchorlab.workspace.cached_table import CachedPositions, CachedRow
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import BytesTable, TableField, delete_conversation_rows

END = 2**62  # past every position


class Counters(Struct, frozen=True):
    epoch: int = 0
    anchors: int = 0


class Sender(Struct, frozen=True, omit_defaults=True):
    last_number: int = 0
    refusals: dict[int, Refusal] = {}  # of requests that may be sent again
    refused_opens: dict[int, Refusal] = {}  # kept for longer, for what was sent behind them


class Head(Struct, frozen=True):
    """An anchor, and how far its thread has come."""

    anchor: Anchor
    next_position: int = 0
    floor: int = 0  # a message below this is dropped once Realm has it
    read: int = NO_REPLY
    reply: LastReply | None = None


class TurnRow(Struct, frozen=True, omit_defaults=True):
    turn: Turn
    script: Script | None = None  # after a tool, what is left of it
    kept: Stream | None = None  # the reply up to its last tool, until the turn ends

    @property
    def position(self) -> int:
        return self.turn.position

    @property
    def attempt(self) -> int:
        return self.turn.attempt

    @property
    def message_id(self) -> str:
        return self.turn.message_id

    @property
    def ended(self) -> bool:
        return self.turn.ended


class MessageRow(Struct, frozen=True):
    message: Message
    stored: bool

    @property
    def position(self) -> int:
        return self.message.position


class CallRow(Struct, frozen=True, omit_defaults=True):
    call: Call
    tool: Tool | None = None  # while the call is open

    @property
    def position(self) -> int:
        return self.call.position

    @property
    def place(self) -> int:
        return self.call.index

    @property
    def is_open(self) -> bool:
        return self.call.is_open


class FollowUpRow(Struct, frozen=True):
    position: int  # of the reply that scheduled it
    due_ms: int
    text: str
    origin: str


class Tombstone(Struct, frozen=True, omit_defaults=True):
    """All that is left of a deleted conversation."""

    digest: str
    user_id: str
    conversation: Key | None = None  # until Realm has erased it too


class Fact(Struct, frozen=True, omit_defaults=True):
    """What is known of one key, here and in Realm."""

    key: str
    newest: Record | None = None
    basis: int = 0  # the Realm version that the next write to be sent builds on
    remote_version: int = 0
    remote_value: str | None = None
    barred: str | None = None  # the reason


class BacklogEntry(Struct, frozen=True):
    key: str
    version: int
    position: int
    attempts: int = 0


class RuntimeStore:
    counters = TableField(schema.RuntimeEpoch, Counters)
    senders = TableField(schema.RuntimeSender, Sender)
    heads = TableField(schema.RuntimeAnchor, Head)
    turns = TableField(schema.RuntimeTurn, TurnRow)
    messages = TableField(schema.RuntimeMessage, MessageRow)
    facts = TableField(schema.RuntimeFact, Fact)
    records = TableField(schema.RuntimeRecord, Record)
    backlog = TableField(schema.RuntimeBacklog, BacklogEntry)
    calls = TableField(schema.RuntimeCall, CallRow)
    follow_ups = TableField(schema.RuntimeFollowUp, FollowUpRow)
    tombstones = TableField(schema.RuntimeTombstone, Tombstone)

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.pictures = BytesTable(workspace, schema.RuntimePicture)

    def erase(self, anchor: Anchor) -> None:
        key = anchor.conversation
        for model in schema.conversation_tables_of("runtime"):
            delete_conversation_rows(self.workspace, model, key)
        self.tombstones.put((), Tombstone(digest_of(key), anchor.subject_user_id, key))
        if self.workspace.path is not None:
            self.workspace.after_commit(erase_from_backups, self.workspace.path, key)

    def finish_erasing(self, conversation: Key) -> None:
        """Remove a deleted conversation's id, once Realm has erased it too."""
        tombstone = self.tombstones.rows(digest_of(conversation))[0]
        self.tombstones.put((), Tombstone(tombstone.digest, tombstone.user_id))
        self.workspace.after_commit(self.workspace.scrub)

    def count(self, epochs: int = 0, anchors: int = 0) -> Counters:
        before = self.counters.get("runtime") or Counters()
        counters = Counters(before.epoch + epochs, before.anchors + anchors)
        self.counters.put(("runtime",), counters)
        return counters

    def newest_records(self, conversation: Key) -> list[Record]:
        return [fact.newest for fact in self.facts.rows(*conversation) if fact.newest]

    def recall(self, conversation: Key) -> dict[str, str]:
        return {record.key: record.value or "" for record in self.newest_records(conversation) if record.recallable}

    def record_of(self, conversation: Key, entry: BacklogEntry) -> Record:
        return self.records.rows(*conversation, entry.position, entry.key, entry.version)[0]

    def open_records(self, conversation: Key, *key: str) -> list[Record]:
        return [self.record_of(conversation, entry) for entry in self.backlog.rows(*conversation, *key)]


class WorkingStore(RuntimeStore):
    """The store of a running runtime, which keeps the rows that each turn reads in memory."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._cached = (
            CachedRow(workspace, schema.RuntimeAnchor, Head),
            CachedPositions(workspace, schema.RuntimeMessage, MessageRow),
        )
        vars(self).update(heads=self._cached[0], messages=self._cached[1])

    def erase(self, anchor: Anchor) -> None:
        super().erase(anchor)
        for table in self._cached:
            table.forget(anchor.conversation)
