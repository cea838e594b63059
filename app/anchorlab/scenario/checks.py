"""What a person can check at an instant, and the values that they type for it."""

from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct

from anchorlab.protocol.values import Key
from anchorlab.scenario.expect import ON_SCREEN, conversation_holds, surface_shows
from anchorlab.scenario.format import OF_A_CONVERSATION, OF_A_SURFACE, Expect
from anchorlab.sim.world import World
from anchorlab.viewmodel.look import Look

_USUAL = (
    "asking",
    "pictures",
    "notifications",
    "connection",
    "conversation",
    "messages",
    "streaming",
    "outbox",
    "refused",
    "draft",
    "turns",
    "memory",
)
_FIRST = ("shows", "hides", "count", "messages")  # what is most often wrong
_SHORT_LIST = 12
_LINE_BREAK = "↵"  # inside one item of a list


class Subject(Struct, frozen=True):
    """A surface or a conversation."""

    surface: str | None = None
    key: Key = ("", "")
    title: str = ""

    def values(self, world: World, look: Look | None = None) -> dict[str, Any]:
        if self.surface is None:
            return {name: conversation_holds(world, self.key, name) for name in OF_A_CONVERSATION}
        shown = surface_shows(world, self.surface, on_screen=set(ON_SCREEN) - {"shows", "hides"}, look=look)
        shown |= {"shows": (), "hides": ()}
        return {name: shown[name] for name in (*_FIRST, "conversation", *OF_A_SURFACE) if name in shown}

    def expect(self, values: Mapping[str, Any]) -> Expect:
        if self.surface is None:
            return Expect(conversation=self.key[1], agent=self.key[0], **values)
        return Expect(self.surface, **values)


def subjects_in(world: World) -> list[Subject]:
    heads = filter(None, (world.runtime_store.heads.get(*key) for key in world.monitor.by_conversation))
    conversations = (Subject(None, head.anchor.conversation, head.anchor.metadata.title) for head in heads)
    return [*map(Subject, world.surfaces), *conversations]


def usual_choice(values: dict[str, Any]) -> set[str]:
    """What is there to see, and short enough to read."""
    long = {name for name, value in values.items() if isinstance(value, tuple) and len(value) > _SHORT_LIST}
    return {name for name in _USUAL if values.get(name)} - long | ({"count"} if "messages" in long else set())


def choices_of(name: str) -> tuple[str, ...]:
    """The words that a field, or each of its items, can be. Empty if it takes any."""

    def literals(kind: Any) -> tuple[str, ...]:
        inner = get_args(kind)
        return inner if get_origin(kind) is Literal else tuple(word for each in inner for word in literals(each))

    return literals(Expect.__annotations__[name])


def as_lines(value: str | tuple[str, ...] | dict[str, str]) -> str:
    """A value for a person to edit: one item, or one `key = value`, on each line."""
    if isinstance(value, str):
        return value
    items = [f"{key} = {item}" for key, item in value.items()] if isinstance(value, dict) else value
    return "\n".join(item.replace("\n", _LINE_BREAK) for item in items)


def from_lines(name: str, text: str, like: object, look: Look) -> str | tuple[str, ...] | dict[str, str]:
    """The reverse of `as_lines`, for a value of the same type as `like`. Raises `ValueError`, in the look's words."""
    _ = look.gettext
    if isinstance(like, str):
        return text
    items = tuple(line.strip().replace(_LINE_BREAK, "\n") for line in text.split("\n") if line.strip())
    pairs = {key.strip(): item.strip() for key, _equals, item in (line.partition("=") for line in items)}
    if isinstance(like, dict) and not all("=" in line for line in items):
        raise ValueError(_("Write each line as key = value."))
    choices = choices_of(name)
    if choices and not set(pairs.values() if isinstance(like, dict) else items) <= set(choices):
        raise ValueError(_("Each must be one of: {choices}").format(choices=", ".join(choices)))
    if name in ("shows", "hides") and not items:
        raise ValueError(_("Write the words to look for."))
    return pairs if isinstance(like, dict) else items
