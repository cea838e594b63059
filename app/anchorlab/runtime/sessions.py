"""The surfaces' connections: one for each sender, attached to at most one anchor."""

from anchorlab.clock import Timer, cancel
from anchorlab.protocol import limits
from anchorlab.protocol.channel import Channel
from anchorlab.runtime.conversation import Conversation
from anchorlab.runtime.services import Services


class Session:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.heard_ms = 0
        self.conversation: Conversation | None = None
        self.serial = 0  # of the last attach or detach
        self.timeout: Timer | None = None


class Sessions:
    def __init__(self, services: Services) -> None:
        self.by_sender: dict[str, Session] = {}
        self._services, self._clock = services, services.timers.clock

    def heard(self, channel: Channel) -> Session | None:
        """The channel's session, or None if a later connection has replaced it."""
        session = self.by_sender.get(channel.sender)
        if session is None or session.channel is not channel:
            if session is not None and session.channel.serial > channel.serial:
                return None
            if session is not None:
                self._end(session)
            session = self.by_sender[channel.sender] = Session(channel)
            if channel.times_out:
                self._watch(session, limits.SILENT_SESSION_MS)
        session.heard_ms = self._clock.now_ms
        return session

    def closed(self, channel: Channel) -> None:
        session = self.by_sender.get(channel.sender)
        if session is not None and session.channel is channel:
            self._end(session)

    def attach(self, session: Session, conversation: Conversation | None) -> None:
        if conversation is session.conversation:
            return
        sender, directory = session.channel.sender, self._services.directory
        if session.conversation is not None:
            del session.conversation.feed.followers[sender]
            directory.set_attached(session.conversation.key, sender, False)
        session.conversation = conversation
        if conversation is not None:
            conversation.feed.followers[sender] = session.channel
            directory.set_attached(conversation.key, sender, True)

    def _end(self, session: Session) -> None:
        del self.by_sender[session.channel.sender]
        self._services.directory.revisions.pop(session.channel, None)
        self.attach(session, None)
        cancel(session.timeout)
        session.channel.close()

    def _watch(self, session: Session, delay_ms: int) -> None:
        session.timeout = self._services.timers.call_later(delay_ms, self._check_silence, session)

    def _check_silence(self, session: Session) -> None:
        left_ms = session.heard_ms + limits.SILENT_SESSION_MS - self._clock.now_ms
        if left_ms > 0:
            self._watch(session, left_ms)
        else:
            self._end(session)
