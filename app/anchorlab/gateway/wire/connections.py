"""Clients of the wire protocol. Each is the far end of one of the world's links, so every link fault reaches it."""

import asyncio
from collections.abc import Collection

from msgspec.structs import replace

from anchorlab.gateway.sockets import Closing, Socket, framed
from anchorlab.gateway.wire import codec
from anchorlab.gateway.wire.first_frames import FEATURE, as_first_known
from anchorlab.protocol import frames
from anchorlab.protocol.events import Frame
from anchorlab.protocol.refusals import Refusal
from anchorlab.sim.actions import Connect, Disconnect, Transmit
from anchorlab.sim.session import Session

CLOCK_S = 2.0
_LINK_CLOSED = Refusal("unavailable", "link_closed", "The link is cut, or the runtime is down.")


class _Encoder:
    """Encodes frames for the wire.

    An event reaches its followers one after another, so remembering the last frame encodes it once.
    """

    def __init__(self, knows_all: bool) -> None:
        self.frame: Frame | None = None
        self.data = b""
        self._knows_all = knows_all

    def encode(self, frame: Frame) -> None:
        self.frame, known = frame, frame if self._knows_all else as_first_known(frame)
        if isinstance(known, frames.Excerpt):
            self.data = b"".join(map(framed, codec.pieces_of(known)))
        else:
            self.data = framed(known)


class _Outlet:
    def __init__(self, socket: Socket, encoder: _Encoder) -> None:
        self.socket, self._encoder = socket, encoder

    def send(self, frame: Frame) -> None:
        encoder = self._encoder
        if frame is not encoder.frame:
            encoder.encode(frame)
        self.socket.send(encoder.data)

    def close(self) -> None:
        self.socket.close(Closing.LINK_CLOSED, _LINK_CLOSED)


class WireConnections:
    def __init__(self, session: Session) -> None:
        self._session, self._world = session, session.world
        self._outlets: dict[str, _Outlet] = {}
        self._caught_up: set[str] = set()  # those whose cursors are this world's
        self._encoders = {knows_all: _Encoder(knows_all) for knows_all in (False, True)}
        self._speed = self._current_speed()
        self._ticker: asyncio.TimerHandle | None = None
        self._unsubscribe = session.subscribe(self._follow_session)

    def set_session(self, session: Session) -> None:
        self._unsubscribe()
        self._session, self._unsubscribe = session, session.subscribe(self._follow_session)
        self._follow_session()

    def close(self) -> None:
        self._unsubscribe()
        if self._ticker:
            self._ticker.cancel()

    async def serve(self, name: str, socket: Socket, features: Collection[str] = ()) -> None:
        self._follow_session()
        if replaced := self._outlets.get(name):
            replaced.socket.close(Closing.REPLACED)
        outlet = self._outlets[name] = _Outlet(socket, self._encoders[FEATURE in features])
        self._session.act(Connect(name))
        remote = self._world.remotes[name]
        try:
            remote.outlet = outlet
            outlet.send(codec.Hello(codec.VERSION, name, self._world.clock.now_ms, self._speed, (FEATURE,)))
            if remote.channel is None:
                outlet.close()
            elif self._ticker is None:
                self._ticker = asyncio.get_running_loop().call_later(CLOCK_S, self._tell_time)
            async for data in socket.messages():
                self._take(name, outlet, data)
        finally:
            if remote.outlet is outlet:
                remote.outlet = None
            if self._outlets.get(name) is outlet:
                del self._outlets[name]
                if remote.channel is not None:
                    self._session.act(Disconnect(name))

    def _take(self, name: str, outlet: _Outlet, data: bytes) -> None:
        try:
            frame = codec.decode_request(data)
        except codec.BadFrame as bad:
            outlet.send(bad.answer)
            return
        if isinstance(frame, frames.Ping) and not self._session.clock_runs and not self._world.links[name].blocked:
            outlet.send(frames.Pong(frame.serial))  # the runtime stands still, but the socket is alive
            return
        if isinstance(frame, frames.Attach) and name not in self._caught_up:
            self._caught_up.add(name)
            frame = replace(frame, cursor=None)
        self._session.act(Transmit(name, frame))

    def _current_speed(self) -> float:
        return self._session.speed if self._session.clock_runs else 0.0

    def _follow_session(self) -> None:
        if self._session.world is not self._world:
            outlets, self._outlets = self._outlets, {}
            self._world, self._caught_up = self._session.world, set()
            for outlet in outlets.values():
                outlet.close()
        if self._current_speed() != self._speed:
            self._speed = self._current_speed()
            self._tell_time()

    def _tell_time(self) -> None:
        if self._ticker:
            self._ticker.cancel()
        self._ticker = asyncio.get_running_loop().call_later(CLOCK_S, self._tell_time) if self._outlets else None
        self._session.catch_up()
        clock = codec.Clock(self._world.clock.now_ms, self._speed)
        for outlet in self._outlets.values():
            outlet.send(clock)
