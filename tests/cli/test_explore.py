import json

import pytest
from tests.helpers.scenarios import ROOT, anchorlab


def test_a_finding_is_saved_replays_and_is_the_same_with_more_jobs(tmp_path):
    runs = [
        anchorlab("explore", "--flaw", "no-heartbeat", "--jobs", jobs, "--out", tmp_path, "--json") for jobs in (1, 2)
    ]
    first, second = (json.loads(run.stdout)["finding"] for run in runs)
    assert ([run.returncode for run in runs], first) == ([1, 1], second)
    replayed = anchorlab("test", "--no-gui", "--json", first["path"])
    assert (replayed.returncode, json.loads(replayed.stdout)["scenarios"][0]["violation"]) == (1, "freshness")


def test_a_clean_search_ends_with_what_it_reached():
    run = anchorlab("explore", "--seeds", "0:10")
    assert run.returncode == 0
    assert all(words in run.stdout for words in ("Turn states", "Faults", "pending -> synced", "10 schedules"))


@pytest.mark.parametrize(
    ("option", "cause"), [(("--flaw", "no-outbx"), "`no-outbox`"), (("--seeds", "9:3"), "A below B")]
)
def test_bad_usage(option, cause):
    run = anchorlab("explore", *option)
    assert (run.returncode, cause in run.stderr) == (2, True)


def test_shrink_writes_a_shorter_scenario_and_refuses_one_that_passes(tmp_path):
    story = (ROOT / "resources" / "stories" / "flaws" / "no-outbox.yaml").read_text(encoding="utf-8")
    (tmp_path / "long.yaml").write_text(story.replace("violates: once\n", ""), encoding="utf-8")
    assert anchorlab("shrink", tmp_path / "long.yaml", "-o", tmp_path / "short.yaml").returncode == 0
    assert (tmp_path / "short.yaml").read_text(encoding="utf-8").count("\n  - ") == 3
    assert anchorlab("test", "--no-gui", tmp_path / "short.yaml").returncode == 1
    assert anchorlab("shrink", ROOT / "tests" / "scenarios" / "core" / "refusals.yaml").returncode == 2
