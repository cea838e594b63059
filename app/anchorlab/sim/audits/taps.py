"""Stand-ins that tell the auditor of each frame and each piece of an answer, and then pass it on."""

from typing import TYPE_CHECKING, cast

from anchorlab.clock import Timers
from anchorlab.protocol.agent import Agents, Chunk, Prompt, Sink
from anchorlab.protocol.channel import Channel, Peer
from anchorlab.protocol.content import Card, Picture, Tool
from anchorlab.protocol.events import Frame
from anchorlab.protocol.values import AgentEntry, Script
from anchorlab.sim.audits.turn_rules import GoOn
from anchorlab.sim.links import End

if TYPE_CHECKING:
    from anchorlab.sim.audits.auditor import Auditor


class TappedPeer:
    def __init__(self, peer: Peer, auditor: "Auditor") -> None:
        self._peer, self._auditor = peer, auditor

    def receive(self, channel: Channel, frame: Frame) -> None:
        self._auditor.receiving(cast(End, channel), frame)
        self._peer.receive(channel, frame)
        self._auditor.received(cast(End, channel), frame)

    def closed(self, channel: Channel) -> None:
        self._auditor.closing(cast(End, channel))
        self._peer.closed(channel)


class TappedAgents:
    def __init__(self, agents: Agents, auditor: "Auditor") -> None:
        self._agents, self._auditor = agents, auditor

    def entries(self) -> list[AgentEntry]:
        return self._agents.entries()

    def answer(self, prompt: Prompt, sink: Sink, timers: Timers) -> None:
        self._auditor.instructed(prompt.turn.turn_id, prompt)
        self._agents.answer(prompt, _TappedSink(sink, self._auditor), timers)

    def go_on(self, turn_id: str, script: Script, said: str, sink: Sink, timers: Timers) -> None:
        self._auditor.instructed(turn_id, GoOn(turn_id, script, said))
        self._agents.go_on(turn_id, script, said, _TappedSink(sink, self._auditor), timers)

    def cancel(self, turn_id: str) -> None:
        self._agents.cancel(turn_id)


class _TappedSink:
    def __init__(self, sink: Sink, auditor: "Auditor") -> None:
        self._sink, self._auditor = sink, auditor

    def take(self, turn_id: str, chunk: Chunk) -> None:
        self._auditor.producing(turn_id, chunk)
        self._sink.take(turn_id, chunk)

    def show(self, turn_id: str, part: Picture | Card, pictures: dict[str, bytes]) -> None:
        self._auditor.pictures |= pictures
        self._auditor.producing(turn_id, part)
        self._sink.show(turn_id, part, pictures)

    def use(self, turn_id: str, tool: Tool, rest: Script) -> None:
        self._auditor.producing(turn_id, (tool, rest))
        self._sink.use(turn_id, tool, rest)
