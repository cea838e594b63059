"""Cutting a failing scenario down to the fewest and plainest steps that fail in the same way."""

from collections.abc import Callable, Iterator
from itertools import combinations, islice, permutations
from typing import Any

import msgspec
from msgspec.structs import replace

from anchorlab.protocol.sizes import Sizes
from anchorlab.scenario.absent_surfaces import without_idle_faults
from anchorlab.scenario.explore.watchdog import watchdog
from anchorlab.scenario.format import AnyStep, Expect, Scenario, Wait, expand, place
from anchorlab.scenario.runner import Outcome, Runner
from anchorlab.scenario.yaml_io.conversion import fields_of
from anchorlab.sim import actions
from anchorlab.sim.world import World

Steps = list[AnyStep]

_PLAIN_WAITS = (Wait(until="settled"), Wait(1_000), Wait(100), Wait(5_000), Wait(20_000))
_SURFACE_FIELDS = ("surface", "node", "link")
_POLISHED_STEPS = 40  # above this, the passes that try every pair cost more than they give
_SKIPS = 20


def way_of(outcome: Outcome) -> tuple[object, ...]:
    """What must stay the same: the invariant, the exception, or what was expected and found."""
    cause = outcome.message.partition(": ")[2]
    if outcome.failure == "bug":
        return outcome.failure, cause.splitlines()[-1].partition(":")[0]
    return outcome.failure, outcome.violation if outcome.failure == "violation" else cause


def shrink(scenario: Scenario, start: Callable[[Scenario], World] | None = None, limit_s: float = 0) -> Scenario | None:
    """Return the smallest scenario found that fails in the same way.

    None if it does not fail. `start` makes the world that each attempt begins in, if not an empty one.

    An attempt that takes more than `limit_s` counts as a hang; 0 sets no limit.
    """
    shrinker = _Shrinker(scenario, start, limit_s)
    if shrinker.way[0] is None:
        return None
    shrinker.run()
    return replace(shrinker.header, steps=place(without_idle_faults(shrinker.steps)), violates=scenario.violates)


class _Shrinker:
    def __init__(self, scenario: Scenario, start: Callable[[Scenario], World] | None, limit_s: float) -> None:
        self._start, self._limit_s = start, limit_s
        self._seen: set[str] = set()
        runner, outcome = self._run(scenario)
        self._sought = scenario.violates if outcome.passed else None  # then it is the breaking that must be kept
        self.way = ("violation", self._sought) if self._sought else way_of(outcome)
        self.header = replace(scenario, steps=())
        self.steps: Steps = [placed.step for placed in islice(expand(scenario.steps), runner.index + 1)]

    def run(self) -> None:
        self._drop_runs()
        while self._simplify_header() | self._drop_runs() or (
            len(self.steps) <= _POLISHED_STEPS and any(self._try(steps) for steps in self._variants())
        ):
            pass

    def _drop_runs(self) -> bool:
        before, size = len(self.steps), max(1, len(self.steps) // 2)
        while size:
            end = len(self.steps)
            while end > 0:
                self._try(self.steps[: max(0, end - size)] + self.steps[end:])
                end = min(end - size, len(self.steps))
            size //= 2
        return len(self.steps) < before

    def _simplify_header(self) -> bool:
        header = self.header
        if self._start is not None:
            return False
        plainer: list[dict[str, Any]] = [
            {"history": ()},
            {"busy": "queue"},
            {"seed": 0},
            {"sizes": Sizes()},
            {"audit": False},
        ]
        plainer += [{"flaws": tuple(other for other in header.flaws if other != flaw)} for flaw in header.flaws]
        headers = (replace(header, **change) for change in plainer)
        return any(self._try(self.steps, other) for other in headers if other != header)

    def _variants(self) -> Iterator[Steps]:
        """Yield simpler versions of the steps.

        Each is shorter, or has fewer names or plainer fields, so that the search ends.
        """
        steps = self.steps
        yield from _merged_names(steps)
        for index, step in enumerate(steps):
            before, after = steps[:index], steps[index + 1 :]
            for plainer in _plainer(step):
                yield [*before, plainer, *after]
            if isinstance(step, actions.Join):  # its `start` may go, and with it a whole surface
                start = actions.Start(step.surface, step.conversation, step.agent)
                rest = [
                    other for other in before if not (isinstance(other, actions.Start) and other.chosen == step.chosen)
                ]
                if len(rest) < len(before):
                    yield [*rest, start, *after]
        for first, second in combinations(range(len(steps)), 2):
            yield [step for index, step in enumerate(steps) if index not in (first, second)]
            for kept, dropped in ((first, second), (second, first)):
                if isinstance(steps[kept], Wait):
                    for wait in _PLAIN_WAITS:
                        yield [wait if index == kept else step for index, step in enumerate(steps) if index != dropped]

    def _try(self, steps: Steps, header: Scenario | None = None) -> bool:
        """Adopt the steps if they fail in the same way. Those that no longer apply are left out."""
        header = header or self.header
        for _ in range(_SKIPS):
            fingerprint = repr((header.setup, steps))
            if fingerprint in self._seen:
                return False
            if len(steps) <= _POLISHED_STEPS:
                self._seen.add(fingerprint)
            runner, outcome = self._run(replace(header, steps=place(steps)))
            if outcome.passed if self._sought else way_of(outcome) == self.way:
                self.header, self.steps = header, steps[: runner.index + 1]
                return True
            if outcome.failure not in ("input", "expect") or runner.index >= len(steps):
                return False
            steps = steps[: runner.index] + steps[runner.index + 1 :]
        return False

    def _run(self, scenario: Scenario) -> tuple[Runner, Outcome]:
        runner = Runner(scenario, world=self._start(scenario) if self._start else None)
        with watchdog(self._limit_s):
            return runner, runner.run()


def _plainer(step: AnyStep) -> Iterator[AnyStep]:
    if isinstance(step, Wait):
        yield from _PLAIN_WAITS[: _PLAIN_WAITS.index(step)] if step in _PLAIN_WAITS else _PLAIN_WAITS
    elif not isinstance(step, Expect):
        for field in fields_of(type(step)).values():
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            if not field.required and field.name != "reply" and getattr(step, field.name) != default:
                yield replace(step, **{field.name: default})
    if isinstance(step, actions.Say) and step.reply and len(step.reply) > len("Noted."):
        yield replace(step, reply="Noted.")


def _merged_names(steps: Steps) -> Iterator[Steps]:
    """The steps with one surface or conversation standing in for another."""
    nodes = dict.fromkeys(getattr(step, field, None) for step in steps for field in _SURFACE_FIELDS)
    for old, new in permutations([name for name in nodes if name not in (None, "runtime", "realm")], 2):
        yield [
            replace(step, **{field: new for field in _SURFACE_FIELDS if getattr(step, field, None) == old})
            for step in steps
        ]
    homes = [(getattr(step, "agent", None), getattr(step, "conversation", None)) for step in steps]
    for gone, kept in permutations([home for home in dict.fromkeys(homes) if home[1]], 2):
        yield [
            replace(step, agent=kept[0], conversation=kept[1]) if home == gone else step
            for step, home in zip(steps, homes, strict=True)
        ]
