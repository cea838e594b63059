"""The page in Chromium through the gateway: loading, opening a thread with 1,000 pictures, and a token's delay."""

import asyncio
import io
import json
import os
import tempfile
import time
from statistics import median, quantiles

from PIL import Image
from tests.helpers.chromium import chromium
from tests.helpers.gateway import open_lab

from anchorlab.pictures import picture_from
from anchorlab.protocol.agent import Chunk
from anchorlab.sim.actions import Join, Launch, ModelChunk, Say, Start, UseModel

TURNS, PICTURES, REPEATS, TOKENS = 500, 1000, 7, 300
OPEN = """new Promise(done => {
  const started = performance.now(), isWhole = () => document.querySelectorAll('#rows .message').length >= 50;
  new MutationObserver(() => isWhole() && requestAnimationFrame(() => done(performance.now() - started)))
    .observe(document.body, {subtree: true, childList: true});
  document.querySelector('[data-testid="join:mira/%s"]').click();
})"""
WATCH_TOKENS = """window.delays = [], new MutationObserver(() => {
  const words = document.querySelector('.streaming .bubble')?.textContent.match(/\\d{13}/g) ?? [];
  delays.push(...words.slice(delays.length).map(sent => Date.now() - sent));
}).observe(document.body, {subtree: true, childList: true, characterData: true})"""


def photo(number):
    """A different picture for each number, of about 100 KB."""
    grain = Image.effect_noise((200, 150), 40 + number % 20).resize((1024, 768)).convert("RGB")
    grain.save(file := io.BytesIO(), "JPEG")
    return picture_from(file.getvalue())


def fill(lab, conversation, pictures_a_turn):
    lab.act(Start("desktop", conversation))
    for turn in range(TURNS):
        lab.act(
            Say("desktop", f"Day {turn}", reply="Noted.", attach=tuple(photo(turn) for _ in range(pictures_a_turn)))
        )
        lab.session.advance(3000)


async def opening(lab, open_tab):
    loads, opens = [], {"plain": [], "album": []}
    for _repeat in range(REPEATS):
        for conversation, times in opens.items():
            page = await open_tab(lab.url())
            await page.until("document.querySelector('.conversation')")
            loads.append(await page.js("performance.now()"))
            times.append(await page.js(OPEN % conversation))
            await page.js("localStorage.clear(), Storage.prototype.setItem = () => {}")  # so the next is a new surface
            await page.close()
    return {
        "load_ms": median(loads),
        "open_ms": median(opens["plain"]),
        "open_with_pictures_ms": median(opens["album"]),
    }


async def token_delays(lab, open_tab):
    page = await open_tab(lab.url("/c/mira/album"))
    await lab.model_bridge.close()  # this function is the model
    for action in (UseModel("bench"), Join("desktop", "album"), Say("desktop", "Talk")):
        lab.act(action)
    await page.until("document.querySelector('.streaming')")
    await page.js(WATCH_TOKENS)
    (turn_id,) = lab.world.model_agent.waiting
    for _token in range(TOKENS):
        await asyncio.sleep(0.025)
        lab.act(ModelChunk(turn_id, Chunk(f"{time.time_ns() // 1_000_000} ")))
    await page.until(f"delays.length === {TOKENS}")
    delays = await page.js("delays")
    return {"token_p50_ms": median(delays), "token_p99_ms": quantiles(delays, n=100)[-1]}


async def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        async with open_lab() as lab, chromium(folder) as open_tab:
            lab.session.paused = True
            lab.act(Launch("desktop"))
            fill(lab, "plain", 0)
            fill(lab, "album", PICTURES // TURNS)
            lab.session.paused = False
            figures = await opening(lab, open_tab) | await token_delays(lab, open_tab)
    print(json.dumps({name: round(value, 1) for name, value in figures.items()} | {"load1": os.getloadavg()[0]}))


if __name__ == "__main__":
    asyncio.run(main())
