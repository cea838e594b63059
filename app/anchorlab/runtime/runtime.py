"""The runtime: it takes surfaces' frames, and hands each to the part that owns the answer."""

from random import Random

from anchorlab.clock import Timers
from anchorlab.protocol import frames, refusals
from anchorlab.protocol.agent import Agents, Outside
from anchorlab.protocol.channel import Channel, Dial
from anchorlab.protocol.events import Frame
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.parts import Parts
from anchorlab.protocol.refusals import Refused
from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.transfer import ChunksMissing
from anchorlab.protocol.values import BusyPolicy
from anchorlab.runtime.anchors import Anchors
from anchorlab.runtime.connections import SurfaceConnection, SurfaceConnections
from anchorlab.runtime.directory import Directory
from anchorlab.runtime.replicator import Replicator
from anchorlab.runtime.requests import NumberedRequests
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import WorkingStore
from anchorlab.workspace.database import StorageError, Workspace


class Runtime:
    def __init__(
        self,
        workspace: Workspace,
        timers: Timers,
        hooks: Hooks,
        agents: Agents,
        outside: Outside,
        busy: BusyPolicy,
        sizes: Sizes,
        parts: Parts,
        dial_realm: Dial,
        random: Random,
    ) -> None:
        store = WorkingStore(workspace)
        with workspace.transaction():
            self.epoch = store.count(epochs=1).epoch
        services = Services(store, timers, hooks, agents, outside, parts, busy, sizes, self.epoch)
        self.directory = services.directory = Directory(store, agents, timers)
        self.anchors = services.anchors = parts[Anchors](services)
        self.replicator = services.replicator = Replicator(services, dial_realm, random)
        self.connections = services.connections = parts[SurfaceConnections](services)
        self.requests = parts[NumberedRequests](services)
        self.running_calls = services.running_calls
        self._workspace = workspace

    def start(self) -> None:
        self.anchors.recover()
        self.replicator.dialer.connect()

    def receive(self, channel: Channel, frame: Frame) -> None:
        connection = self.connections.heard(channel)
        if connection is None:
            return
        if isinstance(frame, frames.Ping):
            revision = self.directory.revisions.get(channel, 0)
            feed = connection.conversation.feed if connection.conversation else None
            anchor_id, head = (feed.anchor_id, feed.cursor) if feed else ("", None)
            channel.send(frames.Pong(frame.serial, anchor_id, head, revision))
        elif isinstance(frame, frames.PictureChunk):
            connection.assembler.take(frame)
        elif isinstance(frame, frames.Request):
            try:
                self._answer(connection, frame)
            except Refused as refused:
                channel.send(frames.Error(frame.request_id, refused.refusal))
            except ChunksMissing as lacking:
                channel.send(frames.Wanted(frame.request_id, lacking.missing))
            except StorageError:
                channel.send(frames.Error(frame.request_id, refusals.STORAGE))

    def closed(self, channel: Channel) -> None:
        self.connections.closed(channel)

    def _answer(self, connection: SurfaceConnection, request: frames.Request) -> None:
        channel = connection.channel
        if not request.request_id:
            raise Refused(refusals.MISSING_ID)
        match request:
            case frames.Numbered() if request.number > 0:
                self.requests.take(channel, request, connection.assembler)
            case frames.Attach() | frames.Detach() if request.serial < connection.serial:
                channel.send(frames.Ack(request.request_id))
            case frames.Attach():
                connection.serial = request.serial
                self._attach(connection, request)
            case frames.Detach():
                connection.serial = request.serial
                self.connections.attach(connection, None)
                channel.send(frames.Ack(request.request_id))
            case frames.List():
                self.directory.subscribe(channel, request.request_id)
            case frames.History():
                self.replicator.lookups.history(channel, request, self.anchors.resolve(channel, request.conversation))
            case frames.Fetch():
                self.replicator.lookups.fetch(channel, request, self.anchors.resolve(channel, request.conversation))
            case frames.Search():
                self.replicator.lookups.search(channel, request)
            case frames.Read():
                conversation = self.anchors.resolve(channel, request.conversation)
                with self._workspace.transaction():
                    conversation.transcript.mark_read(request.position)
                channel.send(frames.Marked(request.request_id))
            case _:
                raise Refused(refusals.MALFORMED)

    def _attach(self, connection: SurfaceConnection, request: frames.Attach) -> None:
        channel = connection.channel
        if request.opened_by:
            sender = self.requests.sender(channel.sender)
            if request.opened_by > sender.last_number:
                return  # its `open` was lost, and both will come again
            if refusal := sender.refused_opens.get(request.opened_by):
                raise Refused(refusal)
        conversation = self.anchors.resolve(channel, request.conversation)
        self.connections.attach(connection, conversation)
        missed = conversation.feed.missed(request.cursor) if request.cursor else None
        if missed is None:
            channel.send(conversation.snapshot(request.request_id))
            return
        for event in missed:
            channel.send(event)
        channel.send(frames.Ack(request.request_id, conversation.feed.cursor, len(missed)))
