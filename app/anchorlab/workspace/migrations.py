"""The workspace's format version, and the numbered steps from each older one."""

from collections.abc import Callable, Sequence
from itertools import groupby

import msgspec
from peewee import SqliteDatabase
from playhouse.migrate import SqliteMigrator

from anchorlab.protocol.values import Message
from anchorlab.workspace import schema
from anchorlab.workspace.schema import TABLES
from anchorlab.workspace.search_blocks import blocks_of

Migration = Callable[[SqliteMigrator], None]

APPLICATION_ID = int.from_bytes(b"AnLb")


def _add_format_2(migrator: SqliteMigrator) -> None:
    """Add the tables of tools, follow-ups, pictures, deletions and search. Old rows stay as they are."""
    database = migrator.database
    added = (
        *(schema.RuntimeCall, schema.RuntimeFollowUp, schema.RuntimePicture, schema.RuntimeTombstone),
        *(schema.RealmPicture, schema.RealmPictureUse, schema.RealmSearchBlock, schema.RealmTombstone),
        *(schema.OutsideEffect, schema.GatewayClient, schema.SurfacePicture),
    )
    stored, decode = schema.RealmMessage, msgspec.json.Decoder(Message).decode
    with database.bind_ctx((*added, stored)):
        database.create_tables(added)
        query = stored.select(stored.agent_id, stored.conversation_id, stored.body)
        rows = database.execute(query.order_by(stored.agent_id, stored.conversation_id, stored.position))
        for (agent_id, conversation_id), thread in groupby(rows, lambda row: row[:2]):
            for block, body in blocks_of(decode(row[2]) for row in thread):
                schema.RealmSearchBlock.insert(
                    agent_id=agent_id, conversation_id=conversation_id, block=block, body=body
                ).execute()


MIGRATIONS: Sequence[Migration] = (_add_format_2,)  # the first takes format 1 to 2
FORMAT_VERSION = 1 + len(MIGRATIONS)


def create(database: SqliteDatabase) -> None:
    with database.bind_ctx(TABLES), database.atomic():
        database.create_tables(TABLES)
        database.pragma("application_id", APPLICATION_ID)
        database.pragma("user_version", FORMAT_VERSION)


def upgrade(database: SqliteDatabase, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    """Bring a database to the newest format. Each step commits together with its new version number, or not at all."""
    for version in range(database.pragma("user_version"), len(migrations) + 1):
        with database.atomic():
            migrations[version - 1](SqliteMigrator(database))
            database.pragma("user_version", version + 1)
