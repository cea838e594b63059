"""A network on loopback between a browser and the gateway, which a test can break."""

import asyncio
from contextlib import asynccontextmanager, suppress

from yarl import URL


class Network:
    def __init__(self, link):
        self._link = URL(str(link))
        self._writers = set()
        self._cuts_sockets = self._loses_answers = False
        self.port = None

    def url(self, path="/"):
        return self._link.with_port(self.port).with_path(path, encoded=True, keep_query=True)

    def cut(self):
        """Close every WebSocket, and refuse new ones. Pages still load, so that a tab can be opened meanwhile."""
        self._cuts_sockets = True
        self._drop_all()

    def lose_answers(self):
        """What a page sends arrives, and nothing comes back."""
        self._loses_answers = True

    def heal(self):
        if self._loses_answers:
            self._drop_all()
        self._cuts_sockets = self._loses_answers = False

    def _drop_all(self):
        for writer in self._writers:
            writer.transport.abort()

    async def carry(self, from_browser, to_browser):
        writers = {to_browser}
        with suppress(OSError):
            head = await from_browser.read(65536)
            is_socket = b"upgrade: websocket" in head.lower()
            if not (is_socket and self._cuts_sockets):
                from_lab, to_lab = await asyncio.open_connection(self._link.host, self._link.port)
                writers.add(to_lab)
                self._writers |= writers if is_socket else set()
                to_lab.write(head)
                await asyncio.gather(
                    self._pump(from_browser, to_lab, False), self._pump(from_lab, to_browser, is_socket)
                )
        self._writers -= writers
        for writer in writers:
            writer.transport.abort()

    async def _pump(self, reader, writer, is_answer):
        try:
            while data := await reader.read(65536):
                if not (is_answer and self._loses_answers):
                    writer.write(data)
                    await writer.drain()
        finally:
            writer.close()


@asynccontextmanager
async def network_to(link):
    network, carrying = Network(link), set()
    server = await asyncio.start_server(
        lambda *ends: carrying.add(asyncio.create_task(network.carry(*ends))), "127.0.0.1"
    )
    network.port = server.sockets[0].getsockname()[1]
    try:
        yield network
    finally:
        server.close()
        for task in carrying:
            task.cancel()
        await asyncio.gather(*carrying, return_exceptions=True)
