import pickle

import pytest
from msgspec.structs import replace
from tests.helpers.scenarios import ROOT

from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.sim import actions
from anchorlab.sim.flaws import FLAWS
from anchorlab.sim.setup import Setup
from anchorlab.sim.world import World


@pytest.mark.parametrize("flaw", FLAWS)
def test_each_story_trips_its_flaw_and_passes_without_it(flaw):
    story = read_scenario(ROOT / "resources" / "stories" / "flaws" / f"{flaw}.yaml")
    flawed = run_scenario(story)
    assert (story.flaws, flawed.passed, flawed.violation) == ((flaw,), True, FLAWS[flaw].breaks)
    correct = run_scenario(replace(story, flaws=(), violates=None))
    assert correct.passed, correct.message


def test_a_world_with_every_flaw_at_once_runs_and_can_be_copied():
    world = World(Setup(flaws=tuple(FLAWS)))
    for action in (actions.Launch("web"), actions.Start("web", "trip"), actions.Say("web", "Hi", "Hello")):
        world.apply(action)
    copy = pickle.loads(pickle.dumps(world))
    copy.clock.run(copy.clock.now_ms + 2_000)
    assert copy.surfaces["web"].client.thread.messages[-1].text == "Hello"


@pytest.mark.parametrize("flaws", [tuple(FLAWS), tuple(reversed(FLAWS))])
def test_flaws_together_break_invariants_and_never_the_lab(flaws):
    broken = set()
    for seed in range(8):
        schedule = Schedule(seed)
        schedule.run()
        outcome = run_scenario(replace(schedule.scenario, flaws=flaws, violates="durable", audit=False))
        assert outcome.failure != "bug", outcome.message
        broken.add(outcome.violation)
    assert len(broken - {None}) > 1
