"""A `wait` under way. It can be run in slices, and ends at the same callback however it is sliced."""

from collections.abc import Callable

from anchorlab.protocol.events import EVENT_TYPES, Event
from anchorlab.protocol.observer import Observer
from anchorlab.scenario.format import Wait
from anchorlab.sim.settling import speech_end_ms, unsettled
from anchorlab.sim.world import World

PATIENCE_MS = 120_000


class _Counter(Observer):
    def __init__(self, wait: Wait) -> None:
        self.left, self._kind, self._surface = wait.count, EVENT_TYPES[wait.event or ""], wait.surface

    def emitted(self, event: Event) -> None:
        self.left -= self._surface is None and type(event) is self._kind

    def applied(self, surface: str, event: Event) -> None:
        self.left -= surface == self._surface and type(event) is self._kind


class Waiting:
    def __init__(self, world: World, wait: Wait, halt_when: Callable[[], object] | None = None) -> None:
        """`halt_when` is asked after each clock callback. If it is true, that slice ends there."""
        self._world, self._clock, self._wait, self._halt_when = world, world.clock, wait, halt_when
        self.end_ms = self._clock.now_ms + (PATIENCE_MS if wait.for_ms is None else wait.for_ms)  # at the latest
        self._has_run = False
        self._counter = _Counter(wait) if wait.event else None
        self._last_tick = self._clock.ticks + (wait.ticks or 0)

    def run(self, budget_ms: int | None = None) -> bool:
        """Wait for at most `budget_ms`. True once it is over, or out of patience."""
        clock, wait = self._clock, self._wait
        until_ms = self.end_ms if budget_ms is None else min(self.end_ms, clock.now_ms + budget_ms)
        # Speech may end between two callbacks, so a later slice must not look before it has run one.
        is_first_slice, self._has_run = not self._has_run, True
        if wait.for_ms is not None:
            if clock.run(until_ms, self._halt_when):
                return False
        elif (is_first_slice and self._is_over()) or self._run_until_over(until_ms):
            return self._is_over()
        return clock.now_ms >= self.end_ms

    def outstanding(self) -> str:
        """What it still waits for; empty if nothing."""
        wait, world = self._wait, self._world
        if self._counter is not None:
            where = f" on {wait.surface}" if wait.surface else ""
            return f"{self._counter.left} more {wait.event}{where}" if self._counter.left > 0 else ""
        if wait.until is not None:
            speaking = wait.until == "spoken" and speech_end_ms(world) > self._clock.now_ms
            return unsettled(world) or ("the speech to end" if speaking else "")
        return "the clock to tick" if self._clock.ticks < self._last_tick else ""

    def _is_over(self) -> bool:
        return self._counter.left <= 0 if self._counter else not self.outstanding()

    def _run_until_over(self, until_ms: int) -> bool:
        halt_when = self._halt_when
        stop = self._is_over if halt_when is None else lambda: halt_when() or self._is_over()
        if self._counter is None:
            return self._clock.run(until_ms, stop)
        self._world.hooks.add(self._counter)
        try:
            return self._clock.run(until_ms, stop)
        finally:
            self._world.hooks.remove(self._counter)
