"""The history of runs, as a tester meets it."""

import sqlite3
import subprocess
import sys
import zlib

import pytest
from PySide6.QtCore import Qt
from tests.helpers.scenarios import ROOT

from anchorlab.scenario.recent_runs import store
from anchorlab.scenario.recent_runs.store import RunStore
from anchorlab.sim.actions import Delete, Say, Start


def reopen(person, qtbot, row=0):
    before = person.lab.run
    person.choose("menu", "recent-runs")
    person.find("runs").setCurrentRow(row)
    person.click("reopen")
    qtbot.waitUntil(lambda: person.lab.run is not before, timeout=60_000)


def chat(person, *texts):
    for text in texts:
        person.say(text)
        person.wait(3000)
    return person


def listed(person):
    person.choose("menu", "recent-runs")
    words = person.reads("runs")
    person.click("cancel")
    return words


def test_a_scratch_run_outlasts_a_quit_with_its_faults_checks_and_timeline(open_lab, loop, qtbot):
    first = chat(open_lab(), "my seat is aisle")
    first.click("node-avatar", "crash", "add-check", "add-check")
    first.fill_composer("half a thought")
    first.wait(500)
    checks = first.lab.run.recording.checks
    shown, marks = first.sees("desktop"), first.lab.run.event_log.marks
    loop.run(first.leave())

    second = open_lab()
    second.features.recent_runs.mention_last_run()
    assert "kept in Recent runs" in second.reads("message")
    assert "“my seat is aisle”" in listed(second)
    reopen(second, qtbot)
    assert (second.sees("desktop").messages, second.sees("desktop").draft) == (shown.messages, "half a thought")
    assert (second.lab.run.recording.checks, second.lab.run.event_log.marks) == (checks, marks)
    assert second.lab.session.paused and not second.world.is_running("avatar")


def test_a_run_is_written_as_it_goes(person, qtbot):
    chat(person, "hello")
    qtbot.waitUntil(lambda: [run.first_message for run in RunStore().listed()] == ["hello"], timeout=30_000)


def test_runs_and_stories_that_nobody_worked_on_are_not_kept(person):
    person.click("clean-run")
    person.features.stories.play(ROOT / "resources/stories/flaws/apply-duplicates.yaml")
    person.wait(3000)
    person.choose("menu", "recent-runs")
    assert "No runs yet" in person.reads()


@pytest.mark.parametrize("press_twice", [lambda p: p.double_click("clean-run"), lambda p: p.click(*["clean-run"] * 3)])
def test_new_clean_run_twice_keeps_the_run_before(person, press_twice):
    press_twice(chat(person, "hello"))
    person.choose("menu", "previous-run")
    assert person.sees("desktop").messages[0] == "hello"


def test_a_saved_run_reopens_as_scratch_and_leaves_the_workspace_alone(open_lab, qtbot, tmp_path):
    person = chat(open_lab(tmp_path / "saved.sqlite"), "one")
    person.lab.restart()
    chat(person, "two").click("clean-run")
    image = person.lab.workspace.image()
    reopen(person, qtbot)
    person.click("pause")
    chat(person, "three")
    assert (person.sees("desktop").messages[::2], person.reads("keeping")) == (("one", "two", "three"), "Scratch")
    assert person.lab.workspace.image() == image


def test_the_history_is_bounded_and_drops_the_oldest(person, monkeypatch):
    monkeypatch.setattr(store, "KEPT_RUNS", 3)
    for number in range(5):
        person.lab.apply([Say("desktop", f"run {number}")])
        person.click("clean-run")
    history = person.features.recent_runs.history
    assert [run.first_message for run in history.listed()] == ["run 4", "run 3", "run 2"]
    monkeypatch.setattr(store, "KEPT_BYTES", 100_000)
    for _ in range(2):
        person.lab.apply([Say("desktop", "long " * 3000)] * 4)
        person.click("clean-run")
    assert len(history.listed()) == 1


def test_a_damaged_history_is_named_and_can_be_cleared(person, qtbot):
    RunStore().path.parent.mkdir(parents=True, exist_ok=True)
    RunStore().path.write_bytes(b"not a database" * 100)
    chat(person, "hello")
    qtbot.waitUntil(lambda: "Recent runs cannot be written" in person.reads(), timeout=30_000)
    person.choose("menu", "recent-runs")
    assert "not a database" in person.reads("failure")
    person.click("remove-all", "confirm", "cancel")
    assert "“hello”" in listed(chat(person, "again"))


def test_a_long_draft_takes_its_own_room_and_not_that_of_every_key_press(person):
    for _ in range(3):
        person.type_on("word " * 40)
        person.features.recent_runs.history.save(person.lab.run)
    person.features.recent_runs.history.flush()
    assert sqlite3.connect(RunStore().path).execute("SELECT bytes FROM run").fetchone()[0] < 2_000


def history_bytes(person):
    person.features.recent_runs.history.flush()
    images = sqlite3.connect(RunStore().path).execute("SELECT image FROM start WHERE image NOT NULL").fetchall()
    return RunStore().path.read_bytes() + b"".join(zlib.decompress(image) for (image,) in images)


@pytest.mark.parametrize("way", ["surface", "dialog", "dialog during a scratch run", "command line"])
def test_deleting_a_conversation_erases_it_from_every_kept_run(open_lab, loop, qtbot, tmp_path, way):
    person = open_lab(path := tmp_path / "saved.sqlite")
    person.lab.apply([Start("avatar", "kept", title="Kept"), Say("avatar", "stays here")])
    person.lab.apply([Start("desktop", "zanzibar-id", title="zanzibar title")])
    chat(person, "my secret is zanzibar").click("add-check", "add-check")
    person.lab.restart()
    chat(person, "more about zanzibar").fill_composer("a zanzibar draft")
    person.lab.continue_from_here()
    chat(person, "zanzibar in a branch")
    if way != "dialog during a scratch run":
        person.choose("keeping", "saved")
        person.wait(1000)
    assert b"zanzibar" in history_bytes(person)

    if way == "surface":
        person.lab.apply([Delete("desktop")])
        person.wait(1000)
    elif way == "command line":
        loop.run(person.leave())
        command = "conversations", "zanzibar-id", "--delete", "--workspace", path
        subprocess.run([sys.executable, "-m", "anchorlab", *command], check=True)
        person = open_lab(path)
    else:
        person.choose("keeping", "conversations")
        rows = person.find("conversations")
        rows.setCurrentItem(*rows.findItems("zanzibar", Qt.MatchContains))
        person.click("delete", "confirm", "done")
    if person.lab.has_previous:  # it is still in memory, and must not write the words again
        person.choose("menu", "previous-run")
        person.lab.continue_from_here()
        chat(person, "zanzibar once more")
    person.click("clean-run")
    assert b"zanzibar" not in history_bytes(person)
    reopen(person, qtbot, row=len(RunStore().listed()) - 1)
    assert (person.sees("avatar").messages[0], person.lab.run.violations) == ("stays here", [])


def test_deleting_in_one_scratch_run_leaves_another_runs_conversation_of_that_name(person):
    chat(person, "hello").click("clean-run")
    chat(person, "other").lab.apply([Delete("desktop")])
    person.wait(1000)
    assert "“hello”" in listed(person) and "“other”" not in listed(person)
