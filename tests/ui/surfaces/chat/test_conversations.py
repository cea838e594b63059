"""Finding, starting, renaming, closing and deleting conversations, and what waits in them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from anchorlab.agents.profile import Brand
from anchorlab.sim.actions import Close, Delete, Freeze, Join, Launch, Leave, Say, Start
from anchorlab.ui.automation.driver import read
from anchorlab.ui.automation.qt_input import click, press_key, type_text
from anchorlab.viewmodel.look import Look

LONG_REPLY = "This sentence takes a good while to say aloud, and a moment to write."


def click_in_list(rig, control_id):
    listing = rig.desktop.conversations
    click(listing.viewport(), listing.visualRect(listing.index_of(control_id)).center())


def choose(rig, control_id):
    if rig.desktop.panel != "details":
        click(rig.find("toggle-details"))
    click(rig.run().find(control_id))
    return rig.run()


def test_a_double_click_on_new_conversation_makes_one_and_its_first_message_names_it(rig):
    for pause_ms in (None, 0, 20, 300):
        click_in_list(rig, "new:mira")
        if pause_ms is not None:
            rig.run(pause_ms)
    shown = read(rig.run(100).desktop)
    assert (shown.conversations, shown.error) == (("New conversation", "trip"), "")
    assert not rig.shows(shown.conversation)
    click_in_list(rig.exchange("Plan Saturday", "Yes."), "new:mira")
    assert read(rig.run(100).desktop).conversations == ("New conversation", "Plan Saturday", "trip")


def test_a_new_conversation_never_gets_the_id_of_a_deleted_one(rig):
    for _round in range(2):
        click_in_list(rig, "new:mira")
        assert read(rig.run(100).desktop).conversations == ("New conversation", "trip")
        rig.run(Delete("desktop"), 100)


def test_search_narrows_the_list_by_title_or_text(rig):
    rig.exchange("Where?", "The ferry leaves at six.").run(Start("desktop", "work", title="Budget"), 100)
    for words, titles in (("ferry", ("trip",)), ("budg", ("Budget",)), ("zebra", ())):
        type_text(rig.find("search"), words)
        assert read(rig.run(500).desktop).conversations == titles
    assert rig.shows("No conversation has those words.")
    type_text(rig.find("search"), "")
    assert len(read(rig.run(500).desktop).conversations) == 2


def test_closing_and_deleting_ask_first_and_a_closed_conversation_reopens(rig):
    click(choose(rig, "close-conversation").find("prompt-cancel"))
    assert not rig.run(100).shows("is closed")
    click(choose(rig, "close-conversation").find("prompt-accept"))
    assert rig.run(100).shows("is closed")
    assert not choose(rig, "reopen").run(100).shows("is closed")
    assert choose(rig, "delete-conversation").run(100).shows("Delete “trip”?")
    click(rig.find("prompt-accept"))
    assert read(rig.run(100).desktop).conversations == ()


def test_a_prompt_goes_when_its_conversation_does(rig):
    assert choose(rig, "delete-conversation").find("prompt") is not None
    assert rig.run(Start("desktop", "other")).find("prompt") is None


def test_another_conversation_is_renamed_from_the_list(rig):
    listing = rig.run(Start("desktop", "other"), 100).desktop.conversations
    point = listing.visualRect(listing.index_of("join:mira/trip")).center()
    QApplication.sendEvent(listing.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    menu = listing.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    assert rig.run().find("prompt-text").text() == "trip"
    type_text(rig.find("prompt-text"), "Kyoto")
    QTest.keyClick(rig.find("prompt-text"), Qt.Key.Key_Return)
    assert set(read(rig.run(100).desktop).conversations) == {"Kyoto", "other"}


def test_send_on_an_empty_field_leaves_no_failure(rig):
    type_text(rig.find("composer"), "Hi")
    for _click in range(3):
        click(rig.find("send"))
    shown = read(rig.run(3000).desktop)
    assert (shown.messages[::2], shown.refused, shown.error) == (("Hi",), (), "")


def test_a_refused_message_stays_in_its_own_conversation(rig):
    rig.run(Close("desktop"), Say("desktop", "Too late"), 100, Start("desktop", "other"), 100)
    assert not rig.shows("Too late") and rig.shows("1 not sent")
    assert read(rig.desktop).refused == ("Too late",)
    assert rig.run(Leave("desktop")).shows("Too late") and rig.run(Join("desktop", "trip"), 100).shows("Too late")


def test_dismiss_removes_the_one_that_was_pressed_of_two_equal_texts(rig):
    rig.run(Close("desktop"), *(Say("desktop", text) for text in ("Same", "Other", "Same")), 100)
    click(rig.find(rig.desktop.view.tail[-1].controls[-1].id))
    assert read(rig.run().desktop).refused == ("Same", "Other")


def test_copy_gives_what_was_written_and_says_so(rig):
    bubble = rig.exchange("Hi", "Mail **john\\_doe@x.com** or `a\\_b`").find("m1").bubble
    press_key(bubble, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "Mail **john_doe@x.com** or `a\\_b`"
    assert rig.shows("Copied")


def test_once_the_text_is_whole_stop_shows_only_while_an_avatar_speaks_it(rig):
    assert rig.run(Say("desktop", "Hi", reply=LONG_REPLY), 2000).client.speech
    assert rig.find("stop") is None
    assert rig.run(Launch("avatar"), Join("avatar", "trip"), 200).find("stop") is not None
    assert rig.run(Leave("avatar"), 200).find("stop") is None


def test_an_asleep_or_rewound_window_says_so_and_takes_no_typing(rig):
    rig.exchange("Hi", "a b", fail_after=1)
    rig.session.is_rewound = True
    assert rig.run().shows("Rewound") and not rig.shows("Live") and not rig.find("retry").isEnabled()
    QTest.keyClicks(rig.find("composer"), "lost")
    rig.session.is_rewound = False
    assert rig.run().find("retry").isEnabled()
    QTest.keyClicks(rig.run(Freeze("desktop")).find("composer"), "lost")
    assert (rig.find("composer").text(), rig.find("send").isEnabled()) == ("", False)
    assert rig.shows("Wake this device to write.")


def test_the_product_voice_names_devices_and_days(make_rig):
    rig = make_rig(look=Look(audience=True, devices=(("desktop-2", "Ada's iPad"),))).begin()
    for name in ("avatar", "desktop-2"):
        rig.run(Launch(name), Join(name, "trip"), Say(name, "Hi", reply="Hello."), 3000)
    texts = read(rig.run(26 * 3_600_000).desktop).texts
    assert {"from your display · Friday, 9:00 am", "from Ada's iPad · Friday, 9:00 am"} <= set(texts)


def test_a_long_brand_name_is_whole_in_a_narrow_window(make_rig):
    rig = make_rig(look=Look(brand=Brand("Northwind Travel Companion"), audience=True)).begin()
    rig.desktop.resize(300, 440)
    title = rig.run().find("title")
    needed = title.fontMetrics().boundingRect(title.rect(), Qt.TextFlag.TextWordWrap, "Northwind Travel Companion")
    assert title.rect().contains(needed) and rig.desktop.width() == 300
    assert title.geometry().right() < rig.find("anchor").x()


def test_the_list_previews_a_task_list_and_a_table_without_their_marks(rig):
    rig.exchange("Plan?", "- [x] Pack\n\n|Day|Place|\n|-|-|\n|Mon|Nara|")
    assert rig.shows("Pack Day Place Mon Nara")
