"""Pictures, cards, questions and the lock screen, through the desktop's and the avatar's controls."""

from threading import Event

import pytest
from PySide6.QtCore import QCoreApplication, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog
from tests.helpers.conversation import BOOKING, PICTURE, png

from anchorlab.agents.profile import Brand
from anchorlab.agents.reply import PictureItem
from anchorlab.pictures import picture_from
from anchorlab.protocol.content import Tool
from anchorlab.sim.actions import Cut, Heal, Join, Launch, Lock, Say, Start, Type
from anchorlab.ui.automation.driver import read
from anchorlab.ui.automation.qt_input import click, press_key, type_text
from anchorlab.viewmodel.look import Look

CONTROL = Qt.KeyboardModifier.ControlModifier


def drop_files(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = (QPointF(400, 200), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QCoreApplication.sendEvent(window, QDragEnterEvent(*how))
    QCoreApplication.sendEvent(window, QDropEvent(*how))
    window.composer.picture_loader.finish()


def middle_colour(widget):
    return widget.grab().toImage().pixelColor(widget.rect().center()).name()


def answer(window, verb):
    return next(control.id for control in window.view.controls() if control.id.startswith(f"{verb}:"))


def test_a_picture_is_attached_by_button_paste_or_drop(rig, tmp_path, qtbot):
    (tmp_path / "chosen.png").write_bytes(png("#112233"))
    (tmp_path / "dropped.png").write_bytes(png("#445566"))
    click(rig.find("attach"))
    dialog = rig.desktop.findChild(QFileDialog)
    dialog.selectFile(str(tmp_path / "chosen.png"))
    dialog.accept()
    drop_files(rig.desktop, tmp_path / "dropped.png")
    image = QImage(90, 60, QImage.Format.Format_RGB32)
    image.fill(QColor("#778899"))
    QGuiApplication.clipboard().setImage(image)
    press_key(rig.desktop.composer.field, Qt.Key.Key_V, CONTROL)
    qtbot.waitUntil(lambda: len(rig.run().desktop.view.composer.pictures) == 3, timeout=30_000)
    click(rig.find("remove-picture:0"))
    click(rig.run().find("send"))
    shown = read(rig.run(3000).desktop)
    assert (shown.pictures, shown.messages[0], rig.find("attachments")) == (2, "", None)
    tiles = rig.find("m0").findChildren(type(rig.find("picture")))
    assert list(map(middle_colour, tiles)) == ["#445566", "#778899"]


def test_keys_are_taken_while_a_picture_is_prepared_and_send_waits_for_it(rig):
    composer, may_finish = rig.desktop.composer, Event()
    composer.add_pictures([("slow.png", lambda: may_finish.wait(30) and PICTURE)])
    type_text(composer.field, "Look")
    assert (read(rig.run().desktop).draft, rig.desktop.view.composer.pictures) == ("Look", ())
    may_finish.set()
    click(composer.send)
    shown = read(rig.run(3000).desktop)
    assert (shown.messages[0], shown.pictures) == ("Look", 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"just words", "not a PNG, JPEG or WebP"),
        (png(size=(900, 900))[:200], "damaged"),
        (png() + bytes(21_000_000), "larger than 20 MB"),
    ],
    ids=["text", "cut", "large"],
)
def test_a_bad_file_is_refused_with_its_cause_and_the_typed_text_stays(rig, tmp_path, content, cause):
    (tmp_path / "bad.png").write_bytes(content)
    drop_files(rig.run(Type("desktop", "Like this")).desktop, tmp_path / "bad.png")
    assert rig.run().shows(cause) and rig.shows("bad.png")
    assert (read(rig.desktop).draft, rig.desktop.view.composer.pictures) == ("Like this", ())


def test_a_dropped_folder_or_missing_file_is_refused_too(rig, tmp_path):
    for path in (tmp_path, tmp_path / "gone.png"):
        drop_files(rig.desktop, path)
        assert rig.run().find("picture-refused") is not None


def test_a_picture_enlarges_and_is_put_away(rig):
    click(rig.run(Say("desktop", "See", reply="Nice.", attach=(PICTURE,)), 3000).find("picture"))
    assert middle_colour(rig.run().find("enlarged-picture")) == "#cc4400"
    click(rig.find("close-picture"))
    assert rig.run().find("enlarged-picture") is None


@pytest.mark.parametrize("surface", ["desktop", "avatar"])
def test_a_question_is_answered_and_every_surface_says_where(make_rig, surface):
    rig = make_rig(look=Look(audience=True, devices=(("avatar", "Kitchen"),))).begin()
    rig.run(Launch("avatar"), Join("avatar", "trip")).exchange("Book", BOOKING)
    windows = rig.surface_windows.windows
    for window in windows.values():
        assert read(window).asking == "Shall I book it?"
        assert {"Riverside Inn", "¥78,000", "Book it", "Decline"} <= set(read(window).texts)
    click(rig.find(answer(windows[surface], "approve"), windows[surface]))
    rig.run(9000)
    where = {"desktop": "Approved on your laptop", "avatar": "Approved on your kitchen"}[surface]
    for window in windows.values():
        assert {where, "Booking 4821", "You are all set."} <= set(read(window).texts)
        assert "Book it" not in read(window).texts


def test_an_answer_given_offline_shows_that_it_is_on_its_way(rig):
    rig.exchange("Book", BOOKING).run(Cut("desktop"), 100)
    click(rig.find(answer(rig.desktop, "decline")))
    assert rig.run().shows("Declining…") and not rig.shows("Book it")
    assert rig.run(Heal("desktop"), 9000).shows("Declined on Desktop")


def test_the_lock_screen_covers_the_thread_and_answers_any_conversation(rig):
    rig.run(Say("desktop", "A secret", reply=(Tool("pay", ask="Pay the first?"),)), 2000, Start("desktop", "other"))
    rig.run(Say("desktop", "Hi", reply=(Tool("pay", ask="Pay the second?"),)), 2000, Lock("desktop"))
    assert read(rig.desktop).notifications == ("Pay the second?", "Pay the first?")
    assert not rig.shows("Hi") and rig.find("composer") is None
    click(rig.find(rig.desktop.view.lock.notifications[1].controls[-1].id))
    assert "Pay the first?" not in read(rig.run(3000).desktop).notifications
    assert read(rig.desktop).asking == "Pay the second?"
    click(rig.find("open:mira/trip"))
    assert rig.run(100).shows("A secret") and rig.shows("Approved on Desktop")


def test_the_lock_screen_keeps_the_time_and_takes_no_shortcuts(rig, qtbot):
    rig.desktop.activateWindow()
    qtbot.waitUntil(rig.desktop.isActiveWindow)
    QTest.keyClick(rig.desktop.composer.field, Qt.Key.Key_L, CONTROL)
    assert rig.run().shows("9:00") and rig.run(61_000).shows("9:01")
    QTest.keyClick(rig.find("unlock"), Qt.Key.Key_N, CONTROL)
    QTest.keyClick(rig.find("unlock"), Qt.Key.Key_Return)
    assert read(rig.run(100).desktop).conversation == "trip" and rig.desktop.composer.field.hasFocus()


def test_a_spoken_message_has_a_waveform_above_its_transcript(rig):
    rig.run(Say("desktop", "Find me a quiet inn by the river", spoken=True), 100)
    assert rig.find("waveform") is not None and rig.shows("0:02") and rig.shows("Find me a quiet inn")


def test_a_recalled_fact_lights_up_only_in_later_prose(rig):
    rig.exchange("Hi", "So, vegetarian.", remember={"diet": "vegetarian", "code": "amp"})
    rig.exchange("And?", "A **Vegetarian** inn & `vegetarian` vegetarians.")
    first, second = (row.blocks[0] for row in rig.desktop.view.messages[1::2])
    assert "recalled" not in first
    assert second.count("recalled") == 1 and '<span class="recalled">Vegetarian</span>' in second


def test_only_the_pictures_in_view_have_widgets(rig):
    for turn in range(30):
        rig.exchange("More", (PictureItem(picture_from(png(f"#00{turn:02}00"))),))
    assert read(rig.desktop).pictures == 30
    assert len(rig.desktop.findChildren(type(rig.find("picture")))) < 6


def test_the_lock_screen_wears_the_brands_picture(make_rig, tmp_path):
    (tmp_path / "wall.png").write_bytes(png("#00ff00"))
    greens = []
    for brand in (Brand(accent="#800000"), Brand(accent="#800000", backdrop_picture=tmp_path / "wall.png")):
        screen = make_rig(look=Look(brand=brand)).begin().run(Lock("desktop")).find("lock-screen")
        greens.append(screen.grab().toImage().pixelColor(2, screen.height() - 2).green())
    assert greens[0] < 20 < 100 < greens[1]
