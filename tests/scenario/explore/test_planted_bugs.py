"""One-line bugs that no flaw stands for. The explorer must find each, and write a scenario that shows it."""

import inspect
import pickle
import sys
import textwrap

import pytest
from msgspec.structs import replace
from tests.helpers.scenarios import ROOT

from anchorlab.realm.realm import Realm
from anchorlab.runtime.requests import NumberedRequests
from anchorlab.runtime.sentences import Sentences
from anchorlab.runtime.transcript import Transcript
from anchorlab.runtime.turns import Turns
from anchorlab.scenario.explore import explorer
from anchorlab.scenario.explore.explorer import explore
from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.scenario.explore.shrinker import shrink
from anchorlab.scenario.format import Scenario
from anchorlab.scenario.runner import Runner, run_scenario
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.scenario.yaml_io.writer import write_scenario
from anchorlab.sim.audits import samples

BUGS = {
    "the prompt takes the newest queued message": (Turns, "sizes.prompt, row.position + 1)", "sizes.prompt)"),
    "a refusal is pruned one too early": (NumberedRequests, "number >= oldest", "number > oldest"),
    "a reply's facts are never written": (Turns, "(chunk.remember or {}).items()", "()"),
    "messages that Realm lacks are evicted": (Transcript, "if row.stored:", "if True:"),
    "Realm's page is one short": (Realm, "frame.before, self._sizes.page", "frame.before, self._sizes.page - 1"),
    "Realm's page begins one late": (Realm, "frame.before, self._sizes.page", "frame.before + 1, self._sizes.page"),
}


def plant(monkeypatch, kind, right, wrong):
    """Rewrite the one method of a class that has this text in it."""
    methods = filter(inspect.isfunction, vars(kind).values())
    [method] = [method for method in methods if right in inspect.getsource(method)]
    made = {}
    exec(textwrap.dedent(inspect.getsource(method)).replace(right, wrong), vars(sys.modules[kind.__module__]), made)
    monkeypatch.setattr(kind, method.__name__, made[method.__name__])


@pytest.mark.parametrize("bug", BUGS)
def test_it_is_found_and_its_file_replays(monkeypatch, tmp_path, bug):
    with monkeypatch.context() as planted:
        plant(planted, *BUGS[bug])
        *_, batch = explore(range(300))
        write_scenario(shrink(batch.finding.scenario), tmp_path / "found.yaml")
        scenario = read_scenario(tmp_path / "found.yaml", as_test=True)
        assert len(scenario.steps) <= 15
        assert run_scenario(scenario).failure in ("violation", "bug")
    assert run_scenario(scenario).message == ""


def test_a_hang_is_a_finding(monkeypatch):
    plant(
        monkeypatch, Turns, "while self.running is None and self.queue:", "while True:\n            pass\n        else:"
    )
    monkeypatch.setattr(explorer, "HANG_S", 0.3)
    *_, batch = explore(range(25))
    assert "still going after 0.3 s" in batch.finding.outcome.message


def test_the_audit_changes_no_trace_and_agrees_with_every_scenario():
    for path in (ROOT / "tests" / "scenarios").glob("*/*.yaml"):
        if path.parent.name != "bench" and not (scenario := read_scenario(path)).flaws:
            assert run_scenario(replace(scenario, audit=True), path) == run_scenario(scenario, path)


def test_an_audited_world_can_be_copied():
    schedule = Schedule(3)
    schedule.run()
    worlds = schedule.world, pickle.loads(pickle.dumps(schedule.world))
    original, copy = (Runner(Scenario(()), world=world).finish() for world in worlds)
    assert original.passed and copy == original


@pytest.mark.parametrize("reply", samples.REPLIES, ids=lambda reply: reply[:20])
def test_each_sample_is_spoken_as_it_says(reply):
    sentences = Sentences()
    assert (*sentences.feed(reply), *sentences.finish()) == samples.sentences_due(reply, is_whole=True)
