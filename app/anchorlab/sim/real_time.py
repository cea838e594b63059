"""Keeps a saved run's clock at the time of day, so that its messages are saved with true times."""

from anchorlab.sim import setup
from anchorlab.sim.settling import speech_end_ms, unsettled
from anchorlab.sim.world import World

_TOLERANCE_MS = 60_000
_SLICE_MS = 3_600_000  # an idle hour runs in a few frames' time


class RealTime:
    """Works out how far the virtual clock lags behind the time of day.

    Time lost while the computer slept is made up at once. Time lost to a pause waits until the run is at rest.
    """

    def __init__(self) -> None:
        self.is_catching_up = False
        self._accepted_ms: int | None = 0  # the lag that a person caused

    def accept_lag(self) -> None:
        """Accept the present lag, because the clock was paused or resumed on purpose."""
        self.is_catching_up, self._accepted_ms = False, None

    def take_lag_ms(self, world: World, speed: float) -> int:
        """How far the clock should run now, flat out. A long way is taken in slices."""
        lag_ms = setup.wall_time_ms() - world.clock.now_ms
        if self._accepted_ms is None:
            self._accepted_ms = lag_ms
        has_slept, self._accepted_ms = lag_ms - self._accepted_ms > _TOLERANCE_MS, lag_ms
        is_due = lag_ms > _TOLERANCE_MS and (has_slept or (speed == 1 and _is_at_rest(world)))
        if not (self.is_catching_up or is_due):
            return 0
        taken_ms = max(0, min(lag_ms, _SLICE_MS))
        self.is_catching_up, self._accepted_ms = taken_ms < lag_ms, lag_ms - taken_ms
        return taken_ms


def _is_at_rest(world: World) -> bool:
    return not world.healing() and not unsettled(world) and speech_end_ms(world) <= world.clock.now_ms
