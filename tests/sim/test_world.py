import gc
import pickle
import weakref

import pytest
from tests.helpers.scenarios import play, runner_for

from anchorlab.protocol.observer import Observer
from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.sim import actions
from anchorlab.sim.world import World


class Recorder(Observer):
    def __init__(self, world):
        self.timed, self._clock = [], world.clock
        world.hooks.add(self)

    def acted(self, action):
        self.timed.append(actions.Timed(self._clock.now_ms, self._clock.ticks, action))


@pytest.mark.parametrize("seed", range(25))
def test_timed_actions_replay_to_the_same_trace_through_a_copy(seed):
    schedule = Schedule(seed)
    recorder, original = Recorder(schedule.world), schedule.world
    schedule.run()
    world = World(original.setup)
    for index, timed in enumerate(recorder.timed):
        world = pickle.loads(pickle.dumps(world)) if index % 10 == 5 else world
        world.replay(timed)
    world.clock.run_to(original.clock.now_ms, original.clock.ticks)
    assert world.trace.sha256 == original.trace.sha256


@pytest.mark.parametrize("node", ["runtime", "realm", "desktop"])
def test_a_crash_really_discards_the_object(node):
    world = play("- say: {surface: desktop, text: A, reply: B, remember: {a: b}}").world
    owner = weakref.ref(world.surfaces[node].client if node == "desktop" else getattr(world, node))
    world.apply(actions.Crash(node))
    gc.collect()
    assert owner() is None


def everything_in(world):
    """Every object that the world holds, and every row of its workspace."""
    return pickle.dumps(world)


@pytest.mark.parametrize(
    "action",
    [
        actions.Launch("runtime"),
        actions.Launch("realm"),
        actions.Launch("desktop"),
        actions.Crash("web"),
        actions.Say("web", "Hi"),
        actions.Freeze("web"),
        actions.Connect("desktop"),
    ],
    ids=str,
)
def test_an_action_that_cannot_apply_changes_nothing(action):
    runner = runner_for("- say: {surface: desktop, text: A, reply: B C D}\n- wait: {event: turn.text_delta}")
    while runner.current:
        runner.step()
    world, before = runner.world, everything_in(runner.world)
    with pytest.raises(actions.CannotApply):
        world.apply(action)
    assert everything_in(world) == before
    assert runner.finish().passed
    assert [message.text for message in world.surfaces["desktop"].client.thread.messages] == ["A", "B C D"]
