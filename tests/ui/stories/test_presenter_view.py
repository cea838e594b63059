"""The presenter at work: the second window, going back, going off script, and random input.

RANDOM_INPUT_SEEDS=100 runs more seeds than the usual few.
"""

import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel
from tests.helpers.random_input import RandomInput
from tests.helpers.stories import STORY

from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.sim.actions import Crash, Cut, Leave, Say
from anchorlab.ui.automation import qt_input

BEAT = """\
  - caption: {{text: Beat {0}, notes: Note {0}}}
  - say: {{surface: desktop, text: Question {0}, reply: Answer {0}}}
  - wait: settled
  - expect: {{surface: desktop, count: {1}}}
"""
PITCH = """\
title: Pitch
steps:
  - launch: desktop
  - launch: avatar
  - start: {surface: desktop, conversation: pitch}
  - wait: settled
  - join: {surface: avatar, conversation: pitch}
  - wait: settled
""" + "".join(BEAT.format(number, 2 * number) for number in range(1, 8))


@pytest.fixture
def pitch(designer):
    """The designer stands at the end of the first beat, and the story waits after each."""
    designer.path.write_text(PITCH, "utf-8")
    designer.story_controller.play(designer.path)
    designer.story_controller.present()
    designer.press("W")
    designer.lab.session.speed = 20
    rest(designer)
    return designer


def rest(designer):
    designer.until(lambda: designer.story_controller.playback.is_waiting)


def go_on(designer, beats=1):
    for _ in range(beats):
        designer.press("Space")
        rest(designer)


def says(designer, name):
    return designer.find("presenter-view", name).text()


def test_notes_the_next_beat_and_hints_are_in_the_second_window_alone(pitch):
    go_on(pitch)
    assert pitch.find("presenter-view", "notes").toPlainText() == "Note 2"
    assert [says(pitch, name) for name in ("place", "next-caption", "hint")] == [
        "Beat 2 of 7",
        "Beat 3",
        "Space goes on",
    ]
    pitch.until(lambda: not pitch.find("presenter-view", "next-picture").pixmap().isNull())
    stage = pitch.window("presenter")
    assert not any("goes on" in each.text() for kind in (QLabel, QAbstractButton) for each in stage.findChildren(kind))


@pytest.mark.parametrize("is_playing", [False, True])
def test_three_quick_lefts_go_back_three_beats(pitch, is_playing):
    go_on(pitch, 4)
    pitch.press("Space")
    pitch.until(lambda: pitch.story_controller.show.cue.beat == 6)
    if not is_playing:
        rest(pitch)
    for _ in range(3):
        pitch.press("Left")
    pitch.until(lambda: pitch.slide.caption.text == "Beat 3" and pitch.story_controller.playback.is_waiting)
    assert pitch.shown().messages[-1] == "Answer 3"


def test_the_presenters_own_answer_is_given_once_and_stays_as_the_story_goes_on(pitch):
    field = pitch.find("presenter-view", "next-answer")
    qt_input.type_text(field, "Yes, in euros too")
    QTest.keyClick(field, Qt.Key.Key_Return)
    pitch.lab.apply([Say("desktop", "Does it take euros?")])
    pitch.until(lambda: pitch.shown().messages[-1] == "Yes, in euros too")
    assert (field.text(), says(pitch, "hint")) == ("", "Off script. Space returns to the story")
    go_on(pitch, 6)
    assert pitch.story_controller.playback.player.outcome.passed
    assert pitch.shown().messages[2:5] == ("Does it take euros?", "Yes, in euros too", "Question 2")


@pytest.mark.parametrize("action", [Crash("desktop"), Crash("runtime"), Cut("desktop"), Leave("desktop")])
def test_after_anything_else_the_story_goes_on_as_it_was_written(pitch, action):
    pitch.lab.apply([action])
    go_on(pitch)
    assert pitch.shown().messages == ("Question 1", "Answer 1", "Question 2", "Answer 2")


def test_a_story_that_fails_by_itself_says_so_only_to_the_presenter(designer):
    designer.story_controller.present()
    designer.play(
        PITCH.replace("  - caption: {text: Beat 1", "  - expect: {surface: desktop, count: 9}\n  - caption: {text: B")
    )
    assert says(designer, "hint") == "Stopped at line 9"
    assert "story.yaml:9: " in says(designer, "failure")
    designer.press("Space")
    designer.until(lambda: designer.slide.caption.text == "B")


def test_a_click_on_the_end_card_uncovers_the_devices(designer):
    designer.story_controller.present()
    designer.play(STORY.replace("pause: First", "caption: {text: The end, card: end}").split("  - say")[0])
    designer.until(lambda: designer.slide.card.opacity == 1)
    QTest.mouseClick(designer.story_controller.show.presenter.view.viewport(), Qt.MouseButton.LeftButton)
    designer.until(lambda: designer.slide.card.opacity == 0)


def test_the_avatar_breathes_while_the_clock_is_held(pitch):
    figure, at_ms = pitch.lab.surface_windows.windows["avatar"].figure, pitch.lab.session.world.elapsed_ms
    lifts = set()
    pitch.until(lambda: lifts.add(figure.pose.lift) or len(lifts) > 5)
    assert pitch.lab.session.world.elapsed_ms == at_ms


def test_the_phone_is_painted_pixel_for_pixel_and_its_taps_are_seen(designer):
    designer.story_controller.present()
    designer.window("presenter").resize(1920, 1080)
    story = PITCH.replace("avatar", "web").replace("desktop, text: Question 1", "web, text: Hi")
    designer.play(story.replace("caption: {text: Beat 1, notes: Note 1}", "pause: Look"))
    designer.until(lambda: "web" in designer.slide.devices)
    phone = designer.lab.surface_windows.windows["web"]
    designer.until(lambda: phone.browser.zoomFactor() > 1 and phone.graphicsProxyWidget().transform().isIdentity())
    designer.until(lambda: phone.browser.ready)
    designer.lab.session.speed = 0.25
    designer.press("Space")
    designer.until(lambda: designer.slide.touch)
    left, top, width, height = designer.slide.devices["web"].slot.rectangle
    x, y = designer.slide.touch.at
    assert (0.75 < (x - left) / width < 1, 0.85 < (y - top) / height < 1) == (True, True)  # on Send


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_INPUT_SEEDS", "2"))))
def test_whatever_is_pressed_the_story_can_still_be_told_to_its_end(designer, seed):
    stories, path = designer.story_controller, [story for story in stories_in("en") if story.name < "06"][seed % 6]
    stories.play(path)
    stories.present()
    presenter = stories.show.presenter
    leaving = {"leave", "browse", "show-steps", "export", "confirm", "present", "stories", "new-story"}
    keys = ("P", "W", "R", "L", "N", "PageUp", "PageDown", "Space", "Left")
    hands = RandomInput(seed, lambda: [presenter, presenter.notes], leaving, keys)

    def stay():
        designer.qtbot.wait(hands.random.choice((0, 0, 5, 40)))
        if not stories.show.is_presenting:  # Escape leaves
            stories.present()

    hands.run(70, stay)
    if stories.path != path:
        stories.play(path)
    stories.present()
    outcomes = []
    stories.finished.connect(outcomes.append)
    designer.press("Left")
    while not outcomes:
        stories.go_on()
        designer.qtbot.wait(1)
    assert outcomes[0].passed, outcomes[0].message
