"""The one table of commands. Each is a `QAction`, which menus, shortcuts, buttons and tests all trigger."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget


class Command(NamedTuple):
    name: str
    label: str
    run: Callable[[], object]
    keys: str = ""  # they work in every window
    is_enabled: bool = True
    is_checked: bool | None = None  # None if it is not a choice


class Commands(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._sources: list[Callable[[], Iterable[Command]]] = []
        self._commands: dict[str, Command] = {}
        self._actions: dict[str, QAction] = {}

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    @property
    def actions(self) -> list[QAction]:
        return list(self._actions.values())

    def add(self, source: Callable[[], Iterable[Command]]) -> None:
        """Add a feature's commands. `source` is asked again at each refresh, for their present words and states."""
        self._sources.append(source)
        for command in source():
            action = self._actions[command.name] = QAction(self, autoRepeat=False)
            action.setObjectName(command.name)
            action.setShortcut(command.keys)
            action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
            action.setShortcutVisibleInContextMenu(True)
            action.triggered.connect(partial(self._run, command.name))
            self._window.addAction(action)
            self._show(command)

    def refresh(self) -> None:
        for source in self._sources:
            for command in source():
                self._show(command)

    def trigger(self, name: str) -> None:
        """Run a command, unless it is disabled."""
        self.refresh()
        self._actions[name].trigger()

    def _show(self, command: Command) -> None:
        action = self._actions[command.name]
        self._commands[command.name] = command
        action.setText(command.label.replace("&", "&&"))
        action.setEnabled(command.is_enabled)
        action.setCheckable(command.is_checked is not None)
        action.setChecked(bool(command.is_checked))

    def _run(self, name: str, _checked: bool = False) -> None:
        self._commands[name].run()
