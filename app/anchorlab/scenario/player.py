"""Plays a scenario at an audience's pace. Typing and reading hold the clock, so the run is the same as `test`'s."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import reduce
from math import ceil
from typing import Any, TypeGuard

from msgspec.structs import replace

from anchorlab.scenario.arrivals import Arrivals
from anchorlab.scenario.format import AnyStep, Caption, Expect, Focus, Pause, Placed, Scenario, Wait, expand
from anchorlab.scenario.runner import Outcome, Runner
from anchorlab.sim import actions
from anchorlab.viewmodel.avatar.stage_time import StageTimes
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.cue import Cue, Tap, Typing, reading_ms, typing_ms
from anchorlab.viewmodel.stories.reading import RESULT_MS, ReadingTime

LONG_WAIT_MS = 10_000  # from here on, a wait passes as "3 hours later"
LATER_MS = 1_600
GLANCE_MS = 700  # from a caption or an action to the next action
TAP_MS = 480
ENDING_MS = 600
_LONGEST_SPEECH_MS = 15_000  # that is waited for, unless the story has `wait: spoken`
_CARD_MS = 900  # that a title or end card stays beyond its reading
# One `advance` does a bounded amount of work, so that windows stay responsive.
_SLICE_MS = 1_800_000
_ARRIVAL_SLICE_MS = 10
_STEPS_AT_ONCE = 200
_COARSE_FRAME_MS = 50

Show = Iterator[None]  # yields when it has used the time that it was given


def look_of(scenario: Scenario, usual: Look) -> Look:
    """Return the look that the story asks for, with the usual one's values for the rest."""
    theme, locale = scenario.theme or usual.theme, scenario.locale or usual.locale
    brand, audience = scenario.brand or usual.brand, scenario.audience or usual.audience
    return Look(theme, locale, brand, audience, usual.audible, tuple(scenario.devices.items()))


def beat_starts(scenario: Scenario) -> list[int]:
    """The numbers of the captions and pauses among the steps."""
    return [index for index, placed in enumerate(expand(scenario.steps)) if isinstance(placed.step, Caption | Pause)]


def beat_ends(scenario: Scenario) -> list[int]:
    """For each beat, the number of the first step after it. A story with no caption is one beat."""
    return [*beat_starts(scenario)[1:], sum(1 for _ in expand(scenario.steps))]


def beat_times(player: "Player") -> Iterator[int]:
    """Play on unseen, and yield the audience's time at the end of each beat."""
    player.waits_after_beats = True
    while player.outcome is None:
        if player.prompt is not None:
            player.go_on()
        while not player.is_waiting:
            player.advance(_COARSE_FRAME_MS)
        yield player.shown_ms


def surfaces_of(scenario: Scenario) -> list[str]:
    """The surfaces that a story launches."""
    launches = (placed.step for placed in expand(scenario.steps) if isinstance(placed.step, actions.Launch))
    return list(dict.fromkeys(filter(None, map(_surface_of, launches))))


def _surface_of(step: AnyStep) -> str:
    """The surface on which a step is seen, if it has one."""
    if isinstance(step, actions.Launch | actions.Crash):
        name = step.node
    elif isinstance(step, actions.OnLink):
        name = step.link
    else:
        name = step.surface if isinstance(step, actions.OnSurface | actions.Freeze | actions.Thaw) else ""
    return "" if name in ("runtime", "realm") else name


def _is_by_hand(step: actions.Step) -> TypeGuard[actions.OnSurface]:
    """Whether an audience sees someone do it in a window."""
    return isinstance(step, actions.OnSurface) and not isinstance(step, actions.Choose | actions.Quit)


def _cue_for(cue: Cue, step: AnyStep) -> Cue:
    """The cue once a step has begun."""
    if isinstance(step, Caption):
        return replace(cue, caption=step.text, subtitle=step.subtitle, card=step.card or "", beat=cue.beat + 1)
    if isinstance(step, Pause):
        return replace(cue, caption=step.text or cue.caption, subtitle="", card="", beat=cue.beat + 1)
    if isinstance(step, Focus):
        return replace(cue, focus=step.window)
    if surface := _surface_of(step):
        return replace(cue, active=surface, card="" if _is_by_hand(step) else cue.card)
    return cue


class Player:
    """Plays a scenario's steps at an audience's pace.

    Nothing moves but in `advance`. To go back, make a new player and `skip_to` the place.
    """

    def __init__(self, runner: Runner, *, attended: bool = False) -> None:
        """It begins at the runner's current step. Only an `attended` story waits at a `pause`."""
        self.runner = runner
        self.outcome: Outcome | None = None
        self.showing: Placed | None = None  # the step that is under way, or was the last
        self.prompt: str | None = None  # not None while it waits for `go_on`
        self.waits_after_beats = False
        self.skips_checks = False  # a person has added to the story, so they may no longer hold
        self.clock_runs = False  # at its natural pace
        self.steps = [placed.step for placed in expand(runner.scenario.steps)]
        self.cue = reduce(_cue_for, self.steps[: runner.index], Cue())
        self.beat_starts = beat_starts(runner.scenario)
        self.avatars = StageTimes()
        self._attended = attended
        self._given_ms = self._budget_ms = 0
        self._skip_to, self._waits_there = runner.index, False
        self._caption_read_ms = self._next_action_ms = 0
        self._reader, self._arrivals = ReadingTime(), Arrivals(runner.world)
        runner.world.hooks.add(self._reader)
        self._show = self._play()

    @property
    def skipping(self) -> bool:
        return self.runner.index < self._skip_to and self.runner.current is not None

    @property
    def shown_ms(self) -> int:
        """The audience's time."""
        return self._given_ms - self._budget_ms

    @property
    def beat(self) -> int:
        """The beat that is on show, or that a skip is heading for."""
        return max(0, bisect_left(self.beat_starts, max(self.runner.index, self._skip_to)) - 1)

    def end_of(self, beat: int) -> int:
        """The number of the first step after a beat. Beats count from 0."""
        return self.beat_starts[beat + 1] if beat + 1 < len(self.beat_starts) else len(self.steps)

    def advance(self, duration_ms: int) -> None:
        """Show this much more. While `skipping`, each call does a part of the way."""
        self._given_ms, self._budget_ms = self._given_ms + duration_ms, duration_ms
        next(self._show, None)
        self.avatars.advance(self.runner.world, duration_ms, speaks=not self.cue.later_ms)

    def skip_to(self, index: int, *, wait: bool = False) -> None:
        """Do the steps before that one with no time to watch them. With `wait`, stand there until `go_on`."""
        self._skip_to, self._waits_there, self.prompt = index, wait, None

    @property
    def is_waiting(self) -> bool:
        """Whether nothing more happens until `go_on`, or ever."""
        return self.prompt is not None or self.outcome is not None

    def go_on(self) -> None:
        """End the wait, or else hurry to the end of this beat."""
        if self.prompt is not None:
            self.prompt = None
        else:
            end = self.end_of(self.beat + self.skipping)
            self.skip_to(end, wait=self.waits_after_beats and end < len(self.steps))

    def _play(self) -> Show:
        runner = self.runner
        while (placed := runner.current) is not None:
            if runner.index % _STEPS_AT_ONCE == _STEPS_AT_ONCE - 1:
                yield
            while self._budget_ms <= 0 and not self.skipping and not self._arrivals and not self._has_skipped_here:
                yield
            yield from self._rest_before(placed.step)
            self.showing = placed
            yield from self._perform(placed.step)
        if runner.outcome().passed:
            self._let_all_in()
            yield from self._end_beat(is_last=True)
            yield from self._hold(ENDING_MS)
        self.outcome = runner.finish()

    @property
    def _has_skipped_here(self) -> bool:
        return self.runner.index == self._skip_to and (self._skip_to > 0 or self._waits_there)

    # Giving the audience time

    def _rest_before(self, step: AnyStep) -> Show:
        if (isinstance(step, Caption | Pause) and self.cue.beat) or self._has_skipped_here:
            yield from self._end_beat(is_last=False)
        elif isinstance(step, Wait) and (step.for_ms or 0) >= LONG_WAIT_MS:
            yield from self._rest(0, hears_speech=True)
        elif isinstance(step, actions.Action) and not isinstance(step, actions.Input) and not self._arrivals:
            is_entrance = isinstance(step, actions.Launch | actions.Choose)
            yield from self._rest(
                0 if is_entrance else self._next_action_ms, hears_speech=isinstance(step, actions.Say)
            )

    def _rest(self, until_ms: int, *, hears_speech: bool) -> Show:
        """Hold the clock until then, and until the last result is read. A reply that is streaming is not held up."""
        if self._is_streaming():
            return
        self.avatars.advance(self.runner.world, 0, speaks=True)  # the last step may have ended a speech
        left_ms = self.avatars.left_ms if hears_speech else 0
        speech_ms = min(_LONGEST_SPEECH_MS, left_ms + GLANCE_MS // 2) if left_ms else 0
        yield from self._hold(max(until_ms - self.shown_ms, self._reader.done_ms - self.shown_ms, speech_ms))

    def _end_beat(self, *, is_last: bool) -> Show:
        if not self._has_skipped_here:
            yield from self._rest(0, hears_speech=True)
        if not self._has_skipped_here:
            yield from self._hold(self._caption_read_ms - self.shown_ms)
        waits = self._waits_there if self._has_skipped_here else self.waits_after_beats and not is_last
        if waits and not self.skipping:
            yield from self._wait_for_person("")

    def _wait_for_person(self, prompt: str) -> Show:
        self._let_all_in()
        self.prompt = prompt
        while self.prompt is not None:
            yield
        self._reader.give_up()
        self._caption_read_ms = 0

    def _is_streaming(self) -> bool:
        runtime = self.runner.world.runtime
        return runtime is not None and bool(runtime.directory.replying)

    def _hold(self, duration_ms: int, show: Callable[[float], None] = lambda share: None) -> Show:
        """Let time pass for the audience alone. A skip that is asked for meanwhile ends it."""
        held_ms, skip_to = 0, self._skip_to
        while held_ms < duration_ms and not self.skipping and skip_to == self._skip_to:
            spent_ms = max(0, min(self._budget_ms, duration_ms - held_ms))
            held_ms, self._budget_ms = held_ms + spent_ms, self._budget_ms - spent_ms
            show(held_ms / duration_ms)
            if held_ms < duration_ms:
                yield

    # Showing each kind of step

    def _perform(self, step: AnyStep) -> Show:
        self.cue = _cue_for(self.cue, step)
        if isinstance(step, Wait):
            yield from self._wait(step)
        elif isinstance(step, Caption | Pause):
            yield from self._begin_beat(step)
        elif isinstance(step, actions.Action):
            yield from self._act(step)
        elif isinstance(step, Expect) and self.skips_checks:
            self.runner.pass_over()
        else:
            self._step()

    def _begin_beat(self, step: Caption | Pause) -> Show:
        runner, is_skipped = self.runner, self.skipping
        self._step()
        if is_skipped:
            return
        while runner.current is not None and isinstance(runner.current.step, Focus):
            self.cue = _cue_for(self.cue, runner.current.step)
            self._step()
        if runner.current and (surface := _surface_of(runner.current.step)) in runner.world.surfaces:
            self._set(active=surface)
        reading = reading_ms(f"{step.text} {self.cue.subtitle}".strip())
        self._caption_read_ms, self._next_action_ms = self.shown_ms + reading, self.shown_ms + GLANCE_MS
        if isinstance(step, Pause) and self._attended:
            yield from self._wait_for_person(step.text)
        elif self.cue.card:
            yield from self._hold(reading + _CARD_MS)

    def _act(self, action: actions.Action) -> Show:
        if _is_by_hand(action) and action.surface not in self._arrivals:
            yield from self._type_and_tap(action)
        self._arrivals.expect(action)
        is_skipped = self.skipping
        self._step()
        if not is_skipped and not isinstance(action, actions.Input | actions.Type | actions.Launch | actions.Choose):
            self._next_action_ms = self.shown_ms + GLANCE_MS
            self._caption_read_ms = max(self._caption_read_ms, self.shown_ms + RESULT_MS)

    def _type_and_tap(self, action: actions.OnSurface) -> Show:
        surface = self.runner.world.surfaces.get(action.surface)
        if surface is None or surface.client is None:
            return
        if isinstance(action, actions.Say) and action.spoken:
            return
        if isinstance(action, actions.Say | actions.Type):
            text = action.text
            kept = len(draft) if text.startswith(draft := surface.client.draft) else 0

            def show_draft(share: float) -> None:
                self._set(typing=Typing(action.surface, text[: kept + ceil(share * (len(text) - kept))]))

            yield from self._hold(typing_ms(text[kept:]), show_draft)
        if not isinstance(action, actions.Type):
            yield from self._hold(TAP_MS, lambda share: self._set(tap=Tap(action, share)))
        self._set(typing=None, tap=None)

    def _wait(self, wait: Wait) -> Show:
        clock = self.runner.world.clock
        is_long = (wait.for_ms or 0) >= LONG_WAIT_MS
        rate = ceil((wait.for_ms or 0) / LATER_MS) if is_long else 1
        while True:
            if self._arrivals:  # this takes none of the audience's time
                if self._step(_ARRIVAL_SLICE_MS):
                    break
                if self._attended and self.runner.session.paused:  # a trigger has stopped the run
                    yield
                continue
            self._set(later_ms=wait.for_ms if is_long and not self.skipping else 0)
            self.clock_runs = not is_long and not self.skipping
            began_ms = clock.now_ms
            is_over = self._step(_SLICE_MS if self.skipping else min(_SLICE_MS, max(0, self._budget_ms) * rate))
            if not self.skipping:
                self._budget_ms -= min(max(0, self._budget_ms), (clock.now_ms - began_ms) // rate)
            if is_over:
                break
            if self.skipping or self._attended or self._budget_ms <= 0:
                yield
        self.clock_runs = False
        if self.cue.later_ms:
            self._next_action_ms = self.shown_ms + GLANCE_MS
            self._set(later_ms=0)

    def _step(self, budget_ms: int | None = None) -> bool:
        runner, is_skipped = self.runner, self.skipping
        is_over = runner.step(budget_ms)
        if self._arrivals.update(self.steps, runner.index) and not is_skipped:
            self._next_action_ms = self.shown_ms + RESULT_MS
            self._caption_read_ms = max(self._caption_read_ms, self.shown_ms + 2 * RESULT_MS)
        if self._arrivals.off_stage != self.cue.arriving:
            self._set(arriving=self._arrivals.off_stage)
        if is_skipped:
            self._reader.give_up()
            self._caption_read_ms = self._next_action_ms = 0
        else:
            self._reader.read(self.shown_ms)
        return is_over

    def _let_all_in(self) -> None:
        self._arrivals.clear()
        self._set(arriving=frozenset())

    def _set(self, **changes: Any) -> None:
        self.cue = replace(self.cue, **changes)
