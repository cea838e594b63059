"""Short ways to run scenario text and the real command."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from anchorlab.protocol.observer import Observer
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.yaml_io.reader import parse_scenario

ROOT = Path(__file__).parents[2]
TRIP = ("mira", "trip")
ON_DESKTOP = "- launch: desktop\n- start: {surface: desktop, conversation: trip}\n- wait: settled\n"
ON_BOTH = ON_DESKTOP + "- launch: web\n- join: {surface: web, conversation: trip}\n- wait: settled\n"


class Events(Observer):
    def __init__(self, world):
        self.seen, self.times_ms, self._world = [], [], world
        world.hooks.add(self)

    def emitted(self, event):
        self.seen.append(event)
        self.times_ms.append(self._world.clock.now_ms)

    def of(self, kind):
        return [event for event in self.seen if isinstance(event, kind)]


def runner_for(steps, header="", start=ON_DESKTOP, world=None):
    runner = Runner(parse_scenario(f"{dedent(header)}\nsteps:\n{start}{dedent(steps)}"), world=world)
    runner.events = Events(runner.world)
    return runner


def play(steps, header="", start=ON_DESKTOP, world=None):
    """Runs steps that must pass, with every invariant and the final convergence."""
    runner = runner_for(steps, header, start, world)
    outcome = runner.run()
    assert outcome.passed, outcome.message
    assert not outcome.warnings, "a fault that the test relies on never happened"
    return runner


def anchorlab(*arguments, cwd=None, **environment):
    command = [sys.executable, "-m", "anchorlab", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=120)
