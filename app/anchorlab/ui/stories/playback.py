"""One showing of a story, paced by the wall clock. It is the lab's transport while it lasts."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from anchorlab.scenario.player import Player
from anchorlab.scenario.runner import Runner
from anchorlab.sim.actions import Action
from anchorlab.sim.session import Session
from anchorlab.sim.world import World
from anchorlab.ui.surfaces.windows import FRAME_MS

_LONGEST_TICK_S = 0.1  # after a stall the story goes on from where it was
_SKIPPING_S = 0.05  # of work between two frames


class _StorySession(Session):
    """The player moves the clock and the lab's pacer does not, but windows and voices must see it running."""

    def __init__(self, world: World, after_action: Callable[[], None]) -> None:
        super().__init__(world)
        self.is_carried = False
        self._after_action = after_action

    @property
    def paused(self) -> bool:
        return super().paused and not self.is_carried

    @paused.setter
    def paused(self, paused: bool) -> None:
        vars(Session)["paused"].fset(self, paused)  # `super()` cannot set a property

    def act(self, action: Action) -> None:
        super().act(action)
        self._after_action()


class Playback(QObject):
    moved = Signal()
    finished = Signal(object)

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        runner.session = self.session = _StorySession(runner.world, self._follow_person)
        self.player = Player(runner, attended=True)
        self._paused = self._is_over = self._is_free = False
        self._ticked_s, self._owed_ms = monotonic(), 0.0
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def paused(self) -> bool:
        return self._paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._paused = paused
        self._pace()
        self.session.changed()

    @property
    def speed(self) -> float:
        return self.session.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self.session.speed = speed

    @property
    def is_waiting(self) -> bool:
        """Nothing more happens until the person goes on."""
        return self._paused or self.player.prompt is not None or self.player.outcome is not None

    def start(self, index: int = 0, *, paused: bool = False) -> None:
        """From the step of that number."""
        self.player.skip_to(index)
        self._paused = paused
        self._tick()

    def step(self) -> None:
        self._is_free = False
        self.start(self.player.runner.index + 1, paused=True)

    def go_on(self) -> None:
        if not self._paused or self.player.prompt is not None:
            self.player.go_on()
        self._is_free = self.player.outcome is not None
        self.paused = False

    def stop(self) -> None:
        """The world stays as it is, and its clock is the lab's again."""
        self._is_over = self._is_free = True
        self._pace()

    def _follow_person(self) -> None:
        """At a pause the clock is held, so that the run is the scenario's, until the person does something."""
        if self.player.prompt is not None and not self._is_free:
            self._is_free = True
            self._pace()

    def _tick(self) -> None:
        player, now_s = self.player, monotonic()
        had_outcome = player.outcome is not None
        self._owed_ms += min(now_s - self._ticked_s, _LONGEST_TICK_S) * 1000 * self.speed
        duration_ms, self._owed_ms = divmod(self._owed_ms, 1)
        self._ticked_s = now_s
        if player.skipping:
            while player.skipping and monotonic() - now_s < _SKIPPING_S:
                player.advance(0)
        elif not self._paused:
            player.advance(int(duration_ms))
        self._is_free |= player.outcome is not None
        self._pace()
        if player.outcome is not None and not had_outcome:
            self.finished.emit(player.outcome)

    def _pace(self) -> None:
        """Decide who moves the clock: the player, the lab's pacer, or nobody."""
        session = self.session
        is_playing = not self._is_over and (self.player.skipping or not self.is_waiting)
        if not is_playing:
            self._timer.stop()
        elif not self._timer.isActive():
            self._ticked_s = monotonic()
            self._timer.start()
        was_paused, session.is_carried = session.paused, False
        if session.paused != (is_held := self._paused or not self._is_free):
            session.paused = is_held
        session.is_carried = is_playing and self.player.clock_runs
        if session.paused != was_paused:
            session.changed()
        self.moved.emit()
