"""Prepares the pictures that a person attaches on another thread, since a large one takes a second or more."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from anchorlab.pictures import BadPicture, PictureFile

Source = Callable[[], PictureFile]  # raises `BadPicture` or `OSError`
_POLL_MS = 10
_worker = ThreadPoolExecutor(1, "pictures")


class PictureLoader(QObject):
    """Reports each picture in the order given. Its widget has a busy cursor meanwhile."""

    loaded = Signal(object)
    refused = Signal(str, object)  # the file's name, and the error

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self._waiting: deque[tuple[str, Future[PictureFile]]] = deque()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._report_ready)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def load(self, name: str, source: Source) -> None:
        self._waiting.append((name, _worker.submit(source)))
        self._widget.setCursor(Qt.CursorShape.BusyCursor)
        self._timer.start()

    def finish(self) -> None:
        """Wait for every picture, so that what the person does next comes after them."""
        while self._waiting:
            self._report_first()

    def _report_ready(self) -> None:
        while self._waiting and self._waiting[0][1].done():
            self._report_first()

    def _report_first(self) -> None:
        name, future = self._waiting.popleft()
        if not self._waiting:
            self._timer.stop()
            self._widget.unsetCursor()
        try:
            picture = future.result()
        except (BadPicture, OSError) as error:
            self.refused.emit(name, error)
        else:
            self.loaded.emit(picture)
