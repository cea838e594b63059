"""An edit never leaves a story that fails, whatever is done to whichever story."""

import os
from random import Random

import pytest
from tests.helpers.story_edits import OpenStory, random_edit

from anchorlab.scenario.builtin_stories import STORIES
from anchorlab.scenario.story import library
from anchorlab.scenario.yaml_io.patching import comments_in

EVERY_STORY = sorted(STORIES.rglob("*.yaml"))
EDITS = int(os.environ.get("STORY_EDITS", "8"))


def name(path):
    return path.relative_to(STORIES).as_posix()


@pytest.mark.parametrize("source", EVERY_STORY, ids=name)
def test_a_story_that_is_not_edited_is_saved_as_it_was(source):
    opened = OpenStory(library.create_from(source))
    before = opened.path.read_text("utf-8")
    assert opened.save() == before
    assert comments_in(before) == comments_in(source.read_text("utf-8"))


@pytest.mark.parametrize("source", EVERY_STORY, ids=name)
def test_every_edit_leaves_a_story_that_passes_and_opens_the_same(source):
    opened, random = OpenStory(library.create_from(source)), Random(name(source))
    first, first_text = opened.story, opened.path.read_text("utf-8")
    for _ in range(EDITS):
        text = opened.save(random_edit(opened.story, random))
        assert opened.outcome().message == "", text
    assert OpenStory(opened.path).save() == text
    assert opened.save(first) == first_text
