from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from tests.helpers.scenarios import ROOT
from tests.helpers.stories import STORY

from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.save.bundle import open_runner
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.sim.actions import Crash
from anchorlab.viewmodel.look import Look


def test_a_demo_from_the_browser_to_the_next_story(designer):
    story_controller, outcomes = designer.story_controller, []
    story_controller.finished.connect(outcomes.append)
    designer.click("lab", "stories")
    designer.choose_row(designer.find("story-browser", "stories"), "The avatar crashes")
    designer.click("story-browser", "present-story")
    presenter = designer.window("presenter")
    assert abs(presenter.width() * 9 / 16 - presenter.height()) < 1
    assert (designer.window("lab"), designer.window("story-browser")) == (None, None)
    designer.click("presenter", "wait-at-captions")
    designer.lab.session.speed = 20
    seen = []
    while designer.until(lambda: story_controller.playback.is_waiting) or not outcomes:
        seen.append(designer.shows("Relaunch", "avatar") if "avatar" in designer.lab.surface_windows.windows else None)
        designer.press("Space")
    assert True in seen and seen[-1] is False
    assert outcomes == [run_scenario(read_scenario(story_controller.path))]
    designer.press("Space")
    assert story_controller.path == stories_in("en")[4]
    designer.press("W")
    designer.press("Escape")
    assert designer.window("presenter") is None
    story_controller.go_on()
    designer.until(lambda: designer.window("desktop") and designer.window("lab"))


def test_left_goes_back_and_the_run_is_still_the_same(designer):
    designer.play().story_controller.present()
    designer.press("Space")
    designer.until(lambda: designer.slide.caption.text == "Second")
    assert designer.shown().messages == ("Make some tea", "Tea is served")
    designer.press("Left")
    designer.until(lambda: designer.slide.caption.text == "First")
    assert (len(designer.shown().messages), designer.find("presenter-view", "hint").text()) == (2, "Space goes on")
    designer.press("Space")
    designer.until(lambda: designer.slide.caption.text == "Second")
    designer.press("Space")
    designer.until(lambda: designer.slide.later.text == "3 hours later")
    with designer.qtbot.waitSignal(designer.story_controller.finished, timeout=60_000) as finished:
        designer.press("Space")
    assert finished.args == [run_scenario(read_scenario(designer.path))]


def test_typing_is_seen_in_the_composer_and_never_enters_the_world(designer):
    designer.play().click("lab", "go-on")
    designer.until(
        lambda: designer.story_controller.show.cue.typing and designer.story_controller.show.cue.typing.draft
    )
    designer.click("lab", "pause")
    designer.until(lambda: designer.shown().draft == designer.story_controller.show.cue.typing.draft)
    assert designer.lab.session.world.surfaces["desktop"].client.draft == ""
    designer.click("lab", "stop-story")
    assert (designer.shown().draft, designer.story_controller.path) == ("", None)


def test_captions_show_in_the_separate_windows_and_stay_text(designer):
    designer.play(STORY.replace("First", "<b>First</b>"))
    caption = designer.find("lab", "caption")
    assert (caption.text(), caption.textFormat()) == ("<b>First</b>", Qt.TextFormat.PlainText)
    designer.click("lab", "go-on")
    designer.until(lambda: caption.text() == "Second")


def test_a_click_lends_the_keys_to_a_window_and_escape_takes_them_back(designer):
    designer.play().story_controller.present()
    view, field = (
        designer.story_controller.show.presenter.view,
        designer.lab.surface_windows.windows["desktop"].composer.field,
    )
    designer.until(lambda: designer.story_controller.show.presenter.isActiveWindow())
    inside = field.mapTo(field.window(), field.rect().center())
    at = view.mapFromScene(field.window().graphicsProxyWidget().mapToScene(QPointF(inside)))
    assert not designer.lab.session.clock_runs
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=at)
    QTest.keyClicks(view, "a b")
    assert (designer.shown().draft, designer.slide.caption.text, designer.lab.session.clock_runs) == (
        "a b",
        "First",
        True,
    )
    designer.press("Escape")
    designer.press("Space")
    designer.until(lambda: designer.slide.caption.text == "Second")


def test_a_crash_and_tiling_leave_no_window_behind(designer):
    lab = designer.play().lab
    designer.story_controller.present()
    lab.apply([Crash("avatar")])
    designer.until(lambda: designer.shows("Relaunch", "avatar"))
    assert lab.surface_windows.windows["avatar"].graphicsProxyWidget().isVisible()
    lab.commands.trigger("tile")
    assert designer.window("presenter") is None
    for window in (lab.room, *lab.surface_windows.windows.values()):
        assert window.isVisible() and not window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)


def test_the_labs_dialogs_and_shortcuts_work_while_its_room_is_out_of_sight(designer):
    designer.play().story_controller.present()
    designer.until(lambda: designer.story_controller.show.presenter.isActiveWindow())
    designer.press("F9")
    assert designer.window("check-dialog").graphicsProxyWidget() is None


def test_leaving_with_no_window_open(designer):
    designer.story_controller.present()
    designer.press("Escape")
    designer.play().until(lambda: designer.window("desktop"))  # it opens on the next frame
    assert designer.window("desktop").graphicsProxyWidget() is None


def test_a_story_wears_its_own_look_until_the_next_run(designer):
    designer.play("theme: light\nlocale: zh\n" + STORY)
    assert designer.find("lab", "go-on").text() == "继续"
    designer.lab.opens_with = ("desktop",)
    designer.click("lab", "clean-run")
    assert (designer.lab.look, designer.story_controller.playback) == (Look(), None)


def test_a_failed_check_stops_the_story_and_says_where(designer):
    designer.play("steps:\n  - launch: desktop\n  - expect: {surface: desktop, draft: no}\n")
    assert designer.find("lab", "hint").text() == "Stopped at line 3"


def test_a_bug_report_plays_as_it_tests_and_goes_back_too(designer):
    report = ROOT / "tests" / "fixtures" / "report-format-1.bug.zip"
    designer.story_controller.play(report)
    designer.click("lab", "go-back")
    designer.lab.session.speed = 20
    designer.click("lab", "go-on")
    designer.until(lambda: designer.story_controller.playback.player.prompt)  # before its faults are healed
    with designer.qtbot.waitSignal(designer.story_controller.finished, timeout=60_000) as finished:
        designer.click("lab", "go-on")
    assert finished.args[0].trace_sha256 == open_runner(report).run().trace_sha256


def test_a_bad_file_is_refused_and_the_story_goes_on(designer):
    designer.play()
    (bad := designer.folder / "bad.yaml").write_text("steps:\n  - captoin: x\n")
    designer.story_controller.play(bad)
    assert "bad.yaml:2: there is no verb" in designer.find("story-refused", "failure").text()
    assert designer.story_controller.path == designer.path


def test_going_on_in_a_rewound_presenter_goes_back_to_now(designer):
    lab = designer.play().lab
    designer.story_controller.present()
    assert lab.session.world.elapsed_ms > 20
    lab.run.seek(lab.session.world.setup.start_ms)
    designer.press("Space")
    assert (lab.run.past, lab.session.paused) == (None, False)
