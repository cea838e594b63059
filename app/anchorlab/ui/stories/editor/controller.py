"""Opens stories in the editor, and makes, copies, shares and deletes the designer's own."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QFile, QObject, QSize, Qt
from PySide6.QtWidgets import QWidget

from anchorlab.fileio import write_atomically
from anchorlab.scenario.builtin_stories import is_built_in
from anchorlab.scenario.format import Caption, Scenario, ScenarioError
from anchorlab.scenario.save import story_archive
from anchorlab.scenario.save.bundle import is_bundle
from anchorlab.scenario.story import library
from anchorlab.scenario.yaml_io.document import Entry
from anchorlab.ui.host import Host
from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.new_story_dialog import NewStoryDialog
from anchorlab.ui.stories.editor.translation_panel import TranslationPanel
from anchorlab.ui.stories.editor.window import EditorCallbacks, StoryEditor
from anchorlab.ui.widgets.basic import discard
from anchorlab.ui.widgets.dialog import Dialog, confirm, field
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.ui.widgets.file_dialogs import ask_where, documents_folder

T = TypeVar("T")

_SIZE = QSize(1440, 900)


class StoryCallbacks(NamedTuple):
    """What the editor leaves to the rest of the stories feature."""

    browse: Callable[[], object]
    present: Callable[[Path, int], object]
    export: Callable[[Path, str, str], object]  # the story, its title and a shape
    front: Callable[[], QWidget]  # the parent for a dialog


class EditorController(QObject):
    def __init__(self, host: Host, callbacks: StoryCallbacks) -> None:
        super().__init__()
        self._host, self._callbacks = host, callbacks
        self.editor: StoryEditor | None = None
        self._is_scratch = False  # the story was made only to be edited, so it goes again if it never is

    def new(self) -> None:
        NewStoryDialog(self._host.own_look, self._callbacks.front(), self._begin).open()

    def edit(self, path: Path, beat: int = 0) -> None:
        """Open a story in the editor. A built-in story, or a colleague's story file, is copied to My stories first."""
        _ = self._host.own_look.gettext
        if is_bundle(path):
            self._refuse(_("A bug report cannot be edited. Play it, then choose Save as a scenario."))
        elif is_built_in(path):
            self._open_made(partial(library.create_from, path), beat, is_scratch=True)
        elif story_archive.is_archive(path):
            self._open_made(partial(library.create_from, path), beat)
        elif self.editor is not None and self.editor.edited.path == path.absolute():
            self.editor.edited.choose(min(beat, len(self.editor.edited.story.beats) - 1))
            self.show()
        else:
            self._open_made(lambda: path, beat)

    def show(self) -> None:
        if self.editor is not None:
            self.editor.show()
            self.editor.raise_()
            self.editor.activateWindow()

    def duplicate(self, path: Path, title: str) -> Path | None:
        title = self._host.own_look.gettext("{title} (copy)").format(title=title)
        return self._attempt(partial(library.create_from, path, title=title))

    def translate(self, path: Path) -> None:
        look = self._host.own_look
        _ = look.gettext
        about = _("A copy opens, with each text beside its original. You write the words, in any language.")
        dialog = Dialog(look, self._callbacks.front(), "translate-story", _("Duplicate and translate"), about)
        locale = DropDown(look, "locale", _("Buttons and labels"), {"zh": "简体中文", "en": "English"})
        locale.show_value("en" if look.locale == "zh" else "zh")

        def begin() -> None:
            if self._open_made(partial(library.create_translation, path, locale=locale.value)) and self.editor:
                self.editor.show_panel(TranslationPanel)

        go = dialog.closing_button("translate", _("Translate"), begin, "primary")
        dialog.fill([field(_("Buttons and labels"), "locale", locale)], dialog.cancel_button(), go)
        dialog.open()

    def share(self, path: Path, title: str) -> None:
        def write(target: Path) -> None:
            self._attempt(lambda: write_atomically(target, library.packed(path), make_folder=False))

        heading = self._host.own_look.gettext("One file for a colleague to edit…")
        ask_where(self._callbacks.front(), heading, documents_folder(), title, story_archive.SUFFIX, write)

    def delete(self, path: Path, title: str, then: Callable[[], object]) -> None:
        """Delete a story. A file that is kept elsewhere is only taken off the list."""
        look = self._host.own_look
        _ = look.gettext
        if not library.is_mine(path):
            self._attempt(partial(library.set_listed, path, False))
            then()
            return

        def move_to_trash() -> None:
            if self.editor is not None and self.editor.edited.path == path:
                self._close_editor()
            if path.exists() and not QFile.moveToTrash(str(path.parent)):
                self._refuse(
                    _("The story could not be moved to the trash. It is in {folder}.").format(folder=path.parent)
                )
            then()

        about = _("“{title}” and its pictures go to the trash.").format(title=title)
        confirm(look, self._callbacks.front(), _("Delete this story?"), about, _("Delete"), move_to_trash)

    def close(self, proceed: Callable[[], object] = lambda: None) -> None:
        """Close the editor. A story that cannot be saved where it is, is saved to My stories."""
        if self.editor is not None:
            self.editor.pane.end_acting(keep=True)
            if not self.editor.edited.flush() and self._attempt(self._copy_to_library) is None:
                self._ask_to_discard(proceed)
                return
            self._close_editor()
        proceed()

    def _begin(self, template: Path | None) -> None:
        _ = self._host.own_look.gettext
        if template is not None:
            self._open_made(partial(library.create_from, template, about=""), is_scratch=True)
            return
        look, title = self._host.own_look, _("Untitled story")
        devices = {"desktop": _("Laptop"), "avatar": _("Kitchen"), "web": _("Phone")}
        header: Any = {"title": title, "devices": devices, "theme": look.theme, "locale": look.locale, "audience": True}
        make = partial(library.create, Scenario((), **header), [Entry(Caption(title, "title"))])
        if self._open_made(make, is_scratch=True) and self.editor:
            self.editor.write_caption()

    def _open_made(self, make: Callable[[], Path], beat: int = 0, *, is_scratch: bool = False) -> bool:
        if self.editor is not None:
            self.editor.edited.flush()
        edited = self._attempt(lambda: EditedStory(make()))
        if edited is not None:
            self.close(partial(self._open, edited, beat, is_scratch))
        return edited is not None

    def _open(self, edited: EditedStory, beat: int, is_scratch: bool) -> None:
        ways, path, self._is_scratch = self._callbacks, edited.path, is_scratch

        def title() -> str:
            return edited.story.header.title or path.stem

        def use(way: Callable[..., object], *arguments: object) -> None:
            self._is_scratch = False
            way(path, *arguments)

        editor_callbacks = EditorCallbacks(
            browse=lambda: self.close(ways.browse),
            present=partial(use, ways.present),
            export=lambda aspect: use(ways.export, title(), aspect),
            share=lambda: self.share(path, title()),
            translate=partial(self.translate, path),
            save_copy=lambda: self._open_made(self._copy_to_library, edited.beat),
        )
        edited.choose(min(beat, len(edited.story.beats) - 1))
        self.editor = editor = StoryEditor(self._host.own_look, edited, editor_callbacks)
        editor.closed.connect(self.close)
        screen = self._host.window.screen().availableGeometry()
        editor.resize(_SIZE.boundedTo(screen.size() - QSize(0, 30)))
        editor.move(screen.center() - editor.rect().center())
        if editor.size() != _SIZE:
            editor.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    def _copy_to_library(self) -> Path:
        assert self.editor is not None
        edited = self.editor.edited
        path = library.create(*edited.contents(), edited.file.layout)
        edited.is_saved = True  # there, so that closing does not make a second copy
        return path

    def _close_editor(self) -> None:
        editor, self.editor = self.editor, None
        assert editor is not None
        edited = editor.edited
        editor.release()
        edited.close()
        discard(editor)
        edited.setParent(editor)  # so that it outlives the controls that show it
        if self._is_scratch and not edited.history.count() and not edited.file.has_changed:
            shutil.rmtree(edited.path.parent, ignore_errors=True)
        elif edited.history.count() and not library.is_mine(edited.path):
            self._attempt(partial(library.set_listed, edited.path, True))

    def _ask_to_discard(self, proceed: Callable[[], object]) -> None:
        look = self._host.own_look
        _ = look.gettext

        def give_up() -> None:
            if self.editor is not None:
                self._close_editor()
            proceed()

        about = _("The story cannot be saved anywhere. Closing it loses your latest edits.")
        confirm(look, self._callbacks.front(), _("Close without saving?"), about, _("Discard edits"), give_up)

    def _attempt(self, work: Callable[[], T]) -> T | None:
        """Do some work on files. If that fails, show why and return None."""
        try:
            return work()
        except ScenarioError as error:
            self._refuse(str(error))
        except OSError as error:
            self._refuse(f"{error.filename or ''}: {error.strerror}".removeprefix(": "))
        return None

    def _refuse(self, cause: str) -> None:
        look = self._host.own_look
        dialog = Dialog(look, self._callbacks.front(), "story-refused", look.gettext("That file cannot be used"))
        dialog.refuse(cause)
        dialog.fill((), dialog.button("close", look.gettext("Close"), dialog.reject), width_px=560)
        dialog.open()
