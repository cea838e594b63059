"""The memory panel: one conversation's writes under their states, and what the next prompt recalls."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, clear, column, row, set_tooltip, show_added
from anchorlab.ui.widgets.dialog import spaced_grid
from anchorlab.ui.widgets.menus import MenuButton, add_item, new_menu
from anchorlab.ui.widgets.panes import panel_header, scrolling
from anchorlab.viewmodel.control_room.memory import STATES, MemoryView, StateView, WriteView
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line


class _WriteCard(QWidget):
    def __init__(self, look: Look, write: WriteView, tone: str, panel: "MemoryPanel") -> None:
        super().__init__()
        _ = look.gettext
        self._look, self._tone = look, tone
        self.setObjectName(f"write-{write.key}")
        self.setAccessibleName(one_line(f"{write.key}: {write.value}, {write.detail}"))
        set_tooltip(self, self.accessibleName())
        more = Button(look, "more", _("More"), "more", "quiet", icon_only=True)
        more.setFixedSize(24, 20)
        more.clicked.connect(lambda: panel.offer_remote_actions(write.key, more))
        key, value = Label(one_line(write.key, 24), "strong"), Label(write.value)
        heading = row(key, value, more, spacing=5)
        heading.setStretchFactor(value, 1)
        layout = column(heading, Label(write.detail, "small"), spacing=0, margins=(12, 5, 4, 6))
        if write.waits_for_a_person:
            choices = row(spacing=5, margins=(0, 4, 4, 2))
            for keep, label in (("local", _("Keep local")), ("remote", _("Keep remote"))):
                button = Button(look, f"keep-{keep}", label, kind="small")
                button.setProperty("tight", True)
                button.clicked.connect(partial(panel.resolve_asked.emit, write.key, keep))
                choices.addWidget(button)
            layout.addLayout(choices)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._look.tokens.colour(self._tone)))
            painter.drawRoundedRect(QRectF(0, 0, 24, self.height()), 8, 8)
            painter.setBrush(QColor(self._look.tokens.raised))
            painter.setPen(QColor(self._look.tokens.line))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(3, 0.5, -0.5, -0.5), 7, 7)


class _StateColumn(QWidget):
    def __init__(self, look: Look, state: str, panel: "MemoryPanel") -> None:
        super().__init__()
        self.setObjectName(f"writes-{state}")
        self._look, self._panel = look, panel
        self._view: StateView | None = None
        self._badge, self._cards = Pill(look, flat=True), column(spacing=5)
        self.setLayout(column(self._badge, self._cards, STRETCH, spacing=3))

    def draw(self, view: StateView) -> None:
        if view == self._view:
            return
        self._view = view
        self._badge.draw(view.badge)
        clear(self._cards)
        for write in view.writes:
            self._cards.addWidget(_WriteCard(self._look, write, view.badge.tone, self._panel))
        if view.more or not view.writes:
            note = Label(view.more or self._look.gettext("none"), "small")
            note.setIndent(16)
            self._cards.addWidget(note)
        show_added(self._cards)


class MemoryPanel(QWidget):
    resolve_asked = Signal(str, str)
    remote_edit_asked = Signal(str)
    bar_asked = Signal(str)
    conversations_asked = Signal(QMenu)

    def __init__(self, look: Look) -> None:
        super().__init__()
        _ = look.gettext
        self._look = look
        self._chooser = MenuButton(look, "memory-of", "", self.conversations_asked.emit, "quiet")
        self._columns = [_StateColumn(look, state, self) for state in STATES]
        self._recall = Label(wrap=True, name="recall")
        self._recall.setStyleSheet("font-size: 13px;")
        grid = spaced_grid(10, 8)
        for index, state in enumerate(self._columns):
            grid.addWidget(state, *divmod(index, 2))
            grid.setColumnStretch(index % 2, 1)
        recall = column(Label(_("The next prompt recalls").upper(), "heading"), self._recall, spacing=3)
        self._contents = QWidget()
        self._contents.setLayout(column(grid, STRETCH, recall, margins=(14, 0, 12, 8)))
        self._empty = Label(_("Start a conversation, and what it remembers appears here."), "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setMargin(24)
        self._scroll = scrolling(self._contents)
        self.setLayout(column(panel_header(_("Memory"), STRETCH, self._chooser), self._scroll, self._empty, spacing=0))

    def draw(self, view: MemoryView | None, title: str) -> None:
        for widget in (self._scroll, self._chooser):
            widget.setVisible(view is not None)
        self._empty.setVisible(view is None)
        if view is not None:
            self._chooser.relabel(f"\u200e{one_line(title, 28)}\u200e")
            self._recall.setText(view.recall)
            for state, state_view in zip(self._columns, view.states, strict=True):
                state.draw(state_view)

    def offer_remote_actions(self, key: str, beside: QWidget) -> None:
        _, menu = self._look.gettext, new_menu(self)
        add_item(menu, "edit-remote", _("Change it on another device…"), partial(self.remote_edit_asked.emit, key))
        add_item(menu, "bar-key", _("Have Realm bar it"), partial(self.bar_asked.emit, key))
        menu.popup(beside.mapToGlobal(beside.rect().bottomLeft()))
