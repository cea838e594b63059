"""The calling end of a link: it reconnects, pings, and resends requests until they are answered."""

from collections import deque
from random import Random
from typing import Protocol

from anchorlab.clock import Timer, Timers, cancel
from anchorlab.protocol import limits
from anchorlab.protocol.channel import Channel, Dial
from anchorlab.protocol.events import Frame
from anchorlab.protocol.frames import Ping, Pong, Request


class Caller(Protocol):
    def on_dialled(self) -> None:
        """A new connection is about to carry the pending requests."""

    def on_liveness(self) -> None:
        """The link became live, or was lost."""

    def on_sending(self, request: Request) -> Request:
        """The frame to put on the link for this attempt at a request."""

    def on_frame(self, frame: Frame) -> None: ...


class Dialer:
    def __init__(self, caller: Caller, dial: Dial, timers: Timers, random: Random) -> None:
        self.channel: Channel | None = None
        self.live = False
        self.failures = 0  # connections lost or refused since it was last live
        self.retry_at_ms: int | None = None
        self.pending: dict[str, Request] = {}
        self._caller, self._dial, self._timers, self._random = caller, dial, timers, random
        self._in_flight: dict[str, Timer] = {}
        self._unsent: deque[str] = deque()
        self._pings: deque[int] = deque()  # when each unanswered ping was sent
        self._ping_serial = 0
        self._timeout_ms = limits.PING_TIMEOUT_MS

    def connect(self) -> None:
        self.retry_at_ms = None
        channel = self._dial(self)
        if channel is None:
            self._back_off()
            return
        self._caller.on_dialled()
        self.channel = channel
        self._unsent = deque(self.pending)
        self._fill_window()
        self._beat(channel)

    def request(self, request: Request) -> None:
        self.pending[request.request_id] = request
        if self.channel is not None:
            self._unsent.append(request.request_id)
            self._fill_window()

    def settle(self, request_id: str) -> Request | None:
        """Stop resending a request. None if it was settled before."""
        request = self.pending.pop(request_id, None)
        cancel(self._in_flight.pop(request_id, None))
        if self._unsent:
            self._fill_window()
        return request

    def receive(self, channel: Channel, frame: Frame) -> None:
        if channel is not self.channel:
            return
        if not self.live:
            self.live, self.failures = True, 0
            self._caller.on_liveness()
        if type(frame) is Pong:
            while self._pings and len(self._pings) > self._ping_serial - frame.serial:
                self._pings.popleft()
        self._caller.on_frame(frame)

    def closed(self, channel: Channel) -> None:
        if channel is not self.channel:
            return
        self.channel, self.live = None, False
        for timer in self._in_flight.values():
            cancel(timer)
        self._in_flight.clear()
        self._unsent.clear()
        self._pings.clear()
        self._back_off()

    def _back_off(self) -> None:
        base_ms = min(limits.BACKOFF_MIN_MS << min(self.failures, 8), limits.BACKOFF_MAX_MS)
        delay_ms = self._random.randint(
            max(limits.BACKOFF_MIN_MS, base_ms * 3 // 4), min(limits.BACKOFF_MAX_MS, base_ms * 5 // 4)
        )
        self.failures += 1
        self.retry_at_ms = self._timers.clock.now_ms + delay_ms
        self._timers.call_later(delay_ms, self.connect)
        self._caller.on_liveness()

    def _fill_window(self) -> None:
        while self._unsent and len(self._in_flight) < limits.REQUESTS_IN_FLIGHT:
            request_id = self._unsent.popleft()
            if request_id in self.pending and request_id not in self._in_flight:
                self._send(request_id)

    def _send(self, request_id: str) -> None:
        assert self.channel is not None
        self._in_flight[request_id] = self._timers.call_later(limits.RESEND_MS, self._send, request_id)
        self.channel.send(self._caller.on_sending(self.pending[request_id]))

    def _beat(self, channel: Channel) -> None:
        if channel is not self.channel:
            return
        now_ms = self._timers.clock.now_ms
        if self._pings:
            left_ms = self._pings[0] + self._timeout_ms - now_ms
            if left_ms <= limits.PING_MS:
                self._timers.call_later(max(0, left_ms), self._expire, channel)
        self._ping_serial += 1
        self._pings.append(now_ms)
        channel.send(Ping(self._ping_serial))
        self._timers.call_later(limits.PING_MS, self._beat, channel)

    def _expire(self, channel: Channel) -> None:
        overdue = self._pings and self._timers.clock.now_ms - self._pings[0] >= self._timeout_ms
        if overdue and channel is self.channel:
            self._give_up(channel)

    def _give_up(self, channel: Channel) -> None:
        channel.close()
        self.closed(channel)


class PatientDialer(Dialer):
    """Waits twice as long after each timeout, so that a very slow link still carries its backlog."""

    def receive(self, channel: Channel, frame: Frame) -> None:
        super().receive(channel, frame)
        if not self._pings:
            self._timeout_ms = limits.PING_TIMEOUT_MS

    def _give_up(self, channel: Channel) -> None:
        self._timeout_ms *= 2
        super()._give_up(channel)
