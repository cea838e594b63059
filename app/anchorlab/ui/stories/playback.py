"""One showing of a story. It is its session's script, so the session tells it how much time has passed."""

from time import monotonic

from PySide6.QtCore import QObject, Signal

from anchorlab.scenario.player import Player
from anchorlab.scenario.runner import Runner
from anchorlab.sim.session import ScriptState

_SEEKING_S = 0.05  # of work between two frames


class Playback(QObject):
    moved = Signal()
    finished = Signal(object)  # the Outcome

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.session, self.player = runner.session, Player(runner, attended=True)
        self._has_person_acted = False  # at this pause
        self._was_paused = self.session.paused
        self.session.script = self
        self._unsubscribe = self.session.subscribe(self._follow_pause)

    @property
    def state(self) -> ScriptState:
        player = self.player
        if player.skipping:
            return "seeking"
        if player.outcome is not None:
            return "free"
        if player.prompt is not None:
            # The clock is held, so that the run stays the scenario's, until the person does something.
            return "free" if self._has_person_acted else "holding"
        return "playing"

    @property
    def runs_clock(self) -> bool:
        return self.player.clock_runs

    @property
    def is_waiting(self) -> bool:
        """Whether nothing more happens until the person goes on."""
        return self.session.paused or self.player.prompt is not None or self.player.outcome is not None

    def start(self, index: int = 0, *, paused: bool = False) -> None:
        """Play from the step of that number."""
        self.player.skip_to(index)
        self._has_person_acted = False
        self.session.paused = paused
        self.advance(0)

    def step(self) -> None:
        self.start(self.player.runner.index + 1, paused=True)

    def go_on(self) -> None:
        if not self.session.paused or self.player.prompt is not None:
            self.player.go_on()
        self._has_person_acted = False
        self.session.paused = False
        self.moved.emit()

    def stop(self) -> None:
        """Leave the world as it is, with its clock following the wall again."""
        self._unsubscribe()
        self.session.script = None
        self.session.changed()

    def notice_action(self) -> None:
        self._has_person_acted = self.player.prompt is not None

    def advance(self, duration_ms: int) -> None:
        player, began_s = self.player, monotonic()
        before = player.outcome, self.session.clock_runs
        if player.skipping:
            while player.skipping and monotonic() - began_s < _SEEKING_S:
                player.advance(0)
        elif not self.session.paused:
            player.advance(duration_ms)
        if (player.outcome, self.session.clock_runs) != before:
            self.session.changed()
        self.moved.emit()
        if player.outcome is not before[0]:
            self.finished.emit(player.outcome)

    def _follow_pause(self) -> None:
        if self.session.paused != self._was_paused:
            self._was_paused = self.session.paused
            self.moved.emit()
