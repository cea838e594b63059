"""A label for users' plain text, which wraps anywhere that it must."""

from math import ceil

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from anchorlab.ui.surfaces.chat.blocks import wrap_mode
from anchorlab.ui.theme import font
from anchorlab.ui.widgets.basic import elide
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line

_LINE_SPACING = 1.38


class WrappedText(QWidget):
    """Paints plain text over several lines. With `lines`, it ends in "…" after that many."""

    def __init__(
        self,
        look: Look,
        text: str,
        size_px: int = 14,
        tone: str = "text",
        *,
        name: str = "",
        bold: bool = False,
        lines: int | None = None,
        centred: bool = False,
    ) -> None:
        super().__init__()
        self.text, self._lines, self._centred = text, lines, centred
        self._font, self._colour = font(look, size_px, bold=bold), QColor(look.tokens.colour(tone))
        self._line_px = round(size_px * _LINE_SPACING)
        self.setObjectName(name)
        self.setAccessibleName(one_line(text))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def painted_texts(self) -> list[str]:
        return [self.text]

    def _lay_out(self, width_px: int) -> QTextLayout:
        option = QTextOption(Qt.AlignmentFlag.AlignHCenter if self._centred else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(wrap_mode(self.text))
        layout = QTextLayout(self.text.replace("\n", "\N{LINE SEPARATOR}"), self._font)
        layout.setTextOption(option)
        layout.beginLayout()
        while layout.lineCount() != self._lines and (line := layout.createLine()).isValid():
            line.setLineWidth(width_px)
            line.setPosition(QPointF(0, self._line_px * line.lineNumber() + (self._line_px - line.height()) / 2))
        layout.endLayout()
        return layout

    def heightForWidth(self, width_px: int) -> int:
        return self._line_px * self._lay_out(width_px).lineCount()

    def sizeHint(self) -> QSize:
        return QSize(ceil(QFontMetrics(self._font).horizontalAdvance(self.accessibleName())) + 2, self._line_px)

    def minimumSizeHint(self) -> QSize:
        return QSize(24, self._line_px)

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self._lay_out(self.width())
        *whole, last = map(layout.lineAt, range(layout.lineCount()))
        units = layout.text().encode("utf-16-le", "surrogatepass")  # Qt counts in these
        is_cut = 2 * (last.textStart() + last.textLength()) < len(units)
        with QPainter(self) as painter:
            painter.setPen(self._colour)
            for line in whole if is_cut else (*whole, last):
                line.draw(painter, QPointF())
            if is_cut:
                rest = one_line(units[2 * last.textStart() :].decode("utf-16-le", "ignore")) + "…"
                painter.setFont(self._font)
                painter.drawText(QPointF(0, last.y() + last.ascent()), elide(painter.fontMetrics(), rest, self.width()))
