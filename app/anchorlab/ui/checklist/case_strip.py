"""Every case of a checklist as one segment of a bar."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from anchorlab.viewmodel.look import Look


class CaseStrip(QWidget):
    """A bar with a segment to click for each case. The list below it does the same by keyboard, and in words."""

    picked = Signal(int)

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look, self._tones, self._current = look, list[str](), 0
        self.setObjectName("case-strip")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(14)

    def draw(self, tones: list[str], current: int, summary: str) -> None:
        """Colour the segments. An open case has no tone."""
        self._tones, self._current = tones, current
        self.setAccessibleName(summary)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(min(len(self._tones) - 1, int(event.position().x() * len(self._tones) / self.width())))

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, count = self._look.tokens, len(self._tones)
        gap_px = 2 if count * 5 < self.width() else 0
        each_px = (self.width() + gap_px) / max(1, count)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, tone in enumerate(self._tones):
                is_current = index == self._current
                open_colour = tokens.text if is_current else tokens.control_hover
                painter.setBrush(QColor(open_colour if not tone else tokens.colour(tone)))
                inset_px = 1 if is_current else 4
                area = QRectF(index * each_px, inset_px, each_px - gap_px, self.height() - 2 * inset_px)
                painter.drawRoundedRect(area, gap_px, gap_px)
