import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QAbstractButton, QApplication

from anchorlab.sim import actions
from anchorlab.ui.automation.qt_input import click, press_key


@pytest.mark.parametrize(
    ("node", "verb", "expected"),
    [
        ("avatar", "crash", actions.Crash("avatar")),
        ("runtime", "crash", actions.Crash("runtime")),
        ("realm", "crash", actions.Crash("realm")),
        ("desktop", "freeze", actions.Freeze("desktop")),
        ("desktop", "cut", actions.Cut("desktop")),
        ("realm", "blackhole", actions.Blackhole("realm")),
        ("avatar", "hold", actions.Hold("avatar")),
        ("realm", "delay", actions.Delay("realm", 2000)),
        ("avatar", "drop", actions.Drop("avatar", "event")),
        ("realm", "duplicate", actions.Duplicate("realm", "replicate")),
        ("desktop", "reorder", actions.Reorder("desktop", "event")),
    ],
)
def test_each_fault_is_two_clicks_while_paused_and_heal_all_undoes_it(person, node, verb, expected):
    person.click(f"node-{node}", verb)
    assert person.lab.run.recording.actions[-1].action == expected
    person.click("heal-all")
    person.wait(6000)
    assert not person.find("heal-all").isEnabled()
    assert person.sees("avatar").live and person.sees("desktop").live


def test_a_fault_takes_the_options_beside_it(person):
    person.choose("frame", "ack")
    person.choose("count", "3")
    person.choose("direction", "to-runtime")
    person.click("drop", "blackhole")
    wanted = [actions.Drop("desktop", "ack", 3), actions.Blackhole("desktop", "to-runtime")]
    assert person.world.links["desktop"].faults == wanted


def test_a_right_click_offers_a_nodes_faults(person):
    card = person.find("node-avatar")
    at = card.geometry().center()
    QApplication.sendEvent(card.parent(), QContextMenuEvent(QContextMenuEvent.Mouse, at, card.parent().mapToGlobal(at)))
    person.pick("cut")
    assert person.world.links["avatar"].faults == [actions.Cut("avatar")]


def test_the_map_tells_who_is_attached_and_who_is_behind(person):
    assert person.reads("anchor-mira-first") == "First conversation: Desktop, Avatar"
    person.click("node-avatar", "cut")
    person.say("hello")
    person.wait(5000)
    head = person.world.monitor.by_conversation["mira", "first"].sequence
    assert person.reads("node-avatar") == f"Avatar: cut · {head} behind"
    assert person.reads("node-desktop") == f"Desktop: live · #{head}"
    assert person.reads("anchor-mira-first") == "First conversation: Desktop"


def test_an_added_surface_joins_the_conversation(person):
    person.choose("add-surface", "desktop")
    person.wait(200)
    assert person.sees("desktop-2").conversation == "first"
    assert "live" in person.reads("node-desktop-2")


@pytest.mark.parametrize(("keep", "recalled"), [("local", "seat: aisle"), ("remote", "seat: <b>window</b>")])
def test_a_conflict_shows_both_sides_and_is_resolved_from_the_room(person, keep, recalled):
    person.click("node-realm", "hold")
    person.say("my seat is aisle")
    person.wait(3000)
    assert "attempt" in person.reads("writes-pending")
    person.click("edit-remote")
    person.fill("value", "<b>window</b>")
    person.click("apply", "heal")
    person.wait(3000)
    assert "aisle | Realm has <b>window</b>" in person.reads("writes-conflict")
    person.click(f"keep-{keep}")
    person.wait(3000)
    assert (person.find("recall").text(), person.find("write-seat").parent().objectName()) == (
        recalled,
        "writes-synced",
    )


def test_a_conflict_is_resolved_even_with_every_surface_gone(person):
    person.say("my seat is aisle")
    person.lab.apply([actions.Hold("realm")])
    person.wait(3000)
    person.lab.apply([actions.EditRemote("first", "seat", "window"), actions.Heal("realm")])
    person.wait(3000)
    person.lab.apply([actions.Quit("desktop"), actions.Quit("avatar")])
    person.click("keep-remote")
    person.wait(1000)
    assert person.find("recall").text() == "seat: window"


def test_a_key_is_barred_from_its_card(person):
    person.say("my passport is X123")
    person.wait(3000)
    click(person.find("more", person.find("write-passport")))
    person.pick("bar-key")
    person.wait(1000)
    assert "moderation" in person.reads("writes-invalidated")
    assert person.find("recall").text() == "Nothing yet"


def test_a_trigger_crashes_the_runtime_between_its_commit_and_the_ack(person):
    person.click("triggers")
    person.choose("on", "runtime")
    person.choose("do", "crash")
    person.choose("at", "turn.accepted")
    person.click("arm")
    assert person.reads("triggers").startswith("1 armed")
    sent_ms = person.world.clock.now_ms
    person.say("hello")
    person.wait(1000)
    crash = person.lab.run.recording.actions[-1]
    assert (crash.action, crash.at_ms - sent_ms) == (actions.Crash("runtime"), 15)
    assert person.reads("message") == "At turn.accepted, Runtime: crashed"


def test_a_trigger_can_be_disarmed(person):
    person.click("triggers", "arm", "triggers", "disarm")
    person.say("hello")
    person.wait(3000)
    assert len(person.sees("desktop").messages) == 2


def test_step_goes_to_the_next_frame_and_speed_is_chosen(person):
    sent_ms = person.world.clock.now_ms
    person.say("hello")
    person.click("step")
    assert person.world.clock.now_ms == sent_ms + 15
    person.choose("speed", "0.1")
    assert (person.lab.session.speed, person.lab.session.paused) == (0.1, True)


def test_a_flaw_trips_an_invariant_which_pauses_the_run_at_its_frame(person):
    person.click("flaws", "apply-duplicates")
    person.choose("busy", "reject")
    person.click("start")
    person.wait(200)
    assert person.reads("design") == "apply-duplicates · busy: reject"
    person.choose("frame", "turn.text_delta")
    person.click("duplicate")
    person.say("hello")
    person.wait(5000)
    violation = person.world.monitor.violations[0]
    assert (person.lab.session.paused, person.world.clock.now_ms) == (True, violation.at_ms)
    person.wait(1000)
    assert person.world.clock.now_ms == violation.at_ms
    assert person.reads("invariants").startswith("prefix broke")
    assert "turn.text_delta" in person.find("frame-text").toPlainText()

    person.click("pause")
    person.wait(5000)
    person.click("invariants", "go-to-prefix")
    assert person.lab.run.shown.world.clock.now_ms == violation.at_ms < person.world.clock.now_ms


def test_every_control_has_a_name_and_a_place_in_the_tab_order(person):
    person.say("my seat is aisle")
    person.wait(3000)
    pills = ("badge", "message", "design")
    buttons = [
        b for b in person.lab.room.findChildren(QAbstractButton) if b.isVisible() and b.objectName() not in pills
    ]
    assert len(buttons) > 30
    assert [b for b in buttons if not (b.objectName() and b.accessibleName() and b.focusPolicy() & Qt.TabFocus)] == []
    press_key(person.find("node-realm"), Qt.Key_Space)
    assert person.find("chosen-node").text() == "Realm"
