"""What stands where a crashed surface's window was."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize

from anchorlab.ui.surfaces.window import SurfaceWindow
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.basic import STRETCH, Label, column, control_button, row
from anchorlab.ui.widgets.notice import NoticeCard
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import crashed_notice, surface_title

if TYPE_CHECKING:
    from anchorlab.sim.session import Session


class CrashedWindow(SurfaceWindow):
    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(name, session, look)
        notice, relaunch = crashed_notice(name, look)
        set_ground(self, "sunken")
        self.setMinimumWidth(264)  # a phone on the stage
        self.relaunch = control_button(look, relaunch, self.press, "primary")
        self.setAccessibleName(f"{notice.title} {self.relaunch.text()}")
        self._title = Label(surface_title(name, look), "title", name="title")
        parts = (self._title, STRETCH, NoticeCard(look, notice), row(STRETCH, self.relaunch, STRETCH), STRETCH)
        self.setLayout(column(*parts, spacing=16, margins=(14, 14, 14, 48)))

    def fit_stage(self, width: int, height: int, pixels: QSize) -> None:
        self._title.hide()  # the stage names the device
        super().fit_stage(width, height, pixels)

    def leave_stage(self) -> None:
        self._title.show()
