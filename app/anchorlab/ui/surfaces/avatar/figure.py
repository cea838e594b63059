"""The character as a widget. In floating mode it is also the handle that the window is dragged by."""

from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from anchorlab.agents.profile import AgentProfile
from anchorlab.ui.surfaces.avatar.character import BOUNDS, Palette, draw_character, scale_in
from anchorlab.ui.surfaces.avatar.own_character import draw_art, draw_orb
from anchorlab.ui.theme import font
from anchorlab.ui.widgets.basic import discard
from anchorlab.ui.widgets.pictures import picture
from anchorlab.viewmodel.avatar.pose import Pose
from anchorlab.viewmodel.chat.portrait import accent_of, portrait_of
from anchorlab.viewmodel.look import Look

_ART_PX = 360
_MOUTH_OPEN = 0.35
_ROOM_ABOVE_PX = 56
_BUTTONS_PX = 30  # in the upper right corner


@lru_cache(maxsize=16)
def _art(path: Path) -> QPixmap:
    pixmap = picture(path, _ART_PX, _ART_PX).copy()
    pixmap.setDevicePixelRatio(1)  # a brush counts in the picture's own pixels
    return pixmap


class Figure(QWidget):
    grasped = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.pose, self._now_ms, self._cue = Pose(), 0, "idle"
        self._agent = AgentProfile()
        self._held: QWidget | None = None
        self.setObjectName("figure")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def draw(self, pose: Pose, cue: str, agent: AgentProfile, now_ms: int) -> None:
        if (pose, cue, agent) != (self.pose, self._cue, self._agent):
            if agent is not self._agent:
                self.setAccessibleName(agent.name)
            self.pose, self._cue, self._agent, self._now_ms = pose, cue, agent, now_ms
            self.update()

    def hold(self, widget: QWidget | None) -> None:
        if self._held:
            discard(self._held)
        self._held = widget
        if widget:
            widget.setParent(self)
            self._place_held()
            widget.show()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_held()

    @property
    def _is_beside(self) -> bool:
        """Whether the character stands to the left of what it holds, for lack of room above."""
        return self._held is not None and self.height() - self._held.height() < _ROOM_ABOVE_PX

    def _place_held(self) -> None:
        if held := self._held:
            spare = self.size() - held.size()
            if self._is_beside:
                held.move(max(spare.width() // 2, spare.width() - _BUTTONS_PX), max(0, spare.height() * 2 // 3))
            else:
                held.move(spare.width() // 2, spare.height())

    def _area(self, overlap_share: float) -> QRectF:
        """Where the character stands. What it holds covers that share of its height."""
        if self._held is None:
            return QRectF(self.rect())
        if self._is_beside:
            return QRectF(0, 0, self._held.x() + _BUTTONS_PX / 3, self.height())
        return QRectF(0, 0, self.width(), min(self.height(), self._held.y() / (1 - overlap_share)))

    def _gripping(self, area: QRectF) -> Pose:
        """The pose, with a hand at each side of what is held."""
        if self._held is None or self._is_beside or (scale := scale_in(area)) <= 0:
            return self.pose
        x = self._held.width() / 2 / scale + 3
        y = BOUNDS.center().y() + (self._held.y() + 22 - area.center().y()) / scale + self.pose.lift
        return self.pose._replace(left_x=-x, left_y=y, left_angle=-8, right_x=x, right_y=y, right_angle=8, waving=0)

    def paintEvent(self, event: QPaintEvent) -> None:
        agent, pose, now_ms = self._agent, self.pose, self._now_ms
        accent, path = QColor(accent_of(agent, self._look)), agent.picture_for(self._cue, pose.mouth_open > _MOUTH_OPEN)
        with QPainter(self) as painter:
            if path and (art := _art(path)):
                draw_art(painter, self._area(0), pose, accent, art, now_ms)
            elif self._look.brand or not agent.stock:
                draw_orb(
                    painter,
                    self._area(0.15),
                    pose,
                    portrait_of(agent, self._look),
                    font(self._look, 56, bold=True),
                    now_ms,
                )
            else:
                area = self._area(0.22)
                draw_character(painter, area, self._gripping(area), Palette(accent, QColor(agent.colours.body)), now_ms)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.grasped.emit()
