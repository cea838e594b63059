"""Steps that name a surface which the scenario never brings up. A fault on its link would test nothing."""

from collections.abc import Iterable, Iterator, Sequence

from anchorlab.scenario.format import AnyStep, Placed, Repeat
from anchorlab.sim import actions

_ALWAYS_THERE = ("runtime", "realm")


def absent_surfaces(steps: Iterable[Placed]) -> Iterator[tuple[int, str, str]]:
    """The line, the surface and the cause of each such step."""
    written = list(_each_once(steps, set()))
    present = _brought_up(placed.step for placed in written)
    for placed in written:
        match placed.step:
            case actions.OnLink(link=name) if name not in present:
                yield placed.line, name, f"no step launches or connects {name}, so `{placed.step.verb}` has no link"
            case actions.OnSurface(surface=name) | actions.Freeze(name) | actions.Crash(name) if name not in present:
                yield placed.line, name, f"this step cannot apply: {name} is not running, and no step launches it"


def without_idle_faults(steps: Sequence[AnyStep]) -> list[AnyStep]:
    """Leave out the faults on links that carry nothing, which changes nothing else in the run."""
    present = _brought_up(steps)
    return [step for step in steps if not isinstance(step, actions.OnLink) or step.link in present]


def _brought_up(steps: Iterable[AnyStep]) -> set[str]:
    starts = (step for step in steps if isinstance(step, actions.Launch | actions.Connect))
    return {*_ALWAYS_THERE, *(step.node if isinstance(step, actions.Launch) else step.surface for step in starts)}


def _each_once(steps: Iterable[Placed], seen: set[int]) -> Iterator[Placed]:
    """The steps that run, however often a `repeat` or an alias runs them."""
    for placed in steps:
        if not isinstance(placed.step, Repeat):
            yield placed
        elif placed.step.times and id(placed.step.steps) not in seen:
            seen.add(id(placed.step.steps))
            yield from _each_once(placed.step.steps, seen)
