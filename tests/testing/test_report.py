import shlex

from PySide6.QtGui import QImage
from tests.helpers.scenarios import ON_DESKTOP, anchorlab, runner_for
from tests.helpers.screenshot_command import SMALL, write

from anchorlab.scenario.mismatch import marked, mismatch
from anchorlab.testing.difference import compare

FAILING = f"steps:\n{ON_DESKTOP}- expect: {{surface: desktop, count: 7}}\n"


def report_of(folder, *arguments):
    done = anchorlab("test", "--report", "report", *arguments, cwd=folder)
    assert "Traceback" not in done.stderr
    return (folder / "report" / "index.html").read_text("utf-8"), done


def test_a_long_list_is_narrowed_to_the_word_that_differs():
    wanted = [f"Message {number}: {'the ferry leaves at six and ' * 20}that is all" for number in range(40)]
    found = [*wanted[:19], wanted[19].replace("is all", "was all"), *wanted[20:]]
    assert mismatch(wanted, found).startswith("  item 20 of 40\n")
    assert [text for text, differs in marked(mismatch(wanted, found)) if differs] == ["is", "was"]
    assert "item 40 (40 expected, 39 found)" in mismatch(wanted, wanted[:-1])


def test_a_failure_in_repeat_names_its_round():
    steps = """
        - repeat:
            times: 5
            steps:
              - repeat: {times: 2, steps: [{wait: 1ms}]}
              - expect: {surface: desktop, hides: [Message 2]}
              - say: {surface: desktop, text: Message 2, reply: Ok}
    """
    assert runner_for(steps).run().message.endswith("in round 2 of 5 of the `repeat` at line 7")


def test_skipped_screenshots_get_no_tick_and_the_page_says_what_ran(tmp_path):
    write(tmp_path, a=SMALL, b=SMALL)
    page, _done = report_of(tmp_path, ".", "--no-gui", "--shard", "1/2")
    assert (page.count('<li class="skipped">'), "Everything passed" in page) == (2, False)
    assert all(words in page for words in ("anchorlab test --report report . --no-gui", "shard 1/2", "<time>20"))


def test_a_run_that_cannot_start_replaces_the_last_results(tmp_path):
    write(tmp_path, a="steps: [launch: desktop]")
    assert "Everything passed" in report_of(tmp_path, "a.yaml", "--no-gui", "--junit", "junit.xml")[0]
    page, done = report_of(tmp_path, "missing", "--no-gui", "--junit", "junit.xml")
    assert (done.returncode, "Everything passed" in page, "The run did not finish" in page) == (2, False, True)
    assert 'errors="1"' in (tmp_path / "junit.xml").read_text()


def test_the_step_that_stopped_the_run_is_listed_long_after_a_picture_failed(tmp_path):
    write(tmp_path, a=SMALL + "  - wait: 1ms\n" * 400 + "  - expect: {surface: desktop, count: 7}\n")
    page, _done = report_of(tmp_path, "a.yaml")
    assert (page.count('<li class="failed">'), page.count('<li class="left-out">')) == (3, 1)


def test_replay_brings_the_report_up_to_date_and_keeps_the_other_scenarios(tmp_path):
    write(tmp_path, a=FAILING, b=FAILING)
    page, done = report_of(tmp_path, ".", "--no-gui")
    assert "2 of 2 failed" in page
    write(tmp_path, a=FAILING.replace("7", "0"))
    replay = next(line for line in done.stdout.splitlines() if "replay:" in line)
    assert anchorlab(*shlex.split(replay)[2:], cwd=tmp_path).returncode == 0
    assert "1 of 2 failed" in (tmp_path / "report" / "index.html").read_text("utf-8")


def test_distant_changes_get_a_box_each():
    before = QImage(800, 500, QImage.Format.Format_RGB32)
    before.fill(0)
    after = before.copy()
    for x, y in ((10, 10), (14, 12), (700, 10), (700, 400)):
        after.setPixel(x, y, 0xFFFFFFFF)
    boxes = [box.getRect() for box in compare(before, after, 0).boxes]
    assert boxes == [(10, 10, 5, 3), (700, 10, 1, 1), (700, 400, 1, 1)]
