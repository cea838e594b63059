"""An exported web page in Chromium, on a 390 px phone with no network."""

import asyncio
import subprocess
import sys

import pytest
from tests.helpers.chromium import chromium

pytestmark = pytest.mark.interop

STORY = """\
title: 茶
locale: zh
steps:
  - caption: 先泡茶。
  - launch: desktop
  - start: {surface: desktop, conversation: tea}
  - wait: settled
  - say: {surface: desktop, text: 你好, reply: 茶好了}
  - wait: settled
  - caption: <b>Two</b>
  - crash: desktop
  - wait: 1s
  - caption: Three
"""
WITHOUT_VIDEO = "import sys; sys.modules['av'] = None; from anchorlab.cli.main import main; main()"
MIDDLE = {"x": 195, "y": 300}


def exported(folder, *command):
    (folder / "story.yaml").write_text(STORY, "utf-8")
    subprocess.run([sys.executable, *command, "export", "story.yaml", "-o", "story.html"], cwd=folder, check=True)
    return (folder / "story.html").as_uri()


def visible(selector):
    return f"[...document.querySelectorAll('{selector}')].filter(each => each.checkVisibility()).length"


def test_it_plays_beat_by_beat_in_the_phones_shape_and_prints_as_a_storyboard(tmp_path):
    link = exported(tmp_path, "-m", "anchorlab")

    async def watch():
        async with chromium(tmp_path / "profile") as browser:
            page = await browser(link)
            await page.until("clip.currentTime > 0.3 && !clip.hidden")
            assert await page.js("[caption.textContent, clip.videoWidth, clip.offsetWidth]") == ["先泡茶。", 720, 390]
            assert await page.js("document.fonts.ready.then(all => [...all].at(-1).status)") == "loaded"
            await page.touch(MIDDLE)
            await page.until("caption.textContent === '<b>Two</b>'")
            await page.js("document.getElementById('play').click()")
            await page.until("caption.textContent === 'Three' && clip.ended")
            assert await page.js("document.documentElement.scrollWidth") == 390
            await page.command("Emulation.setEmulatedMedia", media="print")
            assert await page.js(f"[{visible('#player')}, {visible('figcaption')}, {visible('figure img')}]") == [
                0,
                3,
                2,
            ]
            requested = [event["request"]["url"] for event in page.logged("Network.requestWillBeSent")]
            assert [url for url in requested if not url.startswith(("data:", "blob:"))] == [link]
            assert page.logged("Runtime.exceptionThrown") + page.logged("Log.entryAdded") == []

    asyncio.run(watch())


def test_without_the_video_extra_it_has_stills(tmp_path):
    link = exported(tmp_path, "-c", WITHOUT_VIDEO)

    async def watch():
        async with chromium(tmp_path / "profile") as browser:
            page = await browser(link)
            await page.until("still.naturalWidth === 720 && still.checkVisibility()")
            first = await page.js("still.src")
            await page.touch(MIDDLE)
            await page.until("caption.textContent === '<b>Two</b>'")
            assert (await page.js("still.src") != first, await page.js("clip.src")) == (True, "")

    asyncio.run(watch())
