"""Seven continuity checks as a team would script them in Playwright: one after another, each with its own patience.

`by_hand.py APP_PORT MODEL_PORT` prints, for each, whether it held. The app is running already.
"""

import asyncio
import contextlib
import json
import re
import shutil
import sys

from aiohttp import web
from playwright.async_api import async_playwright, expect

PATIENCE_MS, LOAD_MS = 15_000, 60_000
APP_PORT, MODEL_PORT = map(int, sys.argv[1:])
second_half, online, sockets = asyncio.Event(), asyncio.Event(), set()


async def fake_model(request):
    stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await stream.prepare(request)
    for number in range(1, 13):
        if number == 7:
            await second_half.wait()
        event = {"choices": [{"index": 0, "delta": {"content": f"word{number}. "}}]}
        await stream.write(b"data: %s\n\n" % json.dumps(event).encode())
        await asyncio.sleep(0.04)
    await stream.write(b"data: [DONE]\n\n")
    return stream


async def forward(*browser):
    async def copy(source, target):
        with contextlib.suppress(OSError), contextlib.closing(target):
            while online.is_set() and (data := await source.read(2**16)):
                target.write(data)

    app = await asyncio.open_connection("127.0.0.1", APP_PORT)
    sockets.update((browser[1], app[1]))
    with contextlib.suppress(asyncio.CancelledError):
        await asyncio.gather(copy(browser[0], app[1]), copy(app[0], browser[1]))


@contextlib.asynccontextmanager
async def offline():
    online.clear()
    for writer in sockets:
        writer.transport.abort()
    yield
    online.set()


def composer(page):
    return page.locator("textarea, [contenteditable=true]").locator("visible=true").last


async def shows(page, text, patience_ms=PATIENCE_MS):
    await expect(page.locator("body")).to_contain_text(text, timeout=patience_ms)


async def send(page, up_to=None):
    await composer(page).fill("Hello")
    await composer(page).press("Enter")
    if up_to:
        await shows(page, up_to, LOAD_MS)


async def loaded(page, address=None):
    await (page.goto(address) if address else page.reload())
    await composer(page).wait_for(timeout=LOAD_MS)
    await page.wait_for_timeout(600)  # for its socket
    return page


async def finishes(page):
    second_half.set()
    await shows(page, "word12.")


async def reply(page):
    await send(page, "word5.")
    await finishes(page)


async def reload_after(page):
    await reply(page)
    await page.wait_for_timeout(2000)
    await finishes(await loaded(page))


async def reload_mid(page):
    await send(page, "word5.")
    await finishes(await loaded(page))


async def cut_mid(page):
    await send(page, "word5.")
    async with offline():
        second_half.set()
        await asyncio.sleep(3)
    await finishes(page)


async def join_mid(page):
    await send(page, "word5.")
    async with await page.context.browser.new_context(storage_state=await page.context.storage_state()) as other:
        await finishes(await loaded(await other.new_page(), page.url))


async def send_offline(page):
    async with offline():
        await send(page)
        await asyncio.sleep(2)
    await finishes(page)


async def draft(page):
    await composer(page).fill("Half a thought")
    await page.wait_for_timeout(2000)
    await expect(composer(await loaded(page))).to_have_value(re.compile("Half"), timeout=PATIENCE_MS)


async def main():
    model = web.ServerRunner(web.Server(fake_model, handler_cancellation=True), shutdown_timeout=0.1)
    await model.setup()
    await web.TCPSite(model, "127.0.0.1", MODEL_PORT).start()
    proxy = await asyncio.start_server(forward, "127.0.0.1", 0)
    address, held = f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}", {}
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for check in (reply, reload_after, reload_mid, cut_mid, join_mid, send_offline, draft):
            name = check.__name__.replace("_", "-")
            second_half.clear()
            online.set()
            async with await browser.new_context() as context:
                held[name] = False
                with contextlib.suppress(AssertionError):
                    await check(await loaded(await context.new_page(), address))
                    held[name] = True
                second_half.set()
    await model.cleanup()
    print(json.dumps(held))


asyncio.run(main())
