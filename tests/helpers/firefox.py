"""Debian's Firefox at phone size, driven over WebDriver BiDi. It can reach nothing but loopback."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from itertools import count

import aiohttp
from tests.helpers.gateway import PATIENCE_S
from tests.helpers.phone_page import PhonePage

PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "dom.disable_open_during_load": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Page(PhonePage):
    def __init__(self, browser, context):
        self.browser, self.context = browser, context

    async def command(self, method, **params):
        return await self.browser.command(method, context=self.context, **params)

    async def load(self, method, **params):
        await self.command(method, wait="complete", **params)
        await self.until("!document.body.hidden")

    async def reload(self):
        await self.load("browsingContext.reload")

    async def close(self):
        await self.command("browsingContext.close")

    async def duplicate(self):
        """A second tab with a copy of this one's session storage, as the browser's Duplicate makes."""
        opened = await self._evaluate("window.open('about:blank')")
        return await self.browser.attach(opened["value"]["context"], await self.js("location.href"))

    async def _evaluate(self, expression):
        target = {"context": self.context}
        answer = await self.browser.command("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]

    async def js(self, expression):
        return json.loads((await self._evaluate(f"(async () => JSON.stringify([await ({expression})]))()"))["value"])[0]

    async def bring_to_front(self):
        await self.command("browsingContext.activate")

    async def touch(self, point):
        move = {"type": "pointerMove", "x": round(point["x"]), "y": round(point["y"])}
        actions = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        await self.command("input.performActions", actions=[{"type": "pointer", "id": "finger", "actions": actions}])

    async def insert(self, text):
        actions = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        await self.command("input.performActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    async def choose_files(self, *paths):
        chooser = await self._evaluate("document.querySelector('[type=file]')")
        await self.command("input.setFiles", element={"sharedId": chooser["sharedId"]}, files=[*map(str, paths)])


class Browser:
    """Call it with a link to open a new tab."""

    def __init__(self, socket):
        self._socket, self._ids = socket, count(1)

    async def command(self, method, **params):
        await self._socket.send_json({"id": (number := next(self._ids)), "method": method, "params": params})
        async with asyncio.timeout(PATIENCE_S):
            while (answer := await self._socket.receive_json()).get("id") != number:
                pass
        assert answer["type"] == "success", answer
        return answer["result"]

    async def __call__(self, link):
        return await self.attach((await self.command("browsingContext.create", type="tab"))["context"], link)

    async def attach(self, context, link):
        page = Page(self, context)
        await page.command("browsingContext.setViewport", viewport={"width": 390, "height": 844})
        await page.load("browsingContext.navigate", url=str(link))
        return page


@asynccontextmanager
async def firefox(folder):
    folder.mkdir(exist_ok=True)
    (folder / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in PREFERENCES.items()))
    options = ("--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0")
    process = await asyncio.create_subprocess_exec("firefox-esr", *options, stderr=asyncio.subprocess.PIPE)
    try:
        while not (found := re.search(rb"listening on (ws://127\.0\.0\.1:\d+)", await process.stderr.readline())):
            assert not process.stderr.at_eof(), "Firefox did not start"
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{found[1].decode()}/session") as socket:
            browser = Browser(socket)
            await browser.command("session.new", capabilities={})
            yield browser
    finally:
        process.terminate()
        await process.communicate()
