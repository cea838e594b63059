"""A story's cast at a glance: a sketch of each window that it opens."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.format import Scenario, expand
from anchorlab.sim import actions
from anchorlab.sim.surface_kinds import surface_kind
from anchorlab.ui.theme import paint_icon
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.layout import WIDE, arrange
from anchorlab.viewmodel.theme import anchor_tone

_HEIGHT_PX, _MARGIN_PX = 170, 18


class StoryThumbnail(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._tones: dict[str, str] = {}  # of the first conversation on each surface
        self._troubled: set[str] = set()
        self.setFixedHeight(_HEIGHT_PX)

    def draw(self, scenario: Scenario) -> None:
        steps = [placed.step for placed in expand(scenario.steps)]
        choices = [step for step in steps if isinstance(step, actions.Choose)]
        anchors = list(dict.fromkeys(step.chosen for step in choices))
        self._tones = {step.surface: anchor_tone(anchors.index(step.chosen)) for step in reversed(choices)}
        self._troubled = {step.node for step in steps if isinstance(step, actions.Crash)}
        self._troubled |= {step.link for step in steps if isinstance(step, actions.OnLink)}
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        zoom = (_HEIGHT_PX - 2 * _MARGIN_PX) / (WIDE.floor - WIDE.top)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._look.tokens.backdrop))
            painter.drawRoundedRect(self.rect(), 12, 12)
            for name, slot in arrange(list(self._tones), "all").items():
                left, _top, width, _height = slot.rectangle
                left = self.width() / 2 + (left - WIDE.width / 2) * zoom
                self._window(painter, name, QRectF(left, _MARGIN_PX, width * zoom, _HEIGHT_PX - 2 * _MARGIN_PX))

    def _window(self, painter: QPainter, name: str, area: QRectF) -> None:
        tokens, kind = self._look.tokens, surface_kind(name)
        colour = tokens.colour(self._tones[name])
        painter.setPen(QPen(QColor(tokens.control), 3 if kind == "web" else 1))
        painter.setBrush(QColor(tokens.panel))
        painter.drawRoundedRect(area, *(14, 14) if kind == "web" else (8, 8))
        paint_icon(painter, "anchor", colour, area.left() + 9, area.top() + 9, 14)
        if name in self._troubled:
            paint_icon(painter, "bolt", tokens.colour("fault"), area.right() - 23, area.top() + 9, 14)
        inner = area.adjusted(10, 34, -10, -10)
        if kind == "avatar":
            paint_icon(painter, "avatar", colour, inner.center().x() - 24, inner.top() + 4, 48)
        painter.setPen(Qt.PenStyle.NoPen)
        for line, share in enumerate(() if kind == "avatar" else (0.55, 0.75, 0.45)):
            width = inner.width() * share
            painter.setBrush(QColor(colour if line % 2 else tokens.control))
            left = inner.left() if line % 2 else inner.right() - width
            painter.drawRoundedRect(QRectF(left, inner.top() + line * 20, width, 13), 6, 6)
        painter.setBrush(QColor(tokens.raised))
        painter.drawRoundedRect(QRectF(inner.left(), inner.bottom() - 14, inner.width(), 14), 7, 7)
