"""The surfaces' connections: one for each sender, attached to at most one anchor."""

from anchorlab.clock import Timer, cancel
from anchorlab.protocol import limits
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.transfer import Assembler
from anchorlab.runtime.conversation import Conversation
from anchorlab.runtime.services import Services


class SurfaceConnection:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.heard_ms = 0
        self.conversation: Conversation | None = None
        self.serial = 0  # of the last attach or detach
        self.assembler = Assembler()
        self.timeout: Timer | None = None


class SurfaceConnections:
    def __init__(self, services: Services) -> None:
        self.by_sender: dict[str, SurfaceConnection] = {}
        self._services, self._clock = services, services.timers.clock

    def heard(self, channel: Channel) -> SurfaceConnection | None:
        """The channel's session, or None if a later connection has replaced it."""
        connection = self.by_sender.get(channel.sender)
        if connection is None or connection.channel is not channel:
            if connection is not None and connection.channel.serial > channel.serial:
                return None
            if connection is not None:
                self._end(connection)
            connection = self.by_sender[channel.sender] = SurfaceConnection(channel)
            if channel.times_out:
                self._watch(connection, limits.SILENT_SESSION_MS)
        connection.heard_ms = self._clock.now_ms
        return connection

    def closed(self, channel: Channel) -> None:
        connection = self.by_sender.get(channel.sender)
        if connection is not None and connection.channel is channel:
            self._end(connection)

    def attach(self, connection: SurfaceConnection, conversation: Conversation | None) -> None:
        if conversation is connection.conversation:
            return
        sender, directory = connection.channel.sender, self._services.directory
        if connection.conversation is not None:
            del connection.conversation.feed.followers[sender]
            directory.set_attached(connection.conversation.key, sender, False)
        connection.conversation = conversation
        if conversation is not None:
            conversation.feed.followers[sender] = connection.channel
            directory.set_attached(conversation.key, sender, True)

    def detach_all(self, conversation: Conversation) -> None:
        for sender in list(conversation.feed.followers):
            self.attach(self.by_sender[sender], None)

    def _end(self, connection: SurfaceConnection) -> None:
        del self.by_sender[connection.channel.sender]
        self._services.directory.revisions.pop(connection.channel, None)
        self.attach(connection, None)
        cancel(connection.timeout)
        connection.channel.close()

    def _watch(self, connection: SurfaceConnection, delay_ms: int) -> None:
        connection.timeout = self._services.timers.call_later(delay_ms, self._check_silence, connection)

    def _check_silence(self, connection: SurfaceConnection) -> None:
        left_ms = connection.heard_ms + limits.SILENT_SESSION_MS - self._clock.now_ms
        if left_ms > 0:
            self._watch(connection, left_ms)
        else:
            self._end(connection)
