import os
import shutil

import pytest
from tests.helpers.scenarios import ROOT

from anchorlab.fileio import partial_of
from anchorlab.scenario.checklist.checklist import EXAMPLE, RESULTS_NAME, Checklist, ChecklistError
from anchorlab.scenario.checklist.exports import checklist_page
from anchorlab.scenario.save.bundle import open_runner
from anchorlab.viewmodel.look import Look


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "用例 cases").mkdir()
    for number in (1, 2, 10):
        (folder / f"case {number}.yaml").write_text(f"title: <b>Case {number}</b>\nsteps:\n- launch: desktop\n")
    (folder / "case 3.yaml").write_text("steps:\n- lunch: desktop\n")
    (folder / "case 4.bug.zip").write_bytes(b"PK")
    (folder / "agent.yaml").write_text("name: Fern\n")
    shutil.copy(ROOT / "tests/fixtures/report-format-1.bug.zip", folder / "case 5.bug.zip")
    return folder


def statuses(checklist):
    return [checklist.status(index) for index in range(len(checklist.cases))]


def test_cases_come_in_counting_order_and_bad_files_are_passed_over(folder):
    checklist = Checklist(folder)
    assert [case.name.split(".")[0] for case in checklist.cases] == [f"case {n}" for n in (1, 2, 3, 4, 5, 10)]
    assert statuses(checklist) == ["open", "open", "bad", "bad", "open", "open"]
    assert checklist.cases[2].problem.startswith("case 3.yaml:2: there is no verb `lunch`")
    assert (checklist.next_open(1), checklist.next_open(5)) == (4, 0)


def test_results_outlive_the_process_and_a_second_lab(folder):
    one, other = Checklist(folder), Checklist(folder)
    one.judge(0, "pass")
    other.judge(1, "fail")
    one.set_note(1, "It flickers")
    again = Checklist(folder)
    assert (statuses(again)[:2], again.result(1).note, again.next_open()) == (["pass", "fail"], "It flickers", 4)


def test_a_verdict_knows_that_its_file_changed(folder):
    Checklist(folder).judge(0, "pass")
    assert not Checklist(folder).has_changed(0)
    (folder / "case 1.yaml").write_text("steps:\n- launch: web\n")
    assert Checklist(folder).has_changed(0)


def test_a_filed_report_does_not_become_a_case(folder):
    Checklist(folder).add_bug_report(0, folder / "case 5.bug.zip")
    assert len(Checklist(folder).cases) == 5


def test_starting_over_keeps_the_earlier_results(folder):
    checklist = Checklist(folder)
    checklist.set_note(0, "From Monday")
    assert "From Monday" in checklist.start_over().read_text()
    assert Checklist(folder).results == {}


@pytest.mark.parametrize(("content", "cause"), [("{", "is damaged"), ('{"format":3,"results":[]}', "newer")])
def test_results_that_cannot_be_read_are_left_alone(folder, content, cause):
    (folder / RESULTS_NAME).write_text(content)
    with pytest.raises(ChecklistError, match=cause):
        Checklist(folder)
    assert (folder / RESULTS_NAME).read_text() == content


@pytest.mark.parametrize(("number", "second", "tester"), [(1, "fail", ""), (2, "blocked", "QA")])
def test_every_format_of_results_opens_whole(tmp_path, number, second, tester):
    folder = shutil.copytree(EXAMPLE, tmp_path / "cases")
    shutil.copy(ROOT / f"tests/fixtures/checklist-results-format-{number}.json", folder / RESULTS_NAME)
    Checklist(folder).judge(2, "skipped")
    checklist = Checklist(folder)
    assert [checklist.status(index) for index in range(4)] == ["pass", second, "skipped", "open"]
    result = checklist.result(1)
    assert (result.note, result.finding, result.bug_reports) == ("It blinks", "count of web", ("blink.bug.zip",))
    assert (checklist.tester, "It blinks" in checklist_page(checklist, Look()).decode()) == (tester, True)


def test_a_verdict_that_was_not_stored_does_not_show(folder):
    checklist = Checklist(folder)
    partial_of(folder / RESULTS_NAME, os.getpid()).symlink_to("/dev/full")
    with pytest.raises(ChecklistError, match="No space left"):
        checklist.judge(0, "pass")
    assert checklist.status(0) == "open"


def test_a_folder_with_no_case_says_so(tmp_path):
    with pytest.raises(ChecklistError, match="There is no scenario"):
        Checklist(tmp_path)


def test_the_page_holds_every_result_as_text(folder):
    checklist = Checklist(folder)
    checklist.judge(0, "fail", "count of web")
    checklist.set_note(0, "<script>alert(1)</script>")
    page = checklist_page(checklist, Look()).decode()
    assert all(words in page for words in ("&lt;script&gt;", "count of web", "Failed · 1", "Bad file · 2", "lunch"))
    assert [tag for tag in ("<script", "<b>", "src=") if tag in page] == []


def test_the_example_passes_and_keeps_its_results_elsewhere():
    checklist = Checklist(EXAMPLE)
    checklist.judge(0, "pass")
    assert [open_runner(case.path).run().message for case in checklist.cases] == [""] * 6
    assert (Checklist(EXAMPLE).status(0), (EXAMPLE / RESULTS_NAME).exists()) == ("pass", False)
