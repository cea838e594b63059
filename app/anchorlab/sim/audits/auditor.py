"""Hands everything that happens in a world to the rules that it concerns, and reports the first mismatch."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

from anchorlab.protocol import events, frames
from anchorlab.protocol.agent import Agents, Chunk, Prompt
from anchorlab.protocol.channel import Peer
from anchorlab.protocol.content import Card, Picture, Tool
from anchorlab.protocol.events import Frame
from anchorlab.protocol.observer import Observer
from anchorlab.protocol.realm_frames import MemoryNotice, Replicate
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Script, Stream
from anchorlab.sim import actions
from anchorlab.sim.audits.mismatch import Mismatch
from anchorlab.sim.audits.realm_rules import RealmRules
from anchorlab.sim.audits.runtime_rules import RuntimeRules
from anchorlab.sim.audits.surface_checks import SurfaceChecks
from anchorlab.sim.audits.surface_rules import SurfaceRules
from anchorlab.sim.audits.taps import TappedAgents, TappedPeer
from anchorlab.sim.audits.turn_rules import GoOn, TurnRules
from anchorlab.sim.invariants.base import Violation
from anchorlab.sim.links import End

if TYPE_CHECKING:
    from anchorlab.sim.world import World

P = ParamSpec("P")
_WRITTEN = (events.TurnAccepted, events.MessageCommitted, events.MessageStored, events.ReplicationUpdated)


def _audited(moment: Callable[Concatenate["Auditor", P], None]) -> Callable[Concatenate["Auditor", P], None]:
    """Catch up with the clock first. After a violation the rules no longer know the world, and stop."""

    @wraps(moment)
    def audited(self: "Auditor", /, *arguments: P.args, **named: P.kwargs) -> None:
        monitor, clock = self.world.monitor, self.world.clock
        if not monitor.violations:
            try:
                if clock.now_ms != self.now_ms:
                    self.end_instant()
                moment(self, *arguments, **named)
            except Mismatch as found:
                when = clock.now_ms, clock.ticks
                monitor.report(Violation(found.invariant, found.node, *when, found.happened, found.should))

    return audited


class Auditor(Observer):
    part_of_world = True

    def __init__(self, world: "World") -> None:
        self.world, self.now_ms = world, world.clock.now_ms
        self._runtime = RuntimeRules(world)
        self.pictures = self._runtime.replication.pictures
        threads = {key: dict(rules.record.messages) for key, rules in self._runtime.conversations.rules.items()}
        self._realm = RealmRules(world, threads, self.pictures)
        self._surfaces: dict[str, SurfaceRules] = {}
        self._checks: dict[str, SurfaceChecks] = {}  # of the surfaces that are running
        self._runtime_is_up = self._handles_a_frame = self._tables_changed = False
        world.hooks.add(self)

    def tapped_agents(self, agents: Agents) -> Agents:
        """Wrap the agents so that the auditor hears them. Call this as the runtime starts."""
        self._runtime_starting()
        return TappedAgents(agents, self)

    def tapped_peers(self, link: str, caller: Peer, listener: Peer) -> tuple[Peer, Peer]:
        """Wrap a connection's two ends so that the auditor hears them. Call this as it is made."""
        self._dialled(link)
        return TappedPeer(caller, self), TappedPeer(listener, self)

    def end_instant(self) -> None:
        self.now_ms = self.world.clock.now_ms
        self._realm.check_nothing_overdue()
        if self._runtime_is_up:
            self._runtime.check_nothing_overdue()

    @_audited
    def at_rest(self) -> None:
        self._runtime.replication.check()
        self._runtime.replication.check_tables()
        self._realm.check_tables()
        for checks in self._checks.values():
            checks.check_all()

    # Actions

    @_audited
    def acted(self, action: Any) -> None:
        match action:
            case actions.Quit():
                self._checks.pop(action.surface).quit()
            case actions.OnSurface():
                files = [action.file] if isinstance(action, actions.AddPicture) else getattr(action, "attach", ())
                self.pictures |= {file.picture.id: file.data for file in files}
                self._checks[action.surface].acted(action)
            case actions.Crash("runtime"):
                self._runtime_is_up = False
                self._runtime.replication.check_tables()
            case actions.Crash("realm"):
                self._realm.check_tables()
                self._realm.restart()
            case actions.Crash():
                del self._checks[action.node]
            case actions.Launch() if client := getattr(self.world.surfaces.get(action.node), "client", None):
                rules = self._surfaces.setdefault(action.node, SurfaceRules(action.node, self.world.clock))
                rules.launch(client)
                self._checks[action.node] = SurfaceChecks(rules, self._runtime.conversations)
            case actions.EditRemote() | actions.Invalidate():
                self._realm.changed(action)
            case actions.DeleteConversation():
                for name in self._surfaces.keys() - self._checks.keys():
                    self._surfaces[name].erase_stored((action.agent, action.conversation))
            case actions.UseModel():
                self._runtime.sessions.changed.add(None)
        self._check_servers()

    @_audited
    def _runtime_starting(self) -> None:
        self._runtime.restart()
        self._runtime_is_up = True

    # Frames

    @_audited
    def _dialled(self, link: str) -> None:
        if link == "realm":
            self._runtime.replication.dialled()
        elif link in self._checks:
            self._surfaces[link].dialled()

    @_audited
    def receiving(self, end: End, frame: Frame) -> None:
        link, self._handles_a_frame = end.link.name, True
        self._notice_timeouts()
        if link == "realm":
            (self._runtime.replication if end.at_runtime else self._realm).receiving(end, frame)
        elif end.at_runtime:
            self._runtime.receiving(end, frame)
        elif link in self._checks:
            self._checks[link].receiving()

    @_audited
    def received(self, end: End, frame: Frame) -> None:
        link, self._handles_a_frame = end.link.name, False
        if end.at_runtime:
            self._runtime.received()
            self._check_servers()
        elif link == "realm":
            self._realm.received()
            self._realm.outgoing.check()
        elif link in self._checks:
            self._checks[link].received(frame)

    @_audited
    def closing(self, end: End) -> None:
        if end.link.name == "realm":
            self._realm.closed(end)
        elif end.at_runtime:
            self._runtime.sessions.end(end)

    @_audited
    def sent(self, link: str, to_runtime: bool, frame: Frame) -> None:
        if link == "realm" and to_runtime:
            if isinstance(frame, MemoryNotice) and not self._handles_a_frame:
                self._realm.resend_if_due()
            self._realm.outgoing.sent(link, frame)
        elif to_runtime:
            if link in self._checks:
                self._checks[link].sending(frame)
        elif isinstance(frame, Replicate):
            self._runtime.replication.sending(frame)
        elif isinstance(frame, frames.Directory) and not frame.request_id:
            self._notice_timeouts()
            self._runtime.sessions.pushed(link, frame)
        elif link != "realm" or isinstance(frame, frames.Ack):
            if not self._handles_a_frame:
                self._runtime.replication.give_up_if_away()
            self._runtime.outgoing.sent(link, frame)

    # The runtime's own work

    @_audited
    def decided(self, sender: str, request: frames.Numbered, refusal: Refusal | None) -> None:
        self._runtime.replication.is_checked = False
        self._runtime.decided(sender, request, refusal)

    @_audited
    def emitted(self, event: events.Event) -> None:
        if isinstance(event, _WRITTEN):
            self._runtime.replication.is_checked = False
        self._tables_changed |= isinstance(event, events.MessageStored | events.AnchorClosed)
        self._runtime.emitted(event)

    @_audited
    def instructed(self, turn_id: str, order: Prompt | GoOn) -> None:
        rules, _ = self._running(turn_id)
        rules.prompted(order) if isinstance(order, Prompt) else rules.told_to_go_on(order)

    @_audited
    def producing(self, turn_id: str, piece: Chunk | Picture | Card | tuple[Tool, Script]) -> None:
        rules, stream = self._running(turn_id)
        if isinstance(piece, Chunk):
            rules.wrote(stream, piece)
        elif isinstance(piece, tuple):
            rules.used(stream, *piece)
        else:
            rules.showed(stream, piece)

    def _running(self, turn_id: str) -> tuple[TurnRules, Stream]:
        for rules in self._runtime.conversations.rules.values():
            if (stream := rules.record.stream) and stream.turn.turn_id == turn_id:
                return rules, stream
        raise Mismatch("stop", "runtime", f"the agent works on turn {turn_id}", "that turn is not running")

    def _notice_timeouts(self) -> None:
        if self._runtime_is_up:
            self._runtime.sessions.check_timeouts()
            self._runtime.replication.give_up_if_away()

    def _check_servers(self) -> None:
        self._realm.outgoing.check()
        if self._runtime_is_up:
            self._runtime.replication.give_up_if_away()
            self._runtime.outgoing.check()
            self._runtime.replication.check()
            if self._tables_changed:
                self._tables_changed = False
                self._runtime.replication.check_tables()
