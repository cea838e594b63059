"""Shows a story to people: in the lab's separate windows, or on the stage with a presenter view beside it."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from anchorlab.scenario.player import beat_ends, beat_starts, look_of, surfaces_of
from anchorlab.scenario.runner import Outcome, Runner
from anchorlab.sim.actions import Action, Say
from anchorlab.ui.commands import Command
from anchorlab.ui.host import Host
from anchorlab.ui.stories.export.voice_dialog import VoiceDialog
from anchorlab.ui.stories.playback import Playback
from anchorlab.ui.stories.presenter.caption_strip import CaptionStrip
from anchorlab.ui.stories.presenter.window import Presenter
from anchorlab.ui.stories.stage.frame_timer import FrameTimer
from anchorlab.ui.stories.stage.staging import Staging
from anchorlab.ui.widgets.basic import discard
from anchorlab.viewmodel.stories.cue import Cue
from anchorlab.viewmodel.view import Badge

_LONGEST_LULL_MS = 1_500  # a pulse may wait this long before it sets out


class ShowCallbacks(NamedTuple):
    """Where the show's controls lead, beyond the story itself."""

    next_story: Callable[[], object]
    browse: Callable[[], object]
    edit: Callable[[], object]
    export: Callable[[], object]


class StoryShow(QObject):
    moved = Signal()
    presenter_left = Signal()
    finished = Signal(object)  # the Outcome

    def __init__(self, host: Host, callbacks: ShowCallbacks) -> None:
        super().__init__()
        self.host, self.callbacks = host, callbacks
        self.playback: Playback | None = None
        self.presenter: Presenter | None = None
        self.title = ""
        self.waits_after_beats = False
        self.next_answer = ""  # the agent gives it to the next message that a person sends
        self.staging = Staging(host.surface_windows)
        self._new_runner: Callable[[], Runner] | None = None
        self._skips_checks = False
        self._frames = FrameTimer(self, self._draw_frame)
        self._rest_ms = 0  # for how long nothing has moved
        host.run_changed.connect(self._follow_run)
        host.look_changed.connect(self._put_strip)
        host.surface_windows.drawn.connect(self.wake)
        host.commands.add(lambda: [Command("natural-voice", host.look.gettext("Natural voice…"), self._offer_voice)])

    @property
    def is_presenting(self) -> bool:
        return self.presenter is not None and self.presenter.is_open

    @property
    def cue(self) -> Cue:
        if (playback := self.playback) is None:
            return Cue()
        if playback.is_off_script or self.host.surface_windows.session is not playback.session:
            return replace(playback.player.cue, typing=None, tap=None, later_ms=0, arriving=frozenset())
        return playback.player.cue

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
        if playback.is_off_script and playback.forgives:
            return Badge(_("Off script. Space returns to the story"), "pending", "edit")
        return Badge(_("Space goes on") if with_keys else _("Waiting for you"), "muted", "pause")

    # Playing

    def start(self, new_runner: Callable[[], Runner], title: str, *, beat: int = 0, waits: bool = False) -> None:
        """Play a story from the start of a beat. If it `waits`, it shows the end of that beat and stands there."""
        self._new_runner, self.title, self._skips_checks = new_runner, title, False
        runner = new_runner()
        self._begin(runner)
        self.host.set_look(look_of(runner.scenario, self.host.own_look))
        self.host.surface_windows.prepare(surfaces_of(runner.scenario))
        self._go_to(beat, waits=waits)

    def go_on(self) -> None:
        playback = self.playback
        outcome = playback.player.outcome if playback else None
        if outcome is not None and outcome.failure == "expect" and self.is_presenting:
            self._skips_checks = True  # the audience should still see the rest
            self._return_to_script()
        elif playback is None or outcome is not None:
            self.callbacks.next_story()
        elif playback.fits_script:
            self.host.run.return_to_present()
            playback.go_on()
        else:
            self._return_to_script()

    def go_back(self) -> None:
        """Show the end of the beat before, and wait there. In the first beat, wait before it."""
        if self.playback is not None:
            beat = self.playback.player.beat
            self._restart()
            self._go_to(beat - 1, waits=True)

    def play_from(self, beat: int) -> None:
        if self.playback is not None:
            self._restart()
            self._go_to(beat, waits=False)

    def toggle_waiting(self) -> None:
        self.waits_after_beats = not self.waits_after_beats
        if self.playback is not None:
            self.playback.player.waits_after_beats = self.waits_after_beats
        self._move()

    def stop(self) -> None:
        """Stop the story. The world stays as the story left it."""
        if self.playback is None:
            return
        playback, self.playback, self.title = self.playback, None, ""
        playback.stop()
        self.staging.release()
        self._put_strip()
        self._move()

    def close(self) -> None:
        self._frames.stop()
        if self.playback is not None:
            self.playback.blockSignals(True)
            self.playback.stop()
        if self.presenter is not None:
            self.presenter.leave()
            discard(self.presenter.notes)
            discard(self.presenter)
        self.playback = self.presenter = None

    def _restart(self) -> Playback:
        assert self._new_runner is not None
        return self._begin(self._new_runner())

    def _begin(self, runner: Runner) -> Playback:
        before, playback = self.playback, Playback(runner)
        self.playback = playback
        playback.player.waits_after_beats, playback.forgives = self.waits_after_beats, self.is_presenting
        playback.player.skips_checks = self._skips_checks
        if before is not None:
            playback.session.speed = before.session.speed
            before.blockSignals(True)
            before.stop()
        playback.moved.connect(self._move)
        playback.finished.connect(self._finish)
        playback.derailed.connect(self._return_to_script)
        self.host.surface_windows.is_held = before is not None  # or every window would close and open again
        self.host.begin(playback.session, title=self.title, is_meant_to_break=runner.scenario.violates is not None)
        if before is None:
            self._put_strip()
        return playback

    def _go_to(self, beat: int, *, waits: bool) -> None:
        assert self.playback is not None
        scenario = self.playback.player.runner.scenario
        starts, ends = beat_starts(scenario), beat_ends(scenario)
        beat = min(beat, len(ends) - 1)
        if beat < 0:
            self.playback.start(starts[0] + 1 if starts else 0, waits=True)
        else:
            self.playback.start(ends[beat] if waits else starts[beat] if beat else 0, waits=waits)

    def _return_to_script(self) -> None:
        """Go on from the same step, in the world as it would have been with no improvising."""
        assert self.playback is not None
        index = self.playback.player.runner.index
        self._restart().start(index)

    def _finish(self, outcome: Outcome) -> None:
        if not outcome.passed and not self.is_presenting:  # the control room may be on the stage
            self.host.tell(outcome.message, "fault")
        self.finished.emit(outcome)

    def _move(self) -> None:
        if self.playback is None or not self.playback.player.skipping:
            self.host.surface_windows.is_held = False
        self.wake()
        self.moved.emit()

    def _follow_run(self) -> None:
        if self.playback is not None and self.host.session is not self.playback.session:
            self.stop()
        self.host.session.rewrite = self._answer_as_written

    def _answer_as_written(self, action: Action) -> Action:
        if not isinstance(action, Say) or not self.next_answer.strip() or not self.is_presenting:
            return action
        answer, self.next_answer = self.next_answer.strip(), ""
        self.moved.emit()
        return replace(action, reply=answer, pace=12)

    # Windows

    def present(self) -> None:
        self.presenter = self.presenter or Presenter(self)
        if not self.presenter.is_open:
            self.host.borrow_windows(self.presenter.hold, self._give_windows_back)
        self.presenter.open()
        self._follow_run()
        self._follow_presenter()
        self._frames.draw_now()

    def _offer_voice(self) -> None:
        VoiceDialog(self.host.look, self.host.window).open()

    def leave_presenter(self) -> None:
        if self.is_presenting:
            self.host.show()

    def wake(self) -> None:
        """Have frames drawn, until nothing moves."""
        if self.playback is not None or self.is_presenting:
            self._frames.wake()

    def _give_windows_back(self) -> None:
        if self.presenter is not None:
            self.presenter.leave()
        self.staging.release()
        self._follow_presenter()
        self.presenter_left.emit()

    def _follow_presenter(self) -> None:
        if self.playback is not None:
            self.playback.forgives = self.is_presenting
        self._put_strip()

    def _put_strip(self) -> None:
        self.host.set_strip(CaptionStrip(self) if self.playback and not self.is_presenting else None)

    def _draw_frame(self, elapsed_ms: int) -> bool:
        windows, session = self.host.surface_windows, self.host.surface_windows.session
        if self.playback is None and not self.is_presenting:
            return False
        if windows.is_held:
            return True
        elapsed_ms, cue = round(elapsed_ms * session.speed), self.cue
        self.staging.cue_windows(cue, elapsed_ms, speaks=not session.paused)
        has_moved = self.presenter is not None and self.presenter.draw(cue, elapsed_ms)
        self._rest_ms = 0 if has_moved or windows.stage_times else self._rest_ms + elapsed_ms
        if self._rest_ms < _LONGEST_LULL_MS:
            return True
        self._rest_ms = 0
        return False
