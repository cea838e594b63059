"""The editor's left column: the beats, and the commands that add, copy, move and delete them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from anchorlab.scenario.format import Caption
from anchorlab.scenario.story import edits
from anchorlab.ui.stories.editor.beat_list import BeatList
from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.form import heading
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.basic import STRETCH, Button, column, row, set_tooltip
from anchorlab.ui.widgets.menus import keys_text, new_menu, open_menu
from anchorlab.viewmodel.look import Look

_WIDTH_PX = 290


class BeatColumn(QWidget):
    added = Signal()
    present_wanted = Signal()  # from the chosen beat

    def __init__(self, look: Look, edited: EditedStory) -> None:
        super().__init__()
        self._look, self._edited = look, edited
        _ = look.gettext
        self.list = BeatList(look, edited)
        self.list.moved.connect(self._move)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._open_menu_at)
        self._groups = [
            [
                self._action("new-beat", _("Add beat"), self._add, "Ctrl+Return"),
                self._action("new-title-card", _("Add a title card"), partial(self._add_card, "title")),
                self._action("new-end-card", _("Add an end card"), partial(self._add_card, "end")),
            ],
            [
                self._action("duplicate-beat", _("Duplicate the beat"), self._duplicate, "Ctrl+D"),
                self._action("beat-up", _("Move up"), lambda: self._move(edited.beat, edited.beat - 1), "Alt+Up"),
                self._action("beat-down", _("Move down"), lambda: self._move(edited.beat, edited.beat + 1), "Alt+Down"),
                delete := self._action("delete-beat", _("Delete the beat"), self._delete),
            ],
            [self._action("present-from-here", _("Present from here"), self.present_wanted.emit, "Shift+F5")],
        ]
        delete.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        add = Button(look, "add-beat", _("+ Add beat"))
        add.clicked.connect(self._add)
        set_tooltip(add, keys_text("Ctrl+Return"))
        tools = [
            self._tool("copy-beat", _("Duplicate the beat"), "copy", self._duplicate),
            self._tool("remove-beat", _("Delete the beat"), "trash", self._delete),
            more := self._tool("beat-menu", _("More"), "more", lambda: open_menu(more, self._fill)),
        ]
        head = row(heading(_("Beats")), STRETCH, *tools, spacing=0, margins=(18, 8, 10, 0))
        layout = column(head, self.list, row(add, margins=(18, 6, 18, 16)), STRETCH, spacing=2)
        layout.setStretchFactor(self.list, 1000)
        self.setLayout(layout)
        self.setFixedWidth(_WIDTH_PX)
        set_ground(self, "sunken")

    def _action(self, name: str, label: str, run: Callable[[], object], keys: str = "") -> QAction:
        action = QAction(label, self, shortcutVisibleInContextMenu=True)
        action.setObjectName(name)
        action.setShortcut(keys)
        action.triggered.connect(lambda: run())
        self.list.addAction(action)
        return action

    def _tool(self, name: str, label: str, icon: str, run: Callable[[], object]) -> Button:
        button = Button(self._look, name, label, icon, "quiet", icon_only=True)
        button.clicked.connect(lambda: run())
        return button

    def _fill(self, menu: QMenu) -> None:
        for group in self._groups:
            menu.addSeparator()
            menu.addActions(group)

    def _open_menu_at(self, at: QPoint) -> None:
        menu = new_menu(self.window())
        self._fill(menu)
        menu.popup(self.list.viewport().mapToGlobal(at))

    def _add(self) -> None:
        """Add a beat after the chosen one, but never after the end card."""
        edited = self._edited
        is_at_the_end = edited.chosen.caption.card == "end" and edited.beat == len(edited.story.beats) - 1
        self._insert(edited.beat if is_at_the_end else edited.beat + 1, Caption(""))

    def _add_card(self, card: edits.Card) -> None:
        story = self._edited.story
        self._insert(0 if card == "title" else len(story.beats), Caption(story.header.title, card))

    def _insert(self, at: int, caption: Caption) -> None:
        self._edited.edit(edits.insert_beat(self._edited.story, at, edits.new_beat(caption)), at)
        self.added.emit()

    def _duplicate(self) -> None:
        edited = self._edited
        edited.edit(edits.duplicate_beat(edited.story, edited.beat), edited.beat + 1)

    def _delete(self) -> None:
        self._edited.edit(edits.delete_beat(self._edited.story, self._edited.beat))

    def _move(self, beat: int, to: int) -> None:
        if 0 <= to < len(self._edited.story.beats):
            self._edited.edit(edits.move_beat(self._edited.story, beat, to), to)
