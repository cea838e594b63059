"""`anchorlab test` as a script meets it: what it finds, prints and exits with."""

import pytest
from junitparser import JUnitXml
from tests.helpers.scenarios import anchorlab
from tests.helpers.screenshot_command import SMALL, run_json, write

PASSES = "steps: [launch: desktop]"
FAILS = "steps:\n  - launch: desktop\n  - expect: {surface: desktop, draft: <b>never</b>}\n"


def paths(printed):
    return [scenario["path"] for scenario in printed["scenarios"]]


def test_no_gui_skips_and_counts_screenshots_and_imports_no_qt(tmp_path):
    write(tmp_path, small=SMALL)
    done = anchorlab("test", "--no-gui", ".", PYTHONPROFILEIMPORTTIME="1", cwd=tmp_path)
    assert done.returncode == 0
    assert "2 screenshot steps skipped" in done.stdout
    assert "anchorlab.scenario.runner" in done.stderr
    assert "PySide6" not in done.stderr


def test_the_trace_is_the_same_with_and_without_windows(tmp_path):
    write(tmp_path, small=SMALL)
    [plain] = run_json(tmp_path, "--no-gui", ".", PYTHONHASHSEED="1")[1]["scenarios"]
    [windowed] = run_json(tmp_path, "--update", ".", PYTHONHASHSEED="2")[1]["scenarios"]
    assert plain["passed"] and windowed["passed"] and plain["violation"] is None
    assert (plain["trace_sha256"], plain["virtual_ms"]) == (windowed["trace_sha256"], windowed["virtual_ms"])


def test_a_failure_exits_1_and_a_bad_file_2_and_the_rest_still_run(tmp_path):
    write(tmp_path, a=FAILS, b=PASSES)
    assert run_json(tmp_path, "--no-gui", ".")[0] == 1
    write(tmp_path, aa="steps:\n  - lanch: desktop\n", ab="steps:\n  - say: {surface: web, text: Hi}\n")
    status, printed = run_json(tmp_path, "--no-gui", "--jobs", "2", "--junit", "out/junit.xml", ".")
    failed, misspelt, inapplicable, passed = printed["scenarios"]
    assert status == 2 and passed["passed"]
    assert failed["message"].startswith("a.yaml:3: ")
    assert misspelt["message"].startswith("aa.yaml:2: ") and "launch" in misspelt["message"]
    assert inapplicable["message"].startswith("ab.yaml:2: ")
    [suite] = JUnitXml.fromfile(str(tmp_path / "out/junit.xml"))
    assert (suite.tests, suite.failures, suite.errors) == (4, 1, 2)
    assert "<b>never</b>" in next(iter(suite)).result[0].text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["empty"], "no scenario was found"),
        (["nowhere"], "nowhere: no such file"),
        (["a.yaml", "--tag", "smoke"], "no scenario with the tag smoke"),
        (["a.yaml", "--shard", "3/2"], "I from 1 to N"),
        (["a.yaml", "--update"], "leave out --no-gui"),
        (["a.yaml", "--report", "a.yaml"], "a.yaml: File exists"),
    ],
)
def test_a_run_that_cannot_start_says_why(tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    write(tmp_path, a=PASSES)
    status, printed = run_json(tmp_path, "--no-gui", *arguments)
    assert status == 2 and printed["scenarios"] == [] and cause in printed["error"]


def test_agent_and_brand_files_are_not_scenarios_but_a_misspelt_scenario_is(tmp_path):
    folder = tmp_path / "我的 stories"
    folder.mkdir()
    write(folder, story=f"agents: nova.yaml\n{PASSES}", nova="name: Nova", spare="accent: '#FF8800'", slip="step: []")
    status, printed = run_json(tmp_path, "--no-gui", folder.name)
    assert status == 2
    assert paths(printed) == ["我的 stories/slip.yaml", "我的 stories/story.yaml"]


def test_tags_looks_and_shards_split_a_suite(tmp_path):
    write(tmp_path, a=f"tags: [Smoke]\n{PASSES}", b=PASSES, c=f"tags: [slow, smoke]\n{PASSES}")
    assert paths(run_json(tmp_path, "--no-gui", ".", "a.yaml", "--tag", "smoke")[1]) == ["a.yaml", "c.yaml"]
    looks = ("--theme", "light", "--theme", "dark", "--locale", "zh")
    shards = [run_json(tmp_path, "--no-gui", ".", *looks, "--shard", f"{n}/2")[1]["scenarios"] for n in (1, 2)]
    cases = sorted((each["path"], each["theme"], each["locale"]) for shard in shards for each in shard)
    assert cases == [(f"{name}.yaml", theme, "zh") for name in "abc" for theme in ("dark", "light")]


def test_doctor_names_a_missing_library_and_its_package(tmp_path, monkeypatch, capsys):
    from anchorlab.cli.doctor import command
    from anchorlab.testing import doctor

    assert anchorlab("doctor", cwd=tmp_path).returncode == 0
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(doctor, "debian_libraries", lambda: [("libabsent.so.9", "libabsent9")])
    with pytest.raises(SystemExit):
        command([])
    assert "libabsent.so.9 (Debian package libabsent9)" in capsys.readouterr().out
