"""The strip at the top of a native surface, and the banners under it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractButton, QLabel, QSizePolicy, QWidget

from anchorlab.ui.theme import font, icon
from anchorlab.ui.widgets.badge import Banner, Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, clear, column, row, rule, show_added
from anchorlab.ui.widgets.menus import new_menu
from anchorlab.ui.widgets.pictures import picture
from anchorlab.viewmodel.chat.status import shows_connection
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted, labels
from anchorlab.viewmodel.view import Badge, Control, SurfaceView

HEIGHT_PX = 46
TITLE_SIZES_PX = (15, 14, 13, 12, 11, 10)
ANCHOR_ROOM_PX = 72


def toggle(look: Look, name: str, label: str, icon_name: str) -> Button:
    button = Button(look, f"toggle-{name}", label, icon_name, "quiet", icon_only=True)
    button.setCheckable(True)
    return button


class _Title(QLabel):
    """A name that is never cut: where room runs out, it takes a smaller size and then a second line."""

    def __init__(self, look: Look) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._look = look
        self._fitted: tuple[str, int] | None = None
        self.setObjectName("title")

    def draw(self, text: str, room_px: int) -> None:
        if self._fitted == (text, room_px):
            return
        self._fitted = text, room_px
        for size_px in TITLE_SIZES_PX:
            metrics = QFontMetrics(font(self._look, size_px, bold=True))
            needed = metrics.boundingRect(QRect(0, 0, room_px, 1000), Qt.TextFlag.TextWordWrap, text)
            if needed.width() <= room_px and needed.height() < HEIGHT_PX - 8:
                break
        self.setStyleSheet(f"font-size: {size_px}px; font-weight: 600;")
        self.setWordWrap(metrics.horizontalAdvance(text) > room_px)
        self.setFixedWidth(needed.width() + 2)
        self.setText(text)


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
        self._title = _Title(look)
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

    def draw(self, view: SurfaceView, *, wide: bool, width_px: int) -> None:
        self.anchor.draw(view.anchor)
        self.connection.draw(view.connection if shows_connection(view, self._look) else None)
        self._continuations = view.continue_on
        self._continue.setDisabled(view.inert)
        self._continue.setVisible(wide and bool(view.continue_on))
        self.picker.setVisible(not wide and bool(view.conversation))
        self.details.setVisible(bool(view.conversation))
        self._row.setContentsMargins(14 if self.picker.isHidden() else 6, 0, 12 if self.details.isHidden() else 6, 0)
        others = [w for w in self.findChildren(QAbstractButton) if w is not self.anchor and not w.isHidden()]
        taken_px = sum(w.sizeHint().width() + 7 for w in (*others, *self.findChildren(QLabel, "logo")))
        self._title.draw(view.title, max(60, width_px - taken_px - 26 - (ANCHOR_ROOM_PX if view.anchor else 0)))
        unread = not wide and any(item.unread for group in view.groups for item in group.conversations)
        if unread != self._unread:
            self._unread, words = unread, labels(self._look)
            label = dotted(words["conversations"], words["unread"] if unread else "")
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
