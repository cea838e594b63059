"""What depends on a browser's own storage, tabs and font checks, in Chromium and in Firefox."""

import pytest
from PIL import Image
from tests.helpers.chromium import chromium
from tests.helpers.firefox import firefox
from tests.helpers.gateway import open_lab, run_async
from tests.helpers.network import network_to
from tests.helpers.served_process import served_process

from anchorlab.sim.actions import Launch, Start

pytestmark = [pytest.mark.interop, pytest.mark.parametrize("browser", [chromium, firefox])]
TRIP, SHOP = "/c/mira/trip", "/c/mira/shop"


@run_async
async def test_taps_made_while_the_lab_is_dead_take_effect_where_they_were_made(tmp_path, browser):
    Image.new("RGB", (40, 30), "teal").save(photo := tmp_path / "photo.jpg")
    async with browser(tmp_path / "browser") as open_tab, served_process(tmp_path / "lab.sqlite") as server:
        await server.open("trip", "shop")
        page = await open_tab(server.url(SHOP))
        await page.type("eggs")
        await page.go_to("trip")
        await page.say("my seat is aisle")
        await page.tap("chip:seat")
        await server.kill()
        await page.until("document.getElementById('banners').offsetHeight")  # it moves the controls down
        await page.tap("forget:seat")
        await page.tap("toggle-details")
        await page.type("for the trip")
        await page.go_to("shop")
        assert (await page.draft(), await page.bubbles()) == ("eggs", [])
        await page.choose_files(photo)
        await page.say(" and milk")
        await page.open_list()
        await page.tap("new:kai")
        await page.say("Hello")
        with_kai = await page.address()
        await server.start()
        await page.has_sent("Hello")
        await page.go_to("shop")
        await page.until("document.querySelector('#rows .picture')?.naturalWidth === 40")
        await page.go_to("trip")
        await page.shows("forgotten")
        assert with_kai.startswith("/c/kai/")
        assert await server.said() == {TRIP: ["my seat is aisle"], SHOP: ["eggs and milk"], with_kai: ["Hello"]}
        assert await page.draft() == "for the trip"


@run_async
async def test_duplicated_and_closed_tabs_lose_nothing_and_every_font_loads(tmp_path, browser):
    async with open_lab(speed=10) as lab, browser(tmp_path) as open_tab, network_to(lab.url()) as network:
        for action in (Launch("desktop"), Start("desktop", "trip")):
            lab.act(action)
        await lab.until(lab.thread)
        page = await open_tab(network.url(TRIP))
        await page.js("Promise.allSettled([...document.fonts].map(face => face.load())).then(() => {})")
        failed = await page.js("[...document.fonts].filter(face => face.status !== 'loaded').map(face => face.family)")
        assert set(failed) <= ({"Emoji"} if browser is firefox else set())  # Firefox brings emoji of its own

        await page.type("mine")
        copy = await page.duplicate()
        assert (await page.draft(), await copy.draft()) == ("mine", "")
        await copy.close()

        network.cut()  # a copy that connects first, by another way, takes the original's surface
        await page.shows("cannot be reached")
        await page.js("window.Socket = WebSocket, window.WebSocket = class { at = window.tried = 1; close() {} }, 0")
        await page.until("window.tried")  # so that no real attempt is on its way
        network.heal()
        copy = await page.duplicate()
        await copy.until("document.querySelector('textarea').value === 'mine'")
        await copy.say(" too")
        await copy.has_sent("mine too")
        await page.js("window.WebSocket = Socket, 0")
        await page.say(" alone")
        await page.has_sent("mine alone")
        await page.say("Second")
        await page.has_sent("Second")
        await copy.say("Third")
        await copy.has_sent("Third")
        await copy.close()

        network.lose_answers()
        await page.say("Taken")
        await lab.until(lambda: "Taken" in lab.texts())
        network.cut()
        await page.say("Waiting")
        await page.type("a draft")
        await page.close()
        network.heal()
        page = await open_tab(network.url(TRIP))
        await page.has_sent("mine too", "mine alone", "Second", "Third", "Taken", "Waiting")
        assert await page.draft() == "a draft"
