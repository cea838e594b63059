"""The SQLite file that holds the recent runs. It is bounded, and several labs may write it at once."""

import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from anchorlab.pictures import PictureFile
from anchorlab.preferences import data_folder
from anchorlab.protocol.content import Picture
from anchorlab.protocol.values import Key
from anchorlab.scenario.recent_runs.redaction import BLANK, image_without, setup_without, step_without
from anchorlab.scenario.timetravel.bookmarks import Bookmark
from anchorlab.scenario.timetravel.recording import RecordedStep
from anchorlab.sim.actions import Say, Type
from anchorlab.sim.setup import Setup
from anchorlab.workspace.files import WorkspaceError

KEPT_RUNS = 100
KEPT_BYTES = 200_000_000
RUN_BYTES = 100_000_000

_T = TypeVar("_T")
_SCHEMA = """
PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS run (
    id TEXT PRIMARY KEY, workspace_id TEXT, family TEXT, saved_at REAL, bytes INTEGER, summary BLOB);
CREATE TABLE IF NOT EXISTS start (run TEXT PRIMARY KEY REFERENCES run ON DELETE CASCADE, setup BLOB, image BLOB);
CREATE TABLE IF NOT EXISTS step (run TEXT REFERENCES run ON DELETE CASCADE, is_message INTEGER, body BLOB);
CREATE INDEX IF NOT EXISTS step_of_run ON step (run);
"""


class HistoryError(Exception):
    """The history cannot be read or written. The message is the cause."""


class RunTooLarge(HistoryError):
    def __init__(self) -> None:
        super().__init__(f"the run is larger than {RUN_BYTES // 10**6} MB")


class RunSummary(Struct, frozen=True):
    """All that is known of a run without reading its steps. It holds no words of any conversation."""

    id: str
    workspace: str  # the path of the file that the run was saved in
    workspace_id: str  # of that file, or of the one that the run branched from
    family: str  # shared by a scratch run and its branches
    is_saved: bool
    title: str
    flaws: tuple[str, ...]
    start_ms: int
    end_ms: int
    end_ticks: int
    violation: str = ""
    bookmarks: tuple[Bookmark, ...] = ()


class RunStart(Struct, frozen=True):
    setup: Setup
    image: bytes | None


class ListedRun(Struct, frozen=True):
    summary: RunSummary
    saved_at_s: float
    messages: int
    first_message: str


class RunStore:
    """Reads and writes the file of recent runs. Every method raises `HistoryError`, and then changes nothing."""

    def __init__(self) -> None:
        self.path = data_folder() / "recent-runs.sqlite"

    def save(self, summary: RunSummary, start: RunStart | None, steps: Iterable[RecordedStep]) -> bool:
        """Begin a run if `start` is given, and add the steps. False if the run has been removed meanwhile."""
        with self._transaction() as database:
            added = 0
            if start is not None:
                setup, image = _encode(start.setup), start.image and zlib.compress(start.image, 1)
                added = len(setup) + len(image or b"")
                owner = summary.id, summary.workspace_id, summary.family
                database.execute("INSERT INTO run VALUES (?, ?, ?, 0, 0, NULL)", owner)
                database.execute("INSERT INTO start VALUES (?, ?, ?)", (summary.id, setup, image))
            found = database.execute("SELECT bytes FROM run WHERE id = ?", (summary.id,)).fetchone()
            if found is None:
                return False
            size = found[0] + added + sum(_add_step(database, summary.id, step) for step in steps)
            if size > RUN_BYTES:
                raise RunTooLarge
            changes = time.time(), size, _encode(summary), summary.id
            database.execute("UPDATE run SET saved_at = ?, bytes = ?, summary = ? WHERE id = ?", changes)
            database.execute(
                """DELETE FROM run WHERE id IN (SELECT id FROM (
                    SELECT id, count(*) OVER newer AS place, sum(bytes) OVER newer AS total FROM run
                    WINDOW newer AS (ORDER BY saved_at DESC, rowid DESC)) WHERE place > ? OR total > ?)""",
                (KEPT_RUNS, KEPT_BYTES),
            )
            return True

    def listed(self) -> list[ListedRun]:
        """List the runs, most recent first."""
        if not self.path.exists():
            return []
        with self._transaction() as database:
            rows = database.execute(
                """SELECT summary, saved_at, (SELECT count(*) FROM step WHERE run = id AND is_message),
                    (SELECT body FROM step WHERE run = id AND is_message ORDER BY rowid LIMIT 1)
                FROM run ORDER BY saved_at DESC, rowid DESC"""
            )
            return [ListedRun(_decode(row[0], RunSummary), row[1], row[2], _text_of(row[3])) for row in rows]

    def load(self, run_id: str) -> tuple[RunSummary, RunStart, list[RecordedStep]]:
        with self._transaction() as database:
            query = "SELECT summary, setup, image FROM run JOIN start ON run = id WHERE id = ?"
            if (found := database.execute(query, (run_id,)).fetchone()) is None:
                raise HistoryError("the run has been removed")
            start = RunStart(_decode(found[1], Setup), found[2] and zlib.decompress(found[2]))
            bodies = database.execute("SELECT body FROM step WHERE run = ? ORDER BY rowid", (run_id,))
            return _decode(found[0], RunSummary), start, [_decode(body, RecordedStep) for (body,) in bodies]

    def remove(self, run_id: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM run WHERE id = ?", (run_id,))

    def clear(self) -> None:
        """Remove every run. It works on a damaged file too."""
        try:
            self.path.unlink(missing_ok=True)
        except OSError as error:
            raise HistoryError(error.strerror) from error

    def erase(self, conversation: Key, *, workspace_id: str | None = None, family: str | None = None) -> None:
        """Take a conversation out of the runs on that workspace, or out of that family of scratch runs."""
        if not self.path.exists():
            return
        with self._transaction() as database:
            query = "SELECT id FROM run WHERE workspace_id = ? OR family = ?"
            for (run_id,) in database.execute(query, (workspace_id, family)).fetchall():
                try:
                    _erase_in(database, run_id, conversation)
                except (msgspec.DecodeError, zlib.error, WorkspaceError):  # it cannot be read, and may hold the text
                    database.execute("DELETE FROM run WHERE id = ?", (run_id,))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)
            with closing(sqlite3.connect(self.path)) as database, database:
                database.executescript(f"{_SCHEMA} BEGIN IMMEDIATE;")
                yield database
        except (sqlite3.Error, OSError, zlib.error, UnicodeError, msgspec.MsgspecError) as error:
            raise HistoryError(str(error)) from error


def _add_step(database: sqlite3.Connection, run_id: str, recorded: RecordedStep) -> int:
    """Store a step, and return how many bytes the run grew by.

    Each key press holds the whole draft, so it replaces the one before.
    """
    step, body, freed = recorded.step, _encode(recorded), 0
    if isinstance(step, Type):
        query = "SELECT rowid, body FROM step WHERE run = ? ORDER BY rowid DESC LIMIT 1"
        if last := database.execute(query, (run_id,)).fetchone():
            before = _decode(last[1], RecordedStep).step
            if isinstance(before, Type) and before.surface == step.surface:
                freed = len(last[1])
                database.execute("DELETE FROM step WHERE rowid = ?", (last[0],))
    database.execute("INSERT INTO step VALUES (?, ?, ?)", (run_id, _is_message(recorded), body))
    return len(body) - freed


def _erase_in(database: sqlite3.Connection, run_id: str, conversation: Key) -> None:
    setup, image = database.execute("SELECT setup, image FROM start WHERE run = ?", (run_id,)).fetchone()
    setup = _encode(setup_without(_decode(setup, Setup), [conversation]))
    image = image and zlib.compress(image_without(zlib.decompress(image), [conversation]), 1)
    database.execute("UPDATE start SET setup = ?, image = ? WHERE run = ?", (setup, image, run_id))
    for row, body in database.execute("SELECT rowid, body FROM step WHERE run = ?", (run_id,)).fetchall():
        recorded = _decode(body, RecordedStep)
        if (left := step_without(recorded, [conversation])) is None:
            database.execute("DELETE FROM step WHERE rowid = ?", (row,))
        elif left is not recorded:
            database.execute("UPDATE step SET is_message = 0, body = ? WHERE rowid = ?", (_encode(left), row))


def _is_message(recorded: RecordedStep) -> bool:
    return isinstance(recorded.step, Say) and recorded.step.text != BLANK


def _text_of(body: bytes | None) -> str:
    step = _decode(body, RecordedStep).step if body else None
    return step.text if isinstance(step, Say) else ""


def _encode(value: object) -> bytes:
    def plain(other: Path | PictureFile) -> object:
        return str(other) if isinstance(other, Path) else (other.picture, other.data, other.name)

    return msgspec.msgpack.encode(value, enc_hook=plain)


def _decode(encoded: bytes, kind: type[_T]) -> _T:
    def restored(other: type, plain: Any) -> object:
        return Path(plain) if other is Path else PictureFile(*msgspec.convert(plain, tuple[Picture, bytes, str]))

    return msgspec.msgpack.decode(encoded, type=kind, dec_hook=restored)
