import re
from itertools import combinations

import pytest

from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.yaml_io.errors import MOST_REPORTED
from anchorlab.scenario.yaml_io.reader import read_scenario

MISTAKES = {
    "  - wiat: 1s": "no verb `wiat`",
    "  - wait: 5": "not a duration",
    "  - say: {surface: web, txt: Hi}": "no field `txt`",
    "  - say: web": "needs `text`",
    "  - say: {surface: web, text: A, text: B}": "is repeated",
    "  - crash: dektop": "nothing named",
    "  - caption: Step 1: the desk": "not valid YAML",
    "  - say: {surface: web, text: Hi": "not valid YAML",
    "  - say: {surface: web, text: Yes, please}": "at a comma",
    "  - caption: Option #2": "drops all that follows",
    "\t- wait: 1s": "not tabs",
    "  - wait：1s": "wide colon",
    "  - expect: {surface: web}": "checks nothing",
    "  - screenshot: first": "is repeated",
    "  - cut: web-2": "no step launches or connects web-2",
    "  - stop: avatar": "avatar is not running",
    "  - repeat: {times: 2, steps: [wait: soon]}": "cannot be `soon`",
}


@pytest.fixture
def mistakes_of(tmp_path):
    def read(text):
        (tmp_path / "a.yaml").write_text(text, "utf-8")
        with pytest.raises(ScenarioError) as raised:
            read_scenario(tmp_path / "a.yaml", as_test=True)
        return [(int(line), cause) for line, cause in re.findall(r"(?m)^\S+\.yaml:(\d+): (.*)", str(raised.value))]

    return read


def test_any_three_mistakes_are_all_reported(mistakes_of):
    for three in combinations(MISTAKES, 3):
        text = "steps:\n  - launch: web\n  - screenshot: first\n" + "".join(f"{bad}\n  - wait: 1s\n" for bad in three)
        found = mistakes_of(text)
        assert [line for line, _ in found] == [4, 6, 8], (text, found)
        assert all(MISTAKES[bad] in cause for bad, (_, cause) in zip(three, found, strict=True)), (text, found)


def test_mistakes_in_the_header_in_one_step_and_in_another_file(mistakes_of, tmp_path):
    (tmp_path / "nova.yaml").write_text("name: Nova\nvoyce: {}\n")
    text = "titel: A\nabout: a: b\nbusy: never\nagents: nova.yaml\nsteps:\n- say:\n    surface: wbe\n    pace: 0\n"
    assert [line for line, _ in mistakes_of(text)] == [1, 2, 3, 7, 7, 8, 2]


@pytest.mark.parametrize("launch", ["lanuch: desktop", "launch: desktp", "launch: {node: desktop", "launch：desktop"])
def test_a_slip_in_a_launch_is_one_mistake(mistakes_of, launch):
    assert len(mistakes_of(f"steps:\n- {launch}\n- cut: desktop\n- stop: desktop\n")) == 1


def test_a_launch_that_never_runs_does_not_count(mistakes_of):
    assert len(mistakes_of("steps:\n- repeat: {times: 0, steps: [launch: web]}\n- cut: web\n")) == 1


def test_a_fault_may_come_before_its_surface_and_play_takes_any(tmp_path):
    (tmp_path / "a.yaml").write_text("steps: [cut: web, cut: realm, cut: web-app1, launch: web, connect: web-app1]")
    assert len(read_scenario(tmp_path / "a.yaml", as_test=True).steps) == 5
    (tmp_path / "a.yaml").write_text("steps: [launch: web, cut: web-2]")
    assert len(read_scenario(tmp_path / "a.yaml").steps) == 2


def test_a_file_full_of_mistakes_lists_the_first(mistakes_of):
    assert len(mistakes_of("steps:\n" + "- no: verb\n" * 5_000)) == MOST_REPORTED
