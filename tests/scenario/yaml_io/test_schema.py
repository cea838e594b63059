import json

import pytest
import yaml
from jsonschema import Draft202012Validator
from tests.helpers.scenarios import ROOT, anchorlab

from anchorlab.scenario.yaml_io.schema import schema_of


def test_the_printed_schema_accepts_every_scenario_here():
    schema = json.loads(anchorlab("schema").stdout)
    Draft202012Validator.check_schema(schema)
    paths = [
        *(ROOT / "tests" / "scenarios").rglob("*.yaml"),
        *(ROOT / "resources" / "stories" / "flaws").glob("*.yaml"),
    ]
    assert paths
    for path in paths:
        Draft202012Validator(schema).validate(yaml.load(path.read_bytes(), yaml.CSafeLoader))


@pytest.mark.parametrize("step", [{"lanch": "web"}, {"launch": "phone"}, {"say": {"surface": "web"}}, {"wait": "soon"}])
def test_it_rejects_a_wrong_step(step):
    assert not Draft202012Validator(schema_of("scenario")).is_valid({"steps": [step]})


def test_the_agent_schema_accepts_the_built_in_agents():
    mira = yaml.safe_load((ROOT / "resources" / "agents" / "mira.yaml").read_bytes())
    validator = Draft202012Validator(schema_of("agent"))
    assert (validator.is_valid(mira), validator.is_valid(mira | {"colour": "red"})) == (True, False)
