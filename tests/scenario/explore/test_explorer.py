from collections import Counter

import pytest
from tests.helpers.scenarios import runner_for

from anchorlab.runtime.turns import Turns
from anchorlab.scenario.explore.explorer import explore
from anchorlab.scenario.explore.shrinker import shrink
from anchorlab.scenario.format import STEP_TYPES, Expect
from anchorlab.scenario.runner import run_scenario
from anchorlab.sim import actions
from anchorlab.sim.flaws import FLAWS


def test_the_correct_design_holds_and_every_action_is_drawn_on():
    batches = list(explore(range(200)))
    assert batches[-1].finding is None, batches[-1].finding.outcome.message
    reached = {name for _, name in sum((batch.reached for batch in batches), Counter())}
    verbs = {
        verb
        for verb, kind in STEP_TYPES.items()
        if issubclass(kind, actions.Action) and not issubclass(kind, actions.Input)
    }
    assert reached >= verbs | {"failed", "interrupted (restart)", "conflict -> synced", "conflict -> invalidated"}


@pytest.mark.parametrize("flaw", FLAWS)
def test_each_flaw_is_found_and_shrunk(flaw):
    *_, batch = explore(range(500, 1_500), (flaw,))
    shrunk = shrink(batch.finding.scenario)
    assert len(shrunk.steps) <= 12
    assert run_scenario(shrunk).violation == FLAWS[flaw].breaks


def test_an_exception_is_a_finding(monkeypatch):
    monkeypatch.setattr(Turns, "retry", lambda *_: 1 / 0)
    *_, batch = explore(range(100))
    assert batch.finding.outcome.failure == "bug"
    assert [placed.step.verb for placed in shrink(batch.finding.scenario).steps] == ["launch", "start", "retry"]


def test_a_failed_expectation_shrinks_to_the_same_difference():
    scenario = runner_for("""
        - repeat: {times: 30, steps: [launch: web, wait: 1s, crash: web]}
        - say: {surface: desktop, text: A, reply: B, remember: {n: 1}}
        - wait: settled
        - expect: {surface: desktop, count: 2}
        - expect: {conversation: trip, recall: {n: 2}}
        - wait: 1h
    """).scenario
    shrunk = shrink(scenario)
    assert (len(shrunk.steps), type(shrunk.steps[-1].step)) == (5, Expect)
    assert 'found:    {"n": "1"}' in run_scenario(shrunk).message
