"""An open workspace: transactions over one SQLite database, in a file or in memory."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Any

from peewee import SqliteDatabase

from anchorlab.workspace.checkpointer import Checkpointer
from anchorlab.workspace.migrations import create

_WAL_FLAGS = slice(18, 20)  # the header bytes that mark a WAL file, which memory cannot be
_EMPTY_THE_LOG = "PRAGMA wal_checkpoint(TRUNCATE)"


class StorageError(Exception):
    """A transaction could not be written, and changed nothing."""


class Workspace:
    def __init__(self, database: SqliteDatabase, path: Path | None = None, lock: SqliteDatabase | None = None) -> None:
        self.path = path
        self.failure = ""  # why the last write failed; empty again once one succeeds
        self.rollbacks = 0
        self._databases = [database] if lock is None else [database, lock]
        self._connection: sqlite3.Connection = database.connection()
        self._after_commit: list[tuple[Callable[..., object], tuple[object, ...]]] = []
        self.id: str = self.read("SELECT id FROM workspace_id")[0][0] if path else ""  # it moves with the file
        self._checkpointer = Checkpointer(path) if path else None

    @classmethod
    def in_memory(cls, image: bytes | None = None) -> "Workspace":
        """An empty workspace, or a copy of the one that gave `image`."""
        database = SqliteDatabase(":memory:", thread_safe=False, check_same_thread=False)
        database.connection().deserialize(image or _empty_image())
        database.pragma("secure_delete", "on")  # its image may be saved
        return cls(database)

    def image(self) -> bytes:
        return image_of(self._connection)

    def scrub(self, rebuild: bool = True) -> None:
        """Leave no trace of deleted rows in the file or its log. Call it outside a transaction; it never fails.

        SQLite zeroes rows as it deletes them. Rebuilding the file also drops older copies, where the disk has room.
        """
        with self._checkpointer.busy if self._checkpointer else nullcontext():
            for statement in ("VACUUM", _EMPTY_THE_LOG) if rebuild else (_EMPTY_THE_LOG,):
                with suppress(sqlite3.OperationalError):
                    self._connection.execute(statement)

    def close(self) -> None:
        if self._checkpointer:
            self._checkpointer.stop()
        for database in self._databases:
            database.close()

    def __del__(self) -> None:
        if self.path is None:
            self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Workspace.in_memory, (self.image(),)

    def read(self, sql: str, values: tuple[object, ...] = ()) -> list[Any]:
        return self._connection.execute(sql, values).fetchall()

    def write(self, sql: str, values: tuple[object, ...]) -> None:
        self._begin().execute(sql, values)

    def write_many(self, sql: str, rows: Iterable[tuple[object, ...]]) -> None:
        self._begin().executemany(sql, rows)

    def transaction(self) -> "Workspace":
        """All writes happen in `with workspace.transaction():`, which raises `StorageError` if they cannot."""
        assert not self._connection.in_transaction, "transactions do not nest"
        return self

    def after_commit(self, callback: Callable[..., object], *arguments: object) -> None:
        """Call back once the transaction has committed.

        Memory changes and frames go here, so that nothing shows or is acknowledged that was not stored.
        """
        self._after_commit.append((callback, arguments))

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        callbacks, self._after_commit = self._after_commit, []
        try:
            if error is None and self._connection.in_transaction:
                self._connection.commit()
                self.failure = ""
                if self._checkpointer:
                    self._checkpointer.schedule()
        except sqlite3.OperationalError as failure:
            error = failure
        if error is None:
            for callback, arguments in callbacks:
                callback(*arguments)
            return
        self._connection.rollback()
        self.rollbacks += 1
        if isinstance(error, sqlite3.OperationalError):
            self.failure = str(error)
            raise StorageError(f"The workspace cannot be written: {error}.") from error

    def _begin(self) -> sqlite3.Connection:
        if not self._connection.in_transaction:
            self._connection.execute("BEGIN")
        return self._connection


def image_of(connection: sqlite3.Connection) -> bytes:
    """Serialise a database in a form that can be opened in memory."""
    image = bytearray(connection.serialize())
    image[_WAL_FLAGS] = b"\1\1"
    return bytes(image)


@cache
def _empty_image() -> bytes:
    database = SqliteDatabase(":memory:")
    create(database)
    image: bytes = database.connection().serialize()
    database.close()
    return image
