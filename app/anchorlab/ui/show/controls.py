"""What a person can do with the story that is playing: one table for buttons and keys."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt

from anchorlab.ui.widgets.basic import Button, set_tooltip
from anchorlab.viewmodel.look import Look


class Command(NamedTuple):
    name: str
    label: str
    icon: str
    run: Callable[[], object]
    keys: tuple[Qt.Key, ...] = ()
    key_name: str = ""


def command_button(look: Look, command: Command, kind: str = "", *, icon_only: bool = False) -> Button:
    button = Button(look, command.name, command.label, command.icon, kind, icon_only=icon_only)
    button.clicked.connect(lambda: command.run())
    if command.key_name:
        set_tooltip(button, f"{command.label} ({command.key_name})")
    return button
