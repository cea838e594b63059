"""Turning a recorded run into a short scenario, which is replayed from its own text before anyone gets it."""

from msgspec.structs import replace

from anchorlab.scenario.absent_surfaces import without_idle_faults
from anchorlab.scenario.format import FILE_BYTES, AnyStep, Expect, Scenario, ScenarioError, place
from anchorlab.scenario.runner import Outcome, Runner
from anchorlab.scenario.save.carry_over import carry_over
from anchorlab.scenario.save.plain_waits import with_plain_waits
from anchorlab.scenario.timetravel.run_snapshot import Exact, Progress, RunSnapshot, exact_steps
from anchorlab.scenario.timetravel.state import state_of
from anchorlab.scenario.yaml_io.carried import carried_pictures
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.scenario.yaml_io.writer import scenario_text
from anchorlab.sim.world import World


class CannotRecord(Exception):
    """No file of this kind replays the run."""


class NeedsItsStart(CannotRecord):
    """The run depends on saved state that a scenario has no words for. A bug report can hold it."""


class TooLarge(CannotRecord):
    """The file would be past its limit."""


def header_of(snapshot: RunSnapshot) -> Scenario:
    setup = snapshot.setup
    checks = (mark.step for mark in snapshot.marks if isinstance(mark.step, Expect))
    look = snapshot.look if any(check.shows or check.hides for check in checks) else None  # their words depend on it
    return Scenario(
        (),
        seed=setup.seed,
        busy=setup.busy,
        flaws=setup.flaws,
        agents=setup.agents,
        history=setup.history,
        sizes=setup.sizes,
        audit=setup.audit,
        locale="zh" if look and look.locale == "zh" else None,
        audience=bool(look and look.audience),
    )


def record_scenario(snapshot: RunSnapshot, progress: Progress = lambda: None) -> Scenario:
    """Turn a run into a scenario that replays it. Raises `CannotRecord`."""
    exact = exact_steps(snapshot, progress)
    carried = carry_over(snapshot, exact.steps)
    header = replace(header_of(snapshot), history=(*carried.history, *snapshot.setup.history))
    scenario = as_written(header, carried.steps)
    outcome = replay(snapshot, exact, scenario, World(header.setup), progress)
    if outcome is None:
        raise CannotRecord if snapshot.start_state is None else NeedsItsStart
    plain = as_written(header, with_plain_waits(World(header.setup), carried.steps, snapshot.scope, progress))
    plain_outcome = replay(snapshot, exact, plain, World(header.setup), progress)
    if plain_outcome is not None and plain_outcome.violation == outcome.violation:
        scenario = plain
    # What a flaw breaks is meant to break. Any other violation is a bug, and the scenario must fail until it is fixed.
    return replace(scenario, violates=outcome.violation if header.flaws else None)


def as_written(header: Scenario, steps: list[AnyStep]) -> Scenario:
    """What a reader of the file would get."""
    if sum(len(text) for thread in header.history for text in thread.messages) > FILE_BYTES:
        raise TooLarge  # without the seconds that writing it would take
    try:
        scenario = replace(header, steps=place(without_idle_faults(steps)))
        text = scenario_text(scenario)
        if len(text.encode()) > FILE_BYTES:
            raise TooLarge
        return parse_scenario(text, carried=carried_pictures(scenario))
    except (ScenarioError, UnicodeError) as error:
        raise CannotRecord(getattr(error, "cause", error)) from error


def replay(snapshot: RunSnapshot, exact: Exact, scenario: Scenario, world: World, progress: Progress) -> Outcome | None:
    """Replay a scenario, and compare the result with the recorded run.

    None unless all passes that passed in the run, and the state is then the snapshot's.
    """
    checks = iter(step for step in exact.steps if isinstance(step, Expect))  # `scenario` has read them back
    failing = {id(check) for check, _ in exact.failing}
    steps = tuple(
        each for each in scenario.steps if not (isinstance(each.step, Expect) and id(next(checks)) in failing)
    )
    runner = Runner(replace(scenario, steps=steps, violates=snapshot.broken), world=world)
    while runner.current is not None:
        progress()
        runner.step()
    if not runner.outcome().passed or state_of(world, snapshot.scope) != snapshot.state:
        return None
    return runner.finish()
