"""Tools, follow-ups, pictures and deletion while writes fail at random, as on a disk that is nearly full."""

import sqlite3
from contextlib import suppress
from random import Random

import pytest
from tests.helpers.conversation import BOOKING, PICTURE

from anchorlab.protocol.content import FollowUp
from anchorlab.scenario.format import Scenario
from anchorlab.scenario.runner import Runner
from anchorlab.sim import actions
from anchorlab.sim.world import World


@pytest.mark.parametrize("seed", range(20))
def test_nothing_is_doubled_or_lost_and_all_goes_on_once_there_is_room(seed, monkeypatch):
    world, random = World(), Random(seed)
    for action in (actions.Launch("web"), actions.Start("web", "trip"), actions.Launch("desktop")):
        world.apply(action)
    write = world.workspace.write

    def write_or_fail(sql, values):
        if random.random() < 0.08:
            raise sqlite3.OperationalError("database or disk is full")
        write(sql, values)

    monkeypatch.setattr(world.workspace, "write", write_or_fail)
    for round_number in range(60):
        name, key = random.choice(["web", "desktop"]), f"c{round_number // 20}"
        say = actions.Say(name, f"Book {round_number}", BOOKING, attach=(PICTURE,), follow_up=FollowUp(2_000, "News."))
        rare = [actions.Stop, actions.Decline, actions.Close, actions.Reopen, actions.Delete]
        usual = [say, actions.Approve(name), actions.Approve(name), actions.Start(name, key), actions.Join(name, key)]
        with suppress(actions.CannotApply):
            world.apply(random.choice([*usual, random.choice(rare)(name)]))
        world.clock.run(world.clock.now_ms + random.choice([20, 700, 4_000]))
    monkeypatch.undo()
    world.clock.run(world.clock.now_ms + 10_000)
    outcome = Runner(Scenario(()), world=world).finish()
    assert outcome.passed, outcome.message
