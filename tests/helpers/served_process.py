"""`anchorlab serve` as a process that a test kills and starts again, and what it holds as a program sees it."""

import secrets
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp
from tests.helpers.gateway import Client, serving
from yarl import URL


class ServedProcess:
    def __init__(self, workspace, http):
        self._workspace, self._http, self._running = workspace, http, AsyncExitStack()
        self.process = self.link = None

    async def start(self):
        self.process = await self._running.enter_async_context(serving(self._workspace))
        assert self.link in (None, self.process.link)
        self.link = self.process.link

    async def kill(self):
        await self._running.aclose()
        self.process = None

    def url(self, path):
        return URL(self.link).with_path(path, encoded=True, keep_query=True)

    @asynccontextmanager
    async def wire(self):
        url = self.url("/v1/wire").update_query(key=(key := secrets.token_hex(16)), features="conversation")
        async with self._http.ws_connect(url, max_msg_size=0) as socket:
            yield Client(socket, key)

    async def open(self, *conversations):
        async with self.wire() as client:
            for number, conversation in enumerate(conversations, 1):
                await client.ask("open", f"open {conversation}", conversation, number=number)

    async def said(self):
        """What the user has said, by each conversation's address."""
        said = {}
        async with self.wire() as client:
            for serial, entry in enumerate((await client.ask("list", "list"))["conversations"], 1):
                here = {name: entry["anchor"][name] for name in ("agent_id", "conversation_id")}
                await client.send("attach", request_id=f"attach {serial}", serial=serial, **here)
                messages = (await client.next("snapshot")).get("messages", [])
                while messages and (before := messages[0]["position"]) > 0:
                    await client.send("history", request_id=f"history {serial} {before}", before=before, **here)
                    messages = (await client.next("page"))["messages"] + messages
                address = f"/c/{here['agent_id']}/{here['conversation_id']}"
                said[address] = [message["text"] for message in messages if message["position"] % 2 == 0]
        return said


@asynccontextmanager
async def served_process(workspace):
    async with aiohttp.ClientSession() as http:
        server = ServedProcess(workspace, http)
        try:
            await server.start()
            yield server
        finally:
            await server.kill()
