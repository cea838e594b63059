"""Simulated links. Each end of a connection has its own belief about it, so half-open ones are real."""

from collections.abc import Callable
from functools import cached_property
from random import Random

from msgspec.structs import replace

from anchorlab.clock import Clock
from anchorlab.protocol import limits
from anchorlab.protocol.channel import Peer
from anchorlab.protocol.events import Frame
from anchorlab.protocol.frames import Fetch, Fetched, Found, Search
from anchorlab.protocol.names import names_of
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.values import LOCAL_USER
from anchorlab.sim.actions import Blackhole, Cut, Delay, Drop, Duplicate, Heal, Hold, OnFrames, OnLink
from anchorlab.sim.trace import Trace

Cargo = Frame | None  # None is the close of a connection, which travels like a frame
_LOOKUPS = frozenset({Search, Found, Fetch, Fetched})


class End:
    """One end of one connection."""

    other: "End"

    def __init__(self, link: "Link", peer: Peer, at_runtime: bool) -> None:
        self.link, self.at_runtime = link, at_runtime
        self.peer: Peer | None = peer  # None once this end is closed
        self.sender, self.user_id, self.serial, self.times_out = link.name, link.user_id, link.dials, link.times_out
        self.last_arrival_ms = 0
        self.overtaken: Frame | None = None  # waits for the next frame to pass it

    def send(self, frame: Frame) -> None:
        if self.peer is None:
            return
        link = self.link
        if link.unheard_closes is not None and not self.at_runtime:
            link.unsent.append((self, frame))
            return
        for hook in link.hooks.sent:
            hook(link.name, not self.at_runtime, frame)
        if link.faults or self.overtaken is not None:
            link.carry(self, frame)
        elif type(frame) in link.lookups:  # these pass the frames that are slowed for show
            link.clock.call_at(
                link.clock.now_ms + limits.REALM_LOOKUP_LATENCY_MS, self.other.arrive, (frame, link.clock.now_ms)
            )
        else:
            self.dispatch(frame, link.clock.now_ms, link.latency_ms)

    def close(self) -> None:
        if self.peer is not None:
            self.shut()
            self.link.carry(self, None)

    def shut(self) -> None:
        self.peer = None
        self.link.ends.remove(self)

    def dispatch(self, cargo: Cargo, sent_ms: int, after_ms: int) -> None:
        clock = self.link.clock
        arrival_ms = clock.now_ms + after_ms
        if arrival_ms > self.last_arrival_ms:
            self.last_arrival_ms = arrival_ms
        clock.call_at(self.last_arrival_ms, self.other.arrive, (cargo, sent_ms))

    def arrive(self, cargo: Cargo, sent_ms: int) -> None:
        link, peer = self.link, self.peer
        if cargo is None:
            self.learn_of_close()
        elif peer is None or (link.unheard_closes is not None and not self.at_runtime):
            link.lose(self.other, cargo)
            if peer is None and self.other.peer is not None:
                link.carry(self, None)  # a closed socket answers with a reset
        else:
            link.trace.add((link.clock.now_ms, link.name, self.at_runtime, cargo))
            for hook in link.hooks.delivered:
                hook(link.name, self.at_runtime, cargo, sent_ms)
            peer.receive(self, cargo)

    def learn_of_close(self) -> None:
        if self.link.unheard_closes is not None and not self.at_runtime:
            self.link.unheard_closes.append(self)
        elif (peer := self.peer) is not None:
            self.shut()
            peer.closed(self)


class Link:
    """One link, named after its far end from the runtime. Its faults outlast connections."""

    def __init__(
        self, name: str, listener: Callable[[], Peer | None], clock: Clock, hooks: Hooks, trace: Trace, seed: int
    ) -> None:
        self.name, self.clock, self.hooks, self.trace = name, clock, hooks, trace
        self.latency_ms = limits.REALM_LATENCY_MS if name == "realm" else limits.SURFACE_LATENCY_MS
        self.lookups = _LOOKUPS if name == "realm" else frozenset()
        self.user_id = LOCAL_USER
        self.times_out = True
        self.dials = 0
        self.tap: Callable[[str, Peer, Peer], tuple[Peer, Peer]] | None = None  # wraps the ends of each connection
        self.ends: list[End] = []  # those that are open
        self.faults: list[OnLink] = []  # in force; a count is what is left of it
        self.unheard_closes: list[End] | None = None  # a list while the surface is frozen
        self.unsent: list[tuple[End, Frame]] = []  # what a frozen surface sends waits for the thaw
        self._listener, self._seed = listener, seed
        self._held: list[tuple[End, Cargo, int]] = []

    @cached_property
    def _random(self) -> Random:
        return Random(f"{self._seed} link {self.name}")

    def has(self, *kinds: type[OnLink]) -> bool:
        return any(isinstance(fault, kinds) for fault in self.faults)

    @property
    def blocked(self) -> bool:
        return self.has(Cut, Blackhole, Hold)

    def dial(self, caller: Peer) -> End | None:
        listener = self._listener()
        if listener is None or self.has(Cut):
            return None
        self.dials += 1
        if self.tap is not None:
            caller, listener = self.tap(self.name, caller, listener)
        near, far = End(self, caller, self.name == "realm"), End(self, listener, self.name != "realm")
        near.other, far.other = far, near
        self.ends += near, far
        return near

    def apply(self, fault: OnLink) -> None:
        if isinstance(fault, Heal):
            self.faults, held, self._held = [], self._held, []
            for end, cargo, sent_ms in held:
                end.dispatch(cargo, sent_ms, max(0, sent_ms + self.latency_ms - self.clock.now_ms))
            for end in self.ends:
                self._release_overtaken(end)
            return
        if isinstance(fault, Delay):
            self.faults = [other for other in self.faults if not isinstance(other, Delay)]
        if isinstance(fault, OnFrames) or fault not in self.faults:
            self.faults.append(fault)
        if isinstance(fault, Cut):
            for end in list(self.ends):
                end.learn_of_close()

    def abandon(self, at_runtime: bool) -> None:
        """Close the connections' ends at the side whose node is gone."""
        for end in [end for end in self.ends if end.at_runtime == at_runtime]:
            end.close()

    def freeze(self) -> None:
        if self.unheard_closes is None:
            self.unheard_closes = []

    def thaw(self) -> None:
        closes, self.unheard_closes = self.unheard_closes or [], None
        for end in closes:
            end.learn_of_close()
        unsent, self.unsent = self.unsent, []
        for end, frame in unsent:
            end.send(frame)

    def lose(self, source: End, cargo: Cargo) -> None:
        if cargo is not None:
            for hook in self.hooks.lost:
                hook(self.name, not source.at_runtime, cargo)

    def carry(self, source: End, cargo: Cargo) -> None:
        """Deliver a frame through the link's faults. This is the slow path."""
        if cargo is None:
            self._release_overtaken(source)
        elif self._covers(Blackhole, source) or isinstance(fault := self._use_fault(source, cargo), Drop):
            self.lose(source, cargo)
            return
        elif isinstance(fault, Duplicate):
            self._forward(source, cargo)
        elif fault is not None:
            source.overtaken = cargo
            return
        self._forward(source, cargo)
        self._release_overtaken(source)

    def _use_fault(self, source: End, frame: Frame) -> OnFrames | None:
        names = names_of(type(frame))
        for index, fault in enumerate(self.faults):
            if isinstance(fault, OnFrames) and fault.frame in names:
                if source.overtaken is not None and not isinstance(fault, Drop | Duplicate):
                    continue  # this is the frame that passes the last one
                self.faults[index : index + 1] = [replace(fault, count=fault.count - 1)] if fault.count > 1 else []
                return fault
        return None

    def _release_overtaken(self, source: End) -> None:
        if source.overtaken is not None:
            overtaken, source.overtaken = source.overtaken, None
            self._forward(source, overtaken)

    def _forward(self, source: End, cargo: Cargo) -> None:
        if self.has(Cut) or self._covers(Blackhole, source):
            self.lose(source, cargo)
        elif self._covers(Hold, source):
            self._held.append((source, cargo, self.clock.now_ms))
        else:
            delays = (fault for fault in self.faults if isinstance(fault, Delay))
            added_ms = sum(delay.by_ms + self._random.randint(0, delay.jitter_ms) for delay in delays)
            source.dispatch(cargo, self.clock.now_ms, self.latency_ms + added_ms)

    def _covers(self, kind: type[Blackhole | Hold], source: End) -> bool:
        direction = "from-runtime" if source.at_runtime else "to-runtime"
        return any(isinstance(fault, kind) and fault.direction in ("both", direction) for fault in self.faults)
