"""How the lab opens a surface, so that a newcomer can type at once."""

from anchorlab.protocol.values import Key
from anchorlab.sim.actions import Action, Join, Launch, Start
from anchorlab.sim.world import World
from anchorlab.viewmodel.control_room.map import anchors_of
from anchorlab.viewmodel.look import Look

FIRST_CONVERSATION = "first"


def opening(world: World, surface: str, look: Look) -> list[Action]:
    """Return the actions that open a surface.

    In a workspace that never had a conversation, the first surface starts one and the others join it.
    """
    if world.is_running(surface):
        return []
    counters = world.runtime_store.counters.get("runtime")
    first: Key = next(iter(world.profiles)), FIRST_CONVERSATION
    chosen = [other.client.conversation for other in world.surfaces.values() if other.client]
    anchor = anchors_of(world).get(first)
    if first in chosen and (anchor is None or anchor.created_at >= world.setup.start_ms):
        return [Launch(surface), Join(surface, first[1], first[0])]
    if not chosen and not (counters and counters.anchors):
        return [Launch(surface), Start(surface, first[1], first[0], look.gettext("First conversation"))]
    return [Launch(surface)]
