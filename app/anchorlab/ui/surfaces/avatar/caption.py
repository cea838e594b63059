"""The caption: a few lines of plain text that keep the spoken word in view, however long the sentence is."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from anchorlab.ui.theme import font
from anchorlab.viewmodel.avatar.scene import Line
from anchorlab.viewmodel.look import Look

_LINE_PX = 21
_Span = tuple[int, int]


def _utf16(text: str) -> bytes:
    """Encode text as UTF-16, in whose units Qt counts."""
    return text.encode("utf-16-le", "surrogatepass")


class Caption(QWidget):
    """Paints the caption.

    What was said is bright, the word of the moment takes the anchor's colour, and what is to come is dim.
    """

    def __init__(self, look: Look, name: str = "caption", lines: int = 3, size_px: int = 15) -> None:
        super().__init__()
        self._look, self._font = look, font(look, size_px)
        self._text, self._tone = "", "accent"
        self._word: _Span | None = None
        self.setObjectName(name)
        self.set_lines(lines)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_lines(self, lines: int) -> None:
        self._lines = lines
        self.setFixedHeight(lines * _LINE_PX)

    def lines_for(self, text: str, width_px: int) -> int:
        area = QRect(0, 0, width_px, 10_000)
        metrics = QFontMetrics(self._font)
        return round(metrics.boundingRect(area, Qt.TextFlag.TextWordWrap, text).height() / metrics.lineSpacing())

    def painted_texts(self) -> list[str]:
        return [self._text]

    def draw(self, line: Line, tone: str) -> None:
        shown = (*line, tone)
        if shown != (self._text, self._word, self._tone):
            self._text, self._word, self._tone = shown
            self.setAccessibleName(self._text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens = self._look.tokens
        if self._word is None:
            layout, word, first_line = self._shortened(self._lay_out(self._text)), None, 0
        else:
            word = self._coloured(*self._word, tokens.colour(self._tone))
            to_come = self._coloured(self._word[1], len(self._text), tokens.colour("muted"))
            layout = self._lay_out(self._text, word, to_come)
            spoken_line = layout.lineForTextPosition(word.start).lineNumber()
            first_line = max(0, min(spoken_line - self._lines // 2, layout.lineCount() - self._lines))
        spare_lines = max(0, self._lines - layout.lineCount())
        with QPainter(self) as painter:
            painter.translate(0, round((spare_lines / 2 - first_line) * _LINE_PX))
            painter.setPen(QColor(tokens.text))
            for number in range(first_line, min(first_line + self._lines, layout.lineCount())):
                layout.lineAt(number).draw(painter, QPointF())
            if word and word.length:
                self._underline(painter, layout, word)

    def _lay_out(self, text: str, *marks: QTextLayout.FormatRange) -> QTextLayout:
        option = QTextOption(Qt.AlignmentFlag.AlignHCenter)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout(text, self._font)
        layout.setTextOption(option)
        layout.setFormats(marks)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self.width())
            line.setPosition(QPointF(0, _LINE_PX * line.lineNumber() + 15 - line.ascent()))
        layout.endLayout()
        return layout

    def _shortened(self, layout: QTextLayout) -> QTextLayout:
        if layout.lineCount() <= self._lines:
            return layout
        last = layout.lineAt(self._lines - 1)
        cut = last.textStart() + last.textLength()
        for _room_for_the_dots in range(3 if last.naturalTextWidth() > self.width() - _LINE_PX else 0):
            cut = layout.previousCursorPosition(cut)
        return self._lay_out(_utf16(self._text)[: 2 * cut].decode("utf-16-le", "ignore").rstrip() + "…")

    def _coloured(self, start: int, end: int, colour: str) -> QTextLayout.FormatRange:
        mark, style = QTextLayout.FormatRange(), QTextCharFormat()
        style.setForeground(QColor(colour))
        mark.start, mark.length = (len(_utf16(part)) // 2 for part in (self._text[:start], self._text[start:end]))
        mark.format = style
        return mark

    def _underline(self, painter: QPainter, layout: QTextLayout, word: QTextLayout.FormatRange) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self._look.tokens.colour(self._tone)))
        for run in layout.glyphRuns(word.start, word.length):
            box = run.boundingRect()
            bottom_px = (box.center().y() // _LINE_PX + 1) * _LINE_PX
            painter.drawRoundedRect(QRectF(box.left(), bottom_px - 2, box.width(), 2), 1, 1)
