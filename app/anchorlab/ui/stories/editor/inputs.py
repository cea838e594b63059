"""The editor's input widgets."""

from collections.abc import Iterable
from math import ceil
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QTextCursor,
)
from PySide6.QtWidgets import QAbstractButton, QLayout, QLayoutItem, QSizePolicy, QTextEdit, QWidget

from anchorlab.ui.theme import paint_icon
from anchorlab.ui.widgets.dialog import named
from anchorlab.viewmodel.look import Look

_PADDING_PX = 12  # of a text box: the style sheet's, and its border
_MOST_LINES = 14


def files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class TextBox(QTextEdit):
    """Plain text in a box that grows with it. Undo belongs to the story, and a dropped file to whatever is behind."""

    edited = Signal(str)

    def __init__(self, name: str, title: str, placeholder: str = "", lines: int = 1, *, one_line: bool = False) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, undoRedoEnabled=False)
        named(self, name, title)
        self._lines, self._one_line = lines, one_line
        self.setPlaceholderText(placeholder)
        self.setAcceptDrops(False)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(2)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.textChanged.connect(self._tell)

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            self.blockSignals(True)
            self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)
            self.blockSignals(False)

    def sizeHint(self) -> QSize:
        line_px, margins_px = self.fontMetrics().lineSpacing(), 2 * self.document().documentMargin()
        text_px = max(self._lines * line_px + margins_px, self.document().size().height())
        return QSize(120, ceil(min(text_px, _MOST_LINES * line_px)) + _PADDING_PX)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        history = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and any(map(event.matches, history)):
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """In a box of one line, Enter goes on to the next text. Shift+Enter breaks the line, where that is allowed."""
        may_break = self._lines > 1 or (not self._one_line and event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif may_break:
            self.insertPlainText("\n")
        else:
            following = self.nextInFocusChain()
            while (
                following and following is not self and not (isinstance(following, TextBox) and following.isVisible())
            ):
                following = following.nextInFocusChain()
            (following or self).setFocus(Qt.FocusReason.TabFocusReason)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self._lines == 1 and event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.selectAll()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.moveCursor(QTextCursor.MoveOperation.End)  # or its selection would go on showing

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().split()) if self._one_line else source.text())

    def _fit(self) -> None:
        is_long = self.document().size().height() > _MOST_LINES * self.fontMetrics().lineSpacing()
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if is_long else policy.ScrollBarAlwaysOff)
        self.updateGeometry()

    def _tell(self) -> None:
        self.edited.emit(self.toPlainText())


class DropTile(QAbstractButton):
    """A picture, or an empty place for one. A file can be dropped on it, and a click asks for one."""

    dropped = Signal(object)  # a Path

    def __init__(self, look: Look, name: str, title: str, size: QSize) -> None:
        super().__init__()
        named(self, name, title)
        self._look, self._pixmap, self._is_target = look, QPixmap(), False
        self.sample_font = self.font()  # of its text, which stands for a file that is no picture
        self.setFixedSize(size)
        self.setAcceptDrops(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_picture(self, pixmap: QPixmap) -> None:
        self._pixmap = pixmap
        self.update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._is_target = bool(files_in(event.mimeData()))
        event.setAccepted(self._is_target)
        self.update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._is_target = False
        self.update()

    def dropEvent(self, event: QDropEvent) -> None:
        self._is_target = False
        self.update()
        event.acceptProposedAction()
        self.dropped.emit(files_in(event.mimeData())[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, area = self._look.tokens, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        is_lit = self._is_target or self.hasFocus() or self.underMouse()
        pen = QPen(QColor(tokens.colour("accent") if is_lit else tokens.control_hover))
        pen.setStyle(Qt.PenStyle.DashLine if self._pixmap.isNull() and not self.text() else Qt.PenStyle.SolidLine)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(pen)
            painter.setBrush(QColor(tokens.sunken))
            painter.drawRoundedRect(area, 8, 8)
            if not self._pixmap.isNull():
                size = self._pixmap.deviceIndependentSize().scaled(
                    area.size() - QSize(8, 8), Qt.AspectRatioMode.KeepAspectRatio
                )
                target = QRectF(QPoint(), size)
                target.moveCenter(area.center())
                painter.drawPixmap(target, self._pixmap, QRectF(self._pixmap.rect()))
            elif self.text():
                painter.setPen(QColor(tokens.text))
                painter.setFont(self.sample_font)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.text())
            else:
                paint_icon(painter, "plus", tokens.colour("muted"), area.center().x() - 8, area.center().y() - 8, 16)


class Swatch(QAbstractButton):
    """A round patch of colour, with a ring when it is the chosen one."""

    def __init__(self, look: Look, name: str, colour: str) -> None:
        super().__init__()
        named(self, name, colour)
        self._look, self.colour, self.is_chosen = look, colour, False
        self.setFixedSize(26, 26)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens = self._look.tokens
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.is_chosen or self.hasFocus():
                painter.setPen(QPen(QColor(tokens.text if self.is_chosen else tokens.colour("accent")), 1.5))
                painter.drawEllipse(QRectF(1, 1, 24, 24))
            painter.setPen(QColor(tokens.control_hover))
            painter.setBrush(QColor(self.colour))
            painter.drawEllipse(QRectF(4, 4, 18, 18))


class FlowLayout(QLayout):
    """Widgets in rows that wrap, as words do."""

    def __init__(self, widgets: Iterable[QWidget], gap_px: int = 6) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap_px = gap_px
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width_px: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width_px)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(60, 24)

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in zip(self._items, self._places(area.width()), strict=True):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width_px: int) -> list[QRect]:
        places: list[QRect] = []
        left = top = 0
        for item in self._items:
            size = item.sizeHint().boundedTo(QSize(width_px, 1000))
            if left and left + size.width() > width_px:
                left, top = 0, max(place.bottom() for place in places) + 1 + self._gap_px
            places.append(QRect(QPoint(left, top), size))
            left += size.width() + self._gap_px
        return places
