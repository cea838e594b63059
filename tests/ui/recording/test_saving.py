import zipfile

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QListView
from tests.helpers.recorded_run import SECRETS, saved_state

from anchorlab.scenario.expect import surface_shows
from anchorlab.scenario.format import Expect
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.save.bundle import open_runner
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.sim.actions import Cut, Drop, Say, Type
from anchorlab.sim.setup import Setup
from anchorlab.ui.recording import report_dialog
from anchorlab.viewmodel.look import Look


def listed_in(window):
    models = (view.model() for view in window.findChildren(QListView))
    return [model.index(row, 0).data() for model in models for row in range(model.rowCount())]


def crash_and_return(tester):
    tester.say("My seat is aisle")
    tester.wait(537)
    tester.click("crash")
    tester.wait(1_234)
    tester.click("launch")
    tester.wait(9_876)


def test_a_clicked_run_with_a_check_is_saved_and_passes(tester, tmp_path):
    crash_and_return(tester)
    tester.click("add-check")
    assert "My seat is aisle" in tester.text_of("value-messages")
    tester.click("tick-conversation", "tick-caught_up_by", "add-check")
    tester.click("add-check")
    QTest.keyClick(tester.find("check-subject"), Qt.Key_End)
    tester.click("tick-turns", "add-check")
    tester.choose("save", "save-scenario")
    tester.fill("scenario-title", "Seat: #1")
    tester.save_as(tmp_path / "座位")
    scenario = read_scenario(tmp_path / "座位.yaml")
    assert (scenario.title, run_scenario(scenario).message) == ("Seat: #1", "")
    assert [placed.step for placed in scenario.steps[-2:]] == [
        Expect("desktop", connection="live", messages=tester.sees("desktop").messages, caught_up_by="snapshot"),
        Expect(conversation="first", memory={"seat": "synced"}),
    ]
    assert not any(isinstance(placed.step, Type) for placed in scenario.steps)
    assert "座位.yaml" in tester.reads("message")


def test_a_check_needs_a_tick_and_values_that_can_be_read(tester):
    tester.click("add-check", "tick-conversation", "tick-connection")
    assert not tester.find("add-check").isEnabled()
    QTest.keyClick(tester.find("check-subject"), Qt.Key_End)
    tester.fill("value-turns", "finished")
    assert "one of: accepted, started" in tester.find("remark-turns").text()
    assert not tester.find("add-check").isEnabled()


def test_a_check_takes_what_should_be_there_while_rewound(tester, tmp_path):
    tester.say("First")
    tester.wait(4_000)
    between_ms = tester.world.clock.now_ms - 100
    tester.say("Second")
    tester.wait(4_000)
    tester.lab.run.seek(between_ms)
    tester.click("add-check")
    tester.fill("value-shows", "first")
    tester.fill("value-hides", "Second")
    assert tester.reads("check-verdict") == "Holds now"
    tester.fill("value-count", "1")
    assert (tester.find("remark-count").text(), tester.find("tick-messages").isChecked()) == ("Got: 2", False)
    tester.click("add-check")
    tester.choose("save", "save-scenario")
    tester.save_as(tmp_path / "one.yaml")
    scenario = read_scenario(tmp_path / "one.yaml")
    assert [each.step.verb for each in scenario.steps if each.step.verb in ("say", "expect")] == [
        "say",
        "expect",
        "say",
    ]
    assert run_scenario(scenario).message.endswith("count of desktop\n  expected: 1\n  found:    2")
    assert copied_steps(tester).startswith("Expected: Desktop · Number of messages: 1\nGot: 2\n")
    tester.click("cancel")
    tester.lab.run.set_bookmark(between_ms, "Here")
    history = tester.features.recent_runs.history
    history.save(tester.lab.run)
    history.flush()
    reopened = history.reopen(history.id_of(tester.lab.run))
    assert [step.at_ms for step in reopened.recording.steps if isinstance(step.step, Expect)] == [between_ms]
    assert [(each.at_ms, each.label) for each in reopened.bookmarks] == [(between_ms, "Here")]


def test_words_that_were_checked_in_chinese_replay_in_chinese(tester, tmp_path):
    tester.lab.set_look(Look(locale="zh"))
    tester.click("add-check")
    tester.fill("value-shows", "在线")
    assert tester.reads("check-verdict") == "现在成立"
    tester.click("add-check")
    tester.choose("save", "save-scenario")
    tester.save_as(tmp_path / "zh.yaml")
    assert run_scenario(read_scenario(tmp_path / "zh.yaml")).message == ""


def copied_steps(tester):
    tester.choose("save", "save-bug-report")
    tester.wait_for_replay()
    tester.click("copy-steps")
    return QGuiApplication.clipboard().text()


def test_a_report_says_what_broke_and_plays_past_it_to_its_end(tester, tmp_path):
    tester.lab.begin_clean(Setup(flaws=("resend-new-id",)))
    tester.wait(1_000)
    tester.lab.apply([Drop("desktop", "ack")])
    tester.say("Book it")
    tester.wait(9_000)
    tester.click("pause")
    tester.wait(3_000)
    tester.click("crash")
    run = tester.lab.run
    run.set_bookmark(run.violations[0].at_ms, "Twice")
    run.seek(run.violations[0].at_ms + 500)
    lines = copied_steps(tester).splitlines()
    assert lines[0] == "Expected: Each message is in the thread once, or visibly waits."
    assert lines[1].startswith("Got: “Book it” arrived twice, but it was sent once (Desktop, ")
    assert lines[3] == "Flaw: resend-new-id (A resend gets a new id)"
    assert lines[6] == "1. Open Desktop, Avatar in a new conversation, “First conversation”."
    assert ("send “Book it”" in lines[8], lines[9].endswith(": Twice"), "while rewound" in lines[10]) == (True,) * 3
    tester.fill("report-note", "It was booked twice")
    tester.save_as(path := tmp_path / "twice.bug.zip")
    tester.choose("menu", "open")
    tester.give_file(path)
    tester.wait(1_000)
    assert tester.text_of("report-says").startswith("It was booked twice\n\nExpected: ")
    assert not tester.world.surfaces
    play_to_the_end(tester)
    assert (tester.world.clock.now_ms, tester.sees("avatar").messages.count("Book it")) == (
        run.session.world.clock.now_ms,
        2,
    )
    assert (tester.world.is_running("desktop"), tester.lab.run.bookmarks[0].label) == (False, "Twice")


def play_to_the_end(tester):
    tester.click("go-on")
    tester.wait_for(lambda: "The report ends here" in tester.find("caption").text() or tester.wait(1_000))


def test_the_run_stands_still_behind_a_dialog(tester):
    tester.lab.session.paused = False
    tester.click("add-check")
    assert tester.lab.session.paused
    tester.click("cancel")
    assert not tester.lab.session.paused


def test_a_bug_report_is_copied_saved_and_played(tester, tmp_path):
    crash_and_return(tester)
    shown = surface_shows(tester.world, "desktop")
    tester.choose("save", "save-bug-report")
    tester.fill("report-note", "It <b>blinked</b>")
    tester.wait_for_replay()
    assert "Replays to the same state" in tester.reads("verdict")
    tester.click("copy-steps")
    copied = QGuiApplication.clipboard().text()
    assert all(words in copied for words in ("send “My seat is aisle”.", ". Crash Desktop.", "It <b>blinked</b>"))
    tester.save_as(tmp_path / "blink")
    with zipfile.ZipFile(path := tmp_path / "blink.bug.zip") as archive:
        assert archive.read("steps.txt").decode() == copied
        assert all(
            QImage.fromData(archive.read(f"screenshots/{n}.png")).width() > 200 for n in ("desktop", "avatar", "lab")
        )
    tester.choose("menu", "open")
    tester.give_file(path)
    play_to_the_end(tester)
    assert surface_shows(tester.world, "desktop") == shown


def test_other_conversations_stay_out_of_the_file_and_its_pictures(open_tester, tmp_path, monkeypatch):
    photographed = []

    class WatchedWindows(report_dialog.SurfaceWindows):
        def pictures(self):
            photographed.extend(listed_in(self.windows["desktop"]))
            return super().pictures()

    monkeypatch.setattr(report_dialog, "SurfaceWindows", WatchedWindows)
    (workspace := tmp_path / "mine.sqlite").write_bytes(saved_state())
    tester = open_tester(workspace, surfaces=("desktop",))
    tester.lab.surface_windows.windows["desktop"].resize(800, 530)
    tester.look()
    assert "Divorce" in " ".join(listed_in(tester.lab.surface_windows.windows["desktop"]))
    tester.choose("save", "save-bug-report")
    tester.wait_for_replay()
    assert tester.text_of("report-held") == "Kyoto trip · Mira · 2 saved messages"
    assert "1 other conversation is left out" in tester.find("left-out").text()
    tester.save_as(path := tmp_path / "a.bug.zip")
    with zipfile.ZipFile(path) as archive:
        assert [name for name in archive.namelist() if name.endswith(".png")] == ["screenshots/desktop.png"]
        everything = b"".join(map(archive.read, archive.namelist())) + " ".join(photographed).encode()
    assert "Kyoto trip" in " ".join(photographed)
    assert [secret for secret in SECRETS if secret.encode() in everything] == []


def test_a_start_that_only_a_report_can_hold_leads_to_one(open_tester, tmp_path):
    start = saved_state(lambda person: person.do(Cut("desktop"), Say("desktop", "Never sent")))
    (workspace := tmp_path / "mine.sqlite").write_bytes(start)
    tester = open_tester(workspace, surfaces=("desktop",))
    tester.choose("save", "save-scenario")
    tester.wait_for_replay()
    assert "Only a bug report can hold that start" in tester.reads("failure")
    assert not tester.find("save").isEnabled()
    tester.click("report-instead")
    tester.wait_for_replay()
    tester.click("with-screenshots")
    tester.save_as(path := tmp_path / "a.bug.zip")
    assert open_runner(path).run().passed
    assert b"screenshots/" not in path.read_bytes()


def test_a_place_that_cannot_be_written_loses_nothing(tester, tmp_path):
    (tmp_path / "file").touch()
    tester.choose("save", "save-bug-report")
    tester.fill("report-note", "Took me an hour")
    tester.save_as(tmp_path / "file" / "a.bug.zip")
    assert "It cannot be saved there" in tester.reads("failure")
    tester.save_as(path := tmp_path / "a.bug.zip")
    assert open_runner(path).scenario.about == "Took me an hour"


def test_what_was_written_is_not_dropped_unasked(tester):
    finished = []
    tester.lab.finished.connect(lambda: finished.append(True))
    tester.choose("save", "save-bug-report")
    QTest.keyClicks(tester.find("report-note"), "Took me an hour")
    tester.lab.quit()
    assert ("not saved yet" in tester.reads("failure"), tester.reads("cancel"), finished) == (True, "Discard", [])
    tester.click("cancel")
    assert (tester.sheet, finished) == (None, [True])
