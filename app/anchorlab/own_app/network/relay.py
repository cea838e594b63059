"""The relay: a forward proxy on loopback. A browser's user name and password choose its link; others get nothing."""

import asyncio
import socket
from base64 import b64encode
from contextlib import suppress

import h11

from anchorlab.own_app.network.connection import RelayedConnection, read_head
from anchorlab.own_app.network.link import Link

_HEAD_BYTES = 1_000_000
_CHALLENGE = (
    b"HTTP/1.1 407 Proxy Authentication Required\r\n"
    b'Proxy-Authenticate: Basic realm="Anchor Lab"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n'
)


def _authorization(link: Link) -> bytes:
    return b"Basic " + b64encode(f"{link.user}:{link.password}".encode())


class Relay:
    def __init__(self, *, local_only: bool) -> None:
        self._local_only = local_only
        self._links: dict[bytes, Link] = {}
        self._server: asyncio.Server | None = None
        self._browsers: set[asyncio.StreamWriter] = set()

    async def start(self, bound: socket.socket) -> None:
        """Listens on a copy of the socket, so that its owner keeps the port."""
        self._server = await asyncio.start_server(self._accept, sock=bound.dup(), limit=_HEAD_BYTES, backlog=1024)

    def close(self) -> None:
        for link in list(self._links.values()):
            self.remove(link)
        for writer in self._browsers:
            writer.transport.abort()
        if self._server is not None:
            self._server.close()

    def add(self, link: Link) -> None:
        self._links[_authorization(link)] = link

    def remove(self, link: Link) -> None:
        self._links.pop(_authorization(link), None)
        link.heal()
        link.cut()

    async def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._browsers.add(writer)
        # Python 3.11 logs an error for a handler that ends by being cancelled.
        with suppress(OSError, EOFError, asyncio.LimitOverrunError, h11.ProtocolError, asyncio.CancelledError):
            head = await read_head(reader)
            if link := self._links.get(dict(head.headers).get(b"proxy-authorization", b"")):
                await RelayedConnection(link, reader, writer, local_only=self._local_only).serve(head)
            else:
                writer.write(_CHALLENGE)
        self._browsers.discard(writer)
        writer.close()
