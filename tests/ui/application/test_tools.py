"""Locks, questions, tools and follow-ups in the control room."""

from anchorlab.protocol.content import FollowUp, Tool
from anchorlab.sim.actions import Approve, Say
from anchorlab.sim.flaws import FLAWS
from anchorlab.sim.invariants.monitor import INVARIANT_NAMES
from anchorlab.ui.automation.qt_input import click
from anchorlab.viewmodel.control_room.labels import flaw_words, invariant_rules
from anchorlab.viewmodel.look import Look

BOOKING = Say(
    "desktop",
    "Book the inn",
    reply=(Tool(name="book", label="Booking the inn", ask="Shall I book it?", result="Booked"), "Done."),
    follow_up=FollowUp(60_000, "Pack your bag."),
)


def test_every_flaw_and_invariant_has_its_words():
    assert (set(flaw_words(Look())), set(invariant_rules(Look()))) == (set(FLAWS), set(INVARIANT_NAMES))


def test_a_surface_is_locked_and_unlocked_from_the_map(person):
    person.click("node-avatar")
    person.double_click("lock")
    assert person.world.surfaces["avatar"].client.locked
    assert "locked" in person.reads("node-avatar")
    person.wait(1000)
    person.click("unlock")
    (span,) = person.lab.run.event_log.faults["avatar"]
    assert ("live" in person.reads("node-avatar"), span.end_ms - span.at_ms) == (True, 1000)


def test_a_question_its_tool_and_a_follow_up_are_told_on_the_map_and_the_timeline(person):
    assert "tools" not in person.find("timeline").lanes()
    person.lab.apply([BOOKING])
    person.wait(3000)
    asking_ms = person.world.clock.now_ms - 1000
    assert "asks: Shall I book it?" in person.reads("anchor-mira-first")
    person.lab.apply([Approve("avatar")])
    person.wait(500)
    assert "runs: Booking the inn" in person.reads("anchor-mira-first")
    person.wait(2000)
    assert "follow-up in 0:5" in person.reads("anchor-mira-first")
    click(person.find("timeline"), person.point_on_timeline(asking_ms, "tools"))
    assert person.find("frame-summary").text().endswith("asks: Shall I book it?")

    person.wait(62_000)
    marks = person.lab.run.event_log.marks["tool", "tools"]
    assert ([mark.tone for mark in marks[:3]], marks[3].item.turn.follow_up) == (["pending", "accent", "ok"], True)
    person.lab.run.seek(asking_ms)
    assert "asks: Shall I book it?" in person.reads("anchor-mira-first")
    person.click("continue-from-here")
    assert [span.end_ms for track in person.lab.run.event_log.calls.values() for span in track] == [None]


def test_a_frozen_surfaces_message_waits_for_the_thaw(person):
    person.click("freeze")
    person.lab.apply([Say("desktop", "Hi", reply="Hello")])
    person.wait(3000)
    assert person.sees("avatar").messages == ()
    person.click("thaw")
    person.wait(3000)
    assert person.sees("avatar").messages == person.sees("desktop").messages == ("Hi", "Hello")
