import pytest
from tests.helpers.scenarios import ROOT

from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario
from anchorlab.scenario.yaml_io.writer import scenario_text

PATHS = sorted((ROOT / "tests" / "scenarios").rglob("*.yaml"))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_it_passes_and_so_does_its_rewritten_copy(path):
    scenario = read_scenario(path)
    outcome = run_scenario(scenario, path)
    assert outcome.passed, outcome.message
    assert run_scenario(parse_scenario(scenario_text(scenario))).trace_sha256 == outcome.trace_sha256
