"""The workspace's format version, and the numbered steps from each older one."""

from collections.abc import Callable, Sequence

from peewee import SqliteDatabase
from playhouse.migrate import SqliteMigrator

from anchorlab.workspace.schema import TABLES

Migration = Callable[[SqliteMigrator], None]

APPLICATION_ID = int.from_bytes(b"AnLb")
MIGRATIONS: Sequence[Migration] = ()  # the first takes format 1 to 2
FORMAT_VERSION = 1 + len(MIGRATIONS)


def create(database: SqliteDatabase) -> None:
    with database.bind_ctx(TABLES), database.atomic():
        database.create_tables(TABLES)
        database.pragma("application_id", APPLICATION_ID)
        database.pragma("user_version", FORMAT_VERSION)


def upgrade(database: SqliteDatabase, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    """Each step commits together with its new version number, or not at all."""
    for version in range(database.pragma("user_version"), len(migrations) + 1):
        with database.atomic():
            migrations[version - 1](SqliteMigrator(database))
            database.pragma("user_version", version + 1)
