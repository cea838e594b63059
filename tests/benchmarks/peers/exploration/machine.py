"""Hypothesis driving the lab's own world: the explorer's moves are its rules, and the lab's invariants judge them."""

import sys

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from anchorlab.scenario.explore.schedules import MOVES, STEPS, Schedule
from anchorlab.scenario.format import Scenario
from anchorlab.scenario.runner import Runner
from anchorlab.sim.flaws import FLAWS
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import delete_all_rows


class Found(Exception):
    """Its argument is the number of steps in the scenario."""


class Draws:
    """Stands in for `Random`, so that Hypothesis makes every choice inside a move and can shrink it."""

    def __init__(self, data):
        self._draw = data.draw

    def randint(self, low, high):
        return self._draw(st.integers(low, high))

    def choice(self, options):
        return options[self.randint(0, len(options) - 1)]

    def sample(self, options, count):
        return self._draw(st.permutations(options))[:count]

    def random(self):
        return (99 - self.randint(0, 99)) / 100  # it shrinks towards leaving a rare thing out


def find_and_shrink(flaw, start, examples):
    """The steps in the smallest failure that Hypothesis reports, or None if it finds none."""
    workspace = Workspace.in_memory()  # shared between examples, as the explorer shares it

    class Lab(RuleBasedStateMachine):
        schedule = None

        @initialize(data=st.data())
        def begin(self, data):
            delete_all_rows(workspace)
            self.schedule = Schedule(0, (flaw,), workspace, Draws(data))
            self.schedule.begin()

        def play(self, move):
            if not self.schedule.world.monitor.violations:
                move.play(self.schedule)
                self.judge()

        def teardown(self):
            if self.schedule and sys.exception() is None and not self.schedule.world.monitor.violations:
                Runner(Scenario(()), world=self.schedule.world).finish()
                self.judge()

        def judge(self):
            if [violation.invariant for violation in self.schedule.world.monitor.violations[:1]] == [
                FLAWS[flaw].breaks
            ]:
                raise Found(self.schedule.length)

    for move in MOVES:
        setattr(Lab, move.play.__name__, rule()(_rule_for(move)))
    config = settings(
        max_examples=examples,
        stateful_step_count=STEPS,
        deadline=None,
        database=None,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    try:
        run_state_machine_as_test(seed(start)(lambda: Lab()), settings=config)
    except Found as found:
        return found.args[0]
    return None


def _rule_for(move):
    def play(machine):
        machine.play(move)

    play.__name__ = move.play.__name__
    return play
