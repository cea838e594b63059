"""Paints what surrounds the windows, for presenter mode and for clips alike."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from anchorlab.sim.surface_kinds import surface_kind
from anchorlab.ui.theme import font, icon_pixmap
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.layout import BOTTOM, HEIGHT, MARGIN, TOP, WIDTH, Slot
from anchorlab.viewmodel.stories.slide import Slide

SCREEN = QRectF(0, 0, WIDTH, HEIGHT)
HINTS = (
    QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing | QPainter.RenderHint.SmoothPixmapTransform
)
_HEADER = QRectF(MARGIN, 0, WIDTH - 2 * MARGIN, TOP)
_CAPTION = QRectF(80, BOTTOM + 8, WIDTH - 160, HEIGHT - BOTTOM - 28)
_CAPTION_SIZES = (28, 24, 20, 17, 14)
_CENTRED = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
_MIDDLE = int(Qt.AlignmentFlag.AlignVCenter)
_CORNER = 12


class StagePainter:
    """Paints in the units of the layout, over windows that are already there."""

    def __init__(self, look: Look) -> None:
        self.look = look
        self.backdrop = QColor(look.tokens.backdrop)

    def paint(self, painter: QPainter, slide: Slide, exposed: QRectF = SCREEN) -> None:
        painter.setRenderHints(HINTS)
        for name, slot in slide.slots.items():
            self._frame(painter, name, slot)
        if slide.later:
            self._later(painter, slide.later)
        if exposed.top() < TOP - 2:
            self._header(painter, slide)
        if exposed.bottom() > BOTTOM + 2:
            self._caption(painter, slide.caption)
            self._progress(painter, slide)

    def _frame(self, painter: QPainter, name: str, slot: Slot) -> None:
        area = QRectF(*slot.rectangle)
        if surface_kind(name) != "web":  # the phone has corners of its own
            radius = _CORNER * slot.scale
            for corner in (area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight()):
                self._round_off(painter, corner, area.center(), radius)
            painter.setPen(QPen(QColor(self.look.tokens.line), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(area, radius, radius)
        if slot.veil:
            self._veil(painter, area.adjusted(-1, -1, 1, 1), slot.veil)

    def _round_off(self, painter: QPainter, corner: QPointF, centre: QPointF, radius: float) -> None:
        across = QPointF(1 if centre.x() > corner.x() else -1, 0)
        down = QPointF(0, 1 if centre.y() > corner.y() else -1)
        path = QPainterPath(corner - across - down)
        path.lineTo(corner + across * radius - down)
        path.lineTo(corner + across * radius)
        path.cubicTo(corner + across * radius * 0.448, corner + down * radius * 0.448, corner + down * radius)
        path.lineTo(corner + down * radius - across)
        painter.fillPath(path, self.backdrop)

    def _veil(self, painter: QPainter, area: QRectF, strength: float) -> None:
        colour = QColor(self.backdrop)
        colour.setAlphaF(strength)
        painter.fillRect(area, colour)

    def _header(self, painter: QPainter, slide: Slide) -> None:
        tokens, right = self.look.tokens, _HEADER.right()
        right -= self._chip(painter, right, slide.clock, "clock", "muted", filled=False)
        for badge in slide.troubles:
            right -= self._chip(painter, right, badge.text, badge.icon, badge.tone, filled=True) + 8
        self._icon(painter, "anchor", tokens.colour("accent"), QRectF(MARGIN, TOP / 2 - 10, 20, 20))
        area = QRectF(MARGIN + 28, 0, max(0, right - MARGIN - 40), TOP)
        metrics = self._use(painter, font(self.look, 17, bold=True), tokens.text)
        painter.drawText(area, _MIDDLE, metrics.elidedText(slide.title, Qt.TextElideMode.ElideRight, area.width()))

    def _chip(self, painter: QPainter, right: float, text: str, icon: str, tone: str, *, filled: bool) -> float:
        """Returns its width."""
        colour = self.look.tokens.colour(tone)
        metrics = QFontMetricsF(chosen := font(self.look, 15, bold=True))
        width = metrics.horizontalAdvance(text) + (46 if filled else 35)
        area = QRectF(right - width, TOP / 2 - 14, width, 28)
        if filled:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.look.tokens.tint(tone)))
            painter.drawRoundedRect(area, 14, 14)
        self._icon(painter, icon, colour, QRectF(area.left() + 12, area.top() + 6, 16, 16))
        self._use(painter, chosen, colour)
        painter.drawText(area.adjusted(34, 0, 0, 0), _MIDDLE, text)
        return width

    def _caption(self, painter: QPainter, text: str) -> None:
        for size in _CAPTION_SIZES:
            metrics = self._use(painter, font(self.look, size, bold=True), self.look.tokens.text)
            if metrics.boundingRect(_CAPTION, _CENTRED, text).height() <= _CAPTION.height():
                break
        painter.drawText(_CAPTION, _CENTRED, text)

    def _progress(self, painter: QPainter, slide: Slide) -> None:
        """A dash for each caption; too many make one bar."""
        tokens, parts = self.look.tokens, min(slide.scenes, 40)
        left = WIDTH / 2 - parts * 12 + 2
        painter.setPen(Qt.PenStyle.NoPen)
        for part in range(parts if parts > 1 else 0):
            is_reached = part * slide.scenes < slide.scene * parts
            painter.setBrush(QColor(tokens.colour("accent")) if is_reached else self._faint())
            painter.drawRoundedRect(QRectF(left + part * 24, HEIGHT - 15, 20, 4), 2, 2)

    def _faint(self) -> QColor:
        colour = QColor(self.look.tokens.colour("muted"))
        colour.setAlphaF(0.3)
        return colour

    def _later(self, painter: QPainter, text: str) -> None:
        tokens, area = self.look.tokens, QRectF(0, TOP - 1, WIDTH, BOTTOM - TOP + 2)
        self._veil(painter, area, 0.86)
        middle = area.center()
        self._icon(painter, "clock", tokens.colour("accent"), QRectF(middle.x() - 30, middle.y() - 78, 60, 60))
        self._use(painter, font(self.look, 52, bold=True), tokens.text)
        painter.drawText(area.translated(0, 30), _CENTRED, text)

    def _icon(self, painter: QPainter, name: str, colour: str, area: QRectF) -> None:
        pixmap = icon_pixmap(name, colour, round(area.width()), 3.0)
        painter.drawPixmap(area, pixmap, QRectF(pixmap.rect()))

    def _use(self, painter: QPainter, chosen: QFont, colour: str) -> QFontMetricsF:
        painter.setFont(chosen)
        painter.setPen(QColor(colour))
        return QFontMetricsF(chosen)
