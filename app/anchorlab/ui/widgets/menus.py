"""Menus, and buttons that open them."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QMenu,
    QWidget,
)

from anchorlab.ui.widgets.basic import Button
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line


def keys_text(keys: str) -> str:
    """A shortcut as this platform spells it."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def add_item(menu: QMenu, name: str, label: str, run: Callable[[], object], *, checked: bool | None = None) -> QAction:
    """Add an item to a menu. `checked` is None for an item that is not a choice."""
    action = menu.addAction(one_line(label, 60).replace("&", "&&"))
    action.setObjectName(name)
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: run())
    return action


def open_menu(under: QWidget, fill: Callable[[QMenu], object]) -> None:
    menu = new_menu(under.window())
    fill(menu)
    menu.popup(under.mapToGlobal(QPoint(0, under.height() + 4)))


class MenuButton(Button):
    """A button that opens a menu. Its menu is filled as it opens, so it is never out of date."""

    def __init__(self, look: Look, name: str, label: str, fill: Callable[[QMenu], object], kind: str = "") -> None:
        super().__init__(look, name, label, "chevron-down", kind)
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the chevron goes after the words
        self._fill = fill
        self.clicked.connect(self._open)

    def _open(self) -> None:
        open_menu(self, self._fill)
