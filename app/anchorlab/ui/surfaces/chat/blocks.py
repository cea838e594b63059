"""One block of a message's HTML, laid out by itself so that a token costs only the block that it lands in."""

import re
from functools import cache
from html import unescape
from math import ceil

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QPainter,
    QPalette,
    QTextCursor,
    QTextDocument,
    QTextOption,
)

from anchorlab.ui.theme import font, selection_colour
from anchorlab.viewmodel.chat.highlight import CODE_TONES
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import CODE_FAMILIES

LINE_PX = 21
GAP_PX = 8
CODE_PADDING_PX = 9
QUOTE_INDENT_PX = 12
_UNBREAKABLE = r"[^\s\u2e80-\u9fff]"  # Chinese breaks between any two characters
_ENDLESS_WORD = re.compile(f"(?<!{_UNBREAKABLE}){_UNBREAKABLE}{{400}}")


def wrap_mode(text: str) -> QTextOption.WrapMode:
    """Choose where lines may break.

    Qt looks for the end of a word again on every line, which takes seconds for an endless one.
    """
    endless = _ENDLESS_WORD.search(text)
    return QTextOption.WrapMode.WrapAnywhere if endless else QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere


@cache
def _style_sheet(look: Look) -> str:
    tokens = look.tokens
    families = ", ".join(f"'{family}'" for family in CODE_FAMILIES)
    code_tones = "".join(f".{name} {{ color: {tokens.colour(tone)}; }}" for name, tone in CODE_TONES.items())
    return f"""
        p, li, td, th, pre, h1, h2, h3, h4, h5, h6 {{ line-height: {LINE_PX}px; -qt-line-height-type: fixed; }}
        p, ul, ol, pre, blockquote, h1, h2, h3, h4, h5, h6 {{ margin: 0; }}
        h1, h2, h3, h4, h5, h6, strong, th {{ font-weight: 700; }}
        .plain, pre {{ white-space: pre-wrap; }}
        pre, code {{ font-family: {families}; font-size: 13px; }}
        pre {{ line-height: 19px; }}
        code {{ background-color: {tokens.control}; }}
        a {{ color: {tokens.colour("accent")}; }}
        .task {{ list-style-type: none; text-indent: -22px; }}
        .formula {{ font-style: italic; }}
        .recalled {{ color: {tokens.colour("accent")}; background-color: {tokens.tint("accent")}; font-weight: 600; }}
        table {{ border-collapse: collapse; }}
        td, th {{ border-bottom: 1px solid {tokens.control_hover}; padding: 3px 16px 4px 0; }}
        {code_tones}"""


class Block:
    def __init__(self, html: str, look: Look, size_px: int) -> None:
        self.html, self._look = html, look
        opening = html[: html.find(">")]
        self._is_code, self._is_quote = opening.startswith("<pre"), opening == "<blockquote"
        continued = "continued" in opening
        self._joins_code = self._is_code and continued
        self.gap_px = -CODE_PADDING_PX if self._joins_code else 0 if continued else GAP_PX
        self._inset = QPointF(QUOTE_INDENT_PX * self._is_quote, 0)
        if self._is_code:
            self._inset = QPointF(CODE_PADDING_PX, 0 if continued else CODE_PADDING_PX)
        self.width_px = self.height_px = self._room_px = 0
        self.document = document = QTextDocument()
        document.setUndoRedoEnabled(False)
        document.setDocumentMargin(0)
        document.setIndentWidth(22)
        document.setDefaultFont(font(look, size_px))
        option = QTextOption()
        option.setWrapMode(wrap_mode(html))
        document.setDefaultTextOption(option)
        document.setDefaultStyleSheet(_style_sheet(look))
        # Qt sizes the first three headings for a page, whatever the style sheet says.
        document.setHtml(re.sub(r"(</?)h[1-6]>", r"\1h4>", html.replace("\n</pre>", "</pre>").removeprefix("<hr>")))

    @property
    def length(self) -> int:
        return self.document.characterCount() - 1

    def fit(self, room_px: int) -> None:
        if room_px == self._room_px:
            return
        self._room_px, document = room_px, self.document
        sides_px = round(self._inset.x()) + CODE_PADDING_PX * self._is_code
        document.setTextWidth(room_px - sides_px)
        text_px = min(ceil(document.idealWidth()), room_px - sides_px)
        if document.firstBlock().textDirection() == Qt.LayoutDirection.RightToLeft:
            document.setTextWidth(text_px)  # it hangs from the right edge, which must be the bubble's
        self.width_px = text_px + sides_px
        self.height_px = ceil(document.size().height() + self._inset.y()) + CODE_PADDING_PX * self._is_code

    def position_at(self, point: QPointF) -> int:
        return max(0, self.document.documentLayout().hitTest(point - self._inset, Qt.HitTestAccuracy.FuzzyHit))

    def link_at(self, point: QPointF) -> str:
        return self.document.documentLayout().anchorAt(point - self._inset)

    def links(self) -> list[str]:
        return [unescape(link) for link in re.findall(r'<a href="([^"]*)"', self.html)]

    def cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document)
        cursor.setPosition(min(start, self.length))
        cursor.setPosition(min(end, self.length), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def end(self) -> QPointF | None:
        """The top of the place where the next character would go; None in a table."""
        if self.html.startswith("<table"):
            return None
        last = self.document.lastBlock()
        line = last.layout().lineAt(last.layout().lineCount() - 1)
        return self._inset + last.layout().position() + QPointF(line.naturalTextRect().right(), line.y())

    def paint_ground(self, painter: QPainter, width_px: int) -> None:
        tokens = self._look.tokens
        painter.setPen(Qt.PenStyle.NoPen)
        if self._is_code:
            overlap_px = 2 * CODE_PADDING_PX * self._joins_code
            painter.setBrush(QColor(tokens.code))
            painter.drawRoundedRect(QRectF(0, -overlap_px, width_px, self.height_px + overlap_px), 7, 7)
        elif self.html == "<hr>":
            painter.fillRect(0, self.height_px // 2, width_px, 1, QColor(tokens.control_hover))
        elif self._is_quote:
            painter.setBrush(QColor(tokens.colour("muted")))
            painter.drawRoundedRect(QRectF(0, 2, 3, self.height_px - 3), 1.5, 1.5)

    def paint_text(self, painter: QPainter, clip: QRectF, ink: str, selected: QTextCursor | None) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip = clip.translated(-self._inset)
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(ink))
        context.palette = palette
        if selected is not None:
            selection = QAbstractTextDocumentLayout.Selection()
            selection.cursor = selected
            selection.format.setBackground(QColor(selection_colour(self._look)))
            context.selections = [selection]
        painter.translate(self._inset)
        self.document.documentLayout().draw(painter, context)
