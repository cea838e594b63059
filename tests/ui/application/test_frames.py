import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from tests.helpers.control_room import table_rows

from anchorlab.protocol.frames import Say
from anchorlab.sim import actions
from anchorlab.sim.setup import Setup
from anchorlab.ui.automation.qt_input import click
from anchorlab.viewmodel.look import Look


@pytest.fixture
def resent(person):
    """The answer to a message was dropped, so it was sent again."""
    person.lab.apply([actions.Drop("desktop", "ack")])
    person.say("=SUM(A1) please")
    person.wait(9_000)
    person.click("show-frames")
    return person


def rows(person):
    return [row[1:] for row in table_rows(person.find("frames-table"))]


def test_each_copy_of_a_request_has_its_own_answer_and_new_ones_join(resent):
    resent.choose("frames-message", "say")
    say = ["Desktop → Runtime", "say", "“=SUM(A1) please”"]
    assert rows(resent) == [[*say, "ack lost"], [*say, "ack · 30 ms"]]
    resent.lab.apply([actions.Blackhole("avatar")])
    resent.lab.apply([actions.Say("avatar", "into the void")])
    resent.wait(100)
    assert rows(resent)[2:] == [["Avatar → Runtime", "say", "“into the void”", "lost"]]
    resent.choose("frames-node", "Avatar")
    assert len(rows(resent)) == 1


def test_a_row_shows_its_frame_and_leads_to_its_answer(resent):
    resent.choose("frames-message", "say")
    table = resent.find("frames-table")
    click(table.viewport(), table.visualRect(table.model().index(1, 1)).center())
    assert '"text": "=SUM(A1) please"' in resent.find("frame-text").toPlainText()
    QTest.keyClick(table, Qt.Key_Return)
    assert rows(resent)[table.currentIndex().row()] == ["Runtime → Desktop", "ack", "", "to say"]
    assert resent.find("frame-summary").text().endswith("Runtime → Desktop · ack")


def test_a_search_is_exported_with_text_as_text(resent, qtbot, tmp_path):
    resent.lab.apply([actions.EditRemote("first", "=cmd|x", "1")])
    resent.wait(2_000)
    resent.fill("frames-search", "=CMD memory realm")
    qtbot.waitUntil(lambda: len(rows(resent)) == 1)
    resent.click("export-frames")
    resent.give_file(tmp_path / "found")
    with (tmp_path / "found.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["From"], row["Details"], row["Answer"], row["Took (ms)"].isdigit()) == (
        "Realm",
        "'=cmd|x = 1",
        "ack",
        True,
    )


def test_requests_alone_and_the_rows_of_a_rewound_instant_come_into_view(resent):
    table = resent.find("frames-table")
    say = next(mark for mark in resent.lab.run.event_log.in_order if isinstance(mark.item, Say))
    resent.lab.run.seek(say.at_ms)
    assert "=SUM(A1) please" in str(rows(resent)[table.rowAt(0) :][:8])
    resent.choose("frames-message", "*")
    assert {"say", "ack", "append"} <= (names := {row[1] for row in rows(resent)})
    assert "turn.text_delta" not in names


def test_the_table_follows_a_branch_and_a_language(resent):
    count = len(rows(resent))
    resent.lab.run.seek(resent.world.clock.now_ms - 8_990)
    resent.click("continue-from-here")
    assert 0 < len(rows(resent)) < count
    resent.lab.set_look(Look(locale="zh"))
    assert any("运行时" in row[0] for row in rows(resent))
    resent.click("show-map")
    assert resent.find("node-realm")


def test_an_arrow_can_be_clicked_half_way(person):
    person.say("hello")
    person.wait(3_000)
    mark = next(mark for mark in person.lab.run.event_log.marks["replication", "realm"])
    tail, head = person.point_on_timeline(mark.sent_ms, "runtime"), person.point_on_timeline(mark.at_ms, "realm")
    click(person.find("timeline"), (tail + head) / 2)
    assert person.find("timeline").picked is mark


def test_turns_of_two_conversations_both_show_on_the_runtime_lane(person):
    reply = "word " * 60
    person.lab.apply(
        [actions.Start("avatar", "other"), *(actions.Say(name, "Go", reply=reply) for name in ("desktop", "avatar"))]
    )
    person.wait(1_500)
    at = person.point_on_timeline(person.world.clock.now_ms - 400, "runtime")
    image = person.find("timeline").grab().toImage()
    colours = {image.pixelColor(at.x(), at.y() + down).name().upper() for down in range(-6, 7)}
    assert {Look().tokens.colour(tone).upper() for tone in ("anchor-0", "anchor-1")} <= colours


def test_realm_is_not_in_sync_during_a_conflict(person):
    person.lab.apply([actions.Cut("realm"), actions.EditRemote("first", "seat", "window")])
    person.say("my seat is aisle")
    person.wait(3_000)
    person.click("heal-all")
    person.wait(15_000)
    assert "1 conflict" in person.reads("node-realm")
    person.lab.apply([actions.Resolve("desktop", "seat", "remote")])
    person.wait(3_000)
    assert "in sync" in person.reads("node-realm")


def test_a_violation_is_told_in_the_language_of_the_lab(person):
    person.lab.begin_clean(Setup(flaws=("no-outbox",)))
    person.wait(200)
    person.lab.set_look(Look(locale="zh"))
    person.lab.apply([actions.Cut("desktop"), actions.Say("desktop", "{hello}")])
    assert "“{hello}”消失了，但它本应在对话中" in person.find("frame-summary").text().replace("\u200b", "")
