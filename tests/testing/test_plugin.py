"""The pytest plugin, in projects of its own."""

import re
import subprocess
import sys

from tests.helpers.scenarios import ROOT, anchorlab
from tests.helpers.screenshot_command import SMALL, STORY, baseline, write

FIXTURE_TESTS = """
from PySide6.QtCore import Qt

def test_by_steps_and_by_hand(lab, qtbot):
    lab.configure(theme="light")
    lab.launch("desktop")
    lab.launch("web")
    lab.start("desktop", "trip")
    lab.say("desktop", "Hello", reply="No: 007", remember={"seat": "aisle"})
    lab.wait("settled")
    lab.join("web", "trip")
    qtbot.keyClicks(lab.window("desktop").composer.field, "And you")
    qtbot.keyClick(lab.window("desktop").composer.field, Qt.Key.Key_Return)
    lab.wait(event="turn.accepted", surface="desktop")
    lab.wait("100ms")
    lab.expect(surface="web", messages=["Hello", "No: 007", "And you"])
    lab.screenshot("both")

def test_a_wrong_expectation(lab):
    lab.launch("avatar")
    lab.expect(surface="avatar", draft="never typed")

def test_a_misspelt_field(lab):
    lab.say("avatar", "Hi", repli="Hello")
"""


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout


def test_it_does_nothing_in_a_project_that_does_not_use_it(tmp_path):
    write(tmp_path, pipeline="steps:\n  - script: make\n  - launch: rocket\n")
    (tmp_path / "test_own.py").write_text(
        "import sys, pytest\n"
        "@pytest.fixture\n"
        "def lab(): return 'theirs'\n"
        "def test_own(lab):\n"
        "    loaded = {name for name in sys.modules if name.startswith(('PySide6', 'anchorlab'))}\n"
        "    assert (lab, loaded) == ('theirs', {'anchorlab', 'anchorlab.pytest_plugin'})\n"
    )
    assert " 1 passed in" in run_pytest(tmp_path, "-p", "no:pytest-qt")  # pytest-qt imports Qt by itself


def test_two_xdist_workers_match_the_commands_baselines_and_share_a_report(tmp_path):
    write(tmp_path, a=STORY, b=STORY, c=SMALL, nova="name: Nova")
    assert anchorlab("test", ".", "--update", cwd=tmp_path).returncode == 0
    write(tmp_path, c=SMALL.replace("six", "sip"))
    printed = run_pytest(tmp_path, "-n", "2", "-v", "--anchorlab-report", "report", "-o", "anchorlab_scenarios=.")
    assert "1 failed, 2 passed" in printed and "[gw0]" in printed and "[gw1]" in printed
    assert "c.yaml:8: screenshot `answered` of desktop" in printed
    assert "1 of 3 failed" in (tmp_path / "report/index.html").read_text("utf-8")


def test_the_example_in_the_docs_passes(tmp_path):
    [example] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/automation.md").read_text("utf-8"))
    (tmp_path / "test_example.py").write_text(example)
    assert " 1 passed in" in run_pytest(tmp_path, "--anchorlab-update")


def test_the_fixture_drives_real_windows(tmp_path):
    (tmp_path / "test_lab.py").write_text(FIXTURE_TESTS)
    printed = run_pytest(tmp_path, "--anchorlab-report", "report")
    assert "3 failed" in printed and "there is no baseline yet" in printed
    assert "test_lab.py:21: draft of avatar" in printed and "Did you mean `reply`?" in printed
    assert anchorlab("accept", "report", cwd=tmp_path).returncode == 0
    assert baseline(tmp_path, "test_lab.test_by_steps_and_by_hand", "both-web", "light-en").exists()
    assert "2 failed, 1 passed" in run_pytest(tmp_path, "-n", "2")


def test_a_fault_on_the_link_of_no_surface_fails_a_file_and_a_fixture_test(tmp_path):
    write(tmp_path, a="steps:\n- launch: web\n- cut: web-2\n")
    (tmp_path / "test_lab.py").write_text(
        "def test_cut(lab):\n    lab.cut('avatar')\ndef test_drop(lab):\n    lab.drop('realm', 'append')\n"
    )
    printed = run_pytest(tmp_path, "--anchorlab-no-gui")
    assert "2 failed, 1 passed, 1 warning" in printed
    assert "a.yaml:3: no step launches or connects web-2" in printed
    assert "test_lab.py:2: no step launches or connects avatar" in printed
    assert "test_lab.py:4: `drop` never met any `append` frame" in printed
