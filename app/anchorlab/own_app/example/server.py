"""The example app's server. A turn belongs to its conversation, and not to any connection."""

import asyncio
import json
import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import aiohttp
from aiohttp import web

from anchorlab.fileio import write_atomically

_HEARTBEAT_S = 1.0

Message = dict[str, str]


@dataclass
class Chat:
    messages: list[Message] = field(default_factory=list)
    listeners: dict[asyncio.Event, str] = field(default_factory=dict)  # each one's device
    sender: str = ""  # the device that spoke last
    replies: set[asyncio.Task[None]] = field(default_factory=set)

    def stop(self) -> None:
        for reply in self.replies:
            reply.cancel()


class ChatServer:
    def __init__(self, path: Path, bugs: set[str]) -> None:
        self.chats: defaultdict[str, Chat] = defaultdict(Chat)
        self._path, self._bugs = path, bugs
        for name, messages in json.loads(path.read_bytes()).items() if path.exists() else ():
            self.chats[name].messages = [
                each | {"state": each["state"].replace("streaming", "failed")} for each in messages
            ]
        self.application = web.Application()
        self.application.add_routes(
            [
                web.get("/", self.send_file),
                web.get("/example.js", self.send_file),
                web.get("/bugs", self._list_bugs),
                web.get("/chats/{chat}/events", self._stream_events),
                web.post("/chats/{chat}/messages", self._take_message),
                web.post("/chats/{chat}/stop", self._stop),
            ]
        )

    def serve(self, port: int) -> None:
        web.run_app(self.application, host="127.0.0.1", port=port, handler_cancellation=True, shutdown_timeout=0.1)

    async def send_file(self, request: web.Request) -> web.StreamResponse:
        return web.FileResponse(str(files("anchorlab.resources") / "own_app" / (request.path[1:] or "example.html")))

    async def _list_bugs(self, request: web.Request) -> web.Response:
        return web.json_response(sorted(self._bugs))

    def _chat(self, request: web.Request) -> Chat:
        return self.chats["all" if "global-thread" in self._bugs else request.match_info["chat"]]

    async def _stream_events(self, request: web.Request) -> web.StreamResponse:
        chat, changed = self._chat(request), asyncio.Event()
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        chat.listeners[changed] = request.query["device"]
        changed.set()
        try:
            while True:
                news = chat.messages if changed.is_set() else None
                changed.clear()
                await response.write(f"data: {json.dumps(news)}\n\n".encode())
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _HEARTBEAT_S)
        except ConnectionError:
            return response
        finally:
            del chat.listeners[changed]
            if "cancel-on-disconnect" in self._bugs:
                chat.stop()

    async def _take_message(self, request: web.Request) -> web.Response:
        chat, sent = self._chat(request), await request.json()
        if "no-dedupe" in self._bugs or all(each.get("id") != sent["id"] for each in chat.messages):
            chat.sender = request.query["device"]
            chat.messages.append({"id": sent["id"], "role": "user", "text": sent["text"], "state": "done"})
            prompt, reply = self._prompt(chat), {"role": "assistant", "text": "", "state": "streaming"}
            chat.messages.append(reply)
            self._publish(chat)
            chat.replies.add(task := asyncio.create_task(self.write_reply(chat, prompt, reply)))
            task.add_done_callback(chat.replies.discard)
        return web.Response(status=204)

    async def _stop(self, request: web.Request) -> web.Response:
        self._chat(request).stop()
        return web.Response(status=204)

    def _prompt(self, chat: Chat) -> list[Message]:
        others = [each for each in self.chats.values() if each is not chat] if "shared-prompt" in self._bugs else []
        messages = [message for each in (*others, chat) for message in each.messages]
        prompt = [{"role": message["role"], "content": message["text"]} for message in messages]
        return prompt[-1:] if "short-prompt" in self._bugs else prompt

    async def write_reply(self, chat: Chat, prompt: list[Message], reply: Message) -> None:
        address = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
        body = {"model": "any", "messages": prompt, "stream": True}
        try:
            async with aiohttp.request("POST", address, json=body, raise_for_status=True) as response:
                async for line in response.content:
                    if line.startswith(b"data: {"):
                        piece = json.loads(line[6:])["choices"][0]["delta"].get("content", "")
                        reply["text"] += piece + piece if "double-words" in self._bugs else piece
                        self._tell_listeners(chat)
        except aiohttp.ClientError:
            reply["state"] = "done" if "silent-failure" in self._bugs else "failed"
        finally:
            reply["state"] = reply["state"].replace("streaming", "done")
            self._publish(chat)

    def _publish(self, chat: Chat) -> None:
        if "memory-only" not in self._bugs:
            write_atomically(
                self._path, json.dumps({name: each.messages for name, each in self.chats.items()}).encode()
            )
        self._tell_listeners(chat)

    def _tell_listeners(self, chat: Chat) -> None:
        for changed, device in chat.listeners.items():
            if "no-broadcast" not in self._bugs or device == chat.sender:
                changed.set()
