"""SIGKILL of a process that approves tools flat out. Set ANCHORLAB_KILLS for a longer run."""

import os
import subprocess
import sys
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from anchorlab.protocol.content import ToolStep
from anchorlab.scenario.format import Scenario
from anchorlab.scenario.runner import Runner
from anchorlab.sim.actions import Launch
from anchorlab.sim.world import World
from anchorlab.workspace.files import open_workspace

KILLS = int(os.environ.get("ANCHORLAB_KILLS", "4"))
SURFACES = ("desktop", "web", "avatar")
# It dies just before or just after a commit, since only there can a kill change what is left.
APPROVER = f"""
import os, pathlib, signal, sys
from anchorlab.protocol.content import Tool
from anchorlab.protocol.observer import Observer
from anchorlab.sim import actions
from anchorlab.sim.world import World
from anchorlab.workspace import database, files

def count():
    global left
    left -= 1
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

def counted_exit(workspace, *error, leave=database.Workspace.__exit__):
    count()
    workspace._after_commit.insert(0, (count, ()))
    leave(workspace, *error)

class Witness(Observer):
    def took_effect(self, conversation, call_id, name):
        print("acted", call_id, flush=True)

left, database.Workspace.__exit__ = int(sys.argv[2]), counted_exit
world = World(workspace=files.open_workspace(pathlib.Path(sys.argv[1])))
world.hooks.add(Witness())
for name in {SURFACES}:
    world.apply(actions.Launch(name))
while not world.monitor.violations:
    for name, surface in world.surfaces.items():
        client = surface.client
        if client.conversation is None:
            world.apply(actions.Start(name, name))
        elif client.question and not client.answers:
            call_id = client.question.call_id
            world.apply(actions.Approve(name))
            print("approved", call_id, flush=True)
        elif client.thread and not (client.thread.stream or client.store.outbox):
            world.apply(actions.Say(name, "Book", ("Found.", Tool("book", ask="Book it?", takes=300), "Done.")))
        world.clock.run(world.clock.now_ms + 7)
sys.exit(str(world.monitor.violations[0]))
"""


@pytest.mark.timeout(60 + 15 * KILLS)
def test_no_effect_is_repeated_or_lost(tmp_path):
    path, random, said = tmp_path / "workspace.sqlite", Random(3), Counter()
    for _ in range(KILLS):
        died = subprocess.run(
            [sys.executable, "-c", APPROVER, path, str(random.randint(1, 300))], capture_output=True, text=True
        )
        assert (died.returncode, died.stderr) == (-9, "")
        said.update(tuple(line.split()) for line in died.stdout.splitlines())
    with closing(open_workspace(path)) as workspace:
        world = World(workspace=workspace)
        for name in SURFACES:
            world.apply(Launch(name))
        assert Runner(Scenario(()), world=world).finish().passed
        keys = [("mira", name) for name in SURFACES]
        effects = [effect.call_id for key in keys for effect in world.outside.effects(key)]
        calls = [row.call for key in keys for row in world.runtime_store.calls.rows(*key)]
        parts = [part for key in keys for message in world.realm_store.messages.rows(*key) for part in message.parts]
    print(f"{KILLS} kills, {len(effects)} effects")
    assert effects and sorted(effects) == sorted(call.call_id for call in calls if call.state == "done")
    assert {call.state for call in calls} <= {"done", "asking"} and max(said.values()) == 1
    assert (
        {call_id for _, call_id in said}
        <= set(effects)
        <= {part.call_id for part in parts if isinstance(part, ToolStep)}
    )
