import signal

import pytest
from tests.helpers.chromium import PHONE, chromium
from tests.helpers.gateway import open_lab, run_async, serving

from anchorlab.gateway import tabs
from anchorlab.sim.actions import Crash, Cut, Heal, Launch, Say, Start

pytestmark = pytest.mark.interop
TAB = "web-tab1"
DRAFT = "document.querySelector('textarea').value"
MINE = "article.message.mine"


async def trip(lab):
    for action in (Launch("desktop"), Start("desktop", "trip"), Say("desktop", "Hello", reply="Hello there.")):
        lab.act(action)
    await lab.until(lambda: len(lab.texts()) == 2)
    return lab.url("/c/mira/trip")


@run_async
async def test_a_phone_joins_by_address_streams_reloads_and_stops(tmp_path):
    async with open_lab() as lab, chromium(tmp_path) as open_tab:
        page = await open_tab(await trip(lab))
        await page.shows("Hello there.")
        lab.act(Say("desktop", "Talk", reply="w" * 500 + " and on" * 2000))
        await page.shows("and on")
        await page.type("a draft")
        await page.load("Page.reload")
        await page.shows("not yet committed")
        assert await page.js(DRAFT) == "a draft"
        await page.tap("stop")
        await page.shows("stopped")
        assert await page.bubbles() == [text.strip() for text in lab.texts()]
        assert set(lab.world.surfaces) == {"desktop", TAB}
        assert await page.js("[innerWidth, document.documentElement.scrollWidth]") == [PHONE["width"]] * 2
        assert page.logged("Log.entryAdded") == page.logged("Runtime.exceptionThrown") == []
        fetched = {sent["request"]["url"].split("/")[2] for sent in page.logged("Network.requestWillBeSent")}
        assert fetched == {f"127.0.0.1:{lab.gateway.port}"}
        assert lab.tape.replayed().trace.sha256 == lab.world.trace.sha256


@run_async
async def test_each_tab_is_a_surface_that_takes_faults(tmp_path):
    async with open_lab(speed=3) as lab, chromium(tmp_path) as open_tab:
        await open_tab(link := await trip(lab))
        page = await open_tab(link)
        await page.shows("Hello there.")
        lab.act(Cut("web-tab2"))
        await page.say("While cut")
        await page.shows("will send when back online")
        lab.act(Crash("web-tab2"))
        lab.act(Heal("web-tab2"))
        await page.tap("relaunch")
        await lab.until(lambda: lab.texts(TAB)[::2] == ["Hello", "While cut"])


@run_async
async def test_a_locked_phone_sleeps_and_catches_up(tmp_path, monkeypatch):
    monkeypatch.setattr(tabs, "SLEEP_AFTER_S", 0)
    async with open_lab(speed=3) as lab, chromium(tmp_path) as open_tab:
        page = await open_tab(await trip(lab))
        await page.type("a draft")
        await page.command("Page.setWebLifecycleState", state="frozen")
        for socket in lab.gateway.sockets.open:
            socket.abort()
        await lab.until(lambda: lab.world.surfaces[TAB].frozen)
        lab.act(Say("desktop", "Meanwhile", reply="You missed this."))
        await lab.until(lambda: len(lab.texts()) == 4)
        await page.command("Page.setWebLifecycleState", state="active")
        await page.shows("You missed this.")
        assert (await page.js(DRAFT), await page.js("document.activeElement.localName")) == ("a draft", "textarea")


@run_async
async def test_text_that_is_too_large_to_send_stays_in_the_composer(tmp_path):
    async with open_lab() as lab, chromium(tmp_path) as open_tab:
        page = await open_tab(await trip(lab))
        await page.say("語" * 340_000)
        await page.shows("65,536")
        lab.act(Say("desktop", "Meanwhile", reply="A patch."))
        await page.shows("A patch.")
        assert await page.js(f"{DRAFT}.length") == 340_000


@run_async
async def test_text_sent_into_a_dead_socket_arrives_once_after_the_lab_is_killed_and_restarted(tmp_path):
    workspace = tmp_path / "lab.sqlite"
    async with chromium(tmp_path / "chromium") as open_tab:
        async with serving(workspace) as lab:
            page = await open_tab(lab.link)
            await page.tap("new:mira")
            await page.say("Before")
            await page.shows("stored")
            lab.send_signal(signal.SIGSTOP)  # the socket is dead, and nothing tells the page
            await page.say("Unnoticed")
            await page.shows("The lab cannot be reached")
            await page.say("Noticed")
            assert await page.bubbles("#unsent") == ["Unnoticed", "Noticed"]
        async with serving(workspace):
            await page.until(f"document.querySelectorAll('{MINE}').length === 3")
            await page.load("Page.reload")
            await page.say("After")
            await page.until(f"[...document.querySelectorAll('{MINE} .bubble')].at(-1)?.textContent === 'After'")
            assert await page.bubbles(MINE) == ["Before", "Unnoticed", "Noticed", "After"]
            assert await page.js("location.pathname") == "/c/mira/web-tab1-chat-1"
