"""Debian's Chromium at phone size, driven over the DevTools protocol. It can reach nothing but loopback."""

import asyncio
import os
import re
from contextlib import asynccontextmanager
from itertools import count

import aiohttp
from tests.helpers.gateway import PATIENCE_S
from tests.helpers.phone_page import PhonePage

PHONE = {"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": True}
FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-popup-blocking",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-port=0",
    *(("--no-sandbox",) if os.geteuid() == 0 else ()),  # the sandbox refuses to run as root
)


class Page(PhonePage):
    def __init__(self, browser, target, socket):
        self.browser, self.target, self.socket, self.events, self._ids = browser, target, socket, [], count(1)

    async def command(self, method, **params):
        await self.socket.send_json({"id": (number := next(self._ids)), "method": method, "params": params})
        answer = await self._next(lambda message: message.get("id") == number)
        assert "error" not in answer, answer
        return answer["result"]

    async def _next(self, wanted):
        async with asyncio.timeout(PATIENCE_S):
            while not wanted(message := await self.socket.receive_json()):
                self.events.append(message)
        return message

    async def load(self, method, **params):
        await self.socket.send_json({"id": next(self._ids), "method": method, "params": params})
        await self._next(lambda message: message.get("method") == "Page.loadEventFired")
        await self.until("!document.body.hidden")

    async def reload(self):
        await self.load("Page.reload")

    async def close(self):
        await self.browser.close(self.target)
        await self.socket.close()

    async def duplicate(self):
        """A second tab with a copy of this one's session storage, as the browser's Duplicate makes."""
        before = await self.browser.targets()
        await self.js("void window.open('about:blank')")
        (target,) = (await self.browser.targets()) - before
        return await self.browser.attach(target, await self.js("location.href"))

    async def js(self, expression):
        options = {"returnByValue": True, "awaitPromise": True, "userGesture": True}
        answer = await self.command("Runtime.evaluate", expression=expression, **options)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    async def bring_to_front(self):
        await self.command("Page.bringToFront")

    async def touch(self, point):
        await self.command("Input.dispatchTouchEvent", type="touchStart", touchPoints=[point])
        await self.command("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    async def insert(self, text):
        await self.command("Input.insertText", text=text)

    async def choose_files(self, *paths):
        chooser = await self.command("Runtime.evaluate", expression="document.querySelector('[type=file]')")
        await self.command("DOM.setFileInputFiles", files=[*map(str, paths)], objectId=chooser["result"]["objectId"])

    def logged(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]


class Browser:
    """Call it with a link to open a new tab."""

    def __init__(self, http, address):
        self._http, self._address = http, address

    async def __call__(self, link, zone=None):
        async with self._http.put(f"http://{self._address}/json/new") as response:
            return await self.attach((await response.json())["id"], link, zone)

    async def targets(self):
        async with self._http.get(f"http://{self._address}/json/list") as response:
            return {target["id"] for target in await response.json() if target["type"] == "page"}

    async def close(self, target):
        async with self._http.get(f"http://{self._address}/json/close/{target}") as response:
            await response.read()

    async def attach(self, target, link, zone=None):
        socket = await self._http.ws_connect(f"ws://{self._address}/devtools/page/{target}", max_msg_size=0)
        page = Page(self, target, socket)
        for domain in ("Page", "Runtime", "Log", "Network"):
            await page.command(f"{domain}.enable")
        await page.command("Emulation.setDeviceMetricsOverride", **PHONE)
        await page.command("Emulation.setTouchEmulationEnabled", enabled=True)
        if zone:
            await page.command("Emulation.setTimezoneOverride", timezoneId=zone)
        await page.load("Page.navigate", url=str(link))
        return page


@asynccontextmanager
async def chromium(folder):
    process = await asyncio.create_subprocess_exec(
        "chromium", *FLAGS, f"--user-data-dir={folder}", "about:blank", stderr=asyncio.subprocess.PIPE
    )
    try:
        while not (
            found := re.search(rb"DevTools listening on ws://(127\.0\.0\.1:\d+)", await process.stderr.readline())
        ):
            assert not process.stderr.at_eof(), "Chromium did not start"
        async with aiohttp.ClientSession() as http:
            yield Browser(http, found[1].decode())
    finally:
        process.terminate()
        await process.communicate()
