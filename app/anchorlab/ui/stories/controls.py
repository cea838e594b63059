"""Small parts that the stories' windows share."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListView

from anchorlab.ui.widgets.basic import Button, set_tooltip
from anchorlab.viewmodel.look import Look

_REPEATING = ("go-back", "go-on")  # quick clicks on these are meant


class StoryCommand(NamedTuple):
    name: str
    label: str
    icon: str
    run: Callable[[], object]
    keys: tuple[Qt.Key, ...] = ()
    key_name: str = ""


def command_button(look: Look, command: StoryCommand, kind: str = "", *, icon_only: bool = False) -> Button:
    button = Button(
        look, command.name, command.label, command.icon, kind, icon_only=icon_only, repeats=command.name in _REPEATING
    )
    button.clicked.connect(lambda: command.run())
    if command.key_name:
        set_tooltip(button, f"{command.label} ({command.key_name})")
    return button


def style_list(view: QListView, look: Look, name: str, title: str) -> None:
    tokens = look.tokens
    view.setObjectName(name)
    view.setAccessibleName(title)
    view.setIconSize(QSize(18, 14))
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setStyleSheet(
        f"""QListView {{ padding: 4px 8px; }}
        QListView::item {{ padding: 5px 6px; border: 1px solid transparent; border-radius: 7px; }}
        QListView::item:hover {{ background: {tokens.raised}; }}
        QListView::item:selected {{ background: {tokens.control}; color: {tokens.text}; }}
        QListView::item:focus {{ border-color: {tokens.colour("accent")}; }}"""
    )
