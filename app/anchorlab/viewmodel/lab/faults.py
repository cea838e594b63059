"""What can be done to a node or its link, as controls."""

from msgspec import Struct

from anchorlab.protocol.values import Key
from anchorlab.sim import actions
from anchorlab.sim.actions import Action, Direction
from anchorlab.sim.world import World
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Control


class FaultOptions(Struct, frozen=True):
    direction: Direction = "both"
    delay_ms: int = 2_000
    jitter_ms: int = 0
    frame: str = "event"
    count: int = 1


def node_controls(world: World, node: str, look: Look) -> list[Control]:
    _ = look.gettext
    if node in world.remotes:
        return []
    if not world.is_running(node):
        return [Control("launch", _("Launch"), (actions.Launch(node),), "play")]
    controls = [Control("crash", _("Crash"), (actions.Crash(node),), "bolt")]
    if node in world.surfaces and world.surfaces[node].frozen:
        controls.append(Control("thaw", _("Thaw"), (actions.Thaw(node),), "sun"))
    elif node in world.surfaces:
        controls.append(Control("freeze", _("Freeze"), (actions.Freeze(node),), "moon"))
    return controls


def link_controls(link: str, options: FaultOptions, look: Look) -> list[Control]:
    _ = look.gettext
    faults: dict[str, Action] = {
        _("Heal"): actions.Heal(link),
        _("Cut"): actions.Cut(link),
        _("Blackhole"): actions.Blackhole(link, options.direction),
        _("Hold"): actions.Hold(link, options.direction),
        _("Delay"): actions.Delay(link, options.delay_ms, options.jitter_ms),
        _("Drop"): actions.Drop(link, options.frame, options.count),
        _("Duplicate"): actions.Duplicate(link, options.frame, options.count),
        _("Reorder"): actions.Reorder(link, options.frame, options.count),
    }
    return [] if link == "runtime" else [Control(fault.verb, label, (fault,)) for label, fault in faults.items()]


def heal_all(world: World) -> tuple[Action, ...]:
    crashed = (actions.Launch(name) for name, surface in world.surfaces.items() if surface.status == "crashed")
    return (*world.healing(), *crashed)


def add_surface(world: World, kind: str, conversation: Key | None) -> tuple[Action, ...]:
    """One more of a kind, or one that was closed, brought into a conversation."""
    names = (kind, *(f"{kind}-{number}" for number in range(2, len(world.surfaces) + len(world.remotes) + 3)))
    name = next(name for name in names if not world.is_running(name) and name not in world.remotes)
    joining = [actions.Join(name, conversation[1], conversation[0])] if conversation else []
    return (actions.Launch(name), *joining)
