"""Debian's Chromium at phone size, driven over the DevTools protocol. It can reach nothing but loopback."""

import asyncio
import json
import os
import re
from contextlib import asynccontextmanager
from itertools import count

import aiohttp
from tests.helpers.gateway import PATIENCE_S

PHONE = {"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": True}
FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-port=0",
    *(("--no-sandbox",) if os.geteuid() == 0 else ()),  # the sandbox refuses to run as root
)


class Page:
    def __init__(self, socket):
        self.socket, self.events, self._ids = socket, [], count(1)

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

    async def js(self, expression):
        answer = await self.command("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    async def until(self, expression):
        await self.js(f"""new Promise(done => {{
          const check = () => ({expression}) && (watcher.disconnect(), done());
          const watcher = new MutationObserver(check);
          watcher.observe(document, {{subtree: true, childList: true, attributes: true, characterData: true}});
          check();
        }})""")

    async def shows(self, text):
        await self.until(f"document.body.innerText.includes({json.dumps(text)})")

    async def bubbles(self, selector="article.message"):
        return await self.js(f"[...document.querySelectorAll('{selector} .bubble')].map(each => each.textContent)")

    async def tap(self, test_id):
        control = f"document.querySelector('[data-testid=\"{test_id}\"]')"
        await self.until(control)
        box = await self.js(f"{control}.getBoundingClientRect().toJSON()")
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        await self.js("void (window.tapped = new Promise(done => addEventListener('click', done, {once: true})))")
        await self.command("Input.dispatchTouchEvent", type="touchStart", touchPoints=[point])
        await self.command("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        await self.js("tapped.then(() => {})")

    async def type(self, text):
        await self.tap("composer")
        await self.command("Input.insertText", text=text)

    async def say(self, text):
        await self.type(text)
        await self.tap("send")

    def logged(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]


@asynccontextmanager
async def chromium(folder):
    """Yields a function that opens a link in a new tab."""
    process = await asyncio.create_subprocess_exec(
        "chromium", *FLAGS, f"--user-data-dir={folder}", "about:blank", stderr=asyncio.subprocess.PIPE
    )
    try:
        while not (
            found := re.search(rb"DevTools listening on ws://(127\.0\.0\.1:\d+)", await process.stderr.readline())
        ):
            assert not process.stderr.at_eof(), "Chromium did not start"
        async with aiohttp.ClientSession() as http:

            async def open_tab(link):
                async with http.put(f"http://{found[1].decode()}/json/new") as response:
                    page = Page(await http.ws_connect((await response.json())["webSocketDebuggerUrl"], max_msg_size=0))
                for domain in ("Page", "Runtime", "Log", "Network"):
                    await page.command(f"{domain}.enable")
                await page.command("Emulation.setDeviceMetricsOverride", **PHONE)
                await page.command("Emulation.setTouchEmulationEnabled", enabled=True)
                await page.load("Page.navigate", url=str(link))
                return page

            yield open_tab
    finally:
        process.terminate()
        await process.communicate()
