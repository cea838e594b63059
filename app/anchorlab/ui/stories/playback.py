"""One showing of a story. It is its session's script, so the session tells it how much time has passed."""

from time import monotonic

from PySide6.QtCore import QObject, Signal

from anchorlab.scenario.player import Player
from anchorlab.scenario.runner import Runner
from anchorlab.sim import actions
from anchorlab.sim.session import ScriptState
from anchorlab.sim.settling import unsettled

_SEEKING_S = 0.05  # of work between two frames
_UNSEEN = ("load_picture", "scroll_back", "model_chunk")  # they happen by themselves, or change nothing that matters
_ASIDES = ("say", "type", "add_picture", "remove_picture", "stop", "retry")  # the story can go on after them


class Playback(QObject):
    moved = Signal()
    finished = Signal(object)  # the Outcome
    derailed = Signal()  # a step failed after the person had gone off script

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.session, self.player = runner.session, Player(runner, attended=True)
        self.forgives = False
        """For an audience: the story waits while the person improvises, and no check holds that against them."""
        self.is_off_script = False  # the person has acted since the story last went on
        self.fits_script = True  # the rest of the story makes sense in the world as it is
        self._has_improvised = False
        self._was_paused = self.session.paused
        self.session.script = self
        self._unsubscribe = self.session.subscribe(self._follow_pause)

    @property
    def state(self) -> ScriptState:
        player = self.player
        if player.skipping:
            return "seeking"
        if player.outcome is not None or self.is_off_script:
            return "free"
        # At a pause the clock is held, so that the run stays the scenario's, until the person does something.
        return "playing" if player.prompt is None else "holding"

    @property
    def runs_clock(self) -> bool:
        return self.player.clock_runs

    @property
    def is_waiting(self) -> bool:
        """Whether nothing more happens until the person goes on."""
        return not self.player.skipping and (self.session.paused or self.is_off_script or self.player.is_waiting)

    def start(self, index: int = 0, *, paused: bool = False, waits: bool = False) -> None:
        """Play from the step of that number. If it `waits`, it stands before that step until `go_on`."""
        self.player.skip_to(index, wait=waits)
        self.is_off_script = False
        self.session.paused = paused
        self.advance(0)

    def step(self) -> None:
        self.start(self.player.runner.index + 1, paused=True)

    def go_on(self) -> None:
        if not self.is_waiting or self.player.prompt is not None:
            self.player.go_on()
        self.is_off_script = False
        self.session.paused = False
        self.moved.emit()

    def stop(self) -> None:
        """Leave the world as it is, with its clock following the wall again."""
        self._unsubscribe()
        self.session.script = None
        self.session.changed()

    def notice_action(self, action: actions.Action) -> None:
        player = self.player
        if action.verb in _UNSEEN or player.outcome is not None or not (self.forgives or player.prompt is not None):
            return
        if self.forgives:
            is_midway = not self.is_off_script and (player.runner.waiting is not None or self._is_in_a_turn())
            self.fits_script &= action.verb in _ASIDES and not is_midway
            player.skips_checks = self._has_improvised = True
        self.is_off_script = True
        self.moved.emit()

    def _is_in_a_turn(self) -> bool:
        world = self.session.world
        threads = (surface.client.thread for surface in world.surfaces.values() if surface.client)
        return bool(unsettled(world)) or any(thread and thread.stream for thread in threads)

    def advance(self, duration_ms: int) -> None:
        player, began_s = self.player, monotonic()
        before = player.outcome, self.session.clock_runs
        if player.skipping:
            was_paused = self.session.paused
            while player.skipping and monotonic() - began_s < _SEEKING_S:
                player.advance(0)
                if self.session.paused and not was_paused:  # by a trigger or a violation
                    player.skip_to(player.runner.index)
            if not player.skipping and not self.session.paused:
                player.advance(0)  # so that it is waiting already, if it is to wait there
        elif not self.session.paused:
            player.advance(duration_ms)
        if (player.outcome, self.session.clock_runs) != before:
            self.session.changed()
        if player.outcome is not None and player.outcome is not before[0]:
            if self._has_improvised and not player.outcome.passed:
                self.derailed.emit()
                return
            self.finished.emit(player.outcome)
        self.moved.emit()

    def _follow_pause(self) -> None:
        if self.session.paused != self._was_paused:
            self._was_paused = self.session.paused
            self.moved.emit()
