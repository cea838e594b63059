"""The story editor, used with clicks, keys and dropped files."""

import os
import subprocess
import sys
import zipfile

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget
from tests.helpers.random_input import RandomInput
from tests.helpers.stories import STORY
from tests.helpers.story_editor import EditorUser

from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.story import library
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.ui.automation import qt_input
from anchorlab.viewmodel.theme import FONTS

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def user(designer):
    return EditorUser(designer)


@pytest.fixture
def picture(tmp_path):
    def make(name, colour="#E8833A"):
        Image.new("RGB", (90, 60), colour).save(tmp_path / name)
        return tmp_path / name

    return make


def make_the_pitch(user, picture):
    user.new().type("Juniper goes with you")
    user.click("brand")
    user.write("brand-name", "Juniper")
    user.write("agent-name", "Juno")
    user.write("accent-code", "e8833a")
    user.click("backdrop-2")
    user.drop("logo", picture("logo.png"))
    user.drop("art", picture("juno.png", "#68C183"))
    user.drop("art-mouth_open", picture("talking.webp", "#3060F0"))
    user.drop("font", FONTS / "JetBrainsMono-Regular.ttf")
    user.write("name-avatar", "Hallway")
    user.add_beat("Dinner begins at the desk.", "message")
    user.type("Somewhere like this")
    user.drop("attach-0", picture("terrace.jpg"))
    user.write("answer", "This one has a terrace.")
    for part, words in (("card", "Osteria"), ("ask", "Book it?"), ("text", "Booked.")):
        user.click("add-part")
        user.pick(part)
        user.type(words)
    user.write("notes", "Pause here.")
    user.add_beat("The question follows you.", "lock")
    user.add_beat("One tap.", "approve")
    user.add_beat("At home, just ask.", "time", "speech")
    user.type("When is dinner?")
    user.press("Return")
    user.type("At seven.")
    user.add_beat("Nothing is lost.", "crash", "restart")
    user.add_beat("Juno follows up.", "follow-up")
    user.type("Time to leave.")
    user.click("beat-menu")
    user.pick("new-end-card")
    user.type("One Juno, everywhere.")


def test_a_branded_story_is_made_from_blank_then_presented_and_exported(user, designer, picture):
    make_the_pitch(user, picture)
    assert (len(user.captions), user.failure()) == (8, "")
    assert "# off" not in user.saved()
    user.select(6)
    told = ["Somewhere like this", "When is dinner?", "At seven.", "Time to leave."]
    user.until(lambda: [text for text in user.previewed("avatar") if "terrace" not in text] == told)
    user.until(lambda: len(user.editor.beats.list.thumbnails) >= 8)
    scenario = read_scenario(user.editor.edited.path)
    assert (scenario.title, scenario.brand.accent, scenario.devices["avatar"]) == (
        user.captions[0],
        "#E8833A",
        "Hallway",
    )
    assert [(agent.name, agent.art.mouth_open.exists()) for agent in scenario.setup.agents] == [("Juno", True)]

    with designer.qtbot.waitSignal(designer.story_controller.finished, timeout=120_000) as finished:
        user.click("present")
        while not finished.signal_triggered:
            designer.press("Space")
            designer.qtbot.wait(1)
    assert finished.args[0].message == ""
    designer.story_controller.leave_presenter()
    user.until(user.editor.isActiveWindow)

    user.click("export")
    user.pick("export-story")
    designer.name_file(shared := designer.folder / "pitch.story")
    assert len(zipfile.ZipFile(shared).namelist()) == 6
    subprocess.run([sys.executable, "-m", "anchorlab", "test", "--no-gui", shared], check=True, cwd=designer.folder)

    user.click("export")
    user.pick("export-clip")
    qt_input.type_text(designer.find("export-dialog", "export-path"), str(page := designer.folder / "pitch.html"))
    designer.find("export-dialog", "first-beat").setCurrentIndex(7)  # every kind of export has its own tests
    designer.click("export-dialog", "start-export")
    designer.qtbot.waitUntil(page.exists, timeout=300_000)
    assert "One Juno, everywhere." in page.read_text("utf-8")


def test_beats_are_copied_dragged_deleted_and_undone(user):
    user.open(STORY).select(1)
    user.press("D", CTRL)
    user.write("caption", "Copy")
    user.drag(2, 0)
    assert user.captions == ["Copy", "First", "Second", "Third"]
    user.select(1)
    user.press("Delete")
    assert (user.captions, user.failure()) == (["Copy", "Second", "Third"], "")
    while user.find("undo").isEnabled():
        user.click("undo")
    assert user.saved() == STORY
    user.press("Z", CTRL | Qt.KeyboardModifier.ShiftModifier)
    assert user.captions == ["First", "Second", "Second", "Third"]


def test_typing_shows_in_the_preview_keeps_the_caret_and_is_undone_in_the_field(user):
    user.open(STORY).click("message")
    user.press("End")
    user.type(" now")
    user.until(lambda: user.previewed("desktop") == ["Make some tea now", "Tea is served"])
    assert QApplication.focusWidget() is user.find("message")
    assert user.saved() == STORY.replace("Make some tea", "Make some tea now")
    while user.find("undo").isEnabled():
        user.press("Z", CTRL)
    assert user.find("message").toPlainText() == "Make some tea"


def test_a_check_that_is_switched_off_says_so_and_can_be_removed(user):
    user.open(STORY).click("happening-remove")
    user.select(1)
    user.until(lambda: user.find("kept-step").text().startswith("Switched off"))
    user.click("kept-remove")
    assert "expect" not in user.saved()


def test_what_is_acted_out_goes_into_the_beat(user):
    user.new().add_beat("Live")
    user.click("act")
    preview = user.editor.pane.preview
    user.until(lambda: preview.session.world.surfaces["desktop"].client.thread)
    composer = preview.findChild(QWidget, "screen").scene().items()
    window = next(item.widget() for item in composer if hasattr(item, "widget") and item.widget())
    user.until(lambda: any(box.isEnabled() and box.isVisible() for box in window.findChildren(QWidget, "composer")))
    qt_input.type_text(window.findChild(QWidget, "composer"), "thanks")
    qt_input.press_key(window.findChild(QWidget, "composer"), Qt.Key.Key_Return)
    user.until(lambda: len(user.previewed("desktop")) == 2)
    user.choose("act-device", "Kitchen")
    user.click("act-continue")
    user.click("act-crash")
    user.click("act-done")
    steps = [(each.step.verb, getattr(each.step, "text", "")) for each in user.story.beats[1].happenings]
    assert (steps, user.failure()) == ([("start", ""), ("say", "thanks"), ("join", ""), ("crash", "")], "")
    user.click("act")
    user.click("act-lock")
    user.click("act-cancel")
    assert len(user.story.happenings) == 4


@pytest.mark.parametrize(
    ("target", "name", "content", "words"),
    [
        ("logo", "notes.txt", b"hello", "“notes.txt” is not a picture."),
        ("art", "broken.png", b"\x89PNG\r\n\x1a\n cut", "“broken.png” is damaged."),
        ("logo", "empty.svg", b"<b>no</b>", "“empty.svg” is not a picture."),
        ("font", "logo.png", b"\x89PNG", "“logo.png” is not a font."),
        (None, "pitch.key", b"PK", "“pitch.key” is not a picture."),
    ],
)
def test_a_file_of_the_wrong_kind_gets_a_plain_message(user, tmp_path, target, name, content, words):
    (tmp_path / name).write_bytes(content)
    user.open(STORY).click("brand")
    user.drop(target, tmp_path / name)
    assert user.notice().startswith(words)
    assert (user.saved(), (tmp_path / "pictures").exists()) == (STORY, False)


def test_a_picture_dropped_on_the_window_can_be_the_logo(user, picture):
    user.open(STORY).drop(None, picture("mark.png"))
    user.pick("use-as-logo")
    assert "logo: pictures/mark-" in user.saved()


def test_a_change_from_outside_is_followed_and_can_be_undone(user, designer):
    user.open(STORY).write("caption", "Mine")
    mine = user.saved()
    designer.path.write_text(mine + "  - captoin: x\n")
    user.until(lambda: "there is no verb" in user.notice())
    designer.path.write_text(mine.replace("Mine", "Theirs"))
    user.until(lambda: user.find("caption").toPlainText() == "Theirs")
    user.click("undo")
    assert user.saved() == mine


def test_a_change_from_outside_in_the_middle_of_typing_loses_neither_side(user, designer):
    user.open(STORY).write("caption", "Mine")
    designer.path.write_text(theirs := STORY.replace("Third", "Theirs"))
    assert "Mine" in user.saved()
    (copy,) = designer.folder.glob("*.other-*")
    assert (copy.read_text(), copy.name in user.notice()) == (theirs, True)


TYPIST = """
import sys
from pathlib import Path
from PySide6.QtCore import QCoreApplication, QTimer
from anchorlab.scenario.story import edits
from anchorlab.ui.stories.editor.edited_story import EditedStory

application, edited, keys = QCoreApplication(), EditedStory(Path(sys.argv[1])), QTimer(interval=5)
message = next(each for each in edited.story.happenings if each.step.verb == "say").key
words = lambda: edits.happening(edited.story, message).step.text
keys.timeout.connect(lambda: edited.edit(edits.change(edited.story, message, ("text",), words() + "!")))
keys.start()
application.exec()
"""


def test_a_kill_in_the_middle_of_typing_leaves_the_words_so_far(designer):
    designer.path.write_text(STORY)
    with subprocess.Popen([sys.executable, "-c", TYPIST, designer.path]) as typist:
        try:
            designer.until(lambda: "tea" + "!" * 100 in designer.path.read_text())  # though the keys never pause
        finally:
            typist.kill()
    assert "stays through every save" in designer.path.read_text()
    assert run_scenario(read_scenario(designer.path)).message == ""


def test_new_art_shows_in_the_preview(user, picture):
    user.open(STORY).select(2)
    user.click("brand")
    for name in ("one.png", "two.png"):
        user.drop("art", picture(name))
        art = user.story.agent.picture
        user.until(lambda art=art: user.editor.pane.preview.session.world.profiles["mira"].picture == art)


def test_a_story_that_cannot_be_saved_where_it_is_goes_to_my_stories(user, designer, monkeypatch):
    user.open(STORY)
    monkeypatch.setattr(os, "access", lambda path, _mode: path != designer.path)  # root may write to any file
    user.write("caption", "Mine")
    user.until(lambda: "read-only" in user.notice())
    user.editor.close()
    assert "Mine" in next(path for path in library.my_stories() if library.is_mine(path)).read_text()
    assert designer.path.read_text() == STORY


def test_a_built_in_story_is_edited_as_a_copy_that_goes_again_if_it_is_not_changed(user, designer):
    source = stories_in("branded")[0]
    before = source.read_bytes()
    user.editing.edit(source)
    user.editor.close()
    assert library.my_stories() == []
    user.editing.edit(source)
    user.write("story-title", "Ours")
    user.click("stories")
    browser = designer.window("story-browser")
    assert (browser.title.text(), source.read_bytes()) == ("Ours", before)
    user.until(lambda: browser.thumbnail.poster is not None)
    designer.click("story-browser", "new-story")
    assert designer.window("new-story")


def test_a_copy_is_translated_beside_its_original(user, designer):
    user.open(STORY).click("translate")
    designer.click("translate-story", "translate")
    boxes = {box.accessibleName(): box for box in user.editor.findChildren(QWidget, "translation")}
    qt_input.type_text(boxes["Tea is served"], "茶好了")
    user.until(lambda: user.previewed("desktop") == ["Make some tea", "茶好了"])
    assert (user.failure(), user.story.header.locale, designer.path.read_text()) == ("", "zh", STORY)
    path = user.editor.edited.path
    user.editor.close()
    user.editing.edit(path)
    user.click("translate")
    assert user.find("translated").text().startswith("1 of")


def test_a_played_file_is_reloaded_when_it_changes(designer):
    designer.play()
    (fresh := designer.folder / "fresh").write_text(STORY.replace("First", "Theirs"))
    fresh.replace(designer.path)  # as editors save
    designer.until(lambda: designer.find("lab", "caption").text() == "Theirs")


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_INPUT_SEEDS", "2"))))
def test_whatever_is_pressed_the_saved_story_passes(user, seed):
    user.new("2-approval")
    leaving = {"stories", "export", "translate", "present-from-here", "accent-pick", "backdrop-pick"}
    keys = ("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+D", "Ctrl+Return", "Ctrl+S", "Alt+Up", "Alt+Down")
    RandomInput(seed, lambda: [user.editor], {*leaving, "present"}, keys).run(120)
    user.editor.pane.end_acting(keep=True)
    assert user.failure() == ""
