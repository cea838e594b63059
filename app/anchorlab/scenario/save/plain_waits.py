"""Swapping a recording's exact waits for those that a person would write, wherever the state stays the same."""

import pickle
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from anchorlab.protocol import limits
from anchorlab.protocol.events import Event, name_of
from anchorlab.protocol.observer import Observer
from anchorlab.scenario.format import AnyStep, Wait
from anchorlab.scenario.timetravel.run_snapshot import Progress
from anchorlab.scenario.timetravel.state import Scope, State, state_of
from anchorlab.scenario.waits import PATIENCE_MS, Waiting
from anchorlab.sim import actions
from anchorlab.sim.actions import CannotApply
from anchorlab.sim.settling import unsettled
from anchorlab.sim.world import World

_MOST_LEGS = 500  # nobody reads a longer file, and each leg costs several trials
_SETTLED, _SPOKEN = Wait(until="settled"), Wait(until="spoken")
_ROUNDINGS_MS = (60_000, 5_000, 1_000, 100, 10)
_RETRIES = 12


class _Leg(NamedTuple):
    """Some waiting, the state that it must reach, and the steps up to the next waiting."""

    choices: list[list[Wait]]  # plainest first; the last is exact
    state: State | None  # None amid a stream of input, whose pace is kept as it is
    steps: list[AnyStep]


class _Events(Observer):
    def __init__(self) -> None:
        self.seen: dict[str | None, list[str]] = {}

    def emitted(self, event: Event) -> None:
        self._add(None, event)

    def applied(self, surface: str, event: Event) -> None:
        self._add(surface, event)

    def _add(self, surface: str | None, event: Event) -> None:
        if not (name := name_of(type(event))).startswith("presentation."):
            self.seen[surface] = names = self.seen.pop(surface, [])
            names.append(name)

    def waits(self) -> Iterator[Wait]:
        """Yield waits for the last event: first as the runtime emitted it, and then where it last arrived."""
        for surface in dict.fromkeys([None, *list(self.seen)[-1:]]):
            if names := self.seen.get(surface):
                yield Wait(event=names[-1], count=names.count(names[-1]), surface=surface)


def perform(world: World, steps: Sequence[AnyStep]) -> bool:
    """Do some steps. Actions and waits only. False if one cannot be done."""
    for step in steps:
        if isinstance(step, Wait):
            waiting = Waiting(world, step)
            if waiting.run() and waiting.outstanding():
                return False
        elif isinstance(step, actions.Action):
            try:
                world.apply(step)
            except CannotApply:
                return False
    return True


def with_plain_waits(world: World, exact: list[AnyStep], scope: Scope, progress: Progress) -> list[AnyStep]:
    """Replace exact waits with plain ones wherever that changes nothing.

    `world` is new, and is used up. Each step meets the state that it met in `exact`.
    """
    runs = list(_runs(exact))
    if sum(not _is_amid_input(runs, index) for index in range(len(runs))) > _MOST_LEGS:
        return exact
    start = pickle.dumps(world)
    search = _Search(start, list(_legs(world, runs, scope, progress)), scope, progress)
    if not search.run():
        return exact
    search.drop_needless_waits()
    return search.steps(0, len(runs))


Run = tuple[list[Wait], list[AnyStep]]


def _runs(steps: list[AnyStep]) -> Iterator[Run]:
    run: Run = [], []
    for step in steps:
        if not isinstance(step, Wait):
            run[1].append(step)
        elif not run[1]:
            run[0].append(step)
        else:
            yield run
            run = [step], []
    yield run


def _is_amid_input(runs: list[Run], index: int) -> bool:
    around = [*runs[index - 1][1][-1:], *runs[index][1][:1]] if index else []
    return len(around) == 2 and all(isinstance(step, actions.ModelChunk | actions.Transmit) for step in around)


def _legs(world: World, runs: list[Run], scope: Scope, progress: Progress) -> Iterator[_Leg]:
    for index, (waits, steps) in enumerate(runs):
        progress()
        events, before_ms = _Events(), world.clock.now_ms
        world.hooks.add(events)
        perform(world, waits)
        world.hooks.remove(events)
        if _is_amid_input(runs, index):
            yield _Leg([waits], None, steps)
        else:
            plain = _plain_choices(world, world.clock.now_ms - before_ms, events) if waits else ()
            yield _Leg([[], *([wait] for wait in dict.fromkeys(plain)), waits], state_of(world, scope), steps)
        perform(world, steps)


def _plain_choices(world: World, duration_ms: int, events: _Events) -> Iterator[Wait]:
    if not unsettled(world):
        yield from (_SETTLED, _SPOKEN)
    if duration_ms < PATIENCE_MS:
        yield from events.waits()
    for unit_ms in _ROUNDINGS_MS:
        if duration_ms >= unit_ms:
            below_ms = duration_ms // unit_ms * unit_ms
            yield from map(Wait, sorted((below_ms, below_ms + unit_ms), key=lambda ms: abs(ms - duration_ms)))
    # A reconnection that came inside this wait may now fall a little to either side of it.
    nearby_ms = range(max(1, duration_ms // 500 - 8) * 500, duration_ms + limits.BACKOFF_MAX_MS + 1_000, 500)
    yield from map(Wait, sorted(nearby_ms, key=lambda ms: (ms % 1_000, abs(ms - duration_ms))))


class _Search:
    """Searches for the plainest waits.

    Takes each leg's plainest choice. That may shift a timer that only matters later, so it can go back.
    """

    def __init__(self, start: bytes, legs: list[_Leg], scope: Scope, progress: Progress) -> None:
        self._legs, self._scope, self._progress = legs, scope, progress
        self._chosen: list[list[Wait]] = [[] for _ in legs]
        self._start = start
        self._saved = 0, start  # the world as a leg began

    def steps(self, first: int, end: int) -> list[AnyStep]:
        return [step for at in range(first, end) for step in (*self._chosen[at], *self._legs[at].steps)]

    def run(self) -> bool:
        exact: set[int] = set()
        for _ in range(_RETRIES):
            stuck = self._choose(exact)
            if stuck is None:
                return True
            loose = [at for at in range(stuck) if at not in exact]
            if not loose:
                break
            exact.update(loose[-2 * (len(exact) + 1) :])
        return False

    def drop_needless_waits(self) -> None:
        """Remove the waits between launching, opening and sending.

        People launch, open and send in one breath: the surface queues what it cannot send yet.
        """
        chosen = self._chosen
        hurried = {at for at in range(1, len(chosen)) if chosen[at] == [_SETTLED] and self._is_opening(at)}
        self._chosen = [[] if at in hurried else waits for at, waits in enumerate(chosen)]
        world = pickle.loads(self._start)
        for at, leg in enumerate(self._legs if hurried else ()):
            arrived = at in hurried or (not self._chosen[at] and at - 1 in hurried and self._is_opening(at))
            if not ((arrived or self._reaches(world, self._chosen[at], leg)) and perform(world, leg.steps)):
                self._chosen = chosen
                return

    def _is_opening(self, at: int) -> bool:
        before, after = self._legs[at - 1].steps[-1], self._legs[at].steps
        opens = isinstance(before, actions.Start) or (
            isinstance(before, actions.Launch) and before.node not in ("runtime", "realm")
        )
        goes_on = (
            isinstance(step, actions.Choose | actions.Launch)
            or (isinstance(step, actions.Say) and isinstance(before, actions.Start) and step.surface == before.surface)
            for step in after
        )
        return opens and bool(after) and all(goes_on)

    def _choose(self, exact: set[int]) -> int | None:
        """The leg that no choice could finish, if any."""
        self._saved = 0, self._start
        world = self._world_before(0)
        for at, leg in enumerate(self._legs):
            is_clean = True
            for waits in leg.choices[-1:] if at in exact else leg.choices:
                world = world if is_clean else self._world_before(at)
                if self._reaches(world, waits, leg):
                    break
                is_clean = not waits
            else:
                return at
            self._chosen[at] = waits
            if not perform(world, leg.steps):
                return at
        return None

    def _reaches(self, world: World, waits: list[Wait], leg: _Leg) -> bool:
        self._progress()
        return perform(world, waits) and (leg.state is None or state_of(world, self._scope) == leg.state)

    def _world_before(self, at: int) -> World:
        first, saved = self._saved
        world: World = pickle.loads(saved)
        if first < at:
            perform(world, self.steps(first, at))
            self._saved = at, pickle.dumps(world)
        return world
