"""A world as windows meet it: actions in, changes out, and its clock paced against the wall's."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from anchorlab.sim.actions import Action
from anchorlab.sim.world import World

_LONGEST_CATCH_UP_S = 5.0  # a laptop that slept does not make the world run for hours
_LONGEST_SLEEP_S = 4.0


class Session:
    """A new session is paused, so only its caller moves the clock. The lab unpauses it and runs `pace`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.halt_when: Callable[[], object] | None = None  # asked after each clock callback; true pauses the run
        self.windowless: set[str] = set()  # surfaces that a browser tab draws
        self._paused, self._speed = True, 1.0
        self._wall_s = 0.0  # the wall time that the clock has caught up with
        self._subscribers: list[Callable[[], object]] = []
        self._intercepted: list[Action] | None = None
        self._wake: Callable[[], object] | None = None

    @property
    def paused(self) -> bool:
        return self._paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self.catch_up()
        self._paused, self._wall_s = paused, time.monotonic()
        self.changed()

    def halt(self) -> None:
        """Pause where the clock is, without running what is due."""
        self._paused = True

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self.catch_up()
        self._speed, self._wall_s = speed, time.monotonic()
        self.changed()

    def subscribe(self, callback: Callable[[], object]) -> Callable[[], None]:
        """Call back whenever the world or the pacing may have changed. Returns the undo."""
        self._subscribers = [*self._subscribers, callback]

        def unsubscribe() -> None:
            self._subscribers = [other for other in self._subscribers if other is not callback]

        return unsubscribe

    def changed(self) -> None:
        """For whoever moved the world's clock directly."""
        if self._wake is not None:
            self._wake()
        self._notify()

    def act(self, action: Action) -> None:
        """Raises `CannotApply` if the action makes no sense now."""
        if self._intercepted is not None:
            self._intercepted.append(action)
            return
        self._run_to_wall_time()
        try:
            self.world.apply(action)
        finally:
            self.changed()

    @contextmanager
    def intercept(self) -> Iterator[list[Action]]:
        """Collect actions instead of applying them, to see what a control really does."""
        intercepted: list[Action] = []
        self._intercepted = intercepted
        try:
            yield intercepted
        finally:
            self._intercepted = None

    def replace_world(self, world: World) -> None:
        self.world, self._wall_s = world, time.monotonic()
        self.changed()

    def advance(self, duration_ms: int) -> None:
        self.world.clock.run(self.world.clock.now_ms + duration_ms)
        self.changed()

    def catch_up(self) -> None:
        """Bring the clock level with the wall. The pacer sleeps between events, so an animation asks for this."""
        if self._run_to_wall_time():
            self.changed()

    async def pace(self) -> None:
        """Run the world until cancelled, asleep until its next event or the next action."""
        import asyncio  # slow to import, and a run with no windows never paces

        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self._wake = woken.set
        try:
            while True:
                woken.clear()
                if self._run_to_wall_time():
                    self._notify()
                alarm = None if self._paused else loop.call_later(self._sleep_s(), woken.set)
                await (asyncio.sleep(0) if woken.is_set() else woken.wait())
                if alarm is not None:
                    alarm.cancel()
        finally:
            self._wake = None

    def _sleep_s(self) -> float:
        clock = self.world.clock
        due_ms = clock.next_due_ms()
        if due_ms is None:
            return _LONGEST_SLEEP_S
        due_s = self._wall_s + (due_ms - clock.now_ms) / 1000 / self._speed
        return min(_LONGEST_SLEEP_S, max(0.001, due_s - time.monotonic()))

    def _run_to_wall_time(self) -> bool:
        """True if anything happened."""
        if self._paused:
            return False
        clock, now_s = self.world.clock, time.monotonic()
        self._wall_s = max(self._wall_s, now_s - _LONGEST_CATCH_UP_S)
        duration_ms = int((now_s - self._wall_s) * 1000 * self._speed)
        self._wall_s += duration_ms / 1000 / self._speed
        ticks = clock.ticks
        self._paused = clock.run(clock.now_ms + duration_ms, self.halt_when)
        return clock.ticks != ticks

    def _notify(self) -> None:
        for callback in self._subscribers:
            callback()
