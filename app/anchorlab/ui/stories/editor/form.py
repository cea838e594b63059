"""Controls that are bound to the story: each shows a value of it, and makes an edit when it is used."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLayout, QWidget

from anchorlab.pictures import PictureFile
from anchorlab.scenario.story.beats import Story
from anchorlab.ui.stories.editor.dropped_files import PICTURE_PATTERN, WrongFile, take_art, take_picture
from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.inputs import DropTile, TextBox
from anchorlab.ui.widgets.basic import Button, Label, column, row, set_tooltip
from anchorlab.ui.widgets.check_box import CheckBox
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.ui.widgets.file_dialogs import ask_for_file
from anchorlab.ui.widgets.pictures import picture
from anchorlab.viewmodel.look import Look

T = TypeVar("T")
Tell = Callable[[str], object]
Take = Callable[[Path, Path, Look], Any]


class Binding(NamedTuple, Generic[T]):
    get: Callable[[Story], T]
    put: Callable[[Story, T], Story]


def titled(title: str, control: QWidget | QLayout) -> QLayout:
    return column(Label(title, "small"), control, spacing=4)


def heading(title: str) -> Label:
    return Label(title.upper(), "heading")


class Form:
    def __init__(self, look: Look, edited: EditedStory, refuse: Tell) -> None:
        """`refuse` shows why a file cannot be used."""
        self.look, self.edited, self._refuse = look, edited, refuse
        self._updates: list[Callable[[Story], object]] = []

    def refresh(self) -> None:
        for update in self._updates:
            update(self.edited.story)

    def follow(self, update: Callable[[Story], object]) -> None:
        """Call `update` with the story now, and at each refresh."""
        self._updates.append(update)
        update(self.edited.story)

    def put(self, binding: Binding[T], value: T, field: object = None) -> None:
        self.edited.edit(binding.put(self.edited.story, value), field=field)

    def text(self, name: str, title: str, binding: Binding[str], hint: str = "", lines: int = 1) -> TextBox:
        """Make a text box. With `lines` 0, the text can never have a line break."""
        box = TextBox(name, title, hint, max(1, lines), one_line=not lines)
        box.edited.connect(lambda text: self.put(binding, text, field=(id(self), name, id(binding))))
        self.follow(lambda story: box.show_text(binding.get(story)))
        return box

    def choice(self, name: str, title: str, binding: Binding[T], options: Mapping[T, str], kind: str = "") -> DropDown:
        drop_down = DropDown(self.look, name, title, options, kind)
        drop_down.chosen.connect(lambda: self.put(binding, drop_down.value))
        self.follow(lambda story: drop_down.show_value(binding.get(story)))
        return drop_down

    def check(self, name: str, label: str, binding: Binding[bool]) -> CheckBox:
        box = CheckBox(self.look, name, label, False)
        box.clicked.connect(lambda: self.put(binding, box.isChecked()))
        self.follow(lambda story: box.setChecked(binding.get(story)))
        return box

    def button(self, name: str, label: str, run: Callable[[], object], icon: str = "", kind: str = "quiet") -> Button:
        """Make a button. With an icon, the label is its tooltip."""
        button = Button(self.look, name, label, icon, kind, icon_only=bool(icon))
        button.clicked.connect(lambda: run())
        return button

    def art(self, name: str, title: str, binding: Binding[Path | None], size: QSize) -> DropTile:
        tile = self.file(name, title, binding, size, take_art, PICTURE_PATTERN)
        self._show_in(tile, binding.get)
        return tile

    def picture(self, name: str, title: str, binding: Binding[PictureFile | None], size: QSize) -> DropTile:
        tile = self.file(name, title, binding, size, take_picture, PICTURE_PATTERN)
        self._show_in(tile, lambda story: getattr(binding.get(story), "path", None))
        return tile

    def file(self, name: str, title: str, binding: Binding[Any], size: QSize, take: Take, pattern: str) -> DropTile:
        """A place for a file, with a button in its corner that takes the file out."""
        tile, _ = DropTile(self.look, name, title, size), self.look.gettext

        def use(path: Path) -> None:
            self.take(path, take, binding)

        set_tooltip(tile, title)
        tile.dropped.connect(use)
        tile.clicked.connect(lambda: ask_for_file(tile.window(), title, pattern, use))
        clear = self.button(f"{name}-remove", _("Remove"), lambda: self.put(binding, None), "close", "corner")
        clear.setIconSize(QSize(10, 10))
        corner = row(clear, margins=(0, 2, 2, 0))
        corner.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        tile.setLayout(corner)
        self.follow(lambda story: clear.setVisible(binding.get(story) is not None))
        return tile

    def take(self, path: Path, take: Take, binding: Binding[Any]) -> None:
        try:
            taken = take(path, self.edited.path.parent, self.look)
        except WrongFile as error:
            self._refuse(str(error))
        else:
            self._refuse("")
            self.put(binding, taken)

    def _show_in(self, tile: DropTile, path_in: Callable[[Story], Path | None]) -> None:
        def show(story: Story) -> None:
            path = path_in(story)
            tile.show_picture(picture(path, tile.width(), tile.height()) if path else QPixmap())

        self.follow(show)
