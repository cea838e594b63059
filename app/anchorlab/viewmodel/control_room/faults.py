"""What can be done to a node or its link, as controls."""

from msgspec import Struct

from anchorlab.protocol.values import Key
from anchorlab.sim import actions
from anchorlab.sim.actions import Action, Direction
from anchorlab.sim.world import World
from anchorlab.viewmodel.look import Look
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
        "launch": Badge(_("Launch"), icon="play", tooltip=_("Start it again from what it had committed.")),
        "crash": Badge(_("Crash"), icon="bolt", tooltip=_("Destroy it at once. It keeps only what it had committed.")),
        "freeze": Badge(
            _("Freeze"), icon="moon", tooltip=_("Put it to sleep, like a laptop: no timers, nothing received.")
        ),
        "thaw": Badge(_("Thaw"), icon="sun", tooltip=_("Wake it.")),
        "heal": Badge(_("Heal"), tooltip=_("Remove all of this link's faults.")),
        "cut": Badge(_("Cut"), tooltip=_("Close the link so that both ends know.")),
        "blackhole": Badge(_("Blackhole"), tooltip=_("Frames vanish, and nobody is told.")),
        "hold": Badge(_("Hold"), tooltip=_("Frames wait, and arrive in order once the link is healed.")),
        "delay": Badge(_("Delay"), tooltip=_("Add latency each way.")),
        "drop": Badge(_("Drop"), tooltip=_("Lose the next matching frames.")),
        "duplicate": Badge(_("Duplicate"), tooltip=_("Deliver the next matching frames twice.")),
        "reorder": Badge(_("Reorder"), tooltip=_("Swap each of the next matching frames with the one after it.")),
    }


def node_controls(world: World, node: str, look: Look) -> list[Control]:
    if node in world.remotes:
        return []
    if not world.is_running(node):
        return _controls(look, actions.Launch(node))
    if node not in world.surfaces:
        return _controls(look, actions.Crash(node))
    return _controls(look, actions.Crash(node), (actions.Thaw if world.surfaces[node].frozen else actions.Freeze)(node))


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
    buttons = fault_buttons(look)
    return [Control(action.verb, buttons[action.verb].text, (action,)) for action in offered]


def heal_all(world: World) -> tuple[Action, ...]:
    crashed = (actions.Launch(name) for name, surface in world.surfaces.items() if surface.status == "crashed")
    return (*world.healing(), *crashed)


def add_surface(world: World, kind: str, conversation: Key | None) -> tuple[Action, ...]:
    """One more of a kind, or one that was closed, brought into a conversation."""
    names = (kind, *(f"{kind}-{number}" for number in range(2, len(world.surfaces) + len(world.remotes) + 3)))
    name = next(name for name in names if not world.is_running(name) and name not in world.remotes)
    joining = [actions.Join(name, conversation[1], conversation[0])] if conversation else []
    return (actions.Launch(name), *joining)
