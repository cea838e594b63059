"""Menus, and buttons that open them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QMenu,
    QWidget,
)

from anchorlab.ui.theme import icon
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


def add_item(
    menu: QMenu, name: str, label: str, run: Callable[[], object], *, checked: bool = False, look: Look | None = None
) -> QAction:
    """A checked item needs the look, for its tick."""
    action = menu.addAction(one_line(label, 60).replace("&", "&&"))
    action.setObjectName(name)
    action.triggered.connect(lambda: run())
    if checked and look:
        action.setIcon(icon("check", look.tokens.colour("accent"), 14))
    return action


def open_menu(under: QWidget, fill: Callable[[QMenu], object]) -> None:
    menu = new_menu(under.window())
    fill(menu)
    menu.popup(under.mapToGlobal(QPoint(0, under.height() + 4)))


class MenuButton(Button):
    """Its menu is filled as it opens, so it is never out of date."""

    def __init__(self, look: Look, name: str, label: str, fill: Callable[[QMenu], object], kind: str = "") -> None:
        super().__init__(look, name, label, "chevron-down", kind)
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the chevron goes after the words
        self._fill = fill
        self.clicked.connect(self._open)

    def _open(self) -> None:
        open_menu(self, self._fill)


class Chooser(MenuButton):
    chosen = Signal()

    def __init__(self, look: Look, name: str, about: str, options: Mapping[Any, str], kind: str = "") -> None:
        super().__init__(look, name, "", self._offer, kind)
        self.value: Any = next(iter(options))
        self._about, self._options = about, options
        self.show_value(self.value)

    def show_value(self, value: Any) -> None:
        self.value = value
        self.relabel(f"\u200e{self._options.get(value, value)}\u200e")  # the marks keep "2×" from turning round
        self.setAccessibleName(f"{self._about}: {self._options.get(value, value)}")

    def set_options(self, options: Mapping[Any, str]) -> None:
        self._options = options
        self.show_value(self.value if self.value in options else next(iter(options)))

    def _offer(self, menu: QMenu) -> None:
        for value, label in self._options.items():
            add_item(
                menu, str(value), label, partial(self._choose, value), checked=value == self.value, look=self._look
            )

    def _choose(self, value: Any) -> None:
        self.show_value(value)
        self.chosen.emit()
