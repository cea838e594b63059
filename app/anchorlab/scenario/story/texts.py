"""Every text of a story that an audience or a presenter reads, for translating."""

from collections.abc import Iterator
from typing import NamedTuple

from anchorlab.scenario.story import edits
from anchorlab.scenario.story.beats import Story
from anchorlab.scenario.story.fields import Address, find, replaced_at, value_at
from anchorlab.viewmodel.verbs import VERBS

_IN_PARTS = frozenset({"lines", "alt", "label", "result", "fails", "ask", "declined", "button"})
_IN_STEPS = _IN_PARTS | {"text", "subtitle", "notes", "title", "reply", "think", "remember"}
_IN_THE_HEADER = _IN_STEPS | {"about", "devices", "fallback", "when"}
_MAPPINGS = ("devices", "remember")  # their keys are not fields
_STEP = ("entry", "step")


class Text(NamedTuple):
    beat: int | None  # None in the header
    address: Address
    field: str
    words: str


def texts_of(story: Story) -> list[Text]:
    """List a story's texts in the order of telling. An empty text is not listed."""
    header = story.header
    found = list(_texts_in(story, None, ("header",), _IN_THE_HEADER))
    names: list[Address] = [("header", "agents", at, "name") for at, agent in enumerate(header.agents) if agent.id]
    names += [("header", "brand", "name")] if header.brand else []
    found += [Text(None, name, "name", value_at(story, name)) for name in names]
    for index, beat in enumerate(story.beats):
        places = [("heading",), *(("happenings", at) for at in range(len(beat.happenings)))]
        for place, happening in zip(places, (beat.heading, *beat.happenings), strict=True):
            at: Address = ("beats", index, *place)
            if VERBS[happening.step.verb].editable:
                found += _texts_in(story, index, (*at, *_STEP), _IN_STEPS)
            if happening.follow_up:
                found.append(Text(index, (*at, "follow_up"), "follow_up", happening.follow_up))
    return [text for text in found if text.words.strip()]


def with_text(story: Story, address: Address, words: str) -> Story:
    if address[2:3] == ("happenings",) and address[4:6] == _STEP:
        return edits.change(story, value_at(story, address[:4]).key, address[6:], words)
    return replaced_at(story, address, words)


def _texts_in(story: Story, beat: int | None, at: Address, fields: frozenset[str]) -> Iterator[Text]:
    for address, words in find(value_at(story, at), lambda value: isinstance(value, str)):
        names = [name for name in address if isinstance(name, str)]
        field = next((name for name in names if name in _MAPPINGS), names[-1])
        if field in fields:
            yield Text(beat, (*at, *address), field, words)
