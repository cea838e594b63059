"""Saying a run's saved start in a scenario's own terms: `history`, and a few steps for facts, choices and drafts."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from anchorlab.protocol.values import Key, message_id_of
from anchorlab.runtime.store import RuntimeStore
from anchorlab.scenario.format import AnyStep, Wait
from anchorlab.scenario.timetravel.run_snapshot import RunSnapshot
from anchorlab.sim import actions
from anchorlab.sim.conversations import whole_thread
from anchorlab.sim.setup import History
from anchorlab.surface.store import SurfaceStore
from anchorlab.workspace.database import Workspace


class Carried(NamedTuple):
    history: tuple[History, ...]
    steps: list[AnyStep]


def carry_over(snapshot: RunSnapshot, steps: list[AnyStep]) -> Carried:
    """Express a run's saved start as `history` and steps.

    Much cannot be said this way, such as a conflict or an unsent message, so replay the result to be sure.
    """
    if snapshot.start_state is None:
        return Carried((), steps)
    workspace = Workspace.in_memory(snapshot.start_state)
    store = RuntimeStore(workspace)
    heads = sorted(
        filter(None, (store.heads.get(*key) for key in snapshot.scope)), key=lambda h: h.anchor.metadata.ordinal
    )
    history = tuple(_thread(workspace, head.anchor.conversation, head.anchor.metadata.title) for head in heads)
    facts: list[AnyStep] = [
        actions.EditRemote(conversation, name, value, agent)
        for agent, conversation in snapshot.scope
        for name, value in store.recall((agent, conversation)).items()
    ]
    settle = [Wait(until="settled")] if facts else []
    return Carried(history, [*facts, *settle, *_resumed(workspace, snapshot, steps)])


def _thread(workspace: Workspace, key: Key, title: str) -> History:
    messages = tuple(message.text for message in whole_thread(workspace, key))
    return History(key[1], messages=messages, agent=key[0], title="" if title == key[1] else title)


def _resumed(workspace: Workspace, snapshot: RunSnapshot, steps: list[AnyStep]) -> Iterator[AnyStep]:
    surfaces: dict[str, SurfaceStore] = {}
    visited: set[tuple[str, Key]] = set()

    def draft(surface: str, key: Key) -> Iterator[AnyStep]:
        if (surface, key) not in visited and (text := surfaces[surface].drafts.get(key)):
            yield actions.Type(surface, text)
        visited.add((surface, key))

    for step in steps:
        if isinstance(step, actions.ModelChunk):
            yield replace(step, turn_id=_renumbered(step.turn_id, surfaces))
        else:
            yield replace(step, call=_renumbered(step.call, surfaces)) if isinstance(step, actions.Decide) else step
        if isinstance(step, actions.Launch) and step.node not in surfaces:
            surfaces[step.node] = store = SurfaceStore(workspace, step.node)
            if store.choices and (key := store.choices[-1].conversation) in snapshot.scope:
                yield actions.Join(step.node, key[1], key[0])
                yield from draft(step.node, key)
        elif isinstance(step, actions.Join) and step.surface in surfaces:
            yield from draft(step.surface, step.chosen)


def _renumbered(name: str, surfaces: dict[str, SurfaceStore]) -> str:
    """Return the id that a turn or a call will have in the scenario.

    A turn or a call is named after its sender's request number, which starts from nothing in a scenario.
    """
    message_id, _, attempt = name.rpartition("/")
    sender, _, number = message_id.rpartition(":")
    if sender not in surfaces:
        return name
    return f"{message_id_of(sender, int(number) - surfaces[sender].last_number)}/{attempt}"
