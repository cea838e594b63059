"""Moves SQLite's write-ahead log into the workspace file, so that a copy of that one file is whole."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from threading import Event, Lock, Thread

DELAY_S = 1.0  # commits that come meanwhile share one checkpoint


class Checkpointer:
    """Checkpoints soon after each commit. It has its own thread and connection, so no window waits for the disk."""

    def __init__(self, path: Path) -> None:
        self.busy = Lock()  # SQLite runs one checkpoint at a time, and fails the second
        self._path = path
        self._due, self._stopping = Event(), Event()
        self._thread = Thread(target=self._run, name="checkpointer", daemon=True)
        self._thread.start()
        self.schedule()  # a lab that was killed left its log behind

    def schedule(self) -> None:
        self._due.set()

    def stop(self) -> None:
        self._stopping.set()
        self._due.set()
        self._thread.join()

    def _run(self) -> None:
        while self._due.wait() and not self._stopping.wait(DELAY_S):
            self._due.clear()
            if not self._checkpoint() or self._stopping.is_set():
                self._due.set()

    def _checkpoint(self) -> bool:
        """Return whether all of the log is now in the file. A full disk or another reader may prevent that."""
        with self.busy, suppress(sqlite3.OperationalError), closing(self._connect()) as connection:
            connection.execute("PRAGMA checkpoint_fullfsync = on")
            is_blocked, logged, moved = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            return not is_blocked and logged == moved
        return False

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(f"{self._path.as_uri()}?mode=rw", uri=True)  # never creates a file that was moved away
