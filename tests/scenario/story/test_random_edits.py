"""An edit never leaves a story that fails, whatever is done to whichever story."""

import os
from pathlib import Path
from random import Random

import pytest
from tests.helpers.story_edits import OpenStory, copied, random_edit

from anchorlab.scenario.builtin_stories import STORIES
from anchorlab.scenario.story import edits
from anchorlab.scenario.story.completion import Completer
from anchorlab.scenario.story.file import StoryFile
from anchorlab.scenario.yaml_io.document import split_document

EVERY_STORY = sorted(STORIES.rglob("*.yaml"))
BY_HAND = sorted(Path(__file__).parents[2].glob("scenarios/*edges/*.yaml"))
EDITS = int(os.environ.get("STORY_EDITS", "8"))


def name(path):
    return path.relative_to(STORIES).as_posix()


@pytest.mark.parametrize("source", EVERY_STORY, ids=name)
def test_a_story_that_is_not_edited_is_saved_as_it_was(source, tmp_path):
    assert copied(source, tmp_path).save() == source.read_text("utf-8")


@pytest.mark.parametrize("source", EVERY_STORY, ids=name)
def test_every_edit_leaves_a_story_that_passes_and_opens_the_same(source, tmp_path):
    opened, random = copied(source, tmp_path), Random(name(source))
    first, first_text = opened.story, opened.path.read_text("utf-8")
    for _ in range(EDITS):
        text = opened.save(random_edit(opened.story, random))
        assert opened.outcome().message == "", text
    assert OpenStory(opened.path).save() == text
    assert opened.save(first) == first_text


@pytest.mark.parametrize("source", BY_HAND, ids=lambda path: path.stem)
def test_a_new_title_changes_no_step_of_a_testers_scenario(source):
    file, completer = StoryFile(source), Completer()
    story = edits.retitle(file.read(), "New")
    completer.complete(story)
    assert [entry.step for entry in completer.entries(story) if not entry.is_off] == [
        entry.step for entry in split_document(source.read_text("utf-8"), source)[1]
    ]
