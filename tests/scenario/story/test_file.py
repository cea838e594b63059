"""What a save does to a file that a person wrote."""

import os

import pytest
from tests.helpers.story_edits import AWKWARD_TEXTS, OpenStory

from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.story import edits

HAND_WRITTEN = """\
# The pitch for Tuesday
title: Tea   # working title
brand:
  # from the brand book
  name: Leaf
  accent: "#E8743B"  # orange
steps:  # in order
  # set the scene
  - launch: desktop
  - start: {surface: desktop, conversation: tea}

  - caption: One
  - say:
      surface: desktop
      # keep it short
      text: Make some tea   # politely
      reply: |
        # Tea
        is served
  - wait: settled
  - delay: {link: desktop, by: 0.5s}

  # the turn
  - caption: Two
  - say: {surface: desktop, text: Thanks,  reply: Any time}
  - wait: settled
  - expect: {surface: desktop, shows: [Make some tea], count: 4}
  # the end
seed: 3
"""


def test_an_edit_changes_only_its_own_words(write):
    opened = write(HAND_WRITTEN)
    story = edits.change(opened.story, opened.messages()[0].key, ("text",), "Tea, please")
    story = edits.change_brand(edits.retitle(story, "Coffee"), name="Bean")
    wanted = HAND_WRITTEN.replace("text: Make some tea", "text: 'Tea, please'").replace("name: Leaf", "name: Bean")
    wanted = wanted.replace("title: Tea", "title: Coffee").replace("[Make some tea]", "['Tea, please']")
    assert opened.save(story) == wanted


def test_a_new_field_goes_in_beside_the_others(write):
    opened = write(HAND_WRITTEN)
    story = edits.change(opened.story, opened.messages()[1].key, ("emotion",), "happy")
    text = opened.save(edits.change_caption(edits.change_brand(story, backdrop="#101010"), 0, notes="Smile"))
    assert "  - say: {surface: desktop, text: Thanks,  reply: Any time, emotion: happy}\n" in text
    assert """  accent: "#E8743B"  # orange\n  backdrop: '#101010'\n""" in text
    assert "  - caption: {text: One, notes: Smile}\n" in text


def test_comments_and_unknown_steps_move_with_their_beat(write):
    opened = write(HAND_WRITTEN)
    text = opened.save(edits.move_beat(opened.story, 1, 0))
    assert text.index("# the turn") < text.index("caption: Two") < text.index("# keep it short")
    assert "  - delay: {link: desktop, by: 0.5s}\n" in text
    assert opened.outcome().passed


def test_a_check_that_no_longer_holds_is_off_until_it_holds_again(write):
    opened = write(HAND_WRITTEN)
    text = opened.save(edits.duplicate_beat(opened.story, 0))
    assert "  # off: - expect: {surface: desktop, shows: [Make some tea], count: 4}\n" in text
    assert opened.outcome().passed
    later = OpenStory(opened.path)
    assert later.save(edits.delete_beat(later.story, 1)) == HAND_WRITTEN


@pytest.mark.parametrize("spelling", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")])
def test_a_byte_order_mark_and_line_ends_stay(write, spelling):
    opened = write(spelling(HAND_WRITTEN))
    opened.save(edits.change_caption(opened.story, 0, text="First"))
    assert opened.path.read_bytes() == spelling(HAND_WRITTEN.replace("caption: One", "caption: First")).encode()


@pytest.mark.parametrize(
    "text",
    [
        '{"title": "Json", "steps": [{"caption": "One"}, {"launch": "web"}, {"caption": "Two"}]}',
        "steps: [caption: One, launch: web, caption: Two]  # note\n",
        "steps:\n- caption: One\n- launch: web\n- caption: Two  # note\ntitle: Flush",
        "---\nSteps:\n    -   caption: One\n    -\n        launch: web\n    -   caption: Two  # note\n...\n",
        "steps:\n  - caption: One\n  - &go {launch: web}\n  - quit: web\n  - caption: Two\n  - *go  # note\n",
        "title: &name One\nsteps:\n  - caption: *name\n  - launch: web\n  - caption: Two  # note\n",
    ],
)
def test_any_spelling_of_a_file_can_be_reordered_and_retitled(write, text):
    opened = write(text)
    saved = opened.save(edits.retitle(edits.move_beat(opened.story, 1, 0), "New"))
    reopened = OpenStory(opened.path).story
    assert (reopened.header.title, [beat.caption.text for beat in reopened.beats]) == ("New", ["Two", "One"])
    assert saved.count("# note") == text.count("# note")
    assert opened.outcome().passed


@pytest.mark.parametrize("words", AWKWARD_TEXTS)
def test_any_words_come_back_as_typed(write, words):
    opened = write(HAND_WRITTEN)
    story = edits.change(opened.story, opened.messages()[0].key, ("reply",), words)
    opened.save(edits.change_caption(edits.change_brand(story, name=words), 1, text=words, notes=words))
    again = OpenStory(opened.path)
    caption = again.story.beats[1].caption
    assert {again.messages()[0].step.reply, again.story.header.brand.name, caption.text, caption.notes} == {words}


def test_a_shared_brand_file_is_not_changed(write, tmp_path):
    (tmp_path / "brand.yaml").write_text("name: Leaf\naccent: '#E8743B'\n")
    opened = write("brand: brand.yaml\nsteps:\n  - caption: One\n")
    assert "brand: brand.yaml" in opened.save(edits.retitle(opened.story, "New"))
    opened.save(edits.change_brand(opened.story, name="Bean"))
    brand = OpenStory(opened.path).story.header.brand
    assert (brand.name, brand.accent) == ("Bean", "#E8743B")
    assert "Leaf" in (tmp_path / "brand.yaml").read_text()


def test_a_change_from_outside_that_a_save_would_lose_is_kept_beside_the_file(write):
    opened, theirs = write(HAND_WRITTEN), HAND_WRITTEN.replace("Any time", "Theirs")
    opened.path.write_text(theirs)
    assert "caption: Mine" in opened.save(edits.change_caption(opened.story, 0, text="Mine"))
    assert opened.other_copy.read_text() == theirs


def test_a_file_that_cannot_be_written_is_left_as_it_was(write, monkeypatch):
    opened = write(HAND_WRITTEN)
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write to any file
    with pytest.raises(ScenarioError, match="read-only"):
        opened.save(edits.retitle(opened.story, "New"))
    assert opened.path.read_text() == HAND_WRITTEN
