import csv
import os

import pytest
from junitparser import JUnitXml
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from tests.helpers.scenarios import ROOT

from anchorlab.fileio import partial_of
from anchorlab.scenario.checklist.checklist import RESULTS_NAME, Checklist
from anchorlab.scenario.save.bundle import open_runner, read_bundle
from anchorlab.viewmodel.look import Look

CASE = """title: Case {number}
steps:
- launch: desktop
- start: {{surface: desktop, conversation: trip-{number}}}
- wait: settled
- {fault}: desktop
- pause: Look at number {number}
- {cure}: desktop
- wait: settled
- expect: {{surface: desktop, connection: {connection}}}
"""


def write_cases(folder, count, failing=()):
    folder.mkdir(exist_ok=True)
    for number in range(1, count + 1):
        fault, cure = (("crash", "launch"), ("cut", "heal"))[number % 2]
        connection = "down" if number in failing else "live"
        (folder / f"{number}.yaml").write_text(
            CASE.format(number=number, fault=fault, cure=cure, connection=connection)
        )
    return folder


def play_out(tester, number, ending="Its checks hold"):
    assert tester.case == f"{number}. Case {number}"
    tester.wait_for_state("Your turn")
    assert tester.text_of("case-text") == f"Look at number {number}"
    tester.press_alt(Qt.Key_G)
    tester.wait_for_state(ending)
    assert list(tester.world.monitor.by_conversation) == [("mira", f"trip-{number}")]


def pass_case(tester):
    tester.wait_for_state("Your turn")
    tester.click("pass")


def test_a_case_that_nobody_saw_cannot_be_passed(tester, tmp_path):
    (folder := write_cases(tmp_path / "cases", 4)).joinpath("2.yaml").write_text(
        "title: Case 2\nsteps:\n- pause: At once\n"
    )
    tester.open_cases(folder)
    tester.wait_for_state("Your turn")
    tester.double_click("pass")
    tester.wait_for_state("Your turn")
    assert tester.case == "2. Case 2"
    tester.press_alt(Qt.Key_P)
    tester.press_alt(Qt.Key_P)
    assert [Checklist(folder).status(index) for index in range(4)] == ["pass", "pass", "open", "open"]


def test_a_case_with_no_checks_does_not_say_that_they_hold(tester, tmp_path):
    (folder := tmp_path / "cases").mkdir()
    (folder / "look.yaml").write_text("steps:\n- launch: desktop\n")
    tester.open_cases(folder)
    tester.wait_for_state("with no checks")


def test_the_examples_check_what_they_say_has_happened(tester):
    tester.choose("menu", "example-checklist")
    tester.wait_for(lambda: tester.find("checklist"))
    tester.choose("case", "3")
    tester.wait_for_state("Your turn")
    tester.click("case-go-on")
    tester.wait_for_state("Its checks hold")
    assert tester.sees("desktop").messages == ("Plan Saturday", "Temples in the morning and the river at dusk.")


def test_thirty_cases_by_keyboard_with_a_bug_filed(tester, tmp_path):
    tester.open_cases(folder := write_cases(tmp_path / "cases", 30, failing=[7]))
    tester.lab.session.speed = 20
    for number in range(1, 31):
        if number != 7:
            play_out(tester, number)
            tester.press_alt(Qt.Key_P)
            continue
        play_out(tester, number, "It stopped on a failure")
        tester.press_alt(Qt.Key_F)
        QTest.keyClicks(tester.find("case-note"), "Still <live>")
        tester.click("report-bug")
        assert tester.text_of("report-note").startswith("Still <live>\n7.yaml:10: connection of desktop")
        tester.save_as(folder / "seven.bug.zip")
        QTest.keyClick(tester.find("case-note"), Qt.Key_Return)
    assert "All judged" in tester.reads("case-state")
    tester.click("export-checklist", "save")
    tester.give_file(tmp_path / "results")
    page = (tmp_path / "results.html").read_text("utf-8")
    assert all(words in page for words in ("Passed · 29", "Failed · 1", "Still &lt;live&gt;", "seven.bug.zip"))
    assert read_bundle(folder / "seven.bug.zip").manifest.verified
    assert open_runner(folder / "seven.bug.zip").run().failure == "expect"


def test_every_verdict_is_exported_with_the_tester_the_build_and_pictures(tester, tmp_path):
    tester.open_cases(write_cases(tmp_path / "cases", 5))
    pass_case(tester)
    tester.wait_for_state("Your turn")
    tester.press_alt(Qt.Key_K)
    assert tester.reads("case-state") == "Blocked"
    QTest.keyClicks(tester.find("case-note"), "=1+1 <b>\r")
    tester.click("skipped", "fail")
    for suffix in (".html", ".csv", ".xml"):
        tester.find("checklist").export_results.trigger()
        if suffix == ".html":
            tester.fill("tester", "测试组")
            tester.fill("build", "1.10")
        tester.choose("results-format", suffix)
        tester.click("save")
        tester.give_file(tmp_path / "out")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert all(words in page for words in ("Blocked · 1", "Skipped · 1", "测试组", "1.10", "=1+1 &lt;b&gt;"))
    assert ["data:image/jpeg;base64,/9j/" in case for case in page.split("<article")[1:4]] == [True, True, False]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["Verdict"] for row in rows] == ["Passed", "Blocked", "Skipped", "Failed", "To do"]
    assert (rows[1]["Note"], rows[1]["Tester"], rows[1]["Build"]) == ("'=1+1 <b>", "测试组", "'1.10")
    (suite,) = JUnitXml.fromfile(str(tmp_path / "out.xml"))
    assert (suite.tests, suite.failures, suite.skipped) == (5, 1, 3)
    assert {each.name: each.value for each in suite.properties()} == {"tester": "测试组", "build": "1.10"}


def test_results_and_a_half_typed_note_survive_a_restart(open_tester, tmp_path):
    folder, first = write_cases(tmp_path / "cases", 3), open_tester()
    first.open_cases(folder)
    pass_case(first)
    QTest.keyClicks(first.find("case-note"), "Half a tho")
    first.wait_for(lambda: Checklist(folder).result(1).note == "Half a tho")
    first.click("close-checklist")
    assert first.find("checklist") is None
    second = open_tester()
    second.open_cases(folder)
    assert (second.case, second.find("case-note").text()) == ("2. Case 2", "Half a tho")
    second.click("previous-case")
    assert second.find("pass").isChecked()


def test_starting_over_opens_every_case_again(tester, tmp_path):
    tester.open_cases(folder := write_cases(tmp_path / "cases", 2))
    pass_case(tester)
    pass_case(tester)
    tester.find("checklist").start_over.trigger()
    assert (tester.case, tester.reads("tally-open"), len(list(folder.glob("*.json")))) == ("1. Case 1", "2", 1)


def test_a_bad_file_is_shown_passed_over_and_can_be_mended(tester, tmp_path):
    folder = write_cases(tmp_path / "cases", 3)
    (folder / "2.yaml").write_text("steps:\n- lunch: web\n")
    tester.open_cases(folder)
    pass_case(tester)
    assert tester.case == "3. Case 3"
    tester.click("previous-case")
    assert "2.yaml:2: there is no verb `lunch`" in tester.text_of("case-text")
    assert not tester.find("pass").isEnabled()
    write_cases(folder, 3)
    tester.click("play-again")
    play_out(tester, 2)


def test_a_case_that_breaks_an_invariant_says_so(tester, tmp_path):
    story = (ROOT / "resources/stories/flaws/no-outbox.yaml").read_text("utf-8")
    steps = "\n".join(
        line for line in story.splitlines() if not any(w in line for w in ("violates", "caption", "pause"))
    )
    (folder := tmp_path / "cases").mkdir()
    (folder / "lost.yaml").write_text(steps, "utf-8")
    tester.open_cases(folder)
    tester.click("skip-ahead")
    tester.wait_for_state("It stopped on a failure")
    assert "once broke" in tester.text_of("case-text")


def test_the_panel_follows_the_look_and_notices_another_run(tester, tmp_path):
    tester.open_cases(write_cases(tmp_path / "cases", 2))
    tester.fill("case-note", "Kept")
    tester.click("clean-run")
    assert "Not playing" in tester.reads("case-state")
    tester.lab.set_look(Look("light", "zh"))
    assert (tester.reads("case-state"), tester.find("case-note").text()) == ("未在播放", "Kept")


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs a device that is always full")
def test_a_verdict_that_cannot_be_stored_says_so_and_stays(tester, tmp_path):
    tester.open_cases(folder := write_cases(tmp_path / "cases", 2))
    partial_of(folder / RESULTS_NAME, os.getpid()).symlink_to("/dev/full")
    pass_case(tester)
    assert (tester.case, tester.find("pass").isChecked()) == ("1. Case 1", False)
    assert "No space left" in tester.text_of("case-text")
    tester.click("pass")
    assert tester.case == "2. Case 2"


def test_the_example_opens_and_an_empty_folder_is_explained(tester, tmp_path):
    tester.choose("menu", "checklist")
    tester.give_file(tmp_path)
    tester.wait_for(lambda: "There is no scenario" in tester.reads())
    tester.click("cancel")
    tester.choose("menu", "example-checklist")
    tester.wait_for(lambda: tester.find("checklist"))
    assert tester.case == "1. The avatar crashes mid-reply"
