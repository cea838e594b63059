"""Realm's tables, and the rows in them."""

from msgspec import Struct

from anchorlab.protocol.realm_frames import MemoryNotice
from anchorlab.protocol.values import Message
from anchorlab.workspace import schema
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import Table


class RemoteFact(Struct, frozen=True, omit_defaults=True):
    key: str
    version: int = 0
    value: str | None = None
    barred: str | None = None  # the reason
    # The runtime's last accepted write and the version that it became, so that a resend gets the same answer.
    last_write: int = 0
    last_write_became: int = 0


class RealmStore:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.messages = Table(workspace, schema.RealmMessage, Message)
        self.facts = Table(workspace, schema.RealmFact, RemoteFact)
        self.notices = Table(workspace, schema.RealmNotice, MemoryNotice)
