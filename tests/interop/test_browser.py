"""The page as a phone's owner uses it, in Chromium."""

import io
import signal
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image
from tests.helpers.chromium import PHONE, chromium
from tests.helpers.gateway import open_lab, run_async
from tests.helpers.network import network_to
from tests.helpers.served_process import served_process

from anchorlab.gateway import tabs
from anchorlab.protocol.content import Tool
from anchorlab.sim.actions import Crash, Cut, Heal, Join, Launch, Lock, Say, Start
from anchorlab.sim.setup import History, Setup, wall_time_ms
from anchorlab.viewmodel.page.files import address_of
from anchorlab.workspace.files import open_workspace

pytestmark = pytest.mark.interop
TAB = "web-tab1"
THREAD = "document.getElementById('thread')"
TOO_SMALL = """[...document.querySelectorAll('button, summary, input, select, textarea')]
  .filter(each => each.checkVisibility({visibilityProperty: true}))
  .filter(each => Math.min(each.offsetWidth, each.offsetHeight) < 44).map(each => each.dataset.testid)"""


async def trip(lab):
    for action in (Launch("desktop"), Start("desktop", "trip"), Say("desktop", "Hello", reply="Hello there.")):
        lab.act(action)
    await lab.until(lambda: len(lab.texts()) == 2)
    return lab.url("/c/mira/trip")


def assert_quiet(page, lab):
    """The page logged no error, and asked no other host for anything."""
    assert page.logged("Log.entryAdded") == page.logged("Runtime.exceptionThrown") == []
    fetched = [sent["request"]["url"] for sent in page.logged("Network.requestWillBeSent")]
    own = ("data:", "blob:", f"http://127.0.0.1:{lab.gateway.port}/")
    assert [url for url in fetched if not url.startswith(own)] == []


@run_async
async def test_a_phone_joins_by_address_streams_reloads_and_stops(tmp_path):
    async with open_lab() as lab, chromium(tmp_path) as open_tab:
        page = await open_tab(await trip(lab))
        await page.shows("Hello there.")
        lab.act(Say("desktop", "Talk", reply="![a map](http://127.0.0.1:9/map.png) " + "w" * 500 + " and on" * 2000))
        await page.shows("and on")
        await page.type("a draft")
        await page.reload()
        await page.shows("replying…")
        assert await page.draft() == "a draft"
        await page.tap("stop")
        await page.shows("stopped")
        assert (await page.bubbles())[-1].endswith(lab.texts()[-1].strip()[40:])
        assert set(lab.world.surfaces) == {"desktop", TAB}
        assert await page.js("[innerWidth, document.documentElement.scrollWidth]") == [PHONE["width"]] * 2
        assert_quiet(page, lab)
        assert lab.tape.replayed().trace.sha256 == lab.world.trace.sha256


@run_async
async def test_a_newcomer_writes_at_once_and_the_page_behaves_as_a_phone_app(tmp_path):
    async with open_lab(setup=Setup(start_ms=wall_time_ms()), speed=5) as lab, chromium(tmp_path) as open_tab:
        page = await open_tab(lab.url(), zone="Asia/Kathmandu")
        await page.tap("send")
        await page.type("my mail is john_doe@x.com")
        await page.command("Input.dispatchKeyEvent", type="keyDown", key="Enter", code="Enter", text="\r")
        assert await page.draft() == "my mail is john_doe@x.com\n"
        await page.tap("send", times=2)
        await page.tap("copy")
        await page.shows("Copied")
        await page.command("Browser.grantPermissions", permissions=["clipboardReadWrite"])
        assert "john_doe@x.com" in await page.js("navigator.clipboard.readText()")
        assert (len(lab.texts(TAB)), lab.world.surfaces[TAB].client.error) == (2, None)

        sent = datetime.fromtimestamp(lab.thread(TAB).messages[0].at_ms // 1000, UTC).replace(tzinfo=None)
        there = sent.astimezone(UTC) + timedelta(hours=5, minutes=45)
        assert f"{there.hour % 12 or 12}:{there:%M}" in await page.text()
        for panel in ("toggle-details", "rename"):
            assert await page.js(TOO_SMALL) == []
            await page.tap(panel)
        for covering in ("#prompt[open]", "[data-panel=details]", "#rows article"):
            await page.js("history.back()")
            await page.until(f"!document.querySelector('{covering}')")
        assert (await page.address(), await page.js(TOO_SMALL)) == ("/", [])

        await page.say("Into a new one, and not under the list")
        await page.has_sent("Into a new one, and not under the list")
        await page.open_list()
        await page.tap("new:kai", times=2)
        await page.say("Hello Kai")
        await page.has_sent("Hello Kai")
        assert [agent for agent, _id in lab.world.surfaces[TAB].client.listing.conversations] == ["mira", "mira", "kai"]
        assert_quiet(page, lab)


@run_async
async def test_odd_addresses_and_a_dead_link(tmp_path):
    async with open_lab(speed=5) as lab, chromium(tmp_path) as open_tab:
        lab.act(Launch("desktop"))
        for name in ("..", "100%"):
            for action in (Start("desktop", name), Say("desktop", f"In {name}")):
                lab.act(action)
        await lab.until(lambda: len(lab.texts()) == 2)
        page = await open_tab(lab.gateway.link.replace("/?", "/c/mira/100%?"))
        await page.shows("In 100%")
        await page.go_to("..")
        await page.reload()
        await page.shows("In ..")
        assert await page.address() == address_of("mira", "..")
        await page.load("Page.navigate", url=str(lab.url("/c/mira/nowhere")))
        await page.shows("There is no such conversation")
        lab.gateway.revoke_link()
        await page.shows("This link was revoked")
        await page.reload()
        await page.shows("This link does not work")


@run_async
async def test_a_question_is_answered_on_the_lock_screen_then_the_conversation_is_renamed_found_and_deleted(tmp_path):
    async with open_lab(speed=5) as lab, chromium(tmp_path) as open_tab:
        page = await open_tab(await trip(lab))
        await page.shows("Hello there.")
        lab.act(Lock(TAB))
        lab.act(Say("desktop", "Book it", reply=(Tool("book", ask="Shall I book it?"),)))
        await page.tap("approve", times=2)
        await page.tap("unlock")
        await lab.until(lambda: lab.world.outside.effects(("mira", "trip")))
        await page.shows("Approved")
        for control in ("toggle-details", "rename"):
            await page.tap(control)
        await page.insert("Kyoto")
        await page.tap("prompt-accept")
        await page.until("document.title === 'Kyoto'")
        await page.open_list()
        await page.tap("search")
        await page.insert("hello there")
        await page.until("document.querySelector('.hit')?.textContent.includes('Hello there')")
        for control in ("join:", "toggle-details", "delete", "prompt-accept"):
            await page.tap(control)
        await page.until("location.pathname === '/' && !document.querySelector('.conversation')")
        assert lab.world.surfaces[TAB].client.refused == []
        assert_quiet(page, lab)


@run_async
async def test_a_bad_file_is_refused_with_its_cause_and_the_text_stays(tmp_path):
    Image.effect_noise((300, 200), 60).save(good := tmp_path / "good.png")
    Image.new("1", (11_000, 10_000)).save(tmp_path / "vast.png")
    Image.new("RGB", (9, 9)).save(gif := io.BytesIO(), "GIF")
    bad = {
        "notes.png": (b"Only words", "not a PNG, JPEG or WebP"),
        "moving.gif": (gif.getvalue(), "not a PNG, JPEG or WebP"),
        "half.png": (good.read_bytes()[:20_000], "damaged"),
        "heavy.png": (good.read_bytes() + bytes(21 * 2**20), "larger than 20 MB"),
        "vast.png": ((tmp_path / "vast.png").read_bytes(), "100 megapixels"),
    }
    async with open_lab(speed=5) as lab, chromium(tmp_path / "chromium") as open_tab, network_to(lab.url()) as network:
        page = await open_tab(network.url((await trip(lab)).path))
        await page.type("Look")
        for name, (data, cause) in bad.items():
            (tmp_path / name).write_bytes(data)
            await page.tap("composer")
            await page.choose_files(tmp_path / name)
            await page.shows(cause)
            assert (await page.draft(), await page.js("document.querySelectorAll('#tray img').length")) == ("Look", 0)
        network.cut()
        await page.shows("cannot be reached")
        await page.choose_files(good, tmp_path / "moving.gif")  # only the lab can tell that it does not take this one
        await page.until("document.querySelectorAll('#tray img').length === 2")
        await page.tap("send")
        network.heal()
        await page.shows("not a PNG, JPEG or WebP")
        await page.reload()
        await page.until("document.querySelector('#tray img')?.naturalWidth === 300")
        await page.tap("send")
        await page.has_sent("Hello", "Look")
        await page.until("document.querySelector('#rows .picture')?.naturalWidth === 300")
        assert len(lab.thread(TAB).pictures()) == 1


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
        assert (await page.draft(), await page.js("document.activeElement.localName")) == ("a draft", "textarea")


@run_async
async def test_text_that_is_too_large_to_send_stays_in_the_composer(tmp_path):
    async with open_lab() as lab, chromium(tmp_path) as open_tab:
        page = await open_tab(await trip(lab))
        await page.say("語" * 340_000)
        await page.shows("65,536")
        lab.act(Say("desktop", "Meanwhile", reply="A patch."))
        await page.shows("A patch.")
        assert len(await page.draft()) == 340_000


@run_async
async def test_the_reading_position_outlasts_a_restart_and_a_reload(tmp_path):
    workspace, top = open_workspace(tmp_path / "lab.sqlite"), "document.querySelector('#rows [data-id=m120]')"
    is_in_place = f"Math.abs({top}?.getBoundingClientRect().top - {THREAD}.getBoundingClientRect().top) < 2"
    async with chromium(tmp_path / "chromium") as open_tab:
        async with open_lab(workspace, Setup(history=(History("trip", turns=100),)), speed=5) as lab:
            page = await open_tab(lab.url("/c/mira/trip"))
            await page.tap("older")
            await page.until(top)
            await page.js(f"{top}.scrollIntoView(), new Promise(done => {THREAD}.onscroll = () => done())")
        await page.shows("cannot be reached")
        async with open_lab(workspace, speed=5) as lab:
            for action in (Launch("desktop"), Join("desktop", "trip"), Say("desktop", "Later", reply="Much later.")):
                lab.act(action)
            await page.shows("Much later.")
            await page.until(is_in_place)
            await page.reload()
            await page.until(is_in_place)
    workspace.close()


@run_async
async def test_text_sent_into_a_dead_socket_shows_at_once_and_arrives_once_after_a_restart(tmp_path):
    async with chromium(tmp_path / "chromium") as open_tab, served_process(tmp_path / "lab.sqlite") as server:
        page = await open_tab(server.link)
        await page.say("Before")
        await page.has_sent("Before")
        server.process.send_signal(signal.SIGSTOP)  # the socket is dead, and nothing tells the page
        await page.say("Unnoticed")
        assert await page.bubbles("#unsent") == ["Unnoticed"]
        await page.shows("The lab cannot be reached")
        await page.say("Noticed")
        await server.kill()
        await server.start()
        await page.has_sent("Before", "Unnoticed", "Noticed")
        assert await server.said() == {await page.address(): ["Before", "Unnoticed", "Noticed"]}
