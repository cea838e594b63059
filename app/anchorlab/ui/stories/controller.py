"""Plays stories in the lab, and opens the browser, the editor and the export dialog."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from anchorlab.scenario.builtin_stories import is_built_in, story_after
from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.save.bundle import is_bundle
from anchorlab.scenario.story.library import is_mine
from anchorlab.scenario.timetravel.run_snapshot import RunSnapshot, snapshot_of
from anchorlab.ui.commands import Command
from anchorlab.ui.host import Host
from anchorlab.ui.stories.browser import StoryBrowser
from anchorlab.ui.stories.editor.controller import EditorController, StoryCallbacks
from anchorlab.ui.stories.export.dialog import ExportDialog
from anchorlab.ui.stories.playback import Playback
from anchorlab.ui.stories.played_story import PlayedStory
from anchorlab.ui.stories.report_note import ReportNote
from anchorlab.ui.stories.show import ShowCallbacks, StoryShow
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import ask_for_file, documents_folder

_Dialog = TypeVar("_Dialog", bound=QDialog)


class StoryController(QObject):
    moved = Signal()
    finished = Signal(object)  # the Outcome

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.story: PlayedStory | None = None  # it outlasts its playback
        self.show = StoryShow(host, ShowCallbacks(self._play_next, self.browse, self.edit, self.export))
        self.editing = EditorController(
            host, StoryCallbacks(self.browse, self._present_file, self._export_file, self._front)
        )
        self._dialogs: list[QDialog] = []
        self.show.moved.connect(self.moved)
        self.show.finished.connect(self.finished)
        self.show.presenter_left.connect(lambda: QTimer.singleShot(0, self, self._return_to_editor))
        host.ask_before_leaving(self.editing.close)
        host.run_changed.connect(self._mark_report)
        host.on_close(self.close)
        host.commands.add(self._commands)

    def _commands(self) -> list[Command]:
        _ = self.host.look.gettext
        return [
            Command("stories", _("Stories…"), self.browse, "F2"),
            Command("open", _("Play a scenario or a bug report…"), self._ask_for_file, "Ctrl+O"),
            Command("new-story", _("New story…"), self.editing.new),
            Command("edit-story", _("Edit this story"), self.edit),
            Command("present", _("Present"), self._present_in_front, "F5"),
            Command("export", _("Export a clip…"), self.export),
        ]

    def _ask_for_file(self) -> None:
        ask_for_file(self._front(), self.host.look.gettext("Play a scenario or a bug report"), "", self.play)

    @property
    def playback(self) -> Playback | None:
        return self.show.playback

    @property
    def path(self) -> Path | None:
        """The file whose run is on screen."""
        return self.story.path if self.story and self.playback else None

    # Playing

    def play(
        self, path: Path, then: Callable[[], object] = lambda: None, beat: int = 0, *, as_case: bool = False
    ) -> None:
        """Play a scenario, a story file or a bug report. `then` is called once it has begun."""
        try:
            story = PlayedStory(path, self.host.look, as_case=as_case)
        except ScenarioError as error:
            self._refuse(error)
            return
        self._open(story)
        self._start(beat)
        then()
        if story.report is not None and not self.show.is_presenting:
            self._keep(
                ReportNote(self.host.look, self.host.window, story.title, story.report, self._play_report)
            ).open()

    def _play_report(self) -> None:
        if self.playback is not None:
            self.playback.start(1)  # past its note

    def _mark_report(self) -> None:
        if self.story and self.story.report and self.playback and self.playback.session is self.host.session:
            self.host.run.bookmarks = self.story.report.manifest.bookmarks

    def go_on(self) -> None:
        self.show.go_on()

    def stop(self) -> None:
        """Stop the story. The world stays as the story left it."""
        self.show.stop()

    def _play_next(self) -> None:
        if self.path and (following := story_after(self.path)):
            self.play(following)
        else:
            self.browse()

    def _open(self, story: PlayedStory) -> None:
        if self.story is not None:
            self.story.close()
        self.story = story
        story.reloaded.connect(self._replay)
        story.troubled.connect(self._tell_trouble)

    def _start(self, beat: int = 0, *, waits: bool = False) -> None:
        assert self.story is not None
        self.show.start(self.story.new_runner, self.story.title, beat=beat, waits=waits)

    def _replay(self) -> None:
        """After a save, show the edited beat; it takes Space to go on."""
        if self.playback is not None:
            self._start(self.playback.player.beat, waits=True)
            self.host.tell(self.host.look.gettext("The story was reloaded."))

    def _tell_trouble(self, mistake: str) -> None:
        if self.playback is not None:
            words = self.host.look.gettext("The last good version stays open. {mistake}")
            self.host.tell(words.format(mistake=mistake), "fault")

    # Windows

    def browse(self) -> None:
        if not any(isinstance(dialog, StoryBrowser) for dialog in self._dialogs):
            browser = self._keep(StoryBrowser(self, self._front()))
            if active := QApplication.activeWindow():  # a window manager would go to the window that it showed last
                browser.rejected.connect(active.activateWindow)
            browser.open()

    def present(self) -> None:
        self.show.present()

    def _present_in_front(self) -> None:
        """Present the story in the editor if that is in front, and otherwise whatever the lab shows."""
        editor = self.editing.editor
        if editor is not None and editor.isActiveWindow():
            editor.present()
        else:
            self.show.present()

    def leave_presenter(self) -> None:
        self.show.leave_presenter()

    def edit(self) -> None:
        """Open the story that was last played in the editor, at the beat that is showing."""
        if self.story is None:
            self.browse()
            return
        beat = self.playback.player.beat if self.playback else 0
        if not is_bundle(self.story.path):
            self.leave_presenter()
            self.stop()
        self.editing.edit(self.story.path, beat)

    def export(self) -> None:
        """Export the story that is playing, or else the run so far."""
        if self.story is not None and self.playback is not None:
            self._export_file(self.story.path, self.story.title)
        elif self.host.run.recording.actions:
            self._export_file(snapshot_of(self.host.run.recording), self.host.look.gettext("This run"))
        else:
            self.browse()

    def close(self) -> None:
        self.editing.close()
        self.show.close()
        if self.story is not None:
            self.story.close()
        for dialog in list(self._dialogs):
            dialog.done(0)
        self.story = None

    def _export_file(self, source: Path | RunSnapshot, title: str, aspect: str = "16:9") -> None:
        folder = documents_folder()
        if isinstance(source, Path) and not is_built_in(source) and not is_mine(source):
            folder = source.parent.absolute()
        is_on_screen = not isinstance(source, Path) or source == self.path
        look, brand_file = self.host.look if is_on_screen else self.host.own_look, self.host.preferences.brand
        self._keep(ExportDialog(look, self._front(), source, title, folder, brand_file, aspect=aspect)).show()

    def _present_file(self, path: Path, beat: int) -> None:
        self.play(path, self.present, beat)

    def _return_to_editor(self) -> None:
        editor = self.editing.editor
        if editor is not None and self.path == editor.edited.path and not self.show.is_presenting:
            self.stop()  # or the lab would play it again at each save
            self.editing.show()

    def _front(self) -> QWidget:
        """The parent for a dialog."""
        if browser := next((dialog for dialog in self._dialogs if isinstance(dialog, StoryBrowser)), None):
            return browser
        if self.show.presenter and self.show.is_presenting:
            return self.show.presenter
        return self.editing.editor or self.host.window

    def _keep(self, dialog: _Dialog) -> _Dialog:
        self._dialogs.append(dialog)
        dialog.finished.connect(lambda: self._dialogs.remove(dialog))
        return dialog

    def _refuse(self, error: ScenarioError) -> None:
        _ = self.host.look.gettext
        sheet = self._keep(Dialog(self.host.look, self._front(), "story-refused", _("This file cannot be played")))
        sheet.refuse(str(error))
        sheet.fill((), sheet.button("close", _("Close"), sheet.reject), width_px=560)
        sheet.open()
