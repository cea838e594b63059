import av
from PySide6.QtCore import Qt
from tests.helpers.stories import STORY

from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.ui.automation import qt_input
from anchorlab.viewmodel.stories.formats import ExportOptions


def files(designer):
    return sorted(path.name for path in designer.folder.iterdir() if path.is_file() and path.suffix != ".yaml")


def test_a_clip_is_left_while_the_demo_goes_on(designer):
    designer.play().story_controller.present()
    designer.click("presenter", "export")
    dialog = designer.window("export-dialog")
    designer.click("export-dialog", "start-export")
    designer.press("Space")
    designer.until(lambda: designer.slide.caption.text == "Second")
    designer.until(lambda: dialog.status.text() == "Saved tea.mp4")
    with av.open(designer.folder / "tea.mp4") as clip:
        assert clip.streams.video[0].frames > 150
    assert files(designer) == ["tea.mp4"]


def test_the_shape_the_device_and_the_beats_are_chosen_in_the_dialog(designer):
    designer.play().lab.commands.trigger("export")
    dialog = designer.window("export-dialog")
    for name, downs in (("aspect", 2), ("device", 1), ("first-beat", 2)):
        for _ in range(downs):
            qt_input.press_key(designer.find("export-dialog", name), Qt.Key.Key_Down)
    assert dialog.choices.options == ExportOptions("1:1", "desktop", 3, 3)
    designer.click("export-dialog", "start-export")
    designer.until(lambda: dialog.status.text() == "Saved tea.mp4" or dialog.failure.text())
    with av.open(designer.folder / "tea.mp4") as clip:
        video = clip.streams.video[0]
        assert (video.codec_context.width, video.codec_context.height, video.frames < 90) == (1080, 1080, True)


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
