"""What `SurfaceWindows` and the driver need of any surface's window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QSize, Signal
from PySide6.QtGui import QCloseEvent, QImage
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.driver import DriverError
from anchorlab.ui.theme import apply_look, set_ground
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Control, SurfaceView

if TYPE_CHECKING:
    from anchorlab.sim.session import Session
    from anchorlab.viewmodel.avatar.stage_time import StageTime


class Unreachable(DriverError):
    """A control that a step needs is missing, hidden or disabled."""


def settle() -> None:
    """Lay out, show and delete what Qt had put off, without running timers or tasks."""
    for _round in range(3):  # a layout may ask for another in the widget above it
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class SurfaceWindow(QWidget):
    """The base of every surface's window. It draws from a view, virtual time and a look.

    It holds no conversation state and no timer.

    `SurfaceWindows` makes a new window when the look changes, and turns the close button into `quit`.
    """

    closing = Signal(str)
    paints_elsewhere = False  # in another process, so `picture` has to wait

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__()
        self.name, self.session, self.look = name, session, look
        self.stage_time: StageTime | None = None  # in a story, whose clock is often held
        self.setObjectName(name)
        self.setMinimumSize(280, 320)
        set_ground(self, "panel")
        apply_look(self, look)

    @classmethod
    def prepare(cls) -> None:
        """Start what is slow to start, so that a window of this kind will open at once."""

    def press(self, control: Control) -> None:
        for action in control.actions:
            self.session.act(action)

    def picture_bytes(self, picture_id: str) -> bytes | None:
        """Return the bytes of a message's picture, or None if the surface does not have them."""
        surface = self.session.world.surfaces.get(self.name)
        return surface.client.pictures.get(picture_id) if surface and surface.client else None

    def draw(self, view: SurfaceView, now_ms: int) -> None:
        """Called at most once a frame: when the view changed, and on every frame while `animated`."""
        raise NotImplementedError

    def animated(self) -> bool:
        """Whether time alone changes the picture."""
        return False

    def fit_stage(self, width: int, height: int, pixels: QSize) -> None:
        """Become a device's screen: laid out at that width and height, and sharp when scaled to `pixels`."""
        self.resize(width, height)

    def leave_stage(self) -> None:
        """Be an ordinary window again."""

    def locate(self, control: str) -> tuple[float, float] | None:
        """The middle of the control with that id, if it is in view."""
        widget = next(
            (each for each in self.findChildren(QWidget, control) if not each.visibleRegion().isEmpty()), None
        )
        if widget is None:
            return None
        middle = widget.mapTo(self, widget.rect().center())
        return middle.x(), middle.y()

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
