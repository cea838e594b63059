import io
import json
import secrets
from datetime import datetime

import pytest
from PIL import Image
from tests.helpers.gateway import Client, open_lab, run_async

from anchorlab.gateway import tabs
from anchorlab.gateway.client_registry import ClientRegistry
from anchorlab.sim.actions import Crash, Cut, Freeze, Join, Launch, Say, Start, Thaw
from anchorlab.sim.setup import History, Setup
from anchorlab.viewmodel.page.files import address_of, conversation_at
from anchorlab.workspace.files import open_workspace

TAB, TRIP, SHOP = "web-tab1", "/c/mira/trip", "/c/mira/shop"


class Page(Client):
    """Speaks to the gateway as the page's script does."""

    async def do(self, type, at=TRIP, id=None, **fields):
        await self.send(type, id=(id := id or secrets.token_hex(8)), at=at, **fields)
        return id

    async def done(self, type, at=TRIP, **fields):
        return await self.confirmed(await self.do(type, at, **fields))

    async def confirmed(self, id):
        return await self.next(lambda patch: id in patch.get("confirmed", ()))

    async def view(self, field, holds=bool):
        """The next value of a field of the view for which the function holds."""
        patch = await self.next(lambda patch: field in patch.get("view", ()) and holds(patch["view"][field]))
        return patch["view"][field]


async def open_page(lab, *keys, hidden=False, **query):
    offered = [*(("key", key) for key in (*keys, secrets.token_hex(16))), *query.items()]
    page = Page(await lab.http.ws_connect(lab.url("/v1/page").extend_query(offered), max_msg_size=0), None)
    page.key = (await page.next("welcome"))["key"]
    await page.send("visibility", hidden=hidden)
    page.first = await page.next()
    return page


async def in_trip(lab):
    page = await open_page(lab)
    await page.done("start")
    await lab.until(lambda: lab.thread(TAB))
    return page


def verbs(lab):
    return [timed.action.verb for timed in lab.tape.actions if timed.action.verb not in ("lock", "unlock")]


def said(lab, conversation):
    messages = lab.world.runtime_store.messages.rows("mira", conversation)
    return [row.message.text for row in messages if row.message.from_user]


@run_async
async def test_a_tab_is_a_recorded_surface_whose_gestures_take_effect_once():
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        assert lab.session.windowless == {TAB}
        await page.done("say", id="hello", text="Hello")
        reloaded = await open_page(lab, page.key, own=1)
        assert (await page.closed(), reloaded.first["view"]["conversation"]) == (4001, "trip")
        await reloaded.done("say", id="hello", text="Hello")
        await reloaded.done("type", text="a draft")
        await lab.until(lambda: len(lab.texts(TAB)) == 2)
        assert verbs(lab) == ["launch", "start", "say", "type"]
        assert lab.tape.replayed().trace.sha256 == lab.world.trace.sha256


@run_async
async def test_the_first_view_waits_for_the_list_unless_a_fault_holds_that_up():
    async with open_lab(speed=0.1) as lab:
        assert len((await open_page(lab)).first["view"]["groups"]) == 2
        lab.act(Crash("runtime"))
        assert (await open_page(lab)).first["view"]["groups"] == []


@run_async
async def test_a_copy_of_an_open_tab_is_a_new_surface_that_repeats_nothing_and_keeps_its_own_draft():
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        await page.done("say", id="hello", text="Hello")
        copy = await open_page(lab, page.key)
        assert (await copy.done("say", id="hello", text="Hello", foreign=True))["view"]["conversation"] == "trip"
        await copy.done("type", text="a draft")
        await copy.done("say", text="Left by a closed tab", foreign=True)
        await lab.until(lambda: len(lab.texts(TAB)) == 4)
        assert lab.texts(TAB)[::2] == ["Hello", "Left by a closed tab"]
        assert [surface.client.draft for surface in lab.world.surfaces.values()] == ["", "a draft"]


@run_async
async def test_each_gesture_lands_in_the_conversation_that_it_names():
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        lab.act(Say(TAB, "my seat is aisle"))
        await lab.until(lambda: len(lab.texts(TAB)) == 2)
        await page.do("type", text="for the trip")
        await page.do("start", SHOP)
        await page.do("say", SHOP, text="Milk")
        await page.do("press", TRIP, control="forget:seat")  # its thread has to load first
        await page.done("visit", SHOP)
        await lab.until(lambda: said(lab, "shop") == ["Milk"])
        assert (verbs(lab)[-2:], said(lab, "trip")) == (["forget", "join"], ["my seat is aisle"])
        assert {TRIP: "for the trip"} in [patch.get("view", {}).get("drafts") for patch in page.seen]


@run_async
async def test_a_press_in_a_conversation_that_does_not_exist_holds_nothing_up():
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        await page.do("press", "/c/mira/nowhere", control="retry")
        await page.done("say", text="Hello")


@run_async
async def test_a_token_costs_a_patch_of_its_own_size():
    async with open_lab() as lab:
        page = await in_trip(lab)
        lab.session.paused = True
        lab.act(Say(TAB, "Talk", reply="Paragraph.\n\n" * 400 + "one two three"))
        lab.session.advance(430 + 400 * 40)
        await page.next(lambda patch: "<p>one</p>" in str(patch))
        lab.session.advance(40)
        patch = await page.next()
        assert patch["rows"][0]["append"] == {"text": "two "}
        assert len(json.dumps(patch)) < 200


@run_async
async def test_a_tab_acts_only_as_itself():
    async with open_lab() as lab:
        page = await in_trip(lab)
        await page.done("press", control="continue:desktop")
        await page.do("crash", node="runtime")
        assert (await page.next("error"))["refusal"]["code"] == "invalid_argument"
        assert verbs(lab) == ["launch", "start"]


@run_async
async def test_a_late_stop_or_retry_does_not_hit_a_later_turn():
    async with open_lab(speed=5) as lab:
        page = await in_trip(lab)
        lab.act(Say(TAB, "First", reply="Never said.", fail_after=0))
        first = await page.view("turn")
        lab.act(Say(TAB, "Second", reply="word " * 5000))
        second = await page.view("turn", lambda turn: turn not in ("", first))
        await page.done("press", control="stop", turn=first)
        assert verbs(lab)[-1] == "say"
        await page.do("press", control="stop", turn=second)
        await lab.until(lambda: 2 in lab.thread(TAB).turns and lab.thread(TAB).turns[2].state == "interrupted")
        lab.act(Say(TAB, "Third", reply="Never said.", fail_after=0))
        await lab.until(lambda: lab.thread(TAB).retryable and lab.thread(TAB).retryable.position == 4)
        await page.done("press", control="retry", row="e0")
        assert verbs(lab)[-1] == "say"
        await page.done("press", control="retry", row="e4")
        assert verbs(lab)[-1] == "retry"


@run_async
async def test_gestures_wait_while_the_tab_is_frozen_or_crashed():
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        lab.act(Freeze(TAB))
        one = await page.do("say", text="One")
        await page.view("asleep")
        lab.act(Thaw(TAB))
        await page.confirmed(one)
        lab.act(Crash(TAB))
        assert (await page.view("down"))["notice"]["title"] == "Crashed."
        await page.do("say", text="Two")
        await page.send("relaunch")
        await lab.until(lambda: lab.world.is_running(TAB) and lab.texts(TAB)[::2] == ["One", "Two"])


@run_async
async def test_a_tab_that_goes_away_sleeps_then_quits_and_resumes_from_either(monkeypatch):
    monkeypatch.setattr(tabs, "SLEEP_AFTER_S", 0)
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        surface = lab.world.surfaces[TAB]
        await page.do("type", text="a draft")
        await page.socket.close()
        await lab.until(lambda: surface.frozen)
        for action in (Launch("desktop"), Join("desktop", "trip"), Say("desktop", "Meanwhile", reply="Noted.")):
            lab.act(action)
        await lab.until(lambda: len(lab.texts()) == 2)
        page = await open_page(lab, page.key)
        await lab.until(lambda: lab.texts(TAB) == ["Meanwhile", "Noted."])
        monkeypatch.setattr(tabs, "QUIT_AFTER_S", 0)
        await page.socket.close()
        await lab.until(lambda: surface.status == "quit")
        page = await open_page(lab, page.key)
        assert page.first["view"]["composer"]["draft"] == "a draft"


@run_async
async def test_a_hidden_tab_reads_nothing_until_it_is_shown():
    async with open_lab(speed=10) as lab:
        for action in (Launch("desktop"), Start("desktop", "trip"), Say("desktop", "Hi"), Start("desktop", "shop")):
            lab.act(action)
        unread = lambda: lab.world.surfaces["desktop"].client.listing.unread  # noqa: E731
        await lab.until(unread)
        page = await open_page(lab, hidden=True)
        await page.done("visit")
        await lab.until(lambda: len(lab.texts(TAB)) == 2)
        lab.session.advance(5000)
        assert (unread(), page.first["view"]["lock"]) == ({("mira", "trip")}, None)
        await page.send("visibility", hidden=False)
        await lab.until(lambda: not unread())


@run_async
async def test_times_are_in_the_phones_own_zone():
    async with open_lab(setup=Setup(history=(History("trip", messages=("Hi", "Hello")),))) as lab:
        here = datetime.now().astimezone().utcoffset().total_seconds() // 60
        times = []
        for zone in (here, here + 90):
            page = await open_page(lab, zone=int(zone))
            await page.do("visit")
            times.append((await page.next(lambda patch: patch.get("rows")))["rows"][1]["set"]["meta"])
        first, second = (datetime.strptime(text[-8:].strip(), "%I:%M %p") for text in times)
        assert (second - first).total_seconds() == 90 * 60


@run_async
async def test_a_picture_is_uploaded_sent_and_served_and_a_bad_file_is_refused():
    Image.new("RGB", (3200, 100), "teal").save(photo := io.BytesIO(), "WEBP")
    async with open_lab(speed=10) as lab:
        page, pictures = await in_trip(lab), lab.url(f"/files/{lab.url().query['token']}/pictures")
        async with lab.http.post(pictures, data=b"%PDF-1.7") as response:
            assert "PNG, JPEG or WebP" in (await response.json())["refusal"]
        async with lab.http.post(pictures, data=photo.getvalue()) as response:
            name = (await response.json())["name"]
        await page.done("say", text="", pictures=[name])
        await lab.until(lambda: lab.thread(TAB).pictures())
        async with lab.http.get(pictures / name) as response:
            assert Image.open(io.BytesIO(await response.read())).size == (1600, 50)
        await page.do("say", text="", pictures=["lost in a restart"])
        assert await page.closed() == 1013


@run_async
async def test_text_that_was_never_confirmed_arrives_once_through_a_restart(tmp_path):
    workspace = open_workspace(tmp_path / "lab.sqlite")
    async with open_lab(workspace, speed=10) as lab:
        page = await in_trip(lab)
        await page.done("say", id="taken", text="Taken")
        await lab.until(lambda: len(lab.texts(TAB)) == 2)
        next_request = lab.world.surfaces[TAB].client.store.last_number + 1
    registry = ClientRegistry(workspace.path)
    registry.write_receipt("not taken", TAB, next_request)  # and the lab was killed before it acted
    registry.close()
    async with open_lab(workspace, speed=10) as lab:
        page = await open_page(lab, page.key)
        await page.do("say", id="taken", text="Taken")
        await page.do("say", id="not taken", text="Not taken")
        await lab.until(lambda: len(lab.texts(TAB)) == 4)
        assert lab.texts(TAB)[::2] == ["Taken", "Not taken"]
    workspace.close()


@run_async
async def test_what_a_tab_had_handed_over_arrives_after_a_restart_though_the_tab_never_returns(tmp_path):
    workspace = open_workspace(tmp_path / "lab.sqlite")
    async with open_lab(workspace, speed=10) as lab:
        page = await in_trip(lab)
        lab.act(Cut(TAB))
        await page.done("say", text="Last words")
    async with open_lab(workspace, speed=10) as lab:
        await lab.until(lambda: said(lab, "trip") == ["Last words"])
    workspace.close()


@run_async
async def test_a_message_that_the_workspace_cannot_store_is_not_confirmed_and_arrives_once_later():
    async with open_lab(speed=10) as lab:
        page, workspace, text = await in_trip(lab), lab.world.workspace, "long " * 10_000
        workspace.read("PRAGMA max_page_count = 1")  # SQLite raises it to the present size, and no further
        await page.do("say", id="long", text=text)
        assert ((await page.next("error"))["refusal"]["reason"], await page.closed()) == ("storage", 1013)
        workspace.read("PRAGMA max_page_count = 1000000")
        await (await open_page(lab, page.key, own=1)).done("say", id="long", text=text)
        await lab.until(lambda: said(lab, "trip") == [text])


@run_async
async def test_a_press_that_needs_no_thread_does_not_wait_for_one():
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        lab.act(Cut(TAB))
        await page.do("start", SHOP)
        await page.done("press", SHOP, control="lock")
        assert lab.world.surfaces[TAB].client.locked


@pytest.mark.parametrize("conversation", ["..", ".", "=..", "100%", "a/b?c#d", "京都", "%2e%2e"])
def test_every_conversation_has_an_address_that_a_browser_leaves_alone(conversation):
    address = address_of("mira", conversation)
    assert conversation_at(address) == ("mira", conversation)
    assert address.split("/")[-1].lower().replace("%2e", ".") not in (".", "..")
