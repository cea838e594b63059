import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anchorlab.scenario.builtin_stories import STORIES
from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.yaml_io.document import ScenarioDocument
from anchorlab.scenario.yaml_io.reader import read_scenario

STORY = """\
# A comment at the top 😀
title: 旅行
steps:
  - launch: desktop   # and one beside a step

  - start: {surface: desktop, conversation: trip}
  - caption: &opening First words
  - say: {surface: desktop, text: 你好 😀, reply: 'Hi, you'}
  - Say:
      surface: desktop
      text: More
      reply: |
        Two
        lines

  # a comment after a block
  - wait: settled
  - repeat: {times: 2, steps: [caption: *opening, caption: Again]}
  - expect: {surface: desktop, messages: [你好 😀, "Hi, you", More, "Two\\nlines"]}
"""


def edited(folder, changes, text=STORY):
    path = folder / "story.yaml"
    path.write_bytes(text.encode())
    document = ScenarioDocument(path)
    steps = [*document.scenario.steps, *document.scenario.steps[6].step.steps]
    copies = [*document.header, *(copy for placed in steps for copy in document.copy_of(placed))]
    for old, new in changes.items():
        document.edit(next(copy for copy in copies if copy.text == old), new)
    return document


@pytest.mark.parametrize("resave", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_only_the_edited_texts_change(tmp_path, resave):
    changes = {"旅行": "Trip", "First words": "Step 1: #2", "Again": "Once, more"}
    document = edited(tmp_path, changes, resave(STORY))
    document.save(document.path)
    wanted = STORY.replace("旅行", "Trip").replace("First words", '"Step 1: #2"').replace("Again", '"Once, more"')
    assert document.path.read_bytes().decode() == resave(wanted)


def test_checks_follow_the_messages_that_they_quote(tmp_path):
    document = edited(tmp_path, {"Hi, you": "Hello", "Two\nlines\n": "One line"})
    document.save(document.path)
    assert "reply: One line\n\n  # a comment after a block\n" in document.path.read_text("utf-8")
    scenario = read_scenario(document.path)
    assert scenario.steps[-1].step.messages == ("你好 😀", "Hello", "More", "One line")
    assert run_scenario(scenario).passed


@settings(derandomize=True, database=None, deadline=None)
@given(text=st.text(st.characters(codec="utf-8")))
def test_any_text_is_saved_as_typed(tmp_path_factory, text):
    document = edited(tmp_path_factory.mktemp("story"), {"First words": text, "Hi, you": text})
    document.save(document.path)
    steps = read_scenario(document.path).steps
    assert (steps[2].step.text, steps[3].step.reply) == (text, text)


def test_edits_carry_over_unless_their_text_is_gone(tmp_path):
    document = edited(tmp_path, {"Again": "Mine"})
    document.path.write_text("\n\n" + STORY.replace("More", "Theirs"), "utf-8")
    assert document.is_stale
    assert ScenarioDocument(document.path).adopt(document.edits)
    document.path.write_text(STORY.replace("Again", "Theirs"), "utf-8")
    assert not ScenarioDocument(document.path).adopt(document.edits)


def test_a_failed_save_names_its_cause_and_keeps_the_edits(tmp_path):
    document = edited(tmp_path, {"Again": "Mine"})
    with pytest.raises(ScenarioError, match="cannot be saved: No such file"):
        document.save(tmp_path / "missing" / "copy.yaml")
    assert list(document.edits.values()) == ["Mine"]


def test_a_copy_in_another_folder_still_finds_its_pictures(tmp_path):
    shutil.copytree(STORIES / "branded", tmp_path / "brand")
    ScenarioDocument(tmp_path / "brand" / "sprout.yaml").save(tmp_path / "copy.yaml")
    assert read_scenario(tmp_path / "copy.yaml").brand.logo.samefile(tmp_path / "brand" / "logo.svg")
