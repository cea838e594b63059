from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from anchorlab.sim.actions import Crash, Cut, Heal, Join, Launch, Say, Start
from anchorlab.ui.automation.driver import read
from anchorlab.ui.automation.qt_input import click, type_text


def compose(field, preedit="", commit=""):
    event = QInputMethodEvent(preedit, [])
    event.setCommitString(commit)
    QApplication.sendEvent(field, event)


def test_enter_sends_and_shift_enter_breaks_the_line(rig):
    field = rig.desktop.composer.field
    QTest.keyClick(field, Qt.Key.Key_Return)
    QTest.keyClicks(field, "one")
    QTest.keyClick(field, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClicks(field, "two")
    assert rig.client.draft == "one\ntwo"
    for _twice in range(2):
        QTest.keyClick(field, Qt.Key.Key_Return)
    shown = read(rig.run(100).desktop)
    assert (shown.messages, shown.draft, shown.refused) == (("one\ntwo",), "", ())


def test_enter_never_sends_during_a_composition(rig):
    field = rig.desktop.composer.field
    QTest.keyClicks(field, "Hi ")
    compose(field, "nihao")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert read(rig.run(100).desktop).messages == ()
    compose(field, commit="你好")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert read(rig.run(100).desktop).messages == ("Hi 你好",)


def test_a_banner_and_a_reconnect_disturb_no_composition_draft_or_focus(rig, qtbot):
    field = rig.desktop.composer.field
    rig.desktop.activateWindow()
    qtbot.waitUntil(field.hasFocus)
    QTest.keyClicks(field, "ab")
    QTest.keyClick(field, Qt.Key.Key_Left)
    compose(field, "ni")
    assert rig.run(Cut("desktop"), 1000).shows("Connection lost")
    assert not rig.run(Heal("desktop"), Crash("runtime"), Launch("runtime"), 9000).shows("Connection lost")
    assert field.hasFocus()
    assert field.textCursor().block().layout().preeditAreaText() == "ni"
    compose(field, commit="你")
    assert rig.client.draft == "a你b"


def test_each_conversation_keeps_its_draft_through_a_crash(rig):
    type_text(rig.desktop.composer.field, "for the trip")
    assert read(rig.run(Start("desktop", "other"), 100).desktop).draft == ""
    rig.run(Join("desktop", "trip"), 100, Crash("desktop"), Launch("desktop"))
    assert read(rig.desktop).draft == "for the trip"


def test_a_refused_message_goes_back_into_the_composer_whole(rig):
    text = "x" * 70_000
    type_text(rig.desktop.composer.field, text)
    click(rig.find("send"))
    assert rig.run(100).shows("at most 65,536 characters")
    click(rig.find("edit:2"))
    shown = read(rig.run().desktop)
    assert (shown.draft, shown.refused) == (text, ())


def test_stop_keeps_the_text_so_far_and_retry_answers_again(rig):
    assert rig.find("stop") is None
    click(rig.run(Say("desktop", "Hi", reply="One two three", pace=1), 600).find("stop"))
    assert rig.run(100).shows("stopped")
    click(rig.exchange("Again", "Four five", fail_after=1).find("retry"))
    assert [text.strip() for text in read(rig.run(3000).desktop).messages] == ["Hi", "One", "Again", "Four five"]
