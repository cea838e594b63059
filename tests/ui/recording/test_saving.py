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
from anchorlab.sim.actions import Cut, Say, Type
from anchorlab.ui.recording import report_dialog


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
    assert "“My seat is aisle”" in tester.find("value-messages").text()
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


def test_a_check_needs_a_tick_and_the_present(tester):
    tester.click("add-check", "tick-conversation", "tick-connection")
    assert not tester.find("add-check").isEnabled()
    tester.click("cancel")
    tester.lab.run.seek(tester.world.clock.now_ms - 100)
    tester.click("add-check")
    assert (tester.sheet, tester.lab.run.recording.checks) == (None, [])
    assert "Return to the present" in tester.reads("message")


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
    tester.click("go-on")
    tester.wait_for(lambda: tester.features.stories.playback.player.outcome or tester.wait(500))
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
