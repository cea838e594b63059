import re

import pytest
from tests.helpers.scenarios import ROOT

from anchorlab.scenario.format import STEP_TYPES, Expect, Scenario
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.yaml_io.conversion import fields_of
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.sim.flaws import FLAWS
from anchorlab.sim.invariants.monitor import INVARIANT_NAMES

PAGES = {path: path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")))}
EXAMPLES = [
    pytest.param(path, block, id=f"{path.stem}-{number}")
    for path, text in PAGES.items()
    for number, block in enumerate(re.findall(r"(?ms)^```yaml\n(.*?)^```", text))
    if re.search(r"(?m)^steps:", block)
]


@pytest.mark.parametrize(("path", "block"), EXAMPLES)
def test_each_scenario_in_the_docs_passes(path, block):
    scenario = parse_scenario(block, path.name, path.parent, may_drive_app=True)
    if scenario.app is None:  # one for the reader's own app can only be read
        outcome = run_scenario(scenario)
        assert outcome.passed, outcome.message


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_each_link_leads_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", PAGES[path])
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), file
        headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target, ""))
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("scenarios.md", [*STEP_TYPES, *fields_of(Expect), *set(fields_of(Scenario)) - {"steps"}]),
        ("concepts.md", [*FLAWS, *INVARIANT_NAMES]),
    ],
)
def test_the_references_leave_nothing_out(page, names):
    assert [name for name in names if not re.search(f"`{name}[`:]", PAGES[ROOT / "docs" / page])] == []
