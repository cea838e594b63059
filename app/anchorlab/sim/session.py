"""Connects a world to its windows: it applies their actions, and tells them of changes.

Only the session moves and pauses a live clock.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, Protocol

from anchorlab.sim.actions import Action, LoadPicture, Unload, UseModel
from anchorlab.sim.real_time import RealTime
from anchorlab.sim.world import World

_LONGEST_CATCH_UP_S = 5.0  # after a longer stall, the world goes on from where it was
_LONGEST_SLEEP_S = 4.0
_AUTOMATIC = (UseModel, LoadPicture)
_SCRIPT_FRAME_S = 0.016
_LONGEST_SCRIPT_FRAME_S = 0.1

ScriptState = Literal[
    "seeking",  # it is advanced as fast as it goes, even while the session is paused
    "playing",  # it is given the wall time, and runs the clock as its steps say
    "holding",  # time stands still
    "free",  # the clock follows the wall, as if there were no script
]


def wall_s() -> float:
    return time.monotonic()


class SessionScript(Protocol):
    """A story that decides what happens as time passes. The session tells it how much has passed."""

    @property
    def state(self) -> ScriptState: ...

    @property
    def runs_clock(self) -> bool:
        """Whether, while it plays, virtual time passes at its natural pace."""

    def advance(self, duration_ms: int) -> None: ...

    def step(self) -> None:
        """Do the next step."""

    def notice_action(self, action: Action) -> None:
        """Called just before a person's action is applied."""


class Session:
    """Applies actions to a world, and paces its clock.

    A new session is paused, so only its caller moves the clock. A pacer keeps an unpaused one up with the wall.
    """

    is_rewound = False  # True for a view of an earlier instant, which takes no actions

    def __init__(self, world: World, *, keeps_real_time: bool = False) -> None:
        self.world = world
        self.has_been_used = False  # whether anybody has acted on it
        self._real_time = RealTime() if keeps_real_time else None
        self.halt_when: Callable[[], object] | None = None  # asked after each clock callback; true pauses the run
        self.wake_pacer: Callable[[], object] | None = None  # asks the pacer to call `tick` now
        self.script: SessionScript | None = None
        self.rewrite: Callable[[Action], Action] | None = None  # may change what a person does
        self.windowless: set[str] = set()  # surfaces that a browser tab draws
        self._paused, self._speed = True, 1.0
        self._wall_s = 0.0  # the wall time that has been spent
        self._spending: ScriptState = "holding"  # what it was being spent on then
        self._subscribers: list[Callable[[], object]] = []
        self._intercepted: list[Action] | None = None

    @property
    def paused(self) -> bool:
        return self._paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self.catch_up()
        self._paused = paused
        self.changed()

    def halt(self) -> None:
        """Pause where the clock is, without running what is due."""
        self._paused = True
        self._follow_state()

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self.catch_up()
        self._speed, self._wall_s = speed, wall_s()
        self.changed()

    @property
    def clock_runs(self) -> bool:
        """Whether virtual time is passing at `speed`. A story holds it at times, without being paused."""
        if self.script is not None and self._state == "playing":
            return self.script.runs_clock
        return self._state == "free"

    def subscribe(self, callback: Callable[[], object]) -> Callable[[], None]:
        """Call back whenever the world or the pacing may have changed. Returns the undo."""
        self._subscribers = [*self._subscribers, callback]

        def unsubscribe() -> None:
            self._subscribers = [other for other in self._subscribers if other is not callback]

        return unsubscribe

    def changed(self) -> None:
        """Tell the pacer and the subscribers. Call it after changing the world or the script directly."""
        self._follow_state()
        if self.wake_pacer is not None:
            self.wake_pacer()
        self._notify()

    def act(self, action: Action) -> None:
        """Apply an action now. Raises `CannotApply` if it makes no sense."""
        if self._intercepted is not None:
            self._intercepted.append(action)
            return
        self._run_to_wall_time()
        while self._is_behind_real_time:
            self._run_to_wall_time()
        action = self.rewrite(action) if self.rewrite else action
        if self.script is not None:
            self.script.notice_action(action)
        try:
            self.world.apply(action)
            self.has_been_used |= not isinstance(action, _AUTOMATIC)
        finally:
            self.changed()

    def set_up(self, actions: Iterable[Action]) -> None:
        """Apply actions that no person asked for, such as opening the usual surfaces."""
        was_used = self.has_been_used
        try:
            for action in actions:
                self.act(action)
        finally:
            self.has_been_used = was_used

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
        self.world, self._wall_s = world, wall_s()
        self.changed()

    def advance(self, duration_ms: int, stop: Callable[[], object] | None = None) -> None:
        """Run the clock flat out for that long, or until `stop`, which is asked after each callback."""
        self.world.clock.run(self.world.clock.now_ms + duration_ms, stop)
        self.changed()

    def catch_up(self) -> None:
        """Bring the clock level with the wall. The pacer sleeps between events, so an animation asks for this."""
        if self._run_to_wall_time():
            self._unload_old_messages()
            self.changed()

    def tick(self) -> float | None:
        """Spend the wall time that has passed. Returns the seconds until the next call is due, or None if none is."""
        if self.script is not None and self._state in ("seeking", "playing"):
            self.script.advance(self._take_wall_time(_LONGEST_SCRIPT_FRAME_S))
        elif self._run_to_wall_time():
            self._unload_old_messages()
            self._notify()
        self._follow_state()
        match self._state:
            case "seeking":
                return 0.0
            case "playing":
                return _SCRIPT_FRAME_S
            case "free":
                return 0.0 if self._is_behind_real_time else self._until_next_event_s()
        return None

    async def pace(self) -> None:
        """Be the pacer, on asyncio, until cancelled."""
        import asyncio  # slow to import, and a run with no windows never paces

        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self.wake_pacer = woken.set
        try:
            while True:
                woken.clear()
                sleep_s = self.tick()
                alarm = None if sleep_s is None else loop.call_later(sleep_s, woken.set)
                await (asyncio.sleep(0) if woken.is_set() else woken.wait())
                if alarm is not None:
                    alarm.cancel()
        finally:
            self.wake_pacer = None

    @property
    def _state(self) -> ScriptState:
        state = self.script.state if self.script is not None else "free"
        return "holding" if self._paused and state != "seeking" else state

    @property
    def _is_behind_real_time(self) -> bool:
        return self._real_time is not None and self._real_time.is_catching_up and self._state == "free"

    def _follow_state(self) -> None:
        """Start counting wall time afresh when the state changes.

        Time that passed in one state is never spent in the next.
        """
        if self._state != self._spending:
            self._spending, self._wall_s = self._state, wall_s()
            if self._real_time is not None:
                self._real_time.accept_lag()

    def _take_wall_time(self, longest_s: float) -> int:
        """The virtual milliseconds that are owed. They count as spent from now on."""
        self._follow_state()
        now_s = wall_s()
        self._wall_s = max(self._wall_s, now_s - longest_s)
        duration_ms = int((now_s - self._wall_s) * 1000 * self._speed)
        self._wall_s += duration_ms / 1000 / self._speed
        return duration_ms

    def _until_next_event_s(self) -> float:
        clock = self.world.clock
        due_ms = clock.next_due_ms()
        if due_ms is None:
            return _LONGEST_SLEEP_S
        due_s = self._wall_s + (due_ms - clock.now_ms) / 1000 / self._speed
        return min(_LONGEST_SLEEP_S, max(0.001, due_s - wall_s()))

    def _run_to_wall_time(self) -> bool:
        """Run the clock for the wall time that has passed. True if anything happened."""
        if self._state != "free":
            return False
        clock = self.world.clock
        ticks, duration_ms = clock.ticks, self._take_wall_time(_LONGEST_CATCH_UP_S)
        if self._real_time is not None:
            duration_ms = max(duration_ms, self._real_time.take_lag_ms(self.world, self._speed))
        if clock.run(clock.now_ms + duration_ms, self.halt_when):
            self.halt()
        return clock.ticks != ticks

    def _unload_old_messages(self) -> None:
        """Bound what surfaces hold. It is an action, so a replay does the same. A story's checks never meet it."""
        if self.script is not None or self._paused:
            return
        for name, surface in self.world.surfaces.items():
            client = surface.client
            if client and client.thread and client.thread.is_overgrown and not client.follower.history_id:
                self.world.apply(Unload(name))

    def _notify(self) -> None:
        for callback in self._subscribers:
            callback()
