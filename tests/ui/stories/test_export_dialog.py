import av
from tests.helpers.stories import STORY

from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.ui.automation import qt_input


def files(designer):
    return sorted(path.name for path in designer.folder.iterdir() if path.is_file() and path.suffix != ".yaml")


def test_a_clip_is_left_while_the_demo_goes_on(designer):
    designer.play().story_controller.present()
    designer.click("presenter", "export")
    dialog = designer.window("export-dialog")
    assert "captioned and silent" in designer.find("export-dialog", "about").text()
    designer.click("export-dialog", "start-export")
    designer.press("Space")
    designer.until(lambda: designer.slide.caption.text == "Second")
    designer.until(lambda: dialog.status.text() == "Saved tea.mp4")
    with av.open(designer.folder / "tea.mp4") as clip:
        assert clip.streams.video[0].frames > 150
    assert files(designer) == ["tea.mp4"]


def test_cancel_leaves_no_file(designer):
    designer.story_controller.play(stories_in("en")[1])
    designer.lab.commands.trigger("export")
    dialog = designer.window("export-dialog")
    designer.click("export-dialog", "start-export")
    designer.until(lambda: dialog.bar.value() > 2)
    assert len(files(designer)) == 1
    designer.click("export-dialog", "cancel")
    assert (dialog.status.text(), files(designer)) == ("Cancelled. Nothing was written.", [])


def test_replacing_is_asked_and_a_failure_keeps_the_old_file(designer):
    (old := designer.folder / "old.html").write_text("old")
    designer.play(STORY + "  - expect: {surface: desktop, count: 9}\n").lab.commands.trigger("export")
    dialog = designer.window("export-dialog")
    qt_input.type_text(dialog.path, str(old.with_suffix(".gif")))
    designer.click("export-dialog", "kind-html")
    designer.click("export-dialog", "start-export")
    assert dialog.start.text() == "Replace it"
    designer.click("export-dialog", "start-export")
    designer.until(lambda: "story.yaml:15: " in dialog.failure.text())
    assert (files(designer), old.read_text()) == (["old.html"], "old")


def test_with_no_story_the_run_so_far_is_exported(designer):
    designer.lab.opens_with = ("desktop",)
    designer.click("lab", "clean-run")
    designer.lab.session.advance(500)
    designer.lab.commands.trigger("export")
    dialog = designer.window("export-dialog")
    designer.click("export-dialog", "kind-html")
    designer.click("export-dialog", "start-export")
    designer.until(lambda: dialog.status.text().startswith("Saved") or dialog.failure.text())
    assert dialog.output.read_text("utf-8").count("<figure ") == 1
