"""What happened in a run, kept in time order for the timeline and the map. Heartbeats are left out."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection
from copy import copy
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.protocol import events, frames, realm_frames
from anchorlab.protocol.events import Event, Frame
from anchorlab.protocol.observer import Observer
from anchorlab.protocol.values import Anchor
from anchorlab.sim import actions
from anchorlab.sim.actions import Action
from anchorlab.sim.invariants.base import Violation
from anchorlab.sim.world import World
from anchorlab.viewmodel.theme import anchor_tone

Kind = Literal["turn", "request", "snapshot", "replication", "event", "tool", "fault", "violation"]
TOOLS = "tools"  # the lane of questions, tools and follow-ups
KEPT_MARKS = 150_000
_FLIGHTS_APART_MS = 80  # closer than this, two dots on the map are one
_HEARTBEATS = (frames.Ping, frames.Pong)
_PLAIN = (
    frames.Directory,
    frames.Ack,
    frames.List,
    frames.Read,
    frames.Marked,
    frames.Fetch,
    frames.Fetched,
    frames.PictureChunk,
)
_OF_A_TURN = (events.TurnStarted, events.ReasoningDelta, events.TextDelta, events.MessageCommitted, events.TurnEnded)
_ROUTINE = (
    actions.OnSurface,
    actions.Input,
    actions.RenameConversation,
    actions.DeleteConversation,
)  # their frames tell of them
_MARKED = (actions.Quit, actions.Lock, actions.Unlock)  # routine, but with a lasting effect
_CALL_TONES = {"asking": "pending", "running": "accent", "done": "ok", "failed": "fault"}
_LASTING = (actions.Cut, actions.Blackhole, actions.Hold, actions.Delay)
_SHOWN_WITH_MEMORY = (events.ReplicationUpdated, events.AnchorRenamed, events.AnchorDeleted)
_VERDICT_TONES = {"accepted": "ok", "conflict": "fault", "barred": "muted"}
place = attrgetter("at_ms", "ticks")
at = attrgetter("at_ms")


class Mark(Struct, frozen=True, gc=False):
    """An instant on a lane. With a `source`, it is the head of an arrow that left there at `sent_ms`."""

    at_ms: int
    ticks: int
    lane: str
    tone: str
    item: Frame | Action | Violation
    source: str = ""
    sent_ms: int = 0
    lost: bool = False


class Span(Struct, gc=False):
    """A turn, an open call, or a fault that lasts. `end_ms` is None while a call or a fault goes on."""

    at_ms: int
    ticks: int
    end_ms: int | None
    lane: str
    tone: str
    item: Frame | Action
    key: object = None  # what it goes on for


class Flight(Struct, frozen=True, gc=False):
    at_ms: int
    ticks: int
    to_runtime: bool
    is_event: bool


class EventLog(Observer):
    def __init__(self, world: World) -> None:
        self.world = world
        self.marks: defaultdict[tuple[Kind, str], list[Mark]] = defaultdict(list)  # by kind and lane
        self.in_order: list[Mark] = []  # one for each frame, action and violation
        self.turns: defaultdict[tuple[str, str], list[Span]] = defaultdict(list)  # by lane and tone
        self.faults: defaultdict[str, list[Span]] = defaultdict(list)  # by lane
        self.calls: defaultdict[tuple[str, int], list[Span]] = defaultdict(list)  # by anchor, and index in the reply
        self.flights: defaultdict[str, list[Flight]] = defaultdict(list)  # by link
        self.revision = self.memory_revision = 0
        self.last_ms = self.first_ms = world.clock.now_ms
        self._clock, self._count = world.clock, 0
        loaded = world.runtime.directory.anchors.values() if world.runtime else ()
        self._tones = {anchor.conversation_anchor_id: anchor_tone(anchor.metadata.ordinal) for anchor in loaded}
        world.hooks.add(self)

    def continued_in(self, world: World) -> "EventLog":
        """A copy that ends at that world's instant, and follows it from there."""
        branch, now = copy(self), (world.clock.now_ms, world.clock.ticks)
        branch.world, branch._clock, branch.last_ms, branch._tones = world, world.clock, now[0], dict(self._tones)
        for name in ("marks", "turns", "faults", "calls", "flights"):
            kept = {key: track[: bisect_right(track, now, key=place)] for key, track in getattr(self, name).items()}
            setattr(branch, name, defaultdict(list, kept))
        branch.in_order = self.in_order[: bisect_right(self.in_order, now, key=place)]
        for track in filter(None, (*branch.turns.values(), *branch.faults.values(), *branch.calls.values())):
            last = track[-1]
            if last.end_ms is None or last.end_ms > now[0]:
                track[-1] = replace(last, end_ms=None if isinstance(last.item, Action | events.CallUpdated) else now[0])
            else:
                track[-1] = copy(last)
        world.hooks.add(branch)
        return branch

    @property
    def has_tools(self) -> bool:
        return bool(self.marks.get(("tool", TOOLS)))

    def neighbour(self, of: tuple[int, float], direction: int, hidden: Collection[str] = ()) -> Mark | None:
        """The nearest mark after (1) or before (-1) a place in the run."""
        found = []
        for (kind, _lane), track in self.marks.items():
            index = bisect_right(track, of, key=place) if direction > 0 else bisect_left(track, of, key=place) - 1
            if kind not in hidden and 0 <= index < len(track):
                found.append(track[index])
        return (min if direction > 0 else max)(found, key=place, default=None)

    def cause_of(self, picked: Mark | Span) -> Mark | Span:
        """Return the frame or action at which a violation happened. Anything else stands for itself."""
        if not isinstance(picked.item, Violation):
            return picked
        found = self.neighbour((picked.at_ms, picked.ticks + 0.5), -1, ("violation",))
        return found if found is not None and place(found) == place(picked) else picked

    def note_violation(self, violation: Violation) -> None:
        self._add("violation", Mark(violation.at_ms, violation.ticks, violation.node, "fault", violation))

    # What the world reports

    def loaded(self, anchor: Anchor, epoch: int) -> None:
        self._tones[anchor.conversation_anchor_id] = anchor_tone(anchor.metadata.ordinal)

    def acted(self, action: Action) -> None:
        if isinstance(action, _ROUTINE) and not isinstance(action, _MARKED):
            self.revision += not isinstance(action, actions.Type)
            return
        self._add("fault", Mark(*self._now(), node_of(action), _tone_of(action), action))
        self._note_fault(node_of(action))

    def emitted(self, event: Event) -> None:
        tone = self._tones[event.conversation_anchor_id]
        self._add("event", Mark(*self._now(), "runtime", tone, event))
        if isinstance(event, _OF_A_TURN):
            self._extend_turn("runtime", tone, event, event.stream_id)
        elif isinstance(event, events.CallUpdated):
            self._note_call(event)
            self._break_turn("runtime", tone)
        elif isinstance(event, events.TurnAccepted) and event.turn.follow_up:
            self._add("tool", Mark(*self._now(), TOOLS, tone, event))
        self.memory_revision += isinstance(event, _SHOWN_WITH_MEMORY)

    def sent(self, link: str, to_runtime: bool, frame: Frame) -> None:
        if not isinstance(frame, _HEARTBEATS):
            track, flight = self.flights[link], Flight(*self._now(), to_runtime, isinstance(frame, Event))
            if not (
                track and track[-1].is_event and flight.is_event and flight.at_ms < track[-1].at_ms + _FLIGHTS_APART_MS
            ):
                track.append(flight)
            self.revision += 1
            self.memory_revision += isinstance(frame, realm_frames.Replicate)

    def lost(self, link: str, to_runtime: bool, frame: Frame) -> None:
        if not isinstance(frame, _HEARTBEATS):
            lane, source = ("runtime", link) if to_runtime else (link, "runtime")
            self._add(
                "fault", Mark(*self._now(), lane, "fault", _without_bytes(frame), source, self._clock.now_ms, lost=True)
            )

    def delivered(self, link: str, to_runtime: bool, frame: Frame, sent_ms: int) -> None:
        if isinstance(frame, _HEARTBEATS):
            return
        kind: Kind = "replication" if link == "realm" else "request"
        tone = "muted"
        if isinstance(frame, Event):
            kind, tone = "event", self._tones[frame.conversation_anchor_id]
            if isinstance(frame, _OF_A_TURN):
                self._extend_turn(link, tone, frame, (frame.stream_id, self.world.links[link].dials))
            elif isinstance(frame, events.CallUpdated):
                self._break_turn(link, tone)
        elif isinstance(frame, frames.Snapshot):
            kind, tone = "snapshot", "text"
            if frame.stream:
                self._extend_turn(link, anchor_tone(frame.anchor.metadata.ordinal), frame, None)
        elif isinstance(frame, _PLAIN):
            kind = "event"  # too many and too plain for an arrow
        elif isinstance(frame, realm_frames.Verdict):
            tone = _VERDICT_TONES[frame.outcome]
        elif isinstance(frame, realm_frames.Replicate | realm_frames.MemoryNotice):
            tone = "pending"
        elif isinstance(frame, frames.Error):
            tone = "fault"
        lane, source = ("runtime", link) if to_runtime else (link, "runtime")
        self._add(kind, Mark(*self._now(), lane, tone, _without_bytes(frame), source, sent_ms))

    def _now(self) -> tuple[int, int]:
        return self._clock.now_ms, self._clock.ticks

    def _add(self, kind: Kind, mark: Mark) -> None:
        self.marks[kind, mark.lane].append(mark)
        if kind != "tool":  # its event has a mark of its own
            self.in_order.append(mark)
        self.revision, self._count, self.last_ms = self.revision + 1, self._count + 1, self._clock.now_ms
        if self._count > KEPT_MARKS:
            self._forget_oldest()

    def _extend_turn(self, lane: str, tone: str, frame: Frame, key: object) -> None:
        track, now_ms = self.turns[lane, tone], self._clock.now_ms
        if key is not None and track and track[-1].key in (key, None):
            track[-1].end_ms, track[-1].key = now_ms, key
        else:
            track.append(Span(*self._now(), now_ms, lane, tone, frame, key))

    def _break_turn(self, lane: str, tone: str) -> None:
        """End a turn's bar at a tool call.

        Nothing streams while a tool asks or runs, so what follows it gets a bar of its own.
        """
        if track := self.turns.get((lane, tone)):
            track[-1].key = TOOLS

    def _note_call(self, event: events.CallUpdated) -> None:
        call = event.call
        track, tone = self.calls[event.conversation_anchor_id, call.index], _CALL_TONES.get(call.state, "muted")
        if track and track[-1].end_ms is None:
            track[-1].end_ms = self._clock.now_ms
        if call.is_open:
            track.append(Span(*self._now(), None, TOOLS, tone, event))
        self._add("tool", Mark(*self._now(), TOOLS, tone, event))

    def _note_fault(self, lane: str) -> None:
        fault, track = lasting_fault(self.world, lane), self.faults[lane]
        if track and track[-1].end_ms is None:
            if track[-1].item == fault:
                return
            track[-1].end_ms = self._clock.now_ms
        if fault is not None:
            tone = "pending" if isinstance(fault, actions.Delay) else _tone_of(fault)
            track.append(Span(*self._now(), None, lane, tone, fault))

    def _forget_oldest(self) -> None:
        longest = max(self.marks.values(), key=len)
        self.first_ms = longest[len(longest) // 3].at_ms
        for marks in self.marks.values():
            del marks[: bisect_right(marks, self.first_ms, key=at)]
        for flights in self.flights.values():
            del flights[: bisect_right(flights, self.first_ms, key=at)]
        for turns in self.turns.values():
            del turns[: bisect_right(turns, self.first_ms, key=at)]
        self.in_order = self.in_order[bisect_right(self.in_order, self.first_ms, key=at) :]
        self._count = sum(map(len, self.marks.values()))


def _without_bytes(frame: Frame) -> Frame:
    """Return the frame without a picture's bytes, so that a mark does not keep them in memory."""
    return replace(frame, data=b"") if isinstance(frame, frames.PictureChunk | frames.Fetched) else frame


def _tone_of(action: Action) -> str:
    if isinstance(action, actions.Launch | actions.Heal | actions.Thaw):
        return "ok"
    return "muted" if isinstance(action, _MARKED) else "fault"


def is_locked(world: World, node: str) -> bool:
    client = world.surfaces[node].client if node in world.surfaces else None
    return client is not None and client.locked


def node_of(action: Action) -> str:
    return next((getattr(action, name) for name in ("node", "link", "surface") if hasattr(action, name)), "realm")


def lasting_fault(world: World, node: str) -> Action | None:
    """The gravest thing that is wrong with a node or its link, as the action that causes it."""
    surface = world.surfaces.get(node)
    if surface is not None and surface.status == "quit":
        return actions.Quit(node)
    if (surface is not None or node in ("runtime", "realm")) and not world.is_running(node):
        return actions.Crash(node)
    if surface is not None and surface.frozen:
        return actions.Freeze(node)
    faults = world.links[node].faults if node in world.links else []
    locked = actions.Lock(node) if is_locked(world, node) else None
    return next((fault for kind in _LASTING for fault in faults if isinstance(fault, kind)), locked)
