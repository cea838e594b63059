import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from anchorlab.sim import actions
from anchorlab.ui.automation.qt_input import click


@pytest.fixture
def person(open_lab, tmp_path):
    """On a saved workspace, after two exchanges. The second was streaming at `mid_reply_ms`."""
    person = open_lab(tmp_path / "saved.sqlite")
    person.say("hello")
    person.wait(3000)
    person.say("my seat is aisle")
    person.wait(600)
    person.mid_reply_ms = person.world.clock.now_ms
    person.wait(3000)
    return person


def test_dragging_takes_every_window_back(person):
    person.drag_timeline_to(person.mid_reply_ms)
    for name in ("desktop", "avatar"):
        assert person.sees(name).streaming.startswith("Noted.")
        assert len(person.sees(name).messages) == 3
    assert (person.find("recall").text(), person.reads("keeping")) == ("Nothing yet", "Saved · rewound")
    person.click("back-to-now")
    assert (len(person.sees("desktop").messages), person.reads("keeping")) == (4, "Saved")


def test_the_past_takes_no_message(person):
    person.drag_timeline_to(person.mid_reply_ms)
    recorded = list(person.lab.run.recording.actions)
    person.say("too late")
    assert person.lab.run.recording.actions == recorded
    assert not person.composer().isEnabled() or person.composer().isReadOnly()
    person.lab.surface_windows.windows["desktop"].close()
    assert (person.lab.run.recording.actions, "This is the past" in person.reads("message")) == (recorded, True)


def test_a_branch_is_scratch_and_leaves_the_saved_conversation_as_it_was(person):
    saved, image = person.sees("desktop").messages, person.lab.workspace.image()
    person.drag_timeline_to(person.mid_reply_ms)
    person.click("continue-from-here")
    assert (person.reads("keeping"), person.lab.session.paused) == ("Scratch", False)
    click(person.find("stop", person.lab.surface_windows.windows["desktop"]))
    person.wait(3000)
    assert person.sees("desktop").messages != saved
    assert person.lab.workspace.image() == image
    person.choose("menu", "saved")
    person.wait(200)
    assert (person.sees("desktop").messages, person.reads("keeping")) == (saved, "Saved")


def test_a_fault_in_the_past_lands_at_that_instant_of_a_branch(person):
    person.lab.run.seek(person.mid_reply_ms)
    person.click("node-runtime", "crash")
    last = person.lab.run.recording.actions[-1]
    assert (last.action, last.at_ms, person.reads("keeping")) == (
        actions.Crash("runtime"),
        person.mid_reply_ms,
        "Scratch",
    )


def test_a_clean_run_can_be_undone(open_lab):
    person = open_lab()
    person.say("hello")
    person.wait(3000)
    person.click("clean-run")
    person.wait(200)
    assert person.sees("desktop").messages == ()
    person.choose("menu", "previous-run")
    assert person.sees("desktop").messages[0] == "hello"


def test_a_click_shows_the_frame_and_can_rewind_to_it(person):
    mark = next(mark for mark in person.lab.run.event_log.marks["replication", "runtime"] if mark.tone == "ok")
    click(person.find("timeline"), person.point_on_timeline(mark.at_ms, "runtime"))
    assert person.find("frame-summary").text().endswith("Realm → Runtime · ack · accepted")
    assert '"outcome": "accepted"' in person.find("frame-text").toPlainText()
    person.click("rewind-to-here", "close-frame")
    assert person.lab.run.shown.world.clock.ticks == mark.ticks
    assert "seat" in person.reads("writes-synced")


def test_the_filter_hides_a_kind_and_a_lane(person):
    mark = next(mark for mark in person.lab.run.event_log.marks["replication", "realm"] if mark.tone == "pending")
    person.choose("filter", "replication")
    person.choose("filter", "avatar")
    click(person.find("timeline"), person.point_on_timeline(mark.at_ms, "realm"))
    assert (person.find("frame-text"), person.find("timeline").lanes()) == (None, ["desktop", "runtime", "realm"])


def test_the_timeline_works_from_the_keyboard(person):
    timeline = person.find("timeline")
    span_ms = timeline.viewport.span_ms
    for key in (Qt.Key_Plus, Qt.Key_Left, Qt.Key_Left, Qt.Key_Return):
        QTest.keyClick(timeline, key)
    assert timeline.viewport.span_ms < span_ms
    assert person.lab.run.past.world.clock.ticks == timeline.picked.ticks
    QTest.keyClick(timeline, Qt.Key_Home)
    assert person.sees("desktop").messages == ()
    QTest.keyClick(timeline, Qt.Key_End)
    assert len(person.sees("desktop").messages) == 4


def test_the_past_plays_at_the_chosen_speed_and_hands_over_to_the_present(person):
    run, end_ms = person.lab.run, person.world.clock.now_ms
    run.seek(person.mid_reply_ms - 3_000)
    person.choose("speed", "2.0")
    person.click("pause")
    person.wait(1_500)
    shown_ms = run.shown.world.clock.now_ms
    assert (shown_ms, person.world.clock.now_ms) == (pytest.approx(person.mid_reply_ms, abs=40), end_ms)
    assert person.sees("desktop").streaming.startswith("Noted.")
    person.click("pause")
    person.wait(500)
    assert run.shown.world.trace.sha256 == run.recording.world_at(shown_ms).trace.sha256
    person.click("pause")
    person.wait(2_000)
    assert (run.past, run.session.paused) == (None, False)


@pytest.mark.parametrize("was_paused", [False, True])
def test_back_to_now_resumes_a_run_that_was_playing(person, was_paused):
    person.lab.session.paused = was_paused
    person.drag_timeline_to(person.mid_reply_ms)
    person.drag_timeline_to(person.mid_reply_ms - 500)
    person.click("back-to-now")
    assert person.lab.session.paused == was_paused


def test_a_bookmark_is_set_found_again_and_removed(person):
    run = person.lab.run
    run.seek(person.mid_reply_ms)
    person.choose("bookmarks", "bookmark")
    person.fill("bookmark-label", "It blinks")
    person.click("save-bookmark", "back-to-now")
    person.choose("bookmarks", f"bookmark-{person.mid_reply_ms}")
    assert (run.shown.world.clock.now_ms, run.bookmark_here.label) == (person.mid_reply_ms, "It blinks")
    person.choose("bookmarks", "bookmark")
    person.click("remove-bookmark")
    assert run.bookmarks == ()
