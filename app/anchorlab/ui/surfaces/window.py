"""What `SurfaceWindows` and the driver need of any surface's window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, Signal
from PySide6.QtGui import QCloseEvent, QImage
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.driver import DriverError
from anchorlab.ui.theme import apply_look, set_ground
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Control, SurfaceView

if TYPE_CHECKING:
    from anchorlab.sim.session import Session


class Unreachable(DriverError):
    """A control that a step needs is missing, hidden or disabled."""


def settle() -> None:
    """Lay out, show and delete what Qt had put off, without running timers or tasks."""
    for _round in range(3):  # a layout may ask for another in the widget above it
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class SurfaceWindow(QWidget):
    """A function of a view, virtual time and a look. It holds no conversation state and no timer.

    `SurfaceWindows` makes a new window when the look changes, and turns the close button into `quit`.
    """

    closing = Signal(str)

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__()
        self.name, self.session, self.look = name, session, look
        self.setObjectName(name)
        self.setMinimumSize(280, 320)
        set_ground(self, "panel")
        apply_look(self, look)

    def press(self, control: Control) -> None:
        for action in control.actions:
            self.session.act(action)

    def draw(self, view: SurfaceView, now_ms: int) -> None:
        """Called at most once a frame: when the view changed, and on every frame while `animated`."""
        raise NotImplementedError

    def animated(self) -> bool:
        """Whether time alone changes the picture."""
        return False

    def request_picture(self) -> None:
        """Start whatever `picture` would wait for, so that windows paint side by side."""

    def picture(self) -> QImage:
        """The window as it was last drawn."""
        return self.grab().toImage()

    def dispose(self, *, crashed: bool) -> None:
        """Called just before the window is deleted."""

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # the window goes when its surface has quit
        self.closing.emit(self.name)
