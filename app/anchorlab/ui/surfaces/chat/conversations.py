"""The conversation list: by agent, with previews and unread marks, under its search field."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QWidget,
)

from anchorlab.protocol import limits
from anchorlab.sim.actions import Search
from anchorlab.ui.theme import font, icon, paint_icon
from anchorlab.ui.widgets.basic import Label, column, elide
from anchorlab.ui.widgets.menus import add_item, new_menu
from anchorlab.viewmodel.chat.manage import controls_of_item
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted, labels
from anchorlab.viewmodel.view import AgentGroup, Control, ConversationItem, SearchView, SurfaceView

Entry = AgentGroup | ConversationItem | Control
Index = QModelIndex | QPersistentModelIndex
LINE_PX = 17


def _texts(entry: Entry) -> list[str]:
    if isinstance(entry, AgentGroup):
        return [dotted(entry.name, entry.label)]
    if isinstance(entry, Control):
        return [entry.label]
    return [entry.title, entry.preview, *filter(None, [entry.note or entry.attached])]


def _control(entry: Entry) -> Control | None:
    return None if isinstance(entry, AgentGroup) else entry if isinstance(entry, Control) else entry.join


class _Entries(QAbstractListModel):
    def __init__(self, parent: QListView, look: Look) -> None:
        super().__init__(parent)
        self._unread = labels(look)["unread"]
        self.entries: list[Entry] = []

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.DisplayRole):
            return None
        entry = self.entries[index.row()]
        return dotted(*_texts(entry), self._unread if isinstance(entry, ConversationItem) and entry.unread else "")

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled if _control(self.entries[index.row()]) else Qt.ItemFlag.NoItemFlags


class _EntryPainter(QStyledItemDelegate):
    def __init__(self, parent: QListView, model: _Entries, look: Look) -> None:
        super().__init__(parent)
        self._model, self._look = model, look

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry = self._model.entries[index.row()]
        return QSize(0, 22 + LINE_PX * len(_texts(entry)) if isinstance(entry, ConversationItem) else 34)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, tokens = self._model.entries[index.row()], self._look.tokens
        card = option.rect.adjusted(9, 1, -9, -1)
        area = card.adjusted(10, 0, -10, 0)
        if isinstance(entry, AgentGroup):
            self._write(painter, area.adjusted(0, 10, 0, 0), _texts(entry)[0].upper(), "muted", 11, bold=True)
            return
        hovered = option.state & QStyle.StateFlag.State_MouseOver
        focused = option.state & QStyle.StateFlag.State_HasFocus
        fill = tokens.raised if hovered else "transparent"
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(tokens.text)) if focused else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(
            QColor(tokens.tint(entry.tone) if isinstance(entry, ConversationItem) and entry.current else fill)
        )
        painter.drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 9, 9)
        if isinstance(entry, Control):
            paint_icon(painter, entry.icon, tokens.colour("muted"), area.x(), area.center().y() - 6, 14)
            self._write(painter, area.adjusted(20, 0, 0, 0), entry.label, "muted", 13)
        else:
            self._paint_conversation(painter, QRect(area.x(), area.y() + 8, area.width(), LINE_PX + 2), entry)

    def _paint_conversation(self, painter: QPainter, line: QRect, item: ConversationItem) -> None:
        colour = self._look.tokens.colour(item.tone)
        paint_icon(painter, "lock" if item.closed else "anchor", colour, line.x(), line.y() + 2, 14)
        title = line.adjusted(20, 0, -14 if item.unread else 0, 0)
        self._write(painter, title, item.title, "text", 14, bold=item.current or item.unread)
        self._write(painter, line.translated(0, LINE_PX + 2), item.preview, "text" if item.unread else "muted", 12)
        third_line = line.translated(0, 2 * LINE_PX + 2)
        self._write(painter, third_line, item.note or item.attached, "pending" if item.note else item.tone, 11)
        if item.unread:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawEllipse(QPointF(line.right() - 3, line.center().y() + 1), 4, 4)

    def _write(self, painter: QPainter, area: QRect, text: str, tone: str, size_px: int, *, bold: bool = False) -> None:
        painter.setFont(font(self._look, size_px, bold=bold))
        painter.setPen(QColor(self._look.tokens.colour(tone)))
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, elide(painter.fontMetrics(), text, area.width()))


class ConversationList(QListView):
    def __init__(self, surface: str, look: Look, press: Callable[[Control], None]) -> None:
        super().__init__()
        self._surface, self._look, self._press = surface, look, press
        self._groups: tuple[AgentGroup, ...] = ()
        self._model = _Entries(self, look)
        self.setObjectName("conversations")
        self.setAccessibleName(labels(look)["conversations"])
        self.setModel(self._model)
        self.setItemDelegate(_EntryPainter(self, self._model, look))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._choose)

    def draw(self, groups: tuple[AgentGroup, ...]) -> None:
        if groups is self._groups:
            return
        self._groups, current = groups, self.currentIndex()
        focused = _control(self._model.entries[current.row()]) if current.isValid() and self.hasFocus() else None
        self._model.beginResetModel()
        # "New conversation" comes first, so that a long list never buries it.
        self._model.entries = []
        for group in groups:
            self._model.entries += [group, group.start, *group.conversations]
        self._model.endResetModel()
        if focused:
            self.selectionModel().setCurrentIndex(self.index_of(focused.id), QItemSelectionModel.SelectionFlag.NoUpdate)

    def index_of(self, control_id: str) -> QModelIndex:
        controls = map(_control, self._model.entries)
        return self._model.index(next((at for at, c in enumerate(controls) if c and c.id == control_id), -1))

    def painted_texts(self) -> list[str]:
        return [text for entry in self._model.entries for text in _texts(entry)]

    def listed(self) -> list[ConversationItem]:
        return [entry for entry in self._model.entries if isinstance(entry, ConversationItem)]

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if by_key else self.indexAt(event.pos())
        if index.isValid() and isinstance(item := self._model.entries[index.row()], ConversationItem):
            menu = new_menu(self)
            for control in controls_of_item(self._surface, item, self._look):
                add_item(menu, control.id, control.label, partial(self._press, control))
            menu.popup(event.globalPos())

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and (control := _control(self._model.entries[index.row()])):
            self._press(control)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)


class ConversationBrowser(QWidget):
    """The list, under a field that searches it."""

    def __init__(self, surface: str, look: Look, press: Callable[[Control], None]) -> None:
        super().__init__()
        words = labels(look)
        self._surface, self._press = surface, press
        self.list = ConversationList(surface, look, press)
        self.search = QLineEdit(placeholderText=words["search"], maxLength=limits.NAME_CHARACTERS)
        self.search.setObjectName("search")
        self.search.setAccessibleName(words["search"])
        self.search.addAction(icon("search", look.tokens.colour("muted")), QLineEdit.ActionPosition.LeadingPosition)
        for button in self.search.findChildren(QToolButton):
            button.setObjectName("search-icon")
            button.setAccessibleName(words["search"])
        self.search.setStyleSheet(
            "QLineEdit { padding: 4px 2px; font-size: 13px; } QToolButton { background: none; padding: 0; }"
        )
        self.search.textEdited.connect(self._search)
        self._note = Label(role="small", wrap=True, name="search-note")
        self._query = ""
        self.setLayout(column(column(self.search, self._note, margins=(10, 5, 10, 0)), self.list, spacing=0))

    def draw(self, view: SurfaceView) -> None:
        self.list.draw(view.groups)
        search = view.search or SearchView("", "")
        self.search.setVisible(view.search is not None)
        self._note.setText(search.note)
        self._note.setVisible(bool(search.note))
        if search.query != self._query:
            self._query = search.query
            self.search.setText(search.query)

    def _search(self, text: str) -> None:
        self._query = text
        self._press(Control("search", "", (Search(self._surface, text),)))
