"""Sixty frames a second while something moves, and none otherwise."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer

from anchorlab.ui.surfaces.windows import FRAME_MS

_LONGEST_FRAME_MS = 100  # after a stall, motion goes on from where it was


class FrameTimer(QObject):
    def __init__(self, parent: QObject, draw: Callable[[int], bool]) -> None:
        """`draw` is given the milliseconds since the last frame, and says whether it wants another."""
        super().__init__(parent)
        self._draw, self._drawn_s = draw, 0.0
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.draw_now)

    def wake(self) -> None:
        if not self._timer.isActive():
            self._drawn_s = perf_counter()
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def draw_now(self) -> None:
        self.wake()
        elapsed_ms = int((perf_counter() - self._drawn_s) * 1000)
        self._drawn_s += elapsed_ms / 1000
        goes_on = False
        try:
            goes_on = self._draw(min(elapsed_ms, _LONGEST_FRAME_MS))
        finally:
            if not goes_on:
                self._timer.stop()
