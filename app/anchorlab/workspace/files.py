"""Opening a workspace file. One that cannot be trusted is refused untouched."""

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import peewee

from anchorlab.preferences import Preferences
from anchorlab.workspace.database import Workspace, image_of
from anchorlab.workspace.migrations import APPLICATION_ID, MIGRATIONS, Migration, create, upgrade
from anchorlab.workspace.table import check_rows

_SQLITE_MAGIC = b"SQLite format 3\0"
_VERSION_BYTES, _APPLICATION_BYTES = slice(60, 64), slice(68, 72)


class WorkspaceError(Exception):
    """A workspace cannot be opened. The message says why, in plain words."""


def default_path() -> Path:
    return Preferences.load().workspace_path


def open_workspace(path: Path, migrations: Sequence[Migration] = MIGRATIONS) -> Workspace:
    """Open the file at `path`, creating it if there is none."""
    path = path.resolve()
    try:
        with ExitStack() as undo:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = undo.enter_context(closing(_lock(path)))
            _check_file(path, len(migrations) + 1)
            database = undo.enter_context(closing(peewee.SqliteDatabase(str(path), timeout=1)))
            _prepare(database, path, migrations)
            undo.pop_all()
    except (OSError, peewee.OperationalError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise WorkspaceError(
            f"{path} cannot be written ({cause}). Is the folder read-only, or the disk full?"
        ) from error
    except (peewee.DatabaseError, sqlite3.DatabaseError) as error:
        raise WorkspaceError(f"{path} is damaged ({error}). It was left as it is.") from error
    return Workspace(database, path, lock)


def read_workspace(path: Path) -> Workspace:
    """Copy the file at `path` into memory. Nothing is written, so it may be read-only, or open in a lab."""
    path = path.resolve()
    # Even to read, SQLite makes side files unless it is told that the file cannot change.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        _check_file(path, len(MIGRATIONS) + 1)
        if not path.stat().st_size:
            return Workspace.in_memory()
        with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)) as connection:
            connection.execute("SELECT 1 FROM sqlite_master")  # `serialize` would not name the cause of a failure
            image = image_of(connection)
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise WorkspaceError(f"{path} cannot be read ({cause}).") from error
    except sqlite3.DatabaseError as error:
        raise WorkspaceError(f"{path} is damaged ({error}). It was left as it is.") from error
    return open_image(image, str(path))


def open_image(image: bytes, name: str = "The saved state") -> Workspace:
    """Make a workspace in memory from an image that came from outside, such as a bug report's."""
    _check_header(image, name, len(MIGRATIONS) + 1)
    with closing(peewee.SqliteDatabase(":memory:")) as database:
        try:
            database.connection().deserialize(image)
            _check_content(database)
            upgrade(database)
            database.execute_sql("DROP TABLE IF EXISTS workspace_id")  # it names a file, and this is none
        except (peewee.DatabaseError, sqlite3.DatabaseError) as error:
            raise WorkspaceError(f"{name} is damaged ({error}).") from error
        return Workspace.in_memory(database.connection().serialize())


def _lock(path: Path) -> peewee.SqliteDatabase:
    """Lock the workspace. SQLite's own lock on a side file: every platform has it, and it dies with the process."""
    lock = peewee.SqliteDatabase(f"{path}.lock", timeout=0, pragmas={"journal_mode": "memory"})
    try:
        lock.execute_sql("BEGIN EXCLUSIVE")
    except peewee.OperationalError as error:
        lock.close()
        if "locked" in str(error):
            raise WorkspaceError(f"{path} is open in another Anchor Lab.") from error
        raise
    return lock


def _check_file(path: Path, newest: int) -> None:
    # Read as bytes, because SQLite may write to a database just by opening it.
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            _check_header(file.read(100), str(path), newest)


def _check_header(header: bytes, name: str, newest: int) -> None:
    if not header.startswith(_SQLITE_MAGIC):
        raise WorkspaceError(f"{name} is damaged, or is not a workspace. It was left as it is.")
    if int.from_bytes(header[_APPLICATION_BYTES]) != APPLICATION_ID:
        raise WorkspaceError(f"{name} is another program's database. It was left as it is.")
    _check_version(int.from_bytes(header[_VERSION_BYTES]), name, newest)


def _check_version(version: int, name: str, newest: int) -> None:
    if version > newest:
        raise WorkspaceError(
            f"{name} has format {version}, from a newer Anchor Lab; this one reads up to {newest}. "
            "It was left as it is."
        )
    if version < 1:
        raise WorkspaceError(f"{name} is damaged (it has no format version). It was left as it is.")


def _check_content(database: peewee.SqliteDatabase) -> None:
    verdict = database.pragma("quick_check(1)")
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    check_rows(database)


def _prepare(database: peewee.SqliteDatabase, path: Path, migrations: Sequence[Migration]) -> None:
    if database.pragma("page_count") == 0:
        create(database)
    version = database.pragma("user_version")
    _check_version(version, str(path), len(migrations) + 1)  # the log may be ahead of the header
    _check_content(database)
    if version <= len(migrations):
        with closing(sqlite3.connect(f"{path}.format-{version}.backup")) as backup:
            database.connection().backup(backup)
        upgrade(database, migrations)
    database.execute_sql("CREATE TABLE IF NOT EXISTS workspace_id AS SELECT hex(randomblob(16)) AS id")
    database.pragma("journal_mode", "wal")
    database.pragma("synchronous", "full")
    database.pragma("fullfsync", "on")  # on macOS, a plain fsync leaves the data in the drive's cache
    database.pragma("secure_delete", "on")
