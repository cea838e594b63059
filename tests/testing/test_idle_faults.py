"""A fault that did nothing is never passed over in silence."""

import json

import pytest
from tests.helpers.scenarios import ON_DESKTOP, anchorlab, runner_for

from anchorlab.scenario.absent_surfaces import absent_surfaces
from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.scenario.explore.shrinker import shrink

SAY = "- say: {surface: desktop, text: A, reply: B}\n- wait: settled\n"


def test_a_fault_on_the_link_of_no_surface_is_a_bad_file(tmp_path):
    (tmp_path / "a.yaml").write_text("steps:\n- launch: web\n- cut: web-2\n")
    ran = anchorlab("test", "--no-gui", "a.yaml", cwd=tmp_path)
    assert ran.returncode == 2
    assert "a.yaml:3: no step launches or connects web-2" in ran.stdout


def test_a_drop_that_met_nothing_passes_and_says_so_everywhere(tmp_path):
    (tmp_path / "a.yaml").write_text(f"steps:\n{ON_DESKTOP}- drop: {{link: desktop, frame: stop}}\n{SAY}")
    ran = anchorlab("test", "--no-gui", "--json", "--report", "r", "--junit", "j.xml", "a.yaml", cwd=tmp_path)
    words = "a.yaml:5: `drop` never met any `stop` frame on the link to desktop, so it had no effect"
    assert (ran.returncode, json.loads(ran.stdout)["scenarios"][0]["warnings"]) == (0, [words])
    for text in (ran.stderr, (tmp_path / "r" / "index.html").read_text("utf-8"), (tmp_path / "j.xml").read_text()):
        assert words in text


@pytest.mark.parametrize(
    ("steps", "warned"),
    [
        ("- drop: {link: desktop, frame: say, count: 9}\n- say: {surface: desktop, text: A}", ""),
        (f"- duplicate: {{link: desktop, frame: say}}\n- heal: desktop\n{SAY}", "`duplicate` never met"),
        (f"{SAY}- reorder: {{link: realm, frame: append}}", "`reorder` never met"),
        (f"- repeat: {{times: 3, steps: [duplicate: {{link: desktop, frame: say}}]}}\n{SAY}", "in 2 of its 3 runs"),
    ],
)
def test_only_what_met_no_frame_is_named(steps, warned):
    outcome = runner_for(steps).run()
    assert outcome.passed
    assert [warned in warning for warning in outcome.warnings] == ([True] if warned else [])


def test_the_explorer_and_the_shrinker_write_no_such_step():
    for seed in range(40):
        schedule = Schedule(seed)
        schedule.run()
        assert list(absent_surfaces(schedule.scenario.steps)) == []
    failing = runner_for("- launch: web\n- cut: web\n- cut: web-2\n- expect: {surface: web, connection: live}").scenario
    assert list(absent_surfaces(shrink(failing).steps)) == []
