"""What stands under the caption: the end of one row of the thread, or a tool with its answers."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from anchorlab.ui.surfaces.avatar.pen import faded, shading
from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.parts import ToolLine
from anchorlab.ui.surfaces.chat.row import ROW_GAP_PX, Footer, MessageRow
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, clear, column, discard, row, show_added
from anchorlab.viewmodel.view import MessageView, ToolView

_HEIGHT_PX, _SHORT_PX, _FADE_PX = 80, 64, 22


class _Fade(QWidget):
    """Covers the top edge, where a tall row is cut off."""

    def __init__(self, parent: QWidget, ground: str) -> None:
        super().__init__(parent)
        self._ground = QColor(ground)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), shading(0, _FADE_PX, self._ground, faded(self._ground, 0)))


class RowStrip(QWidget):
    """Shows the end of one row of the thread.

    Its height is fixed, so the character keeps its size however much is written.
    """

    def __init__(self, context: RowContext) -> None:
        super().__init__()
        self._context = context
        self._row: MessageRow | None = None
        self._fade = _Fade(self, context.look.tokens.panel)
        self.setObjectName("strip")
        self.setFixedHeight(_HEIGHT_PX)

    def set_short(self, short: bool) -> None:
        self.setFixedHeight(_SHORT_PX if short else _HEIGHT_PX)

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
        top_px = self.height() + ROW_GAP_PX - self._row.fit(self.width()) if self._row else 0
        if self._row:
            self._row.move(0, top_px)
        self._fade.resize(self.width(), _FADE_PX if top_px < 0 else 0)


class ToolStrip(QWidget):
    """A question's state and answers, and then the tool's step. The question itself is in the caption."""

    def __init__(self, context: RowContext) -> None:
        super().__init__()
        self._context = context
        self._tool: ToolView | None = None
        self._column = column(spacing=6, margins=(0, 0, 0, 4))
        self.setObjectName("tool-strip")
        self.setLayout(self._column)

    def draw(self, tool: ToolView | None) -> None:
        self.setVisible(tool is not None)
        if tool is None or tool == self._tool:
            return
        self._tool, look = tool, self._context.look
        clear(self._column)
        answers = self._context.answer_buttons(tool.controls)
        for button in answers:
            button.setMinimumSize(76, 34)
        self._column.addLayout(
            row(STRETCH, Pill(look, tool.status, name="decision", flat=bool(answers)), *answers, STRETCH)
        )
        if tool.step:
            self._column.addLayout(row(STRETCH, ToolLine(look, tool, lines=2), STRETCH))
        show_added(self._column)


class FooterStrip(Footer):
    """Shows a message's state and controls.

    With the thread out of view, a message that waits, was refused or got no reply must still be seen.
    """

    def draw_centred(self, row: MessageView | None, width_px: int) -> None:
        self.setVisible(row is not None)
        if row:
            self.draw(row)
            self.setMinimumSize(0, 0)
            self.setMaximumSize(width_px, self.window().height())
            self.fit(width_px, 0.5)
            self.setFixedSize(self.size())
