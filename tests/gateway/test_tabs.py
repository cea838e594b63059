import json

from tests.helpers.gateway import open_lab, run_async

from anchorlab.gateway import tabs
from anchorlab.gateway.client_registry import ClientRegistry
from anchorlab.sim.actions import Crash, Freeze, Join, Launch, Say, Thaw
from anchorlab.workspace.files import open_workspace

TAB = "web-tab1"


async def confirmed(page, number):
    await page.next(lambda patch: patch.get("confirmed") == number)


async def in_trip(lab):
    page = await lab.connect("/v1/page")
    await page.send("visit", number=1, agent="mira", conversation="trip", start=True)
    await confirmed(page, 1)
    await lab.until(lambda: lab.thread(TAB))
    return page


@run_async
async def test_a_tab_is_a_recorded_surface_whose_gestures_take_effect_once():
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        assert (page.first["view"]["title"], lab.session.windowless) == ("Web tab 1", {TAB})
        await page.send("say", number=2, text="Hello")
        await confirmed(page, 2)
        reloaded = await lab.connect("/v1/page", page.key)
        assert (reloaded.first["view"]["address"], reloaded.first["confirmed"]) == ("/c/mira/trip", 2)
        await reloaded.send("say", number=2, text="Hello")
        await reloaded.send("type", number=3, text="a draft")
        await confirmed(reloaded, 3)
        await lab.until(lambda: len(lab.texts(TAB)) == 2)
        assert [timed.action.verb for timed in lab.tape.actions] == ["launch", "start", "say", "type"]
        assert lab.tape.replayed().trace.sha256 == lab.world.trace.sha256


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
        await page.send("press", number=2, control="continue:desktop")
        await confirmed(page, 2)
        await page.send("crash", number=3, node="runtime")
        assert (await page.next("error"))["refusal"]["code"] == "invalid_argument"
        assert [timed.action.verb for timed in lab.tape.actions] == ["launch", "start"]


@run_async
async def test_a_late_stop_does_not_hit_a_later_turn():
    async with open_lab(speed=5) as lab:
        page = await in_trip(lab)
        lab.act(Say(TAB, "First", reply="Short."))
        first = (await page.next(lambda patch: patch.get("turn")))["turn"]
        lab.act(Say(TAB, "Second", reply="word " * 5000))
        second = (await page.next(lambda patch: patch.get("turn") not in (None, "", first)))["turn"]
        await page.send("press", number=2, control="stop", turn=first)
        await confirmed(page, 2)
        assert lab.tape.actions[-1].action.verb == "say"
        await page.send("press", number=3, control="stop", turn=second)
        await lab.until(lambda: lab.thread(TAB).turns[2].state == "interrupted")


@run_async
async def test_gestures_wait_while_the_tab_is_frozen_or_crashed():
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        lab.act(Freeze(TAB))
        await page.send("say", number=2, text="One")
        await page.next(lambda patch: patch.get("view", {}).get("asleep"))
        lab.act(Thaw(TAB))
        await confirmed(page, 2)
        lab.act(Crash(TAB))
        assert (await page.next(lambda patch: patch.get("down")))["down"]["notice"]["title"] == "Crashed."
        await page.send("say", number=3, text="Two")
        await page.send("relaunch")
        await lab.until(lambda: lab.world.is_running(TAB) and lab.texts(TAB)[::2] == ["One", "Two"])


@run_async
async def test_a_tab_that_goes_away_sleeps_then_quits_and_resumes_from_either(monkeypatch):
    monkeypatch.setattr(tabs, "SLEEP_AFTER_S", 0)
    async with open_lab(speed=10) as lab:
        page = await in_trip(lab)
        surface = lab.world.surfaces[TAB]
        await page.send("type", number=2, text="a draft")
        await page.socket.close()
        await lab.until(lambda: surface.frozen)
        for action in (Launch("desktop"), Join("desktop", "trip"), Say("desktop", "Meanwhile", reply="Noted.")):
            lab.act(action)
        await lab.until(lambda: len(lab.texts()) == 2)
        page = await lab.connect("/v1/page", page.key)
        await lab.until(lambda: lab.texts(TAB) == ["Meanwhile", "Noted."])
        monkeypatch.setattr(tabs, "QUIT_AFTER_S", 0)
        await page.socket.close()
        await lab.until(lambda: surface.status == "quit")
        page = await lab.connect("/v1/page", page.key)
        assert page.first["view"]["composer"]["draft"] == "a draft"


@run_async
async def test_text_that_was_never_confirmed_arrives_once_through_a_restart(tmp_path):
    workspace = open_workspace(tmp_path / "lab.sqlite")
    async with open_lab(workspace, speed=10) as lab:
        page = await in_trip(lab)
        await page.send("say", number=2, text="Taken")
        await lab.until(lambda: len(lab.texts(TAB)) == 2)
        next_request = lab.world.surfaces[TAB].client.store.last_number + 1
    for dies_before_acting in (False, True):
        if dies_before_acting:
            registry = ClientRegistry(workspace.path)
            registry.expect(TAB, 3, next_request)
            registry.close()
        async with open_lab(workspace, speed=10) as lab:
            page = await lab.connect("/v1/page", page.key)
            assert page.first["confirmed"] == 2
            await page.send("say", number=2, text="Taken")
            if dies_before_acting:
                await page.send("say", number=3, text="Not taken")
                await lab.until(lambda: len(lab.texts(TAB)) == 4)
                assert lab.texts(TAB)[::2] == ["Taken", "Not taken"]
    workspace.close()
