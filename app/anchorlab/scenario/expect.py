"""What a surface shows and a conversation holds, and how that differs from an `expect`."""

import json
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple

from anchorlab.protocol.values import Key
from anchorlab.scenario.format import OF_A_CONVERSATION, OF_A_SURFACE, Expect
from anchorlab.scenario.mismatch import mismatch
from anchorlab.sim.actions import CannotApply
from anchorlab.sim.world import World
from anchorlab.surface.client import SurfaceClient
from anchorlab.viewmodel.chat.stop import offers_stop

if TYPE_CHECKING:
    from anchorlab.scenario.driver import Driver
    from anchorlab.viewmodel.look import Look

ON_SCREEN = ("shows", "hides", "asking", "pictures", "conversations", "unread", "notifications")
_DOWN: dict[str, Any] = {"connection": "down", "can_stop": False, "speaking": False}
_SHOWN_CHARACTERS = 1_000


class Unmet(NamedTuple):
    """A field of an `expect` that does not hold."""

    name: str
    subject: str  # a surface, or a conversation's id
    wanted: Any
    found: Any

    def __str__(self) -> str:
        if self.name == "hides":
            return f"hides of {self.subject}\n  unwanted: {_show(self.wanted)}\n  found:    {_show(self.found)}"
        return f"{self.name} of {self.subject}\n{mismatch(_trimmed(self.wanted), _trimmed(self.found))}"


def differences(expect: Expect, world: World, driver: "Driver | None", look: "Look | None") -> list[str]:
    return [str(each) for each in unmet(expect, world, driver, look)]


def unmet(expect: Expect, world: World, driver: "Driver | None", look: "Look | None") -> list[Unmet]:
    found: dict[str, Any] = {}
    key = (expect.agent, expect.conversation or "")
    if expect.surface is not None:
        on_screen = [name for name in ON_SCREEN if getattr(expect, name) is not None]
        found = surface_shows(world, expect.surface, driver, on_screen, look)
        surface = world.surfaces.get(expect.surface)
        if expect.conversation is None and surface and surface.client and surface.client.conversation:
            key = surface.client.conversation
    wanted = {name: getattr(expect, name) for name in (*OF_A_SURFACE, *OF_A_CONVERSATION)}
    if expect.surface is not None:
        wanted["conversation"] = expect.conversation
    failures = []
    for name, value in wanted.items():
        if value is None:
            continue
        if name in OF_A_CONVERSATION:
            found[name] = conversation_holds(world, key, name)
        elif name not in found:
            raise CannotApply(f"{expect.surface} is not running, so it has no `{name}`")
        subject = key[1] if name in OF_A_CONVERSATION else expect.surface or ""
        if name == "hides":
            if seen := tuple(shown for shown in found[name] if any(_holds(shown, text) for text in value)):
                failures.append(Unmet(name, subject, value, seen))
        elif not _matches(name, value, found[name]):
            failures.append(Unmet(name, subject, value, found[name]))
    return failures


def surface_shows(
    world: World, name: str, driver: "Driver | None" = None, on_screen: Collection[str] = (), look: "Look | None" = None
) -> dict[str, Any]:
    """Return what a surface shows, by the names that `expect` uses. With a driver they are read from the real window.

    The names in `ON_SCREEN` take longer, so they are there only if `on_screen` asks for them.
    """
    surface = world.surfaces.get(name)
    client = surface.client if surface else None
    with_texts = "shows" in on_screen or "hides" in on_screen
    found = _client_shows(client) if client else dict(_DOWN)
    shown = None
    if driver and surface and (client or surface.status == "crashed"):
        shown = driver.read(name, with_texts=with_texts)
        if client:
            found |= {field: getattr(shown, field) for field in found if getattr(shown, field, None) is not None}
            found["connection"] = "live" if shown.live else "reconnecting"
    elif on_screen:
        from anchorlab.viewmodel.visible_text import shown_on  # Markdown is slow to import

        shown = shown_on(world, name, look, with_texts=with_texts)
    for field in on_screen if shown else ():
        if field in ("shows", "hides") or client:
            found[field] = getattr(shown, "texts" if field in ("shows", "hides") else field)
    return found | {"count": len(found["messages"])} if client else found


def conversation_holds(world: World, key: Key, what: str) -> Any:
    store = world.runtime_store
    loaded = world.runtime.anchors.loaded.get(key) if world.runtime else None
    if what == "stored":
        return tuple(message.text for message in world.realm_store.messages.rows(*key))
    if what == "memory":
        return {record.key: record.state for record in store.newest_records(key)}
    if what == "recall":
        return loaded.memory.recall() if loaded else store.recall(key)
    if what == "effects":
        return tuple(effect.name for effect in world.outside.effects(key))
    calls = [row.call for row in store.calls.rows(*key)]
    if what == "tools":
        return tuple(call.state for call in calls)
    stream = loaded.turns.running.stream if loaded and loaded.turns.running else None
    finer = {stream.turn.turn_id: "streaming"} if stream and (stream.text or stream.reasoning or stream.parts) else {}
    finer |= {call.turn_id: "waiting" for call in calls if call.state == "asking"}
    return tuple(finer.get(row.turn.turn_id, row.turn.state) for row in store.turns.rows(*key))


def _client_shows(client: SurfaceClient) -> dict[str, Any]:
    thread = client.thread
    return {
        "connection": "live" if client.live else "reconnecting",
        "conversation": client.conversation[1] if client.conversation else "",
        "messages": tuple(message.text for message in thread.messages) if thread else (),
        "streaming": thread.provisional.text if thread and thread.provisional else "",
        "outbox": tuple(outgoing.text for outgoing in client.outbox),
        "refused": tuple(outgoing.text for outgoing in client.refused),
        "draft": client.draft,
        "error": client.error.code if client.error else "",
        "can_stop": offers_stop(client),
        "speaking": client.speech is not None,
        "caught_up_by": client.follower.caught_up_by,
    }


def _holds(shown: str, text: str) -> bool:
    return " ".join(text.split()).casefold() in " ".join(shown.split()).casefold()


def _matches(name: str, wanted: Any, found: Any) -> bool:
    if name == "shows":
        return all(any(_holds(shown, text) for shown in found) for text in wanted)
    if name == "draft":  # a text field has only one kind of line break
        return bool(wanted.strip().splitlines() == found.strip().splitlines())
    if name == "memory":
        return all(found.get(key) == state for key, state in wanted.items())
    return bool(_trimmed(wanted) == _trimmed(found))


def _trimmed(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_trimmed(item) for item in value]
    if isinstance(value, dict):
        return {key: _trimmed(item) for key, item in value.items()}
    return value.strip() if isinstance(value, str) else value


def _show(value: Any) -> str:
    text = json.dumps(_trimmed(value), ensure_ascii=False)
    half = _SHOWN_CHARACTERS // 2
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:half]} … {text[-half:]}"
