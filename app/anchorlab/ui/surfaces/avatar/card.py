"""The card under the caption: the end of one row of the thread."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from anchorlab.ui.surfaces.avatar.pen import faded, shading
from anchorlab.ui.surfaces.chat.row import ROW_GAP_PX, MessageRow, RowContext
from anchorlab.ui.widgets.basic import discard
from anchorlab.viewmodel.view import MessageView

_HEIGHT_PX, _FADE_PX = 80, 22


class _Fade(QWidget):
    """Covers the top edge, where a tall row is cut off."""

    def __init__(self, parent: QWidget, ground: str) -> None:
        super().__init__(parent)
        self._ground = QColor(ground)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), shading(0, _FADE_PX, self._ground, faded(self._ground, 0)))


class Card(QWidget):
    """Its height is fixed, so the character keeps its size however much is written."""

    def __init__(self, context: RowContext) -> None:
        super().__init__()
        self._context = context
        self._row: MessageRow | None = None
        self._fade = _Fade(self, context.look.tokens.panel)
        self.setObjectName("card")
        self.setFixedHeight(_HEIGHT_PX)

    @property
    def streaming(self) -> str:
        return self._row.bubble.text if self._row and self._row.row.kind == "streaming" else ""

    def draw(self, row: MessageView | None) -> None:
        if self._row and (row is None or row.id != self._row.row.id):
            discard(self._row)
            self._row = None
        if self._row and row:
            self._row.draw(row)
        elif row:
            self._row = MessageRow(self, self._context, row)
            self._row.lower()
            self._row.show()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        top_px = _HEIGHT_PX + ROW_GAP_PX - self._row.fit(self.width()) if self._row else 0
        if self._row:
            self._row.move(0, top_px)
        self._fade.resize(self.width(), _FADE_PX if top_px < 0 else 0)
