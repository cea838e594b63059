"""The character as a widget. In floating mode it is also the handle that the window is dragged by."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from anchorlab.agents.profile import AgentProfile
from anchorlab.ui.surfaces.avatar.character import Palette, draw_character
from anchorlab.ui.widgets.pictures import picture
from anchorlab.viewmodel.avatar.pose import Pose

_PICTURE_PX = 200


def _palette(agent: AgentProfile) -> Palette:
    portrait = picture(agent.picture, _PICTURE_PX, _PICTURE_PX, cover=True).toImage() if agent.picture else None
    if portrait:
        portrait.setDevicePixelRatio(1)
    return Palette(QColor(agent.colours.accent), QColor(agent.colours.body), portrait)


class Figure(QWidget):
    grasped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.pose, self._now_ms = Pose(), 0
        self._agent = AgentProfile()
        self._palette = _palette(self._agent)
        self.setObjectName("figure")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def draw(self, pose: Pose, agent: AgentProfile, now_ms: int) -> None:
        if (pose, agent) == (self.pose, self._agent):
            return
        if agent != self._agent:
            self._agent, self._palette = agent, _palette(agent)
            self.setAccessibleName(agent.name)
        self.pose, self._now_ms = pose, now_ms
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_character(painter, QRectF(self.rect()), self.pose, self._palette, self._now_ms)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.grasped.emit()
