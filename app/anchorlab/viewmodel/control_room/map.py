"""The map: each node's state and lag, the runtime's anchors, and the faults on each link."""

from bisect import bisect_right
from collections.abc import Iterable
from heapq import nlargest

from msgspec import Struct

from anchorlab.protocol.values import Anchor, Key
from anchorlab.sim import actions
from anchorlab.sim.surface_kinds import surface_order
from anchorlab.sim.world import World
from anchorlab.viewmodel.control_room.event_log import EventLog, is_locked, lasting_fault, place
from anchorlab.viewmodel.control_room.labels import call_words, fault_word, node_title
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.theme import anchor_tone
from anchorlab.viewmodel.view import Badge

SHOWN_ANCHORS = 3
SHORTEST_FLIGHT_MS = 450  # no eye follows 15 ms
_FLIGHTS_A_LINK = 96
_DOTS_A_LINK = 5
_FAULT_ICONS = {"cut": "close", "blackhole": "barred", "hold": "pause", "delay": "clock"}


class LinkView(Struct, frozen=True):
    tone: str
    is_up: bool
    icon: str = ""  # of its gravest fault
    label: str = ""


class NodeView(Struct, frozen=True):
    name: str
    title: str
    line: str
    tone: str
    link: LinkView | None = None
    icon: str = "dot"


class AnchorView(Struct, frozen=True):
    key: Key
    title: str
    line: str
    tone: str
    activity: Badge | None = None  # an open question, a running tool or a scheduled follow-up


class MapView(Struct, frozen=True):
    surfaces: tuple[NodeView, ...]
    runtime: NodeView
    realm: NodeView
    anchors: tuple[AnchorView, ...]
    more: str  # of the anchors that are not shown


def in_surface_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=surface_order)


def surface_names(world: World) -> list[str]:
    return in_surface_order((*world.surfaces, *world.remotes))


def anchors_of(world: World) -> dict[Key, Anchor]:
    if world.runtime is not None:
        return world.runtime.directory.anchors
    return {head.anchor.conversation: head.anchor for head in world.runtime_store.heads.rows()}


def foremost_anchors(world: World, count: int) -> list[Anchor]:
    """Choose the anchors to show: those in use first, then the most recent."""
    chosen = {surface.client.conversation for surface in world.surfaces.values() if surface.client}
    return nlargest(count, anchors_of(world).values(), key=lambda a: (a.conversation in chosen, a.updated_at))


def map_view(world: World, look: Look) -> MapView:
    _ = look.gettext
    shown = sorted(foremost_anchors(world, SHOWN_ANCHORS), key=lambda anchor: anchor.metadata.ordinal)
    hidden = len(anchors_of(world)) - len(shown)
    return MapView(
        tuple(_surface(world, name, look) for name in surface_names(world)),
        _runtime(world, look),
        _realm(world, look),
        tuple(_anchor(world, anchor, look) for anchor in shown),
        _("{count} more").format(count=hidden) if hidden else "",
    )


def frames_in_flight(event_log: EventLog, world: World, name: str) -> list[tuple[float, bool]]:
    """List the frames that are on a link.

    For each: how far it is from the runtime, 0 to 1, and whether it is an event.
    """
    link, track, clock = world.links.get(name), event_log.flights.get(name), world.clock
    if link is None or not track:
        return []
    delay_ms = sum(fault.by_ms for fault in link.faults if isinstance(fault, actions.Delay))
    lasts_ms, reach = max(SHORTEST_FLIGHT_MS, link.latency_ms + delay_ms), 0.5 if link.blocked else 1
    end = bisect_right(track, (clock.now_ms, clock.ticks), key=place)
    recent = reversed(track[max(0, end - _FLIGHTS_A_LINK) : end])
    spaced = {(flight.at_ms * _DOTS_A_LINK // lasts_ms, flight.to_runtime): flight for flight in recent}
    shares = (((clock.now_ms - flight.at_ms) / lasts_ms, flight) for flight in spaced.values())
    return [(1 - share if f.to_runtime else share, f.is_event) for share, f in shares if share < reach]


def _surface(world: World, name: str, look: Look) -> NodeView:
    _ = look.gettext
    fault = lasting_fault(world, name)
    client = world.surfaces[name].client if name in world.surfaces else None
    thread = client.thread if client else None
    is_live = client.live if client else name in world.remotes and world.remotes[name].channel is not None
    state, tone, lag = (_("live"), "ok", "") if is_live else (_("reconnecting"), "pending", "")
    if name in world.remotes and not is_live:
        state, tone = _("not connected"), "muted"
    if fault is not None and not isinstance(fault, actions.Delay | actions.Lock):
        state, tone = fault_word(fault, look), "muted" if isinstance(fault, actions.Quit) else "fault"
    if thread is not None:
        ledger = world.monitor.ledgers[thread.anchor_id]
        behind = ledger.sequence - (thread.sequence if thread.epoch == ledger.epoch else 0)
        # An event or two are always on their way to a healthy surface.
        tolerated = 3 if tone == "ok" else 0
        lag = _("{count} behind").format(count=behind) if behind > tolerated else f"#{thread.sequence}"
    colour = anchor_tone(thread.anchor.metadata.ordinal) if thread else "ok" if name in world.remotes else "muted"
    link = _link(world, name, colour, is_live, look)
    if is_locked(world, name):
        state = _("locked") if tone == "ok" else state
        return NodeView(name, node_title(name, look), dotted(state, lag), tone, link, "lock")
    return NodeView(name, node_title(name, look), dotted(state, lag), tone, link)


def _link(world: World, name: str, tone: str, is_up: bool, look: Look) -> LinkView:
    faults = sorted(world.links[name].faults, key=lambda fault: [*_FAULT_ICONS, fault.verb].index(fault.verb))
    if not faults:
        return LinkView(tone if is_up else "muted", is_up)
    blocked, label = world.links[name].blocked, ", ".join(fault_word(fault, look) for fault in faults)
    icon = _FAULT_ICONS.get(faults[0].verb, "bolt")
    return LinkView("fault" if blocked else "pending", is_up and not blocked, icon, label)


def _runtime(world: World, look: Look) -> NodeView:
    _ = look.gettext
    if world.runtime is None:
        return NodeView("runtime", _("Runtime"), _("crashed"), "fault")
    return NodeView("runtime", _("Runtime"), _("epoch {number}").format(number=world.runtime.epoch), "ok")


def _realm(world: World, look: Look) -> NodeView:
    _ = look.gettext
    dialer = world.runtime.replicator.dialer if world.runtime else None
    waiting = len(dialer.pending) if dialer else 0
    line, tone = (_("{count} waiting").format(count=waiting), "pending") if waiting else (_("in sync"), "ok")
    if dialer is None:
        line = _("running")
    if not waiting and (conflicts := _conflicts(world)):
        line = look.ngettext("{count} conflict", "{count} conflicts", conflicts).format(count=conflicts)
        tone = "fault"
    if isinstance(fault := lasting_fault(world, "realm"), actions.Cut | actions.Blackhole | actions.Hold):
        line, tone = fault_word(fault, look), "fault"
    if world.realm is None:
        line, tone = _("crashed"), "fault"
    is_up = world.realm is not None and dialer is not None and dialer.channel is not None
    return NodeView("realm", _("Realm"), line, tone, _link(world, "realm", "ok", is_up, look))


def _conflicts(world: World) -> int:
    store = world.runtime_store
    return sum(store.record_of(key, entry).state == "conflict" for key, entry in store.backlog.find())


def _anchor(world: World, anchor: Anchor, look: Look) -> AnchorView:
    _ = look.gettext
    key, directory = anchor.conversation, world.runtime.directory if world.runtime else None
    attached = list(directory.attached.get(key, ())) if directory else []
    state = _("closed") if anchor.status == "closed" else ""
    if directory and key in directory.replying:
        state = _("replying")
    names = ", ".join(node_title(name, look) for name in attached[:4]) + ("…" if attached[4:] else "")
    line = dotted(state, names) or _("nobody attached")
    return AnchorView(
        key, anchor.metadata.title, line, anchor_tone(anchor.metadata.ordinal), _activity(world, key, look)
    )


def _activity(world: World, key: Key, look: Look) -> Badge | None:
    """Say what an anchor is doing.

    It is read from the runtime's tables, so it still shows while the runtime is down.
    """
    store = world.runtime_store
    if calls := [row.call for home, row in store.calls.find(is_open=True) if home == key]:
        tone, icon = ("pending", "flag") if calls[-1].state == "asking" else ("accent", "spark")
        return Badge(call_words(calls[-1], look), tone, icon)
    if due_ms := min((row.due_ms for row in store.follow_ups.rows(*key)), default=0):
        left = _countdown(max(0, due_ms - world.clock.now_ms))
        return Badge(look.gettext("follow-up in {time}").format(time=left), "muted", "clock")
    return None


def _countdown(left_ms: int) -> str:
    minutes, seconds = divmod(-(-left_ms // 1000), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
