"""Long work on a thread of its own, so that the windows go on answering."""

from collections.abc import Callable
from threading import Event, Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from anchorlab.scenario.timetravel.run_snapshot import Progress


class _Cancelled(BaseException):
    """Ends a cancelled job. Not an `Exception`, which a replay would take for the run's own failure."""


class Job(QObject):
    """Runs work on a thread.

    `done` gets the result, or `failed` the exception, on the windows' thread. After `cancel`, neither does.
    """

    _ended = Signal()

    def __init__(
        self, work: Callable[[Progress], Any], done: Callable[[Any], object], failed: Callable[[Exception], object]
    ) -> None:
        super().__init__()
        self._cancelled, self._done, self._failed = Event(), done, failed
        self._result: Any = None
        self._ended.connect(self._hand_over, Qt.ConnectionType.QueuedConnection)
        self._thread = Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled.set()

    def _progress(self) -> None:
        if self._cancelled.is_set():
            raise _Cancelled

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self._result = work(self._progress)
        except _Cancelled:
            return
        except Exception as error:
            self._result = error
        if not self._cancelled.is_set():
            self._ended.emit()

    def _hand_over(self) -> None:
        self._thread.join()
        if not self._cancelled.is_set():
            (self._failed if isinstance(self._result, Exception) else self._done)(self._result)
