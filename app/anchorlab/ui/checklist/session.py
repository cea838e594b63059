"""Plays each case of a checklist, and stores the person's verdicts and notes."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from anchorlab.scenario.checklist.checklist import Checklist, ChecklistError, Verdict
from anchorlab.scenario.format import Expect, expand
from anchorlab.scenario.player import Player
from anchorlab.scenario.runner import Outcome
from anchorlab.ui.checklist.panel import ChecklistPanel
from anchorlab.ui.checklist.results_dialog import ResultsDialog
from anchorlab.ui.host import Host
from anchorlab.ui.stories.controller import StoryController
from anchorlab.ui.widgets.basic import discard
from anchorlab.ui.widgets.file_dialogs import documents_folder, save_as
from anchorlab.ui.widgets.pictures import encoded
from anchorlab.viewmodel.checklist.verdicts import Phase, prompt_of
from anchorlab.viewmodel.control_room.labels import violation_words

_NOTE_DELAY_MS = 400
_PICTURE_PX = 600
_SEEN = ("paused", "checked", "ended", "broken")
_FOLLOWING = ("stopped", "playing", "paused", "checked", "ended", "broken")  # the others last until the person acts


class ChecklistSession(QObject):
    ended = Signal()
    another_wanted = Signal()
    report_wanted = Signal()

    def __init__(self, host: Host, stories: StoryController, checklist: Checklist) -> None:
        super().__init__()
        self._host, self._stories, self.checklist = host, stories, checklist
        self.index = checklist.next_open() or 0
        self.phase: Phase = "done"
        self._text = self.finding = ""
        self._is_seen = False  # whether this case has played to a pause or to its end
        self._note_timer = QTimer(self, singleShot=True, interval=_NOTE_DELAY_MS)
        self._note_timer.timeout.connect(self.store_note)
        self.panel = self._new_panel(checklist.result(self.index).note)
        host.look_changed.connect(self._apply_look_again)
        self._stories.moved.connect(self._follow_controller)
        self._stories.finished.connect(self._on_finish)
        if checklist.next_open() is not None:
            self.play(self.index)

    @property
    def title(self) -> str:
        return self.checklist.cases[self.index].title

    @property
    def notes(self) -> str:
        """What the person wrote about this case, and what its checks found."""
        return "\n".join(filter(None, (self.panel.note.text(), self.finding)))

    def play(self, index: int) -> None:
        """Play a case in a new world, from its file as it is now."""
        if not self.store_note():
            return
        self.index, self.finding, self._is_seen = index, "", False
        self.panel.allow_passing(False)
        case = self.checklist.reload(index)
        self.panel.note.setText(self.checklist.result(index).note)
        self.panel.draw_list(index)
        if case.scenario is None:
            self._stories.stop()
            self._say("unreadable", case.problem)
            return
        self._say("stopped")
        self._stories.play(case.path, as_case=True)

    def store_note(self) -> bool:
        self._note_timer.stop()
        note = self.panel.note.text()
        is_stored = note == self.checklist.result(self.index).note
        return is_stored or self._storing(lambda: self.checklist.set_note(self.index, note))

    def may_end(self) -> bool:
        """Whether the checklist may close. A note that cannot be stored holds the person back once, with the cause."""
        was_told = self.phase == "unsaved"
        return self.store_note() or was_told

    def add_bug_report(self, path: Path) -> None:
        self._storing(lambda: self.checklist.add_bug_report(self.index, path))

    def close(self) -> None:
        host = self._host
        self.store_note()
        host.look_changed.disconnect(self._apply_look_again)
        self._stories.moved.disconnect(self._follow_controller)
        self._stories.finished.disconnect(self._on_finish)
        host.dock(None)
        discard(self.panel)

    def _new_panel(self, note: str) -> ChecklistPanel:
        panel = ChecklistPanel(self._host.look, self.checklist)
        panel.note.setText(note)
        panel.strip.picked.connect(self.play)
        panel.cases.activated.connect(self.play)
        panel.previous.clicked.connect(lambda: self.play(self.index - 1))
        panel.next.clicked.connect(lambda: self.play(self.index + 1))
        panel.again.clicked.connect(lambda: self.play(self.index))
        panel.go_on.clicked.connect(lambda: self._stories.go_on())
        panel.skip.clicked.connect(lambda: self._stories.go_on())
        for verdict, button in panel.verdicts.items():
            button.clicked.connect(lambda _checked, verdict=verdict: self._judge(verdict))
        panel.note.textEdited.connect(lambda: self._note_timer.start())
        panel.note.returnPressed.connect(self._end_note)
        panel.report.clicked.connect(self.report_wanted)
        panel.sign.triggered.connect(lambda: self._show_results_dialog(exports=False))
        panel.export_results.triggered.connect(lambda: self._show_results_dialog(exports=True))
        panel.start_over.triggered.connect(self._start_over)
        panel.open_another.triggered.connect(self.another_wanted)
        panel.leave.clicked.connect(lambda: self.ended.emit() if self.may_end() else None)
        panel.allow_passing(self._is_seen)
        panel.draw_list(self.index)
        panel.draw_prompt(prompt_of(self.phase, self._text, self.checklist.status(self.index), self._host.look))
        self._host.dock(panel)
        return panel

    def _apply_look_again(self) -> None:
        old, self.panel = self.panel, self._new_panel(self.panel.note.text())
        discard(old)

    def _say(self, phase: Phase, text: str = "") -> None:
        if (phase, text) != (self.phase, self._text) or phase == "noting":
            self.phase, self._text = phase, text
            self._is_seen |= phase in _SEEN
            self.panel.allow_passing(self._is_seen)
            self.panel.draw_prompt(prompt_of(phase, text, self.checklist.status(self.index), self._host.look))

    def _about(self) -> str:
        scenario = self.checklist.cases[self.index].scenario
        changed = self._host.look.gettext("The file has changed since this verdict.")
        about = (scenario.about or scenario.title) if scenario else ""
        return f"{changed}\n{about}".strip() if self.checklist.has_changed(self.index) else about

    @property
    def _player(self) -> Player | None:
        """The case's player, or None unless its run is the one on screen."""
        stories = self._stories
        is_on_screen = stories.path == self.checklist.cases[self.index].path
        return stories.playback.player if stories.playback and is_on_screen else None

    def _follow_controller(self) -> None:
        """Keep the panel in step with the story's state.

        The caption bar has buttons of its own, and any other run may take the screen.
        """
        player = self._player
        if self.phase not in _FOLLOWING:
            return
        if player is None:
            self._say("stopped")
        elif player.outcome is not None and not player.outcome.passed:
            self._say("broken", self._failure_words(player.outcome))
        elif player.prompt is not None:
            self._say("paused", player.prompt)
        elif player.outcome is None:
            self._say("playing", self._about())
        else:
            has_checks = any(isinstance(placed.step, Expect) for placed in expand(player.runner.scenario.steps))
            self._say("checked" if has_checks else "ended", self._about())

    def _on_finish(self, outcome: Outcome) -> None:
        if player := self._player:
            self.finding = self._failure_words(outcome)
            if outcome.failure == "expect":  # so that a bug report of this run fails too, until the bug is fixed
                step = next(islice(expand(player.runner.scenario.steps), player.runner.index, None)).step
                assert isinstance(step, Expect)
                self._host.run.add_check(step)

    def _failure_words(self, outcome: Outcome) -> str:
        if outcome.failure == "violation":
            return violation_words(self._host.run.violations[0], self._host.look)
        return self.checklist.shortened(outcome.message)

    def _pictures(self) -> list[bytes]:
        """Take pictures of the windows. Only of the case's own run: another may hold saved conversations."""
        images = self._host.surface_windows.pictures().values() if self._player else ()
        smooth = Qt.TransformationMode.SmoothTransformation
        return [encoded(image.scaledToHeight(min(_PICTURE_PX, image.height()), smooth), "JPEG") for image in images]

    def _judge(self, verdict: Verdict) -> None:
        """Store a verdict, and go on. A failed or blocked case stays on screen, because its run is the evidence."""
        pictures = [] if verdict == "skipped" else self._pictures()
        is_stored = self._storing(lambda: self.checklist.judge(self.index, verdict, self.finding, pictures))
        self.panel.draw_list(self.index)
        if is_stored and verdict in ("pass", "skipped"):
            self._advance()
        elif is_stored:
            self._host.session.paused = True
            self._say("noting", self.finding)
            self.panel.take_note()

    def _end_note(self) -> None:
        if self.store_note() and self.checklist.status(self.index) != "open":
            self._advance()

    def _advance(self) -> None:
        following = self.checklist.next_open(self.index)
        if following is not None:
            self.play(following)
        elif self.store_note():
            self._stories.stop()
            self._say("done")

    def _storing(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except ChecklistError as error:
            self._say("unsaved", str(error))
            return False
        return True

    def _start_over(self) -> None:
        _ = self._host.look.gettext

        def set_aside() -> None:
            self._host.tell(_("The earlier results are in {path}").format(path=self.checklist.start_over()))

        if self.store_note() and self._storing(set_aside):
            self.panel.note.clear()
            self.play(self.checklist.next_open() or 0)

    def _show_results_dialog(self, *, exports: bool) -> None:
        self.store_note()
        dialog = ResultsDialog(self._host.look, self._host.window, self.checklist, exports=exports)
        dialog.export_asked.connect(self._export)
        dialog.open()

    def _export(self, suffix: str) -> None:
        from anchorlab.scenario.checklist.exports import export_results  # Jinja would hold up the lab's start

        host, checklist = self._host, self.checklist
        heading, folder = host.look.gettext("Export results…").rstrip("…"), checklist.own_folder or documents_folder()
        write = partial(export_results, checklist, host.look, suffix)
        save_as(host.look, host.window, heading, folder, f"{checklist.folder.name} results", suffix, write, host.tell)
