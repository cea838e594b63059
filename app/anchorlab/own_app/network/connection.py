"""One connection from a browser, carried to its server under the link's faults.

Bytes pass as they came. They are parsed only to route requests, and to know where each answer ends.
"""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from urllib.parse import urlsplit

import h11

from anchorlab.own_app.network.hosts import is_loopback
from anchorlab.own_app.network.link import Link, Request, SentMessage, Way

_HEAD_BYTES = 1_000_000
_QUEUED_PORTIONS = 64
_TAKEN_S = 30.0  # an answer that stays open this long shows a taken message, even if the model was not asked
_SUSPECT_S = 5.0  # a tunnel's answer is kept back this long, to see whether the tunnel carried the message
_PROXY_HEADERS = (b"proxy-authorization", b"proxy-connection")


def new_parser(role: type[h11.CLIENT] | type[h11.SERVER]) -> h11.Connection:
    return h11.Connection(role, max_incomplete_event_size=_HEAD_BYTES)


async def read_head(reader: asyncio.StreamReader) -> h11.Request:
    parser = new_parser(h11.SERVER)
    parser.receive_data(await reader.readuntil(b"\r\n\r\n"))
    head = parser.next_event()
    assert isinstance(head, h11.Request)
    return head


class _Pipe:
    """One way of a connection. It keeps order, and delays each portion from when it set out."""

    def __init__(self, link: Link, way: Way) -> None:
        self._link, self._way = link, way
        self._queue: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(_QUEUED_PORTIONS)

    async def put(self, data: bytes) -> None:
        """Queue data for delivery. Empty data stands for the end of the stream."""
        await self._queue.put((self._link.due_s(self._way, len(data)), data))

    async def get(self) -> bytes:
        due_s, data = await self._queue.get()
        await self._link.carry(self._way, due_s)
        return data


class RelayedConnection:
    def __init__(
        self, link: Link, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, *, local_only: bool
    ) -> None:
        self.is_silent = False
        self._link, self._reader, self._writer, self._local_only = link, reader, writer, local_only
        self._up, self._down = _Pipe(link, "up"), _Pipe(link, "down")
        self._server: asyncio.StreamWriter | None = None
        self._address = ("", 0)
        self._request: Request | None = None
        self._answer: h11.Connection | None = None  # None in a tunnel, or for an answer that cannot be parsed
        self._is_tunnel = False
        self._suspected: SentMessage | None = None  # what this connection may have carried, if its answer is to be lost
        self._tasks: set[asyncio.Task[object]] = set()
        self._ended = asyncio.Event()

    @property
    def is_busy(self) -> bool:
        return self._request is not None and self._request.outcome == "open"

    def abort(self) -> None:
        self._link.end(self._request, "broken")
        self._link.connections.discard(self)
        for writer in filter(None, (self._writer, self._server)):
            writer.transport.abort()
        for task in self._tasks:
            task.cancel()
        self._ended.set()

    async def serve(self, head: h11.Request) -> None:
        self._link.connections.add(self)
        for work in (self._read_browser(head), self._write_server(), self._write_browser()):
            self._spawn(work)
        await self._ended.wait()

    def _spawn(self, work: Coroutine[None, None, object]) -> asyncio.Task[object]:
        def ended(task: asyncio.Task[object]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and task.exception() is not None:
                self.abort()

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(ended)
        return task

    async def _read_browser(self, head: h11.Request) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head.method != b"CONNECT":
                await self._forward(head)
                head = await read_head(self._reader)
            await self._tunnel(head)
        self._link.end(self._request, "done" if self._is_tunnel else "broken")
        await self._up.put(b"")

    async def _forward(self, head: h11.Request) -> None:
        url = urlsplit(head.target.decode())
        await self._begin(head.method.decode(), url.path, url.hostname or "", url.port or 80)
        target = b"/" + head.target.split(b"/", 3)[3]
        headers = [pair for pair in head.headers.raw_items() if pair[0].lower() not in _PROXY_HEADERS]
        forwarded = h11.Request(method=head.method, target=target, headers=[*headers, (b"Connection", b"keep-alive")])
        self._answer = new_parser(h11.CLIENT)
        data = self._answer.send(forwarded)
        left = int(dict(head.headers).get(b"content-length", 0))  # a browser sends no chunks over HTTP/1.1
        while left:
            body = await self._reader.readexactly(min(left, self._link.portion_bytes))
            data, left = data + body, left - len(body)
            if left:
                await self._send(data)
                data = b""
        await self._send(data)

    async def _tunnel(self, head: h11.Request) -> None:
        url = urlsplit(f"//{head.target.decode()}")
        await self._begin("CONNECT", head.target.decode(), url.hostname or "", url.port or 443)
        self._is_tunnel, self._answer = True, None
        await self._down.put(b"HTTP/1.1 200 Connection established\r\n\r\n")
        while data := await self._reader.read(self._link.portion_bytes):
            await self._send(data)

    async def _begin(self, method: str, target: str, host: str, port: int) -> None:
        self._request = self._link.begin(method, target)
        try:
            if self._link.is_cut or (self._local_only and not is_loopback(host)):
                raise ConnectionRefusedError
            if self._server is None or self._address != (host, port):
                self._leave_server()
                self._address = host, port
                reader, self._server = await asyncio.open_connection(
                    "localhost" if host.endswith(".localhost") else host, port
                )
                self._spawn(self._read_server(reader, self._server))
        except OSError:
            self._link.end(self._request, "refused")
            self.abort()
            raise

    def _leave_server(self) -> None:
        server, self._server = self._server, None
        if server is not None:
            server.close()

    async def _send(self, data: bytes) -> None:
        message = self._link.message
        if message is not None and self._request is not None:
            is_sent = not self._is_tunnel and message.is_sent_by(self._request, data)
            if is_sent and message.carrier not in self._link.connections:  # the first try, or the browser's repeat
                message.carrier = self
            if message.is_to_lose and (self._is_tunnel or message.carrier is self):
                self._suspected = message
        await self._up.put(data)

    async def _write_server(self) -> None:
        while data := await self._up.get():
            if self._passes("up", data):
                if self._server is None:
                    raise ConnectionResetError
                self._server.write(data)
                await self._server.drain()
        if self._passes("up", data):
            self.abort()

    async def _read_server(self, reader: asyncio.StreamReader, server: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError):
            while data := await reader.read(self._link.portion_bytes):
                await self._down.put(data)
        if server is not self._server:
            return
        if self.is_busy:
            await self._down.put(b"")
        else:
            # The browser's end stays open, so whether it has a connection to reuse does not depend on timing.
            self._leave_server()

    async def _write_browser(self) -> None:
        while True:
            data = await self._down.get()
            if await self._loses_answer(data):
                self._link.end(self._request, "lost")
                return self.abort()
            if not self._passes("down", data):
                continue
            if self._ends_answer(data):
                self._link.end(self._request, "done")
            if not data:
                self._link.connections.discard(self)
                self._link.end(self._request, "done" if self._is_tunnel else "broken")
                self._writer.close()
                return None
            self._writer.write(data)
            await self._writer.drain()

    def _passes(self, way: Way, data: bytes) -> bool:
        self.is_silent |= way in self._link.silenced
        if self.is_silent:
            self._link.swallowed_bytes += len(data)
        return not self.is_silent

    async def _loses_answer(self, data: bytes) -> bool:
        """Decide whether to drop the server's answer to the watched message.

        The answer is lost only once the server has taken the message: it asked the model, or it answered in full.

        A tunnel's bytes cannot be read, so it is held to have carried the message if the server then asks the model.
        """

        async def swallow_answer(data: bytes) -> None:
            while data and not self._ends_answer(data):
                data = await self._down.get()

        message, self._suspected = self._suspected, None
        if message is None or message.carrier not in (None, self):
            return False
        if not data and not message.taken.is_set():  # the server was closing this connection, and took nothing
            return False
        signs = [message.taken.wait()] if self._is_tunnel else [message.taken.wait(), swallow_answer(data)]
        waits = [self._spawn(sign) for sign in signs]
        await asyncio.wait(waits, timeout=_SUSPECT_S if self._is_tunnel else _TAKEN_S, return_when="FIRST_COMPLETED")
        if message.carrier is not self and (message.carrier is not None or not message.taken.is_set()):
            return False
        message.is_to_lose = False
        return True

    def _ends_answer(self, data: bytes) -> bool:
        if self._answer is None or self._request is None:
            return False
        try:
            self._answer.receive_data(data)
            while (event := self._answer.next_event()) not in (h11.NEED_DATA, h11.PAUSED):
                if isinstance(event, h11.Response):
                    self._request.status = event.status_code
                elif isinstance(event, h11.EndOfMessage):
                    self._answer = None
                    return True
        except h11.ProtocolError:
            self._answer = None  # the browser may still make sense of it
        return False
