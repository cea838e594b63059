from random import Random

import pytest

from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.timetravel import recording as recording_module
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.scenario.timetravel.recording import Recording
from anchorlab.scenario.timetravel.triggers import Trigger
from anchorlab.sim.actions import Crash, Launch, Say, Start
from anchorlab.sim.session import Session
from anchorlab.sim.setup import Setup
from anchorlab.sim.world import World
from anchorlab.viewmodel.control_room import event_log as event_log_module
from anchorlab.workspace.files import open_workspace


def state(world):
    return world.clock.now_ms, world.clock.ticks, world.trace.sha256


def chatting(world=None, start_state=None):
    world = world or World()
    run = LiveRun(Session(world), Recording(world, start_state))
    for action in (
        Launch("desktop"),
        Start("desktop", f"trip-{world.runtime.epoch}"),
        Say("desktop", "my seat is aisle"),
    ):
        run.session.act(action)
    return run


@pytest.mark.parametrize("seed", range(12))
def test_any_instant_of_a_faulty_run_is_rebuilt_exactly_and_a_branch_goes_on_alike(seed, monkeypatch):
    monkeypatch.setattr(recording_module, "_SPACING_TICKS", 50)
    monkeypatch.setattr(recording_module, "_BYTES_A_TICK", 10_000)
    monkeypatch.setattr(recording_module, "_CHECKPOINT_BYTES", 1_500_000)
    schedule = Schedule(seed)
    schedule.run()
    runner = Runner(schedule.scenario)
    run, lived = LiveRun(runner.session), {}
    while runner.current:
        runner.step(37)
        lived[state(runner.world)[:2]] = state(runner.world)
    places = Random(seed).sample(sorted(lived), 10)
    assert [state(run.recording.world_at(*place)) for place in places] == [lived[place] for place in places]

    branch = run.recording.branch(*places[0])
    for timed in run.recording.actions[len(branch.actions) :]:
        branch.world.replay(timed)
    branch.world.clock.run_to(*state(runner.world)[:2])
    assert (state(branch.world), branch.actions) == (state(runner.world), run.recording.actions)


def test_a_saved_run_is_rebuilt_from_its_start_state_without_touching_the_file(tmp_path):
    workspace = open_workspace(tmp_path / "saved.sqlite")
    chatting(World(Setup(), workspace)).session.advance(600)
    start_state = workspace.image()
    run = chatting(World(Setup(), workspace), start_state)
    run.session.advance(5000)
    image, world = workspace.image(), run.session.world
    assert state(run.recording.world_at(world.clock.now_ms + 99)) == state(world)
    assert workspace.image() == image
    workspace.close()


def test_a_triggered_fault_replays_at_the_same_callback():
    run = chatting()
    run.arm(Trigger("turn.text_delta", 3, Crash("runtime")))
    world = run.session.world
    world.clock.run(world.clock.now_ms + 5000, run.session.halt_when)
    assert len(world.surfaces["desktop"].client.thread.stream.text.split()) == 3
    assert state(run.recording.world_at(world.clock.now_ms)) == state(world)


def test_a_trigger_on_a_frame_pauses_as_it_is_sent():
    run = chatting()
    run.arm(Trigger("replicate"))
    world = run.session.world
    assert world.clock.run(world.clock.now_ms + 5000, run.session.halt_when)
    assert [entry.attempts for _, entry in world.runtime_store.backlog.find()] == [1]
    assert world.realm_store.facts.rows("mira") == []


def test_a_branch_keeps_the_timeline_up_to_its_instant_and_leaves_the_original_alone():
    run = chatting()
    run.session.advance(5000)
    turn = run.event_log.turns["runtime", "anchor-0"][0]
    ended_ms, instant_ms = turn.end_ms, turn.at_ms + 500
    run.seek(instant_ms)
    branch = run.branch()
    branch.session.act(Crash("runtime"))
    branch.session.advance(5000)
    assert [span.end_ms for span in branch.event_log.turns["runtime", "anchor-0"]] == [instant_ms]
    assert (turn.end_ms, run.event_log.faults["runtime"], len(branch.event_log.faults["runtime"])) == (ended_ms, [], 1)


def test_the_timeline_of_a_long_run_is_bounded(monkeypatch):
    monkeypatch.setattr(event_log_module, "KEPT_MARKS", 500)
    run = chatting()
    for _ in range(40):
        run.session.act(Say("desktop", "hello"))
        run.session.advance(3000)
    assert 200 < sum(map(len, run.event_log.marks.values())) <= 500
    assert run.event_log.first_ms > run.recording.setup.start_ms
