"""Baselines from first run to review: missing, written, changed, damaged, accepted."""

import json
import shutil

import pytest
from PySide6.QtGui import QImage
from tests.helpers.scenarios import anchorlab
from tests.helpers.screenshot_command import SMALL, baseline, run_json, verdicts, write


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    write(folder, small=SMALL)
    status, printed = run_json(folder, ".")
    assert status == 1 and set(verdicts(printed["scenarios"][0]).values()) == {"missing"}
    assert not (folder / "__screenshots__").exists()
    assert run_json(folder, ".", "--update")[0] == 0
    return folder


@pytest.fixture
def suite(recorded, tmp_path):
    shutil.copytree(recorded, tmp_path, dirs_exist_ok=True)
    return tmp_path


def check(suite, *arguments):
    status, printed = run_json(suite, ".", *arguments)
    return status, printed["scenarios"][0]


def edit(path, change):
    image = QImage(str(path))
    assert (change(image) or image).save(str(path))


def test_one_letter_fails_and_update_rewrites_only_that_picture(suite):
    untouched = baseline(suite, "small", "empty-desktop").stat()
    write(suite, small=SMALL.replace("six", "sip"))
    status, scenario = check(suite)
    assert status == 1 and verdicts(scenario) == {"empty-desktop": "same", "answered-desktop": "changed"}
    assert scenario["message"].startswith("small.yaml:8: screenshot `answered` of desktop")
    assert verdicts(check(suite, "--update")[1]) == {"empty-desktop": "same", "answered-desktop": "written"}
    assert baseline(suite, "small", "empty-desktop").stat().st_ino == untouched.st_ino
    assert check(suite)[0] == 0


def test_one_level_of_one_pixel_fails_unless_tolerated(suite):
    edit(baseline(suite, "small", "empty-desktop"), lambda image: image.setPixel(400, 90, image.pixel(400, 90) ^ 1))
    assert "1 pixel differs, within 1x1 at (400, 90)" in check(suite)[1]["message"]
    for option in ("--tolerance", "--tolerance-pixels"):
        status, scenario = check(suite, option, "1")
        assert status == 0 and verdicts(scenario)["empty-desktop"] == "tolerated"


def test_a_baseline_that_was_only_recompressed_still_matches(suite):
    edit(baseline(suite, "small", "empty-desktop"), lambda image: image.setText("Comment", "optimised"))
    assert check(suite)[0] == 0


def test_damaged_and_wrong_sized_baselines_name_their_cause(suite):
    def from_another_qt(image):
        smaller = image.copy(0, 0, 100, 50)
        smaller.setText("Software", "Qt 6.5.0 on arm64")
        return smaller

    edit(baseline(suite, "small", "empty-desktop"), from_another_qt)
    damaged = baseline(suite, "small", "answered-desktop")
    whole = damaged.read_bytes()
    damaged.write_bytes(whole[:2000] + bytes(100) + whole[2100:])
    status, scenario = check(suite)
    assert status == 1 and verdicts(scenario) == {"empty-desktop": "resized", "answered-desktop": "corrupt"}
    assert "the baseline is 100x50" in scenario["message"] and "drawn by Qt 6.5.0 on arm64" in scenario["message"]


def test_orphans_are_listed_and_kept(suite):
    shutil.copytree(suite / "__screenshots__/small", suite / "__screenshots__/deleted")
    write(suite, small=SMALL.replace("  - screenshot: answered\n", ""))
    status, printed = run_json(suite, ".", "--update")
    left = [("deleted", "answered-desktop"), ("deleted", "empty-desktop"), ("small", "answered-desktop")]
    assert status == 0
    assert [suite / orphan for orphan in printed["orphans"]] == [baseline(suite, *each) for each in left]
    assert all(baseline(suite, *each).exists() for each in left)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("screenshot: ../outside", "cannot name a screenshot"),
        ("screenshot: Empty", "mpty"),
        ("screenshot: {name: more, windows: [web]}", "web has no window"),
    ],
)
def test_a_screenshot_that_cannot_be_taken_is_bad_input(suite, step, cause):
    write(suite, small=f"{SMALL}  - {step}\n")
    status, scenario = check(suite, "--update")
    assert status == 2 and scenario["message"].startswith("small.yaml:9: ") and cause in scenario["message"]


def test_a_missing_glyph_is_reported(suite):
    write(suite, small=SMALL.replace("Hello", "你好 👋 ᚠ"))
    [warning] = check(suite, "--update")[1]["warnings"]
    assert warning.startswith("small.yaml:8: missing glyph for U+16A0 RUNIC LETTER FEHU FEOH FE F.")


def test_the_report_leads_with_the_failure_and_keeps_text_as_text(suite):
    write(
        suite,
        a="steps: [launch: desktop]",
        small=SMALL.replace("Hello", "<script>x</script>") + "  - expect: {surface: desktop, count: 9}\n",
    )
    run_json(suite, ".", "--report", "report")
    page = (suite / "report/index.html").read_text("utf-8")
    assert page.index("small.yaml") < page.index("a.yaml")
    assert "<script>x" not in page and "&lt;script&gt;x" in page
    for part in (
        "Expected",
        "Actual",
        "Difference",
        'type="range"',
        "Every window at the",
        "anchorlab test small.yaml",
    ):
        assert part in page
    assert page.count('<li class="failed">') == 2
    assert "http" not in page.replace("http-equiv", "").partition("base64")[0] and 'src="images/' not in page


def test_accept_adopts_named_or_all_pictures_of_a_report(suite):
    write(suite, small=SMALL.replace("trip", "tour"))
    assert check(suite, "--report", "report")[0] == 1
    unknown = anchorlab("accept", "report", "nothing", cwd=suite)
    assert unknown.returncode == 2 and "small/empty-desktop" in unknown.stderr
    assert anchorlab("accept", "report", "empty", cwd=suite).returncode == 0
    assert verdicts(check(suite)[1]) == {"empty-desktop": "same", "answered-desktop": "changed"}
    assert anchorlab("accept", "report", cwd=suite).returncode == 0
    assert check(suite)[0] == 0


def test_accept_writes_nothing_from_a_damaged_report(suite):
    before = baseline(suite, "small", "empty-desktop").read_bytes()
    write(suite, small=SMALL.replace("trip", "tour"))
    check(suite, "--report", "report")
    manifest = suite / "report/accept.json"
    candidates = json.loads(manifest.read_text())
    (suite / "report/images" / candidates[-1]["image"]).write_bytes(b"cut short")
    assert "missing or damaged" in anchorlab("accept", "report", cwd=suite).stderr
    manifest.write_text(json.dumps([candidates[0] | {"name": "../../outside"}]))
    assert anchorlab("accept", "report", cwd=suite).returncode == 2
    assert baseline(suite, "small", "empty-desktop").read_bytes() == before
    assert not list(suite.rglob("outside*"))
