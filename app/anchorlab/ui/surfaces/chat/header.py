"""The strip at the top of a native surface, and the banners under it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from anchorlab.ui.theme import icon
from anchorlab.ui.widgets.badge import Banner, Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, clear, column, row, rule, show_added
from anchorlab.ui.widgets.menus import new_menu
from anchorlab.ui.widgets.pictures import picture
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted, labels
from anchorlab.viewmodel.view import Badge, Control, SurfaceView

HEIGHT_PX = 46


def toggle(look: Look, name: str, label: str, icon_name: str) -> Button:
    button = Button(look, f"toggle-{name}", label, icon_name, "quiet", icon_only=True)
    button.setCheckable(True)
    return button


class Header(QWidget):
    def __init__(self, look: Look, press: Callable[[Control], None]) -> None:
        super().__init__()
        words = labels(look)
        self._look, self._press = look, press
        self._continuations: tuple[Control, ...] = ()
        self._unread = False
        self.picker = toggle(look, "picker", words["conversations"], "list")
        self.details = toggle(look, "details", words["memory-and-more"], "more")
        self.anchor, self.connection = Pill(look, name="anchor"), Pill(look, name="connection")
        self.connection.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._title = Label(role="title", name="title")
        self._continue = Button(look, "continue-on", words["continue-on"], "float", "small")
        self._continue.clicked.connect(self._open_menu)
        parts = (self._title, self.anchor, STRETCH, self._continue, self.connection, self.details)
        self._row = row(self.picker, *parts, spacing=7)
        if look.brand and look.brand.logo:
            logo = QLabel()
            logo.setObjectName("logo")
            logo.setPixmap(picture(look.brand.logo, 72, 24))
            self._row.insertWidget(1, logo)
        self._row.addStrut(HEIGHT_PX - 1)
        self.setLayout(column(self._row, rule(), spacing=0))
        self.setFixedHeight(HEIGHT_PX)

    def draw(self, view: SurfaceView, *, wide: bool) -> None:
        self._title.setText(view.title)
        self.anchor.draw(view.anchor)
        self.connection.draw(view.connection)
        self._continuations = view.continue_on
        self._continue.setVisible(wide and bool(view.continue_on))
        self.picker.setVisible(not wide and bool(view.conversation))
        self.details.setVisible(bool(view.conversation))
        self._row.setContentsMargins(14 if self.picker.isHidden() else 6, 0, 12 if self.details.isHidden() else 6, 0)
        unread = not wide and any(item.unread for group in view.groups for item in group.conversations)
        if unread != self._unread:
            self._unread, words = unread, labels(self._look)
            label = dotted(words["conversations"], words["unread"] * unread)
            self.picker.relabel(label, "list-unread" if unread else "list", "accent" if unread else "")

    def _open_menu(self) -> None:
        menu = new_menu(self)
        for control in self._continuations:
            glyph = icon(control.icon, self._look.tokens.text)
            menu.addAction(glyph, control.label, partial(self._press, control)).setObjectName(control.id)
        menu.popup(self._continue.mapToGlobal(self._continue.rect().bottomLeft() + QPoint(0, 4)))


class Banners(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._badges: tuple[Badge, ...] = ()
        self._column = column(spacing=0)
        self.setLayout(self._column)

    def draw(self, badges: tuple[Badge, ...]) -> None:
        if badges != self._badges:
            self._badges = badges
            clear(self._column)
            for badge in badges:
                self._column.addWidget(Banner(self._look, badge))
            show_added(self._column)
