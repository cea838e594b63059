"""Running many seeded schedules, in order, until one breaks something."""

from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from anchorlab.scenario.explore.coverage import Coverage, Reached
from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.scenario.explore.watchdog import watchdog
from anchorlab.scenario.format import Scenario
from anchorlab.scenario.runner import Outcome, Runner, run_scenario
from anchorlab.sim.flaws import FLAWS
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import delete_all_rows

HANG_S = 5.0  # of processor time, so a busy machine does not matter; a schedule takes a few hundredths
_BATCH_SEEDS = 25


class Finding(Struct, frozen=True):
    seed: int
    scenario: Scenario
    outcome: Outcome


class Batch(Struct):
    reached: Reached
    schedules: int = 0
    steps: int = 0
    finding: Finding | None = None


def explore(seeds: range, flaws: tuple[str, ...] = (), jobs: int = 1) -> Iterator[Batch]:
    """Run the seeds, and yield their results in batches.

    The last batch holds the finding, if there is one. It is that of the lowest seed, however many jobs run.
    """
    slices = (seeds[start : start + _BATCH_SEEDS] for start in range(0, len(seeds), _BATCH_SEEDS))
    for batch in _in_processes(slices, flaws, jobs) if jobs > 1 else (_run_batch(part, flaws) for part in slices):
        yield batch
        if batch.finding is not None:
            return


def _in_processes(slices: Iterator[range], flaws: tuple[str, ...], jobs: int) -> Iterator[Batch]:
    import signal
    from multiprocessing import Pool

    with Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        running = deque(pool.apply_async(_run_batch, (part, flaws)) for part in islice(slices, 3 * jobs))
        while running:
            running.extend(pool.apply_async(_run_batch, (part, flaws)) for part in islice(slices, 1))
            yield running.popleft().get()


def try_seeds(
    seeds: range, flaws: tuple[str, ...] = (), reached: Reached | None = None
) -> Iterator[tuple[Schedule, bool]]:
    """Run each seed's schedule, and say whether it passed."""
    workspace = Workspace.in_memory()  # one for all: a new connection would compile every statement again
    for seed in seeds:
        delete_all_rows(workspace)
        schedule, passed = Schedule(seed, flaws, workspace), False
        with (
            suppress(Exception),
            watchdog(HANG_S),
        ):  # an exception is a finding too, which a replay meets again and words
            if reached is not None:
                schedule.world.hooks.add(Coverage(reached))
            schedule.run()
            passed = Runner(Scenario(()), world=schedule.world).finish().passed
        yield schedule, passed


def replay(scenario: Scenario, name: str = "scenario") -> Outcome:
    """Run a finding again. A hang is an outcome like any other."""
    with watchdog(HANG_S):
        return run_scenario(scenario, name)


def _run_batch(seeds: range, flaws: tuple[str, ...]) -> Batch:
    batch, sought = Batch(Counter()), {FLAWS[flaw].breaks for flaw in flaws}
    for schedule, passed in try_seeds(seeds, flaws, batch.reached):
        batch.schedules, batch.steps = batch.schedules + 1, batch.steps + schedule.length
        if not passed:
            outcome = replay(schedule.scenario)
            if not sought or outcome.violation in sought or outcome.violation is None:
                batch.finding = Finding(schedule.scenario.seed, schedule.scenario, outcome)
                break
    return batch
