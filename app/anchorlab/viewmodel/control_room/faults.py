"""What can be done to a node or its link, as controls."""

from msgspec import Struct

from anchorlab.protocol.values import Key
from anchorlab.sim import actions
from anchorlab.sim.actions import Action, Direction
from anchorlab.sim.world import World
from anchorlab.viewmodel.control_room.event_log import is_locked
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.verbs import VERBS
from anchorlab.viewmodel.view import Badge, Control


class FaultOptions(Struct, frozen=True):
    direction: Direction = "both"
    delay_ms: int = 2_000
    jitter_ms: int = 0
    frame: str = "event"
    count: int = 1


def fault_buttons(look: Look) -> dict[str, Badge]:
    _ = look.gettext
    return {
        name: Badge(_(verb.label), icon="" if verb.group == "link" else verb.icon, tooltip=_(verb.hint))
        for name, verb in VERBS.items()
        if verb.group in ("node", "link") or name in ("lock", "unlock")
    }


def node_controls(world: World, node: str, look: Look) -> list[Control]:
    if node in world.remotes:
        return []
    if not world.is_running(node):
        return _controls(look, actions.Launch(node))
    if node not in world.surfaces:
        return _controls(look, actions.Crash(node))
    freezing = actions.Thaw if world.surfaces[node].frozen else actions.Freeze
    locking = actions.Unlock if is_locked(world, node) else actions.Lock
    return _controls(look, actions.Crash(node), freezing(node), locking(node))


def link_controls(link: str, options: FaultOptions, look: Look) -> list[Control]:
    if link == "runtime":
        return []
    return _controls(
        look,
        actions.Heal(link),
        actions.Cut(link),
        actions.Blackhole(link, options.direction),
        actions.Hold(link, options.direction),
        actions.Delay(link, options.delay_ms, options.jitter_ms),
        actions.Drop(link, options.frame, options.count),
        actions.Duplicate(link, options.frame, options.count),
        actions.Reorder(link, options.frame, options.count),
    )


def _controls(look: Look, *offered: Action) -> list[Control]:
    return [Control(action.verb, look.gettext(VERBS[action.verb].label), (action,)) for action in offered]


def heal_all(world: World) -> tuple[Action, ...]:
    crashed = (actions.Launch(name) for name, surface in world.surfaces.items() if surface.status == "crashed")
    return (*world.healing(), *crashed)


def add_surface(world: World, kind: str, conversation: Key | None) -> tuple[Action, ...]:
    """One more of a kind, or one that was closed, brought into a conversation."""
    names = (kind, *(f"{kind}-{number}" for number in range(2, len(world.surfaces) + len(world.remotes) + 3)))
    name = next(name for name in names if not world.is_running(name) and name not in world.remotes)
    joining = [actions.Join(name, conversation[1], conversation[0])] if conversation else []
    return (actions.Launch(name), *joining)
