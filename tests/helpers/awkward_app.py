"""The example app's server, with what makes a full product hard to drive. It has no continuity bug.

It asks for a log-in, answers one request at a time, and asks the model for a title before each reply. Its page has a
first-run dialog, a sidebar that repeats the thread, and a rich-text composer in shadow DOM on which Enter adds a line.
"""

import asyncio
import os
import sys
from pathlib import Path

import aiohttp
from aiohttp import web

from anchorlab.own_app.example.server import ChatServer

PASSWORD, SESSION = "correct-horse-battery", "s3ss10n-c00k1e-value"
_LOG_IN = """<form method="post" action="/log-in"><label>Account <input name="account"></label>
<input type="password" name="password" placeholder="Password"><button>Sign in</button></form>"""


@web.middleware
async def require_log_in(request, handler):
    if request.path == "/log-in" and (await request.post())["password"] == PASSWORD:
        response = web.Response(status=303, headers={"Location": "/"})
        response.set_cookie("session", SESSION, httponly=True)
        return response
    if request.cookies.get("session") != SESSION:
        return web.Response(text=_LOG_IN, content_type="text/html", status=401)
    return await handler(request)


class AwkwardServer(ChatServer):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.application.middlewares.append(require_log_in)
        self.one_at_a_time = asyncio.Lock()

    async def send_file(self, request):
        return web.FileResponse(Path(__file__).with_suffix(".html"))

    async def write_reply(self, chat, prompt, reply):
        naming = [{"role": "system", "content": "Write a short title for the user's message."}, prompt[-1]]
        address = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
        async with self.one_at_a_time:
            async with aiohttp.request("POST", address, json={"messages": naming, "stream": True}) as response:
                await response.read()
            await super().write_reply(chat, prompt, reply)


if __name__ == "__main__":
    AwkwardServer(Path(sys.argv[2]), set(sys.argv[3:])).serve(int(sys.argv[1]))
