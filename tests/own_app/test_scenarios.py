"""Scenarios with `app:`, as they are read, and as `anchorlab test` and pytest run them on the example app."""

import json
import subprocess
import sys

import pytest
import yaml
from jsonschema import Draft202012Validator
from tests.helpers.own_app import ANCHORLAB, example_header, processes_naming

from anchorlab.own_app.cases import CASE_IDS, FOLDER, load_case
from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario
from anchorlab.scenario.yaml_io.schema import schema_of
from anchorlab.scenario.yaml_io.writer import scenario_text

STEPS = """\
steps:
  - launch: web
  - say: {surface: web, text: 你好, reply: Good morning to you, hold_at: 2}
  - cut: web
  - release
  - heal: web
  - expect: {surface: web, messages: [你好, Good morning to you], can_stop: false, stays: 0s}
  - type: {surface: web, text: Later}
  - freeze: web
  - wait: 100ms
  - thaw: web
  - reload: web
  - expect: {surface: web, draft: Later, within: 1s, stays: 0s}
  - screenshot: {name: back, masks: "#status"}
"""


def write_scenario(folder, *bugs):
    (folder / "app.yml").write_text("\n".join(example_header(folder, *bugs)))
    (folder / "chat.yaml").write_text(f"app: app.yml\n{STEPS}", "utf-8")


def run_tests(folder, *options):
    done = subprocess.run([*ANCHORLAB, "test", ".", "--json", *options], cwd=folder, capture_output=True, text=True)
    (result,) = json.loads(done.stdout)["scenarios"]
    return done.returncode, result


def test_each_case_is_a_scenario_that_the_schema_and_the_writer_know():
    assert sorted(path.stem for path in FOLDER.iterdir()) == sorted(CASE_IDS)
    validator = Draft202012Validator(schema_of("scenario"))
    for case in map(load_case, CASE_IDS):
        validator.validate(yaml.safe_load(case.path.read_text()))
        again = parse_scenario(scenario_text(case.scenario), may_drive_app=True)
        assert [placed.step for placed in again.steps] == [placed.step for placed in case.scenario.steps]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("app: localhost:1\nsteps: [{forget: {surface: web, key: a}}]", "`forget` cannot work on a real app"),
        ("steps: [{reload: web}]", "`reload` needs a real app"),
        ("app: localhost:1\nsteps: [{expect: web}]", "checks nothing"),
        ("app: localhost:1\nsteps: [{say: {surface: web, text: a, hold_at: 12}}]", "less than the number of words"),
        ("app: {adress: a}\nsteps: []", "Did you mean `address`"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(ScenarioError, match=cause):
        parse_scenario(text, may_drive_app=True)


def test_the_simulator_refuses_a_scenario_for_a_real_app():
    with pytest.raises(ScenarioError, match="drives a real app"):
        read_scenario(FOLDER / "reply.yaml")


def test_a_file_runs_no_command_by_itself(tmp_path):
    (tmp_path / "chat.yaml").write_text(f"app: {{address: 'localhost:1', start: touch ran}}\n{STEPS}", "utf-8")
    status, result = run_tests(tmp_path)
    assert (status, "--allow-start" in result["message"], (tmp_path / "ran").exists()) == (2, True, False)


def test_it_passes_against_its_baseline_and_fails_on_a_bug(tmp_path):
    write_scenario(tmp_path)
    status, result = run_tests(tmp_path, "--allow-start", "--local-only", "--update")
    assert (status, [shot["verdict"] for shot in result["screenshots"]]) == (0, ["written"]), result

    (tmp_path / "threads.json").unlink()
    options = ["--anchorlab-allow-start", "--anchorlab-local-only", "-p", "no:cacheprovider"]
    done = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout

    write_scenario(tmp_path, "no-draft")
    status, result = run_tests(tmp_path, "--allow-start", "--local-only", "--report", "report")
    assert (status, result["message"].startswith("chat.yaml:14: The draft was gone")) == (1, True), result
    assert 'class="timeline"' in (tmp_path / "report" / "index.html").read_text("utf-8")
    assert processes_naming(str(tmp_path)) == []
