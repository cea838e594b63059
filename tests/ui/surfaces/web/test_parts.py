"""Pictures, cards, questions and prompts on the page in the lab's window."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit
from tests.helpers.conversation import png

from anchorlab.agents.reply import CardItem
from anchorlab.pictures import picture_from
from anchorlab.protocol.content import Tool
from anchorlab.sim.actions import Lock, Say
from anchorlab.ui.automation import web_input

BAD = "<img src=x onerror=alert(1)> **not bold** " + "w" * 150


def colours(picture):
    return {picture.pixelColor(x, y).name() for x in range(0, 340, 5) for y in range(0, 530, 5)}


def test_a_pasted_and_a_dropped_picture_wait_in_the_composer_and_are_painted_in_the_thread(panel):
    web = panel()
    client = web.session.world.surfaces["web"].client
    image = QImage(80, 60, QImage.Format.Format_RGB32)
    image.fill(QColor("#ff00ff"))
    QGuiApplication.clipboard().setImage(image)
    web.click("composer")
    web_input.press_key(web.browser, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    web.browser.wait_until(lambda: client.draft_pictures, "paste")
    web_input.drop_file(web.browser, "heavy.png", png("#00ff00", (300, 200)) + bytes(19 * 2**20))
    web.window.picture_loader.finish()
    assert {"#ff00ff", "#00ff00"} <= colours(web.run().paint())
    web.click(web.window.view.composer.pictures[0].remove.id)
    web.run().click("send")
    painted = colours(web.run(3000).paint())
    assert (web.read().pictures, "#00ff00" in painted, "#ff00ff" in painted) == (1, True, False)


def test_a_bad_file_is_refused_with_its_cause_and_the_text_stays(panel):
    web = panel()
    web_input.type_text(web.browser, "composer", "Look")
    web_input.drop_file(web.browser, "half.png", png("teal", (300, 200))[:200])
    web.window.picture_loader.finish()
    assert "The picture is damaged. Choose another copy." in web.read().texts
    assert (web.read().draft, web.window.view.composer.pictures) == ("Look", ())


def test_the_words_of_cards_tools_and_notifications_stay_text_and_break_no_layout(panel):
    card = CardItem(BAD, (BAD, BAD), picture_from(png("teal", (1600, 20))))
    web = panel().run(Say("web", "Go", reply=(card, Tool(BAD, ask=BAD, button=BAD[:40]))), 3000)
    spills = "[...document.querySelectorAll('#thread, .card, .notification')].some(e => e.scrollWidth > e.clientWidth)"
    assert (web.read().asking, web.js("document.querySelectorAll('img').length"), web.js(spills)) == (BAD, 1, False)
    assert (web.run(Lock("web"), 100).read().notifications, web.js(spills)) == ((BAD,), False)


def test_a_cancelled_prompt_changes_nothing(panel):
    web = panel()
    web.click("delete-conversation")
    web.click("prompt-cancel")
    assert web.run(1000).read().conversations == ("trip",)


def test_the_attach_button_asks_for_a_file(panel, tmp_path):
    web = panel()
    (path := tmp_path / "inn.png").write_bytes(png("teal", (300, 200)))

    def choose():
        if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            dialog.findChild(QLineEdit).setText(str(path))
            dialog.accept()

    chooser = QTimer(interval=10, timeout=choose)
    chooser.start()
    web.click("attach")
    web.browser.wait_until(lambda: web.session.world.surfaces["web"].client.draft_pictures, "attach")
    chooser.stop()
