"""The editor writes the launches, joins and waits."""

import pytest
from tests.helpers.story_edits import OpenStory, copied

from anchorlab.agents.builtin import profiles_with
from anchorlab.protocol.content import Tool
from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.scenario.expect import surface_shows
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.story import edits, library
from anchorlab.scenario.story.texts import texts_of, with_text
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario

THREE_BEATS = "steps:\n  - caption: One\n  - caption: Two\n  - caption: Three\n"


def played(opened):
    opened.save()
    runner = Runner(read_scenario(opened.path, as_test=True))
    while runner.current is not None:
        runner.step()
    assert runner.outcome().message == ""
    return runner.world


def messages_on(world, surface):
    return list(surface_shows(world, surface)["messages"])


def problem(opened, key):
    return opened.completer.repairs[key].problem


@pytest.fixture
def story(write):
    opened = write(THREE_BEATS)
    opened.add(0, "message", text="Hello", reply="Hi there, and welcome.")
    return opened


def test_a_message_on_another_device_brings_that_device_into_the_conversation(story):
    story.add(1, "message", device="web", text="Again", reply="Yes")
    assert messages_on(played(story), "web") == ["Hello", "Hi there, and welcome.", "Again", "Yes"]


def test_what_the_editor_added_goes_when_it_is_no_longer_needed(story):
    key = story.add(1, "message", device="web", text="Again")
    assert "launch: web" in story.save()
    later = OpenStory(story.path)
    assert [each.step.verb for each in later.story.beats[1].happenings] == ["say"]
    assert "web" not in story.save(edits.change_device(story.story, key, "avatar"))


@pytest.mark.parametrize("edit", [lambda s: edits.move_beat(s, 1, 0), lambda s: edits.delete_beat(s, 0)])
def test_the_conversation_begins_with_whichever_beat_is_first(story, edit):
    story.add(1, "continue", device="web")
    story.add(1, "message", text="Again", reply="Yes")
    story.story = edit(story.story)
    world = played(story)
    assert messages_on(world, "web")[:2] == ["Again", "Yes"]
    assert world.surfaces["web"].client.thread.anchor.metadata.title == "Chat"


@pytest.mark.parametrize("fault", ["crash", "lock"])
def test_a_device_is_brought_back_before_it_is_used(story, fault):
    story.add(1, fault, device="desktop")
    story.add(2, "message", device="desktop", text="Again", reply="Yes")
    world = played(story)
    assert messages_on(world, "desktop")[2:] == ["Again", "Yes"]
    assert not world.surfaces["desktop"].client.locked


def test_a_message_waits_while_offline(story):
    story.add(1, "offline", device="desktop")
    story.add(1, "message", text="Late", reply="Fine")
    assert surface_shows(played(story), "desktop")["outbox"] == ("Late",)
    story.add(2, "online")
    assert messages_on(played(story), "desktop")[2:] == ["Late", "Fine"]


def test_a_stop_can_cut_into_an_answer(story):
    story.story = edits.set_cuts_in(story.story, story.messages()[0].key, True)
    story.add(0, "stop")
    assert messages_on(played(story), "desktop") == ["Hello", "Hi there, "]


def test_an_approval_is_skipped_until_something_asks(story):
    story.add(1, "lock", device="web")
    approval = story.add(2, "approve")
    played(story)
    assert problem(story, approval) == "unasked"
    story.story = edits.change(story.story, story.messages()[0].key, ("reply",), (Tool("book", ask="Book it?"),))
    assert [effect.name for effect in played(story).outside.effects(("mira", "chat-1"))] == ["book"]
    assert problem(story, approval) is None


def test_a_follow_up_arrives_in_its_own_beat_and_is_read_back_there(story):
    story.add(1, "time")
    key = story.add(2, "follow-up")
    story.story = edits.change_follow_up(story.story, key, "Any news?")
    assert messages_on(played(story), "desktop")[-1] == "Any news?"
    assert "follow_up: {after: 4h, text: 'Any news?'}" in story.path.read_text()
    assert [each.follow_up for each in OpenStory(story.path).story.happenings][-2:] == [None, "Any news?"]


def test_a_follow_up_with_no_message_before_it_keeps_its_words(story):
    key = story.add(1, "follow-up")
    story.save(edits.move_beat(edits.change_follow_up(story.story, key, '"Any" news?'), 1, 0))
    assert OpenStory(story.path).story.happenings[0].follow_up == '"Any" news?'


def test_the_first_message_of_the_branded_example_can_be_changed(tmp_path):
    opened = copied(stories_in("branded")[0], tmp_path)
    opened.story = edits.change(opened.story, opened.messages()[0].key, ("text",), "Something else entirely")
    assert "Something else entirely" in messages_on(played(opened), opened.messages()[0].step.surface)


@pytest.mark.parametrize("message", ["Plan Saturday for me", "hello", "tell me a story", "blah", "计划周六"])
def test_a_branded_story_has_nothing_stock(write, message):
    opened = write(THREE_BEATS)
    opened.story = edits.change_agent(opened.story, ("name",), "Juno")
    opened.add(0, "message", text=message)
    world = played(opened)
    answer = messages_on(world, "desktop")[1]
    assert [profile.name for profile in world.profiles.values()] == ["Juno"]
    assert not any(word in answer for word in ("Kyoto", "Gion", "Saturday", "lighthouse", "script", "京都", "祇园"))


def test_a_branded_story_that_names_a_built_in_agent_still_has_it():
    text = "brand: {name: Leaf}\nsteps:\n  - launch: web\n  - start: {surface: web, conversation: a, agent: kai}\n"
    assert "kai" in profiles_with(parse_scenario(text).setup.agents)


def test_translating_every_text_leaves_none_of_the_old_words():
    opened = OpenStory(library.create_from(stories_in("templates/en")[1]))
    story, words = opened.story, [text.words for text in texts_of(opened.story)]
    for number, text in enumerate(texts_of(story)):
        story = with_text(story, text.address, f"第{number}句")
    saved = opened.save(story)
    assert {"Order it for $64?", "Brass", "Phone", "Your lamp has shipped. It arrives by noon."} <= set(words)
    assert [old for old in words if old in saved] == []
    assert opened.outcome().passed


def test_a_follow_up_after_a_question_counts_from_the_approval(story):
    story.story = edits.change(story.story, story.messages()[0].key, ("reply",), (Tool("book", ask="Book it?"),))
    story.add(1, "time")
    story.add(1, "approve")
    key = story.add(2, "follow-up")
    story.story = edits.change_follow_up(story.story, key, "It is booked.")
    assert messages_on(played(story), "desktop")[-1] == "It is booked."
    assert OpenStory(story.path).story.happenings[-1].follow_up == "It is booked."


def test_a_follow_up_of_an_earlier_message_stays_with_that_message(write):
    steps = (
        "launch: web", "start: {surface: web, conversation: a}", "caption: One",
        "say: {surface: web, text: First, follow_up: {after: 1h, text: Later}}", "wait: settled",
        "say: {surface: web, text: Second}", "wait: 1h",
    )  # fmt: skip
    text = "steps:\n" + "".join(f"  - {step}\n" for step in steps)
    assert write(text).save() == text


def test_a_written_story_that_forgot_its_launch_is_mended(write):
    opened = write("steps:\n  - say: {surface: web, text: Hi, reply: Hello}\n  - wait: settled\n")
    assert messages_on(played(opened), "web") == ["Hi", "Hello"]
