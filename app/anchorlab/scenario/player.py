"""A scenario at an audience's pace. Typing and reading hold the clock, so the run is the one that `test` makes."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any

from msgspec.structs import replace

from anchorlab.scenario.format import AnyStep, Caption, Focus, Pause, Placed, Scenario, Wait, expand
from anchorlab.scenario.runner import Outcome, Runner
from anchorlab.sim import actions
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.cue import Cue, Typing, reading_ms, typing_ms

LONG_WAIT_MS = 10_000  # from here on, a wait passes as "3 hours later"
LATER_MS = 1_600
GLANCE_MS = 450  # to see what an action did
ENDING_MS = 1_200
# One `advance` does a bounded amount of work, so that windows stay responsive.
_SLICE_MS = 1_800_000
_STEPS_AT_ONCE = 200

Show = Iterator[None]  # yields when it has used the time that it was given


def look_of(scenario: Scenario, usual: Look) -> Look:
    """What the story asks for, and otherwise the usual."""
    theme, locale = scenario.theme or usual.theme, scenario.locale or usual.locale
    brand, audience = scenario.brand or usual.brand, scenario.audience or usual.audience
    return Look(theme, locale, brand, audience, usual.audible, tuple(scenario.devices.items()))


def scene_starts(scenario: Scenario) -> list[int]:
    """The numbers of the captions and pauses among the steps."""
    return [index for index, placed in enumerate(expand(scenario.steps)) if isinstance(placed.step, Caption | Pause)]


class Player:
    """Nothing moves but in `advance`. To go back, make a new player and `skip_to` the place."""

    def __init__(self, runner: Runner, *, attended: bool = False) -> None:
        self.runner, self.cue = runner, Cue()
        self.outcome: Outcome | None = None
        self.showing: Placed | None = None  # the step that is under way, or was the last
        self.prompt: str | None = None  # not None while it waits for `go_on`
        self.waits_at_captions = False
        self.clock_runs = False  # at its natural pace, so that a voice can follow it
        self.scene_starts = scene_starts(runner.scenario)
        self._attended = attended
        self._budget_ms = self._skip_to = 0
        self._is_reading = False
        self._show = self._play()

    @property
    def skipping(self) -> bool:
        return self.runner.index < self._skip_to and self.runner.current is not None

    @property
    def is_at_scene_start(self) -> bool:
        return self.showing is not None and isinstance(self.showing.step, Caption | Pause)

    def advance(self, duration_ms: int) -> None:
        """Show this much more. While `skipping`, each call does a part of the way."""
        self._budget_ms = duration_ms
        next(self._show, None)

    def skip_to(self, index: int) -> None:
        """Do the steps before that one with no time to watch them."""
        self._skip_to, self.prompt = index, None

    def go_on(self) -> None:
        """Past the pause, or past the reading, or else to the next caption."""
        if self.prompt is not None or self._is_reading:
            self.prompt, self._is_reading = None, False
        else:
            self.skip_to(next((start for start in self.scene_starts if start >= self.runner.index), 2**63))

    def _play(self) -> Show:
        runner = self.runner
        while (placed := runner.current) is not None:
            if runner.index % _STEPS_AT_ONCE == _STEPS_AT_ONCE - 1:
                yield
            while self._budget_ms <= 0 and not self.skipping:
                yield
            self.showing = placed
            yield from self._perform(placed.step)
        if runner.outcome().passed:
            yield from self._hold(ENDING_MS)
        self.outcome = runner.finish()

    def _perform(self, step: AnyStep) -> Show:
        if isinstance(step, Wait):
            yield from self._wait(step)
            return
        if isinstance(step, actions.Say | actions.Type):
            yield from self._type(step)
        is_skipped = self.skipping
        self._step()
        if isinstance(step, Caption | Pause):
            self._set(caption=step.text or self.cue.caption, scene=self.cue.scene + 1)
            while (following := self.runner.current) is not None and isinstance(following.step, Focus):
                self._step()
            if not is_skipped:
                yield from self._read(step)
        elif not is_skipped and self._is_worth_a_glance(step):
            yield from self._hold(GLANCE_MS)

    def _step(self) -> None:
        if (placed := self.runner.current) is not None and isinstance(placed.step, Focus):
            self._set(focus=placed.step.window)
        self.runner.step()

    def _is_worth_a_glance(self, step: AnyStep) -> bool:
        is_setting_up = self.runner.world.elapsed_ms == 0
        is_seen_later = isinstance(step, actions.Say | actions.Type | actions.Choose | actions.Input)
        return isinstance(step, actions.Action) and not is_setting_up and not is_seen_later

    def _read(self, step: Caption | Pause) -> Show:
        if self._attended and (isinstance(step, Pause) or (self.waits_at_captions and step.text)):
            self.prompt = step.text
            while self.prompt is not None:
                yield
            return
        self._is_reading = True
        for _ in self._hold(reading_ms(step.text)):
            yield
            if not self._is_reading:
                break
        self._is_reading = False

    def _type(self, step: actions.Say | actions.Type) -> Show:
        surface = self.runner.world.surfaces.get(step.surface)
        if surface is None or surface.client is None:
            return
        kept = len(draft) if step.text.startswith(draft := surface.client.draft) else 0

        def show(share: float) -> None:
            self._set(typing=Typing(step.surface, step.text[: kept + ceil(share * (len(step.text) - kept))]))

        yield from self._hold(typing_ms(step.text[kept:]), show)
        if isinstance(step, actions.Say):
            yield from self._hold(GLANCE_MS // 2)
        self._set(typing=None)

    def _wait(self, wait: Wait) -> Show:
        runner, clock = self.runner, self.runner.world.clock
        is_long = (wait.for_ms or 0) >= LONG_WAIT_MS
        rate = ceil((wait.for_ms or 0) / LATER_MS) if is_long else 1
        while True:
            self._set(later_ms=wait.for_ms if is_long and not self.skipping else 0)
            self.clock_runs = not is_long and not self.skipping
            began_ms = clock.now_ms
            is_over = runner.step(_SLICE_MS if self.skipping else min(_SLICE_MS, max(0, self._budget_ms) * rate))
            self._budget_ms -= (clock.now_ms - began_ms) // rate
            if is_over:
                break
            if self.skipping or self._attended or self._budget_ms <= 0:
                yield
        self.clock_runs = False
        self._set(later_ms=0)

    def _hold(self, duration_ms: int, show: Callable[[float], None] = lambda share: None) -> Show:
        """Let time pass for the audience alone. A skip that is asked for meanwhile ends it."""
        held_ms, skip_to = 0, self._skip_to
        while held_ms < duration_ms and not self.skipping and skip_to == self._skip_to:
            spent_ms = max(0, min(self._budget_ms, duration_ms - held_ms))
            held_ms, self._budget_ms = held_ms + spent_ms, self._budget_ms - spent_ms
            show(held_ms / duration_ms)
            if held_ms < duration_ms:
                yield

    def _set(self, **changes: Any) -> None:
        self.cue = replace(self.cue, **changes)
