"""Virtual time: a heap of callbacks, run in order.

Callbacks are bound methods with plain arguments, never closures, so that a whole world can be pickled.
"""

import time
from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

Timer = list[Any]  # [due_ms, order, callback, arguments, owner]: a list, so the heap compares it in C


def clock_text(at_ms: int, *, exact: bool = True) -> str:
    return time.strftime("%H:%M:%S", time.gmtime(at_ms // 1000)) + (f".{at_ms % 1000:03}" if exact else "")


def cancel(timer: Timer | None) -> None:
    if timer is not None:
        timer[2] = None


class Clock:
    def __init__(self, start_ms: int = 0) -> None:
        self.now_ms = start_ms
        self.ticks = 0  # callbacks run so far; with the time, it places an action in a run
        self._heap: list[Timer] = []
        self._order = 0

    def call_at(
        self, due_ms: int, callback: Callable[..., object], arguments: tuple[Any, ...], owner: "Timers | None" = None
    ) -> Timer:
        self._order += 1
        timer = [due_ms, self._order, callback, arguments, owner]
        heappush(self._heap, timer)
        return timer

    def next_due_ms(self) -> int | None:
        heap = self._heap
        while heap and heap[0][2] is None:
            heappop(heap)
        return heap[0][0] if heap else None

    def run(self, until_ms: int, stop: Callable[[], object] | None = None) -> bool:
        """Run what is due up to `until_ms`. True if `stop`, asked after each callback, ended that early."""
        heap = self._heap
        while heap and heap[0][0] <= until_ms:
            timer = heappop(heap)
            due_ms, _, callback, arguments, owner = timer
            if callback is None:
                continue
            if owner is not None and owner.overdue is not None:
                owner.overdue.append(timer)
                continue
            self.now_ms = due_ms
            self.ticks += 1
            callback(*arguments)
            if stop is not None and stop():
                return True
        self.now_ms = max(self.now_ms, until_ms)
        return False

    def run_to(self, at_ms: int, ticks: int) -> None:
        """Go to a place that an identical run has been at."""
        if self.ticks < ticks:
            self.run(at_ms, lambda: self.ticks >= ticks)
        self.run(at_ms - 1)  # sets aside the timers of frozen nodes, as that run did
        self.now_ms = at_ms


class Timers:
    """The timers of one node, which stop together when it freezes or dies."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.overdue: list[Timer] | None = None  # a list while suspended

    def call_later(self, delay_ms: int, callback: Callable[..., object], *arguments: object) -> Timer:
        clock = self.clock
        return clock.call_at(clock.now_ms + delay_ms, callback, arguments, self)

    def suspend(self) -> None:
        if self.overdue is None:
            self.overdue = []

    def resume(self) -> None:
        overdue, self.overdue = self.overdue or [], None
        for timer in overdue:
            timer[0] = self.clock.now_ms
            heappush(self.clock._heap, timer)

    def destroy(self) -> None:
        self.suspend()
        for timer in self.clock._heap:
            if timer[4] is self:
                timer[2:] = None, (), None
