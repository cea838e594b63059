"""Whether a world has come to rest, and if not, what it still waits for."""

from anchorlab.protocol.channel import Channel
from anchorlab.protocol.events import name_of
from anchorlab.protocol.frames import Fetch
from anchorlab.runtime.runtime import Runtime
from anchorlab.sim.actions import Delay
from anchorlab.sim.links import End
from anchorlab.sim.world import World
from anchorlab.surface.client import SurfaceClient


def unsettled(world: World) -> str:
    """The first thing that keeps the world from being settled; empty if nothing does."""
    runtime = world.runtime
    if runtime is None:
        return ""
    if runtime.directory.replying:
        return f"a turn in {min(runtime.directory.replying)[1]} to end"
    if runtime.running_calls:
        return f"a tool in {min(runtime.running_calls.values())[1]} to finish"
    if not world.links["realm"].blocked and (reason := _realm_unsettled(world, runtime)):
        return reason
    realm_is_away = world.realm is None or world.links["realm"].blocked
    for name, surface in world.surfaces.items():
        client = surface.client
        if (
            client
            and not surface.frozen
            and not surface.link.blocked
            and (reason := _behind(runtime, client, realm_is_away))
        ):
            return f"{name} {reason}"
    return ""


def speech_end_ms(world: World) -> int:
    """When the last speech that is under way will be over."""
    loaded = world.runtime.anchors.loaded.values() if world.runtime else ()
    speeches = (conversation.turns.presentation.speech for conversation in loaded)
    return max((speech.end_ms for speech in speeches if speech), default=0)


def _realm_unsettled(world: World, runtime: Runtime) -> str:
    dialer = runtime.replicator.dialer
    if world.realm is None:
        return ""
    if dialer.pending:
        return "Realm to answer the runtime"
    if world.realm.notices:
        return "the runtime to acknowledge Realm's changes"
    reconnecting = dialer.failures or not _is_open(dialer.channel)
    return "the runtime to reconnect to Realm" if reconnecting and not world.links["realm"].has(Delay) else ""


def _behind(runtime: Runtime, client: SurfaceClient, realm_is_away: bool) -> str:
    channel = client.dialer.channel
    if not client.live or not _is_open(channel):
        return "to be live"
    for request in client.dialer.pending.values():
        if not (realm_is_away and isinstance(request, Fetch)):
            return f"to have its {name_of(type(request))} request answered"
    session = runtime.connections.by_sender.get(client.name)
    if session is None:
        return "to be live"
    if client.thread and session.conversation and client.thread.cursor != session.conversation.feed.cursor:
        return "to reach the runtime's head"
    directory = runtime.directory
    if directory.push_due or client.listing.revision != directory.revisions.get(session.channel):
        return "to have the latest list of conversations"
    return ""


def _is_open(channel: Channel | None) -> bool:
    return isinstance(channel, End) and channel.other.peer is not None
