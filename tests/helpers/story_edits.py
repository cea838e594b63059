"""Edits a story's file as the editor does, with no window."""

import shutil

from anchorlab.agents.reply import CardItem
from anchorlab.protocol.content import Tool
from anchorlab.scenario.builtin_stories import STORIES
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.save.bundle import read_playable
from anchorlab.scenario.story import answers, edits
from anchorlab.scenario.story.beats import is_long_wait
from anchorlab.scenario.story.completion import Completer, device_of
from anchorlab.scenario.story.file import StoryFile
from anchorlab.sim.actions import Say

AWKWARD_TEXTS = (
    "", " ", "No", "Option #2", "$250,000, or {so}", "- a\n- b\n\n# Title\n", "*star", "'\"", "你好，世界。",
    "a: b", "\u2028\x85",    "Book a table for two at the place by the river, please.", "  # auto",
)  # fmt: skip


def copied(source, folder):
    """A built-in story with all its checks, as if someone had written it by hand."""
    shutil.copytree(STORIES.parent, folder / "copy", ignore=shutil.ignore_patterns("fonts", "web", "__*"))
    return OpenStory(folder / "copy" / source.relative_to(STORIES.parent))


class OpenStory:
    def __init__(self, path):
        self.path, self.file, self.completer = path, StoryFile(path), Completer()
        self.story = self.file.read()

    def save(self, story=None):
        """Returns the file's text."""
        self.story = story or self.story
        self.completer.complete(self.story)
        self.other_copy = self.file.save(self.completer.header(self.story), self.completer.entries(self.story))
        return self.path.read_text("utf-8")

    def outcome(self):
        return run_scenario(read_playable(self.path, as_test=True).scenario, self.path)

    def add(self, beat, kind, **fields):
        """Returns the new happening's key."""
        self.story = edits.add(self.story, beat, kind, "Chat")
        key = self.story.beats[beat].happenings[-1].key
        if "device" in fields:
            self.story = edits.change_device(self.story, key, fields.pop("device"))
        for name, value in fields.items():
            self.story = edits.change(self.story, key, (name,), value)
        return key

    def messages(self):
        return [each for each in self.story.happenings if isinstance(each.step, Say)]


def random_edit(story, random):
    beat, other = (random.randrange(len(story.beats)) for _ in range(2))
    text = random.choice(AWKWARD_TEXTS)
    choices = [
        lambda: edits.add(story, beat, random.choice(edits.KINDS), text),
        lambda: edits.add(story, beat, random.choice(edits.KINDS), text),
        lambda: edits.move_beat(story, beat, other),
        lambda: edits.move_beat(story, beat, other),
        lambda: edits.delete_beat(story, beat),
        lambda: edits.duplicate_beat(story, beat),
        lambda: edits.insert_beat(story, beat, edits.new_beat()),
        lambda: edits.change_caption(story, beat, **{random.choice(["text", "notes"]): text}),
        lambda: edits.change_agent(story, ("name",), text),
        lambda: edits.change_accent(story, "#E8833A"),
        lambda: edits.name_device(story, "web", text),
    ]
    if story.happenings:
        happening = random.choice(story.happenings)
        key = happening.key
        choices += [lambda: edits.remove(story, key), lambda: edits.move(story, key, other, random.randrange(3))]
        if device_of(happening.step):
            choices.append(lambda: edits.change_device(story, key, random.choice(edits.devices(story))))
        if is_long_wait(happening.step):
            choices += [lambda: edits.change_follow_up(story, key, text)] * 4
    if messages := [each.key for each in story.happenings if isinstance(each.step, Say)]:
        message = random.choice(messages)
        part = random.choice([Tool("book", ask="Book it?"), Tool("search"), CardItem(text, (text,)), text])
        choices += [
            lambda: edits.change(story, message, ("text",), text),
            lambda: edits.change(story, message, ("reply",), text or None),
            lambda: edits.set_cuts_in(story, message, random.random() < 0.7),
            lambda: answers.with_items(story, message, [*answers.items_of(story, message), part]),
            lambda: answers.with_fact(story, message, answers.unused_fact(story), text),
        ]
    return random.choice(choices)()
