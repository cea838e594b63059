"""Open WebSockets. Sending never waits: it is gathered into one write a socket, and a reader that lags is dropped."""

import asyncio
import struct
from collections.abc import AsyncIterator
from enum import IntEnum

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from anchorlab.protocol import frames, limits, refusals
from anchorlab.protocol.refusals import Refusal

BACKLOG_BYTES = 4 * 1024 * 1024  # unread by a client, beyond its one largest frame
READ_BYTES = 4 * limits.FRAME_BYTES  # an oversized frame up to this leaves the socket open
HEARTBEAT_S = 10.0
_FAREWELL_S = 1.0


class Closing(IntEnum):
    GOING_AWAY = WSCloseCode.GOING_AWAY
    TRY_LATER = WSCloseCode.TRY_AGAIN_LATER
    REPLACED = 4001
    LINK_CLOSED = 4002


def framed(message: object) -> bytes:
    """A message as the bytes of a WebSocket text frame, which are the same for every client."""
    text = msgspec.json.encode(message)
    size = len(text)
    if size < 126:
        return struct.pack("!BB", 0x81, size) + text
    return (struct.pack("!BBH", 0x81, 126, size) if size < 65536 else struct.pack("!BBQ", 0x81, 127, size)) + text


class _Response(web.WebSocketResponse):
    async def close(self, *, code: int = WSCloseCode.OK, message: bytes = b"", drain: bool = True) -> bool:
        if code == WSCloseCode.MESSAGE_TOO_BIG and not self.closed:
            await self.send_frame(msgspec.json.encode(frames.Error("", refusals.FRAME_TOO_LARGE)), WSMsgType.TEXT)
        return await super().close(code=code, message=message, drain=False)


class Socket:
    def __init__(self, sockets: "Sockets", response: _Response, transport: asyncio.Transport, token: str) -> None:
        self.response, self.token = response, token
        self.is_open = True
        self.local_address: str = transport.get_extra_info("sockname")[0]
        self._closing: asyncio.Task[bool] | None = None
        self._sockets, self._transport = sockets, transport
        self._gathered: list[bytes] = []
        self._largest = 0  # of the frames that had to wait

    async def messages(self) -> AsyncIterator[bytes]:
        async for message in self.response:
            if not self.is_open or message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                return
            yield message.data
            await asyncio.sleep(0)  # a client that floods us takes turns with the others

    def send(self, data: bytes) -> None:
        """Queue a message, as `framed` made it, for the next write."""
        if not self._gathered:
            self._sockets.flush_soon(self)
        self._gathered.append(data)

    def flush(self) -> None:
        gathered, self._gathered = self._gathered, []
        transport = self._transport
        if not self.is_open or transport.is_closing():
            return
        transport.write(b"".join(gathered))
        if unread := transport.get_write_buffer_size():
            self._largest = max(self._largest, *map(len, gathered), 0)
            if unread - self._largest > BACKLOG_BYTES:
                self.abort()

    def abort(self) -> None:
        self.is_open = False
        self._transport.abort()

    def close(self, code: Closing, refusal: Refusal | None = None) -> None:
        if refusal:
            self.send(framed(frames.Error("", refusal)))
        self.flush()
        if self.is_open:
            self.is_open = False
            self._closing = asyncio.create_task(self.response.close(code=code))

    async def finish(self) -> None:
        self.close(Closing.GOING_AWAY)
        try:
            if self._closing:
                await asyncio.wait([self._closing], timeout=_FAREWELL_S)
        finally:
            self.abort()  # or what a client never reads would be kept for it


class Sockets:
    def __init__(self) -> None:
        self.open: set[Socket] = set()
        self._unflushed: list[Socket] = []

    async def accept(self, request: web.Request) -> Socket:
        response = _Response(
            timeout=_FAREWELL_S, heartbeat=HEARTBEAT_S, compress=False, max_msg_size=READ_BYTES, decode_text=False
        )
        transport = request.transport
        await response.prepare(request)
        assert transport is not None
        socket = Socket(self, response, transport, request.query["token"])
        self.open.add(socket)
        return socket

    async def release(self, socket: Socket) -> None:
        self.open.discard(socket)
        await socket.finish()

    async def close_all(self) -> None:
        await asyncio.gather(*(socket.finish() for socket in self.open))

    def flush_soon(self, socket: Socket) -> None:
        if not self._unflushed:
            asyncio.get_running_loop().call_soon(self._flush)
        self._unflushed.append(socket)

    def _flush(self) -> None:
        unflushed, self._unflushed = self._unflushed, []
        for socket in unflushed:
            socket.flush()
