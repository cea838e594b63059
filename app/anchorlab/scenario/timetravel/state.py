"""What "the same state" means for a replay: all that is shown or stored, and none of the times or ids."""

from collections.abc import Mapping
from typing import Any

from anchorlab.protocol.content import Part, ToolStep
from anchorlab.protocol.limits import PAGE_MESSAGES
from anchorlab.protocol.values import Key
from anchorlab.runtime.store import END
from anchorlab.scenario.expect import surface_shows
from anchorlab.sim.world import World

State = dict[str, Any]
Scope = Mapping[Key, int]  # the conversations that count, each with the position where the run took it up


def state_of(world: World, scope: Scope) -> State:
    in_use = {"realm", *world.surfaces, *world.remotes}
    return {
        "servers": (world.is_running("runtime"), world.is_running("realm"), world.model_agent.model),
        "faults": {name: list(link.faults) for name, link in world.links.items() if link.faults and name in in_use},
        "programs": {name: remote.channel is not None for name, remote in world.remotes.items()},
        "violations": {violation.invariant for violation in world.monitor.violations},
        **{name: _surface(world, name, scope) for name in world.surfaces},
        **{"/".join(key): _conversation(world, key, since) for key, since in scope.items()},
    }


def _surface(world: World, name: str, scope: Scope) -> object:
    surface = world.surfaces[name]
    shown = surface_shows(world, name) | {"status": surface.status, "frozen": surface.frozen}
    if client := surface.client:
        shown["outbox"] = [outgoing.text for outgoing in client.outbox if outgoing.conversation in scope]
        shown["refused"] = [outgoing.text for outgoing in client.refused if outgoing.conversation in scope]
        shown["draft"] = client.draft if client.follower.conversation in scope else ""
        shown["attached"] = client.draft_pictures if client.follower.conversation in scope else ()
        shown["list"] = client.locked, client.listing.query, client.listing.unread & scope.keys()
    return shown


def _conversation(world: World, key: Key, since: int) -> object:
    store, realm = world.runtime_store, world.realm_store
    head = store.heads.get(*key)
    loaded = world.runtime.anchors.loaded.get(key) if world.runtime else None
    stream = loaded.turns.running.stream if loaded and loaded.turns.running else None
    return {
        "anchor": head and (head.anchor.metadata.title, head.anchor.status, head.next_position),
        "stream": stream and (stream.text, stream.reasoning, _shown(stream.parts)),
        "turns": [row.turn.state for row in store.turns.before(key, END, PAGE_MESSAGES) if row.position >= since],
        "thread": [
            (row.message.text, _shown(row.message.parts), row.stored)
            for row in store.messages.before(key, END, PAGE_MESSAGES)
        ],
        "stored": [(message.position, message.text) for message in realm.messages.before(key, END, PAGE_MESSAGES)],
        "calls": [(row.call.name, row.call.state, row.call.answered_on) for row in store.calls.rows(*key)],
        "effects": [effect.name for effect in world.outside.effects(key)],
        "follow_ups": [row.text for row in store.follow_ups.rows(*key)],
        "memory": {
            record.key: (record.value, record.state)
            for record in store.newest_records(key)
            if record.value is not None or record.state != "synced"
        },
        "remote": {fact.key: (fact.value, fact.barred) for fact in realm.facts.rows(*key) if fact.value or fact.barred},
    }


def _shown(parts: tuple[Part, ...]) -> list[object]:
    return [part.at if isinstance(part, ToolStep) else part for part in parts]
