"""A message's answer as the editor shows it: one main text, and parts around it."""

from typing import Any

from anchorlab.agents.reply import Reply, ReplyItem
from anchorlab.protocol.content import Tool
from anchorlab.scenario.story import edits
from anchorlab.scenario.story.beats import Story
from anchorlab.sim.actions import Say


def items_of(story: Story, key: int) -> list[ReplyItem]:
    """The answer's parts in order. There is always a text among them, though it may be empty."""
    reply = _message(story, key).reply
    items: list[ReplyItem] = list(reply) if isinstance(reply, tuple) else [reply or ""]
    if not any(isinstance(item, str) for item in items):
        items.insert(next((at for at, item in enumerate(items) if not _works_first(item)), len(items)), "")
    return items


def main_text_at(items: list[ReplyItem]) -> int:
    return next(at for at, item in enumerate(items) if isinstance(item, str))


def place_for(items: list[ReplyItem], item: ReplyItem) -> int:
    """A tool works before the answer. A picture or a card comes before any question, and the rest come last."""
    if _works_first(item):
        return main_text_at(items)
    if isinstance(item, str | Tool):
        return len(items)
    return next((at for at, other in enumerate(items) if isinstance(other, Tool) and other.ask), len(items))


def with_items(story: Story, key: int, items: list[ReplyItem]) -> Story:
    """Replace the parts of a message's answer. With nothing written, the agent's rules answer."""
    reply: Reply | None = tuple(items)
    if len(items) == 1 and isinstance(items[0], str):
        reply = items[0] or None
    return edits.change(story, key, ("reply",), reply)


def with_item(story: Story, key: int, at: int, item: ReplyItem | None) -> Story:
    """Replace a part, or with None remove it."""
    items = items_of(story, key)
    items[at : at + 1] = [] if item is None else [item]
    return with_items(story, key, items)


def with_fact(story: Story, key: int, name: str, value: str | None) -> Story:
    facts: dict[str, Any] = _message(story, key).remember | {name: value}
    return edits.change(story, key, ("remember",), {name: value for name, value in facts.items() if value is not None})


def unused_fact(story: Story) -> str:
    used = {name for each in story.happenings if isinstance(each.step, Say) for name in each.step.remember}
    return next(name for number in range(1, len(used) + 2) if (name := f"fact {number}") not in used)


def _message(story: Story, key: int) -> Say:
    step = edits.happening(story, key).step
    assert isinstance(step, Say)
    return step


def _works_first(item: ReplyItem) -> bool:
    return isinstance(item, Tool) and not item.ask
