"""Plays stories in the lab, and opens the windows that go with them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from anchorlab.scenario.builtin_stories import is_built_in, story_after
from anchorlab.scenario.format import Caption, Pause, Placed, ScenarioError, expand
from anchorlab.scenario.timetravel.run_snapshot import RunSnapshot, snapshot_of
from anchorlab.ui.commands import Command
from anchorlab.ui.host import Host
from anchorlab.ui.stories.browser import StoryBrowser
from anchorlab.ui.stories.editor.steps import StepList, trouble_of
from anchorlab.ui.stories.export.dialog import ExportDialog
from anchorlab.ui.stories.playback import Playback
from anchorlab.ui.stories.show import Exits, StoryShow
from anchorlab.ui.stories.story import Story
from anchorlab.ui.widgets.basic import discard
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import ask_for_file, documents_folder

_Dialog = TypeVar("_Dialog", bound=QDialog)


class StoryController(QObject):
    moved = Signal()
    finished = Signal(object)  # the Outcome

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.story: Story | None = None  # it outlasts its playback, and so do its edits
        self.show = StoryShow(host, Exits(self._play_next, self.browse, self.show_steps, self.export))
        self.steps: StepList | None = None
        self._dialogs: list[QDialog] = []
        self.show.moved.connect(self.moved)
        self.show.finished.connect(self.finished)
        host.look_changed.connect(self._renew_steps)
        host.ask_before_leaving(self.ask_about_edits)
        host.on_close(self.close)
        host.commands.add(self._commands)

    def _commands(self) -> list[Command]:
        _ = self.host.look.gettext
        return [
            Command("stories", _("Stories…"), self.browse, "F2"),
            Command("open", _("Play a scenario or a bug report…"), self._ask_for_file, "Ctrl+O"),
            Command("steps", _("Show the story's steps"), self.show_steps),
            Command("present", _("Present"), self.present, "F5"),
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

    def play(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        """A scenario or a bug report. `then` is called once it has begun."""

        def begin() -> None:
            try:
                story = Story(path)
            except ScenarioError as error:
                self._refuse(error)
                return
            self._open(story)
            self._start()
            then()

        self.ask_about_edits(begin)

    def play_from(self, wanted: Placed | None) -> None:
        if self.story is not None:
            steps = expand(self.story.scenario.steps)
            lines = [placed.line for placed in steps if isinstance(placed.step, Caption | Pause)]
            self._start(max(0, sum(wanted is not None and line <= wanted.line for line in lines) - 1))

    def go_on(self) -> None:
        self.show.go_on()

    def stop(self) -> None:
        """The world stays as the story left it."""
        self.show.stop()

    def _play_next(self) -> None:
        if self.path and (following := story_after(self.path)):
            self.play(following)
        else:
            self.browse()

    def _open(self, story: Story) -> None:
        if self.story is not None:
            self.story.close()
        self.story = story
        story.reloaded.connect(self._replay)
        story.troubled.connect(self._tell_trouble)
        self._renew_steps()

    def _start(self, beat: int = 0, *, waits: bool = False) -> None:
        assert self.story is not None
        self.show.start(self.story.new_runner, self.story.title, beat=beat, waits=waits)

    def _replay(self) -> None:
        """After a save, show the edited beat; it takes Space to go on."""
        if self.playback is not None:
            self._start(self.playback.player.beat, waits=True)
            self.host.tell(self.host.look.gettext("The story was reloaded."))

    def _tell_trouble(self) -> None:
        if self.story and (trouble := trouble_of(self.story, self.host.look.gettext)):
            self.host.tell(trouble, "fault")

    # Windows

    def browse(self) -> None:
        if not any(isinstance(dialog, StoryBrowser) for dialog in self._dialogs):
            self._keep(StoryBrowser(self, self._front())).open()

    def present(self) -> None:
        self.show.present()

    def leave_presenter(self) -> None:
        self.show.leave_presenter()

    def show_steps(self) -> None:
        if self.story is None:
            self.browse()
            return
        steps = self._step_list()
        steps.show()
        steps.raise_()
        steps.activateWindow()

    def export(self) -> None:
        """The story that is playing, or else the run so far."""
        story, host = self.story, self.host

        def show_dialog(source: Path | RunSnapshot, title: str) -> None:
            is_own = isinstance(source, Path) and not is_built_in(source)
            folder = source.parent.absolute() if is_own and isinstance(source, Path) else documents_folder()
            self._keep(ExportDialog(host.look, self._front(), source, title, folder, host.preferences.brand)).show()

        if story is not None and self.playback is not None:
            self.ask_about_edits(lambda: show_dialog(story.path, story.title))
        elif host.run.recording.actions:
            show_dialog(snapshot_of(host.run.recording), host.look.gettext("This run"))
        else:
            self.browse()

    def ask_about_edits(self, proceed: Callable[[], object], parent: QWidget | None = None) -> None:
        story, _ = self.story, self.host.look.gettext
        if story is None or not story.edits:
            proceed()
            return
        about = _("“{title}” has edits that are not saved.").format(title=story.title)
        sheet = self._keep(
            Dialog(self.host.look, parent or self._front(), "unsaved-edits", _("Save your edits?"), about)
        )

        def drop() -> None:
            sheet.accept()
            story.discard_edits()
            self._renew_steps()
            proceed()

        def save() -> None:
            sheet.accept()
            self._step_list().save(proceed)

        buttons = sheet.button("discard", _("Discard edits"), drop), sheet.button("save", _("Save"), save, "primary")
        sheet.fill((), sheet.cancel_button(), *buttons)
        sheet.open()

    def close(self) -> None:
        self.show.close()
        if self.story is not None:
            self.story.close()
        for dialog in list(self._dialogs):
            dialog.done(0)
        if self.steps is not None:
            discard(self.steps)
        self.story = self.steps = None

    def _front(self) -> QWidget:
        return self.show.presenter if self.show.presenter and self.show.is_presenting else self.host.window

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

    def _step_list(self) -> StepList:
        assert self.story is not None
        if self.steps is None:
            self.steps = StepList(self, self.story)
            room = self.host.window.screen().availableGeometry()
            self.steps.move(room.right() - self.steps.width() - 16, room.top() + 40)
        return self.steps

    def _renew_steps(self) -> None:
        if (old := self.steps) is None:
            return
        self.steps, was_visible = None, old.isVisible()
        self._step_list().setGeometry(old.geometry())
        discard(old)
        if was_visible:
            self._step_list().setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            self._step_list().show()
