"""One conversation's memory writes by state, as the runtime holds them."""

from itertools import islice

from msgspec import Struct

from anchorlab.protocol.values import Keep, Key, Record
from anchorlab.sim import actions
from anchorlab.sim.actions import Action
from anchorlab.sim.world import World
from anchorlab.viewmodel.chat.facts import state_badge
from anchorlab.viewmodel.control_room.labels import node_title
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.truncation import breakable, one_line
from anchorlab.viewmodel.view import Badge

STATES = ("pending", "synced", "conflict", "invalidated")
_CARDS_A_STATE = 12
_RECALLED = 24


class WriteView(Struct, frozen=True):
    key: str
    value: str
    detail: str
    waits_for_a_person: bool


class StateView(Struct, frozen=True):
    state: str
    badge: Badge
    writes: tuple[WriteView, ...]
    more: str


class MemoryView(Struct, frozen=True):
    states: tuple[StateView, ...]
    recall: str


def memory_view(world: World, conversation: Key, look: Look) -> MemoryView:
    _ = look.gettext
    store = world.runtime_store
    attempts = {(entry.key, entry.version): entry.attempts for entry in store.backlog.rows(*conversation)}
    newest = sorted(store.newest_records(conversation), key=lambda record: -record.position)
    records = [*store.open_records(conversation), *(record for record in newest if not record.is_open)]
    states = []
    for state in STATES:
        found = [record for record in records if record.state == state]
        writes = (_write(r, attempts.get((r.key, r.version), 0), look) for r in found[:_CARDS_A_STATE])
        more = _("{count} more").format(count=len(found) - _CARDS_A_STATE) if len(found) > _CARDS_A_STATE else ""
        states.append(StateView(state, state_badge(state, look), tuple(writes), more))
    loaded = world.runtime.anchors.loaded.get(conversation) if world.runtime else None
    facts = loaded.memory.recall() if loaded else store.recall(conversation)
    recalled = [f"{breakable(key, 40)}: {breakable(value, 60)}" for key, value in islice(facts.items(), _RECALLED)]
    return MemoryView(tuple(states), dotted(*recalled, "…" if len(facts) > _RECALLED else "") or _("Nothing yet"))


def resolving(world: World, conversation: Key, key: str, keep: Keep) -> tuple[Action, ...]:
    """Return the actions that resolve a memory conflict.

    Only a surface can resolve a conflict, so the best placed one is asked, and brought in if need be.
    """

    def fitness(name: str) -> tuple[bool, bool]:
        surface = world.surfaces[name]
        client = surface.client
        if client is None:
            return False, False
        return client.conversation == conversation, client.live and not surface.frozen and not surface.link.blocked

    name = max(filter(world.is_running, world.surfaces), key=fitness, default="desktop")
    steps: list[Action] = [] if world.is_running(name) else [actions.Launch(name)]
    if steps or not fitness(name)[0]:
        steps.append(actions.Join(name, conversation[1], conversation[0]))
    return (*steps, actions.Resolve(name, key, keep))


def _write(record: Record, attempts: int, look: Look) -> WriteView:
    _ = look.gettext
    attempt = _("attempt {number}").format(number=attempts) if attempts else _("waiting its turn")
    origin = _("from {surface}").format(surface=node_title(record.origin, look))
    remote = _("forgotten") if record.remote_value is None else one_line(record.remote_value)
    detail = {
        "pending": dotted(attempt, origin),
        "synced": dotted(_("version {number}").format(number=record.version), origin),
        "conflict": dotted(_("keeping local"), attempt)
        if record.keeping_local
        else _("Realm has {value}").format(value=remote),
        "invalidated": one_line(record.reason),
    }[record.state]
    value = _("forgotten") if record.value is None else one_line(record.value)
    return WriteView(record.key, value, detail, record.state == "conflict" and not record.keeping_local)
