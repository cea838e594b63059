"""Keeps the run's session up with the wall clock, on a Qt timer."""

from collections.abc import Callable
from math import ceil

from PySide6.QtCore import QObject, Qt, QTimer

from anchorlab.sim.session import Session


class Pacer(QObject):
    def __init__(self, report: Callable[[Exception], object]) -> None:
        super().__init__()
        self._report = report
        self._session: Session | None = None
        self._is_ticking = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def set_session(self, session: Session | None) -> None:
        if self._session is not None:
            self._session.wake_pacer = None
        self._session = session
        if session is not None:
            session.wake_pacer = self._wake
            self._wake()

    def _wake(self) -> None:
        if not self._is_ticking:  # a tick plans the next one itself
            self._timer.start(0)

    def _tick(self) -> None:
        if (session := self._session) is None:
            return
        self._is_ticking, sleep_s = True, None
        try:
            sleep_s = session.tick()
        except Exception as error:
            session.halt()
            self._report(error)
        finally:
            self._is_ticking = False
        if session is not self._session:  # the tick began another run
            self._wake()
        elif sleep_s is not None:
            self._timer.start(ceil(sleep_s * 1000))
