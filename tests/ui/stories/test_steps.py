from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from tests.helpers.stories import STORY

from anchorlab.scenario.builtin_stories import stories_in


def current(designer):
    model = designer.story_controller.steps.model
    return model.index(model.current).data()


def test_the_list_follows_the_story_and_plays_from_a_step(designer):
    designer.play().click("lab", "show-steps")
    assert current(designer) == "First"
    designer.choose_row(designer.story_controller.steps.list, "Third")
    designer.click("step-list", "play-from")
    designer.until(lambda: current(designer) == "Third")
    assert designer.lab.session.world.elapsed_ms > 3 * 3_600_000


def test_edited_copy_is_saved_and_shown(designer):
    designer.play().edit("First", "text", "Step 1: 茶")
    designer.edit("Make some tea", "reply", "Here you are")
    QTest.keyClick(designer.find("step-list", "copy-reply"), Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    wanted = STORY.replace("First", '"Step 1: 茶"').replace("Tea is served", "Here you are")
    assert designer.path.read_text("utf-8") == wanted
    designer.until(lambda: designer.find("lab", "caption").text() == "Step 1: 茶")


def test_a_file_changed_on_disk_reloads_and_other_edits_are_kept(designer):
    designer.play().edit("Third", "text", "Mine")
    for caption in ("Theirs", "Theirs again"):  # as editors save: a new file takes the old one's name
        (fresh := designer.folder / "fresh").write_text(STORY.replace("First", caption))
        fresh.replace(designer.path)
        designer.until(lambda caption=caption: designer.find("lab", "caption").text() == caption)
    designer.click("step-list", "save-copy")
    assert designer.path.read_text() == STORY.replace("First", "Theirs again").replace("Third", "Mine")


def test_a_clash_overwrites_neither_side(designer):
    designer.play().edit("First", "text", "Mine")
    designer.path.write_text(STORY.replace("First", "Theirs"))
    designer.until(lambda: "changed a text that you are editing" in designer.story_controller.steps.trouble.text())
    designer.click("step-list", "save-copy")
    designer.name_file(designer.folder / "mine.yaml")
    assert (designer.folder / "mine.yaml").read_text() == STORY.replace("First", "Mine")
    assert designer.path.read_text() == STORY.replace("First", "Theirs")


def test_a_mistake_on_disk_is_shown_until_it_is_mended(designer):
    designer.play().story_controller.show_steps()
    designer.path.write_text(STORY + "  - captoin: x\n")
    designer.until(lambda: "story.yaml:15: there is no verb" in designer.story_controller.steps.trouble.text())
    assert designer.find("lab", "caption").text() == "First"
    designer.path.write_text(STORY)
    designer.until(lambda: designer.story_controller.steps.trouble.isHidden())


def test_edits_are_never_dropped_without_asking(designer):
    quits = []
    designer.lab.finished.connect(lambda: quits.append(True))
    designer.play().edit("First", "text", "Mine")
    designer.story_controller.steps.close()
    designer.story_controller.play(stories_in("en")[0])
    designer.click("unsaved-edits", "cancel")
    assert designer.story_controller.path == designer.path
    designer.lab.room.close()
    assert quits == []
    designer.click("unsaved-edits", "save")
    assert (quits, designer.path.read_text()) == ([True], STORY.replace("First", "Mine"))


def test_discarding_brings_back_the_files_words(designer):
    designer.play().edit("First", "text", "Mine")
    designer.click("step-list", "discard")
    designer.click("unsaved-edits", "discard")
    assert (designer.find("step-list", "copy-text").toPlainText(), designer.path.read_text()) == ("First", STORY)


def test_a_built_in_story_is_saved_as_a_copy(designer):
    story = stories_in("en")[0]
    original = story.read_text("utf-8")
    designer.story_controller.play(story)
    designer.edit("One day", "title", "Our launch")
    designer.click("step-list", "save-copy")
    designer.name_file(designer.folder / "launch.yaml")
    assert designer.story_controller.path.read_text("utf-8") == original.replace(
        "One day, three surfaces", "Our launch"
    )
    assert (story.read_text("utf-8"), designer.lab.run.title) == (original, "Our launch")
