import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QMenu, QWidget

from anchorlab.agents.profile import AgentProfile, Brand
from anchorlab.sim.actions import Close, Cut, EditRemote, Forget, Freeze, Heal, Join, Launch, Lock, Say, Start
from anchorlab.ui.automation.driver import perform, read
from anchorlab.ui.automation.qt_input import click, type_text
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import FONTS, RESOURCES
from anchorlab.viewmodel.visible_text import texts_on

CONTROL = Qt.KeyboardModifier.ControlModifier
BRANDED = RESOURCES / "stories" / "branded"


def make_conflict(rig):
    rig.run(Cut("realm")).exchange("800", "Noted.", remember={"budget": "800"})
    assert rig.shows("budget pending") and rig.shows("accepted")
    return rig.run(EditRemote("trip", "budget", "600"), Heal("realm"), 9000)


def test_a_newcomer_starts_a_conversation_from_the_picker(make_rig):
    rig = make_rig().run(Launch("desktop"), 100)
    assert rig.shows("Start a conversation")
    click(rig.find("new:kai"))
    assert rig.run(100).shows("Say hello to Kai")


def test_a_refused_id_stays_in_its_field(make_rig):
    rig = make_rig().run(Launch("desktop"), 100)
    click(rig.find("open-by-id"))
    type_text(rig.find("conversation-id"), "nowhere")
    QTest.keyClick(rig.find("conversation-id"), Qt.Key.Key_Return)
    assert rig.run(100).shows("There is no such conversation")
    click(rig.find("open-by-id"))
    assert rig.find("conversation-id").text() == "nowhere"
    click(rig.find("start-by-id"))
    assert read(rig.run(100).desktop).conversation == "nowhere"


def test_the_list_shows_previews_who_is_attached_and_what_is_unread(rig):
    def entry():
        return rig.desktop.conversations.index_of("join:mira/other").data(Qt.ItemDataRole.AccessibleTextRole)

    rig.run(Launch("desktop-2"), Start("desktop-2", "other"), Say("desktop-2", "Hi", reply="**Hello** you."))
    rig.run(Lock("desktop-2"), 3000)
    assert entry() == "other · Hello you. · Desktop 2 · Unread"
    perform(rig.desktop, Join("desktop", "other"))
    rig.run(100)
    assert entry() == "other · Hello you. · Desktop, Desktop 2"


def test_continue_on_launches_another_surface_into_the_conversation(rig):
    click(rig.exchange("Hi", "Hello.").find("continue-on"))
    menu = rig.desktop.findChild(QMenu)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center())
    assert read(rig.run(100).surface_windows.windows["avatar"]).messages == ("Hi", "Hello.")


def test_a_chip_leads_to_resolving_and_forgetting(rig):
    assert make_conflict(rig).shows("budget conflict")
    click(rig.find("chip:budget"))
    assert rig.run().shows("Another device has: 600")
    click(rig.find("keep-local:budget"))
    assert rig.run(3000).shows("budget synced")
    click(rig.find("forget:budget"))
    assert rig.run(3000).shows("budget forgotten")


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ((Start("desktop", "next"),), "Opening the conversation"),
        ((Cut("desktop"), 100, Start("desktop", "next")), "Waiting for a connection"),
        ((Cut("desktop"), 100, Say("desktop", "Hi")), "will send when back online"),
        ((Say("desktop", "Hi"),), "sending"),
        ((Say("desktop", "Hi"), Say("desktop", "More"), 200), "queued"),
        ((Say("desktop", "Hi", reply="a b", fail_after=0), 900), "The reply failed"),
        ((Close("desktop"), 100), "The conversation is closed"),
        ((Freeze("desktop"),), "This device is asleep"),
        ((Say("desktop", "Hi"), 100, Cut("desktop"), 3000, Heal("desktop"), 6000), "Replayed"),
    ],
)
def test_each_state_says_what_is_going_on(rig, steps, words):
    assert not rig.shows(words)
    assert rig.run(*steps).shows(words)
    assert any(words in text for text in texts_on(rig.session.world, "desktop", Look()))


def test_the_audience_switch_hides_the_technical_labels(rig):
    technical = ("stored", "synced", "SCRIPTED", "scripted", "Desktop")
    rig.exchange("Hi", "Hello.", remember={"seat": "aisle"})
    assert rig.shows("stored") and rig.shows("Desktop")
    rig.surface_windows.set_look(Look(audience=True))
    assert not any(map(rig.shows, technical))
    assert rig.shows("seat remembered")


def test_chinese_leaves_no_english_of_ours(make_rig):
    rig = make_rig(look=Look(locale="zh")).run(Launch("desktop"), Start("desktop", "旅行"), 100)
    click(rig.exchange("你好", "好。", think="想", remember={"座位": "过道"}).find("toggle-details"))
    rig.exchange("再说", "好的。", fail_after=1)
    words = "".join(read(rig.run(Cut("desktop"), 500).desktop).texts).replace("Mira", "").replace("Kai", "")
    assert not any(letter.isascii() and letter.isalpha() for letter in words), words


def test_a_brand_and_an_agent_dress_the_window(make_rig):
    brand = Brand("Sprout", BRANDED / "logo.svg", "#E8743B", FONTS / "JetBrainsMono-Regular.ttf")
    fern = AgentProfile("fern", "Fern", picture=BRANDED / "fern.svg")
    rig = make_rig(look=Look(brand=brand), agents=(fern,)).run(Launch("desktop"), Start("desktop", "pots", "fern"))
    row = rig.exchange("Hi", "Hello.").find("m1")
    assert rig.shows("Sprout") and rig.shows("Message Fern") and not rig.shows("MIRA")
    assert rig.find("title").fontInfo().family() == "JetBrains Mono"
    assert rig.find("logo").grab().toImage().pixelColor(4, rig.find("logo").height() // 2).name() == "#e8743b"
    assert rig.find("send").grab().toImage().pixelColor(4, 15).name() == "#e8743b"
    assert row.grab().toImage().pixelColor(2, row.bubble.height() - 13).red() == 255


def test_every_control_has_names_and_the_tab_key_reaches_it(rig, qtbot):
    click(make_conflict(rig).exchange("Again", "a b", fail_after=1).find("toggle-details"))
    window = rig.run().desktop
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    reached = set()
    for _ in range(60):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget().objectName())
    expected = {"composer", "send", "conversations", "open-by-id", "continue-on", "toggle-details", "thread", "retry"}
    assert expected | {"chip:budget", "keep-local:budget", "forget:budget", "close-conversation"} <= reached
    click(rig.find("open-by-id"))
    controls = [w for w in window.findChildren(QWidget) if isinstance(w, QAbstractButton | QLineEdit) and w.isVisible()]
    assert [w for w in controls if not (w.objectName() and w.accessibleName())] == []


def test_shortcuts_start_a_conversation_and_open_the_panels(rig, qtbot):
    rig.desktop.activateWindow()
    field = rig.desktop.composer.field
    qtbot.waitUntil(field.hasFocus)
    QTest.keyClick(field, Qt.Key.Key_K, CONTROL)
    assert rig.find("conversation-id").hasFocus()
    QTest.keyClick(rig.find("conversation-id"), Qt.Key.Key_Escape)
    assert rig.find("picker") is None and field.hasFocus()
    QTest.keyClick(field, Qt.Key.Key_N, CONTROL)
    assert read(rig.run(100).desktop).conversation == "chat-2"


def test_a_narrow_window_folds_its_list_behind_a_button(rig):
    rig.run(Start("desktop", "other"), 100).desktop.resize(360, 500)
    assert rig.run().find("conversations") is None
    perform(rig.desktop, Join("desktop", "trip"))
    assert read(rig.run(100).desktop).conversation == "trip"


def test_the_last_of_many_facts_can_be_reached(rig):
    for batch in range(10):
        rig.exchange("Hi", "Noted.", remember={f"key-{batch}{number}": "x" for number in range(10)})
    perform(rig.desktop, Forget("desktop", "key-99"))
    assert rig.run(3000).shows("key-99 forgotten")


def test_a_reply_that_wrote_very_many_facts_shows_a_few_chips_and_a_way_to_the_rest(rig):
    rig.exchange("Hi", "Noted.", remember={f"key-{number:02}": "x" for number in range(30)})
    assert rig.shows("key-10 synced") and not rig.shows("key-11") and rig.shows("19 more facts")
    click(rig.find("chip:"))
    assert rig.run().desktop.panel == "details"
