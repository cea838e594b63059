"""The checks that would pass at this instant, for a person to choose from."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct

from anchorlab.protocol.values import Key
from anchorlab.scenario.expect import ON_SCREEN, conversation_holds, surface_shows
from anchorlab.scenario.format import OF_A_CONVERSATION, OF_A_SURFACE, Expect
from anchorlab.sim.world import World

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
_SHORT_LIST = 12


class Subject(Struct, frozen=True):
    """A surface or a conversation."""

    surface: str | None = None
    key: Key = ("", "")
    title: str = ""

    def values(self, world: World) -> dict[str, Any]:
        if self.surface is None:
            held = {name: conversation_holds(world, self.key, name) for name in OF_A_CONVERSATION}
            return {name: value for name, value in held.items() if value or name != "memory"}
        shown = surface_shows(world, self.surface, on_screen=set(ON_SCREEN) - {"shows", "hides"})
        return {name: shown[name] for name in ("conversation", *OF_A_SURFACE) if name in shown}

    def expect(self, world: World, names: Collection[str]) -> Expect:
        chosen = {name: value for name, value in self.values(world).items() if name in names}
        if self.surface is None:
            return Expect(conversation=self.key[1], agent=self.key[0], **chosen)
        return Expect(self.surface, **chosen)


def subjects_in(world: World) -> list[Subject]:
    heads = filter(None, (world.runtime_store.heads.get(*key) for key in world.monitor.by_conversation))
    conversations = (Subject(None, head.anchor.conversation, head.anchor.metadata.title) for head in heads)
    return [*map(Subject, world.surfaces), *conversations]


def usual_choice(values: dict[str, Any]) -> set[str]:
    """What is there to see, and short enough to read."""
    long = {name for name, value in values.items() if isinstance(value, tuple) and len(value) > _SHORT_LIST}
    return {name for name in _USUAL if values.get(name)} - long | ({"count"} if "messages" in long else set())
