"""Plays stories in the lab, and opens the windows that go with them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from anchorlab.scenario.builtin_stories import is_built_in, story_after
from anchorlab.scenario.format import Placed, ScenarioError, expand
from anchorlab.scenario.player import look_of, scene_starts
from anchorlab.scenario.runner import Outcome
from anchorlab.scenario.timetravel.run_snapshot import RunSnapshot, snapshot_of
from anchorlab.ui.commands import Command
from anchorlab.ui.host import Host
from anchorlab.ui.stories.browser import StoryBrowser
from anchorlab.ui.stories.editor.steps import StepList, trouble_of
from anchorlab.ui.stories.export.dialog import ExportDialog
from anchorlab.ui.stories.playback import Playback
from anchorlab.ui.stories.presenter.caption_strip import CaptionStrip
from anchorlab.ui.stories.presenter.typing_animation import TypingAnimation
from anchorlab.ui.stories.presenter.window import Presenter
from anchorlab.ui.stories.story import Story
from anchorlab.ui.widgets.basic import discard
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import ask_for_file, documents_folder
from anchorlab.viewmodel.stories.cue import Cue
from anchorlab.viewmodel.view import Badge

_Dialog = TypeVar("_Dialog", bound=QDialog)


class StoryController(QObject):
    moved = Signal()
    finished = Signal(object)  # the Outcome

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.story: Story | None = None  # it outlasts its playback, and so do its edits
        self.playback: Playback | None = None
        self.presenter: Presenter | None = None
        self.steps: StepList | None = None
        self.waits_at_captions = False
        self._typing_animation = TypingAnimation(host.surface_windows)
        self._dialogs: list[QDialog] = []
        host.run_changed.connect(self._follow_run)
        host.look_changed.connect(self._apply_look)
        host.surface_windows.drawn.connect(self._show_typing)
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
    def is_presenting(self) -> bool:
        return self.presenter is not None and self.presenter.is_open

    @property
    def cue(self) -> Cue:
        return self.playback.player.cue if self.playback else Cue()

    @property
    def path(self) -> Path | None:
        """The file whose run is on screen."""
        return self.story.path if self.story and self.playback else None

    @property
    def title(self) -> str:
        return self.story.title if self.story and self.playback else ""

    @property
    def scenes(self) -> int:
        return len(self.playback.player.scene_starts) if self.playback else 0

    def hint(self, *, with_keys: bool = True) -> Badge | None:
        """Why the story stands still."""
        _, playback = self.host.look.gettext, self.playback
        if playback is None or not playback.is_waiting:
            return None
        outcome = playback.player.outcome
        if outcome is not None and not outcome.passed:
            return Badge(
                _("Stopped at line {line}").format(line=outcome.line or "–"), "fault", "warning", outcome.message
            )
        if outcome is not None:
            return Badge(_("The end. Space for more") if with_keys else _("The end"), "muted", "check")
        return Badge(_("Space goes on") if with_keys else _("Waiting for you"), "muted", "pause")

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
            steps = enumerate(expand(self.story.scenario.steps))
            self._start(next((index for index, placed in steps if wanted and placed.line >= wanted.line), 0))

    def go_on(self) -> None:
        if self.playback is not None and self.playback.player.outcome is None:
            self.host.run.return_to_present()
            self.playback.go_on()
        elif self.playback and self.story and (following := story_after(self.story.path)):
            self.play(following)
        else:
            self.browse()

    def go_back(self) -> None:
        """To the start of this caption's scene or, if the story stands there, of the one before. There it waits."""
        if self.playback is not None:
            self._stand_at(self.cue.scene - self.playback.player.is_at_scene_start, keep_look=True)

    def toggle_waiting(self) -> None:
        self.waits_at_captions = not self.waits_at_captions
        if self.playback is not None:
            self.playback.player.waits_at_captions = self.waits_at_captions
        self.moved.emit()

    def stop(self) -> None:
        """The world stays as the story left it."""
        if self.playback is None:
            return
        playback, self.playback = self.playback, None
        playback.stop()
        self._put_strip()
        self._move()

    def _open(self, story: Story) -> None:
        if self.story is not None:
            self.story.close()
        self.story = story
        story.reloaded.connect(self._replay)
        story.troubled.connect(self._tell_trouble)
        self._renew_steps()

    def _start(self, index: int = 0, *, paused: bool = False, keep_look: bool = False) -> None:
        story, host, before = self.story, self.host, self.playback
        assert story is not None
        self.playback = playback = Playback(story.new_runner())
        playback.player.waits_at_captions = self.waits_at_captions
        if before is not None:
            playback.session.speed = before.session.speed
            before.blockSignals(True)
            before.stop()
        playback.moved.connect(self._move)
        playback.finished.connect(self._finish)
        is_meant_to_break = story.scenario.violates is not None
        host.begin(playback.session, title=story.title, is_meant_to_break=is_meant_to_break)
        if host.look != (look := look_of(story.scenario, host.own_look)) and not keep_look:
            host.set_look(look)
        elif before is None:
            self._put_strip()
        playback.start(index, paused=paused)

    def _stand_at(self, scene: int, *, keep_look: bool) -> None:
        assert self.story is not None
        starts = scene_starts(self.story.scenario)[: max(1, scene)]
        self._start(starts[-1] + 1 if starts else 0, paused=True, keep_look=keep_look)

    def _replay(self) -> None:
        """After a save, show the edited scene; it takes Space to go on."""
        if self.playback is not None:
            self._stand_at(self.cue.scene, keep_look=False)
            self.host.tell(self.host.look.gettext("The story was reloaded."))

    def _finish(self, outcome: Outcome) -> None:
        if not outcome.passed:
            self.host.tell(outcome.message, "fault")
        self.finished.emit(outcome)

    def _move(self) -> None:
        self._show_typing()
        self.moved.emit()

    def _show_typing(self) -> None:
        self._typing_animation.show(
            self.cue.typing if self.playback and self.host.surface_windows.session is self.playback.session else None
        )

    def _follow_run(self) -> None:
        if self.playback is not None and self.host.session is not self.playback.session:
            self.stop()

    def _tell_trouble(self) -> None:
        if self.story and (trouble := trouble_of(self.story, self.host.look.gettext)):
            self.host.tell(trouble, "fault")

    # Windows

    def browse(self) -> None:
        if not any(isinstance(dialog, StoryBrowser) for dialog in self._dialogs):
            self._keep(StoryBrowser(self, self._front())).open()

    def present(self) -> None:
        self.presenter = self.presenter or Presenter(self)
        if not self.presenter.is_open:
            self.host.borrow_windows(self.presenter.hold, self._give_windows_back)
        self.presenter.open()
        self._put_strip()

    def _give_windows_back(self) -> None:
        if self.presenter is not None:
            self.presenter.leave()
        self._put_strip()

    def leave_presenter(self) -> None:
        if self.is_presenting:
            self.host.show()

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
        if self.playback is not None:
            self.playback.blockSignals(True)
            self.playback.stop()
        if self.story is not None:
            self.story.close()
        if self.presenter is not None:
            self.presenter.leave()
        for dialog in list(self._dialogs):
            dialog.done(0)
        for window in filter(None, (self.presenter, self.steps)):
            discard(window)
        self.story = self.playback = self.presenter = self.steps = None

    def _front(self) -> QWidget:
        return self.presenter if self.presenter is not None and self.presenter.is_open else self.host.window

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

    def _put_strip(self) -> None:
        self.host.set_strip(CaptionStrip(self) if self.playback and not self.is_presenting else None)

    def _apply_look(self) -> None:
        self._put_strip()
        self._renew_steps()
