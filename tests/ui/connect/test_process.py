import asyncio
import json
import signal
from contextlib import asynccontextmanager

import msgspec
import pytest
from tests.helpers.gateway import PATIENCE_S, open_lab, run_async, running, standalone, until
from tests.helpers.scenarios import ROOT

from anchorlab.sim.actions import Drop, Heal, Join, Launch, Quit, Say, Start, Type
from anchorlab.workspace.files import open_workspace

REPLY = "A long reply goes on and on. " * 2000


class Puppet:
    def __init__(self, process):
        self.process = process

    def perform(self, action):
        self.process.stdin.write(msgspec.json.encode(action) + b"\n")

    async def shows(self, holds):
        async with asyncio.timeout(PATIENCE_S):
            while line := await self.process.stdout.readline():
                if holds(shown := json.loads(line)):
                    return shown
        raise AssertionError(await self.process.stderr.read())


@asynccontextmanager
async def surface(kind, link, folder):
    arguments = (ROOT / "tests" / "helpers" / "surface_process.py", "surface", kind, "--connect", link)
    async with running(*arguments, QT_QPA_PLATFORM="offscreen", XDG_DATA_HOME=str(folder)) as process:
        yield Puppet(process)


@pytest.mark.parametrize("kind", ["desktop", "avatar"])
@run_async
async def test_killed_mid_turn_it_comes_back_with_conversation_draft_and_outbox(kind, tmp_path):
    name = f"{kind}-app1"
    async with open_lab() as lab:
        lab.act(Launch("desktop"))
        lab.act(Start("desktop", "trip"))
        async with surface(kind, lab.gateway.link, tmp_path) as app:
            await app.shows(lambda shown: shown["live"] and "trip" in shown["texts"])
            app.perform(Join(name, "trip"))
            lab.act(Say("desktop", "Talk", reply=REPLY, pace=10))
            before = await app.shows(lambda shown: shown["streaming"])
            lab.act(Drop(name, "say", 1000))
            app.perform(Say(name, "Not sent yet"))
            await app.shows(lambda shown: shown["outbox"])
            app.perform(Type(name, "Half a thought"))
            await app.shows(lambda shown: shown["draft"])
            app.process.send_signal(signal.SIGKILL)
            assert await app.process.wait() == -signal.SIGKILL
        async with surface(kind, lab.gateway.link, tmp_path) as app:
            after = await app.shows(lambda shown: shown["streaming"])
            assert (after["surface"], after["conversation"], after["messages"]) == (name, "trip", ["Talk"])
            assert (after["draft"], after["outbox"]) == ("Half a thought", ["Not sent yet"])
            assert REPLY.startswith(after["streaming"])
            assert len(after["streaming"]) > len(before["streaming"])
            assert abs(after["now_ms"] - lab.world.clock.now_ms) < 5000
            assert not any("Continue on" in text for text in after["texts"])
            lab.act(Heal(name))
            await app.shows(lambda shown: not shown["outbox"])
            await lab.until(lambda: lab.texts() == ["Talk", "Not sent yet"])
            app.perform(Quit(name))
            _printed, complaints = await app.process.communicate()
            assert (app.process.returncode, b"Traceback" in complaints) == (0, False)


@run_async
async def test_it_keeps_the_labs_time_through_a_pause_and_a_jump(tmp_path):
    async with open_lab() as lab, standalone(lab.gateway.link, tmp_path) as app:
        app.session.act(Start(app.name, "trip"))
        await until(app.session, lambda: app.client().thread)
        lab.session.paused = True
        await until(app.session, lambda: app.session.paused)
        assert app.client().live
        lab.session.advance(3 * 3_600_000)
        lab.session.speed, lab.session.paused = 4, False
        await until(app.session, lambda: app.session.speed == 4 and app.client().thread)
        assert abs(app.session.world.clock.now_ms - lab.world.clock.now_ms) < 10_000


@run_async
async def test_it_starts_and_takes_messages_while_the_lab_is_away(tmp_path):
    workspace = open_workspace(tmp_path / "lab.sqlite")
    async with open_lab(workspace) as lab, standalone(link := lab.gateway.link, tmp_path / "app") as app:
        app.session.act(Start(app.name, "trip"))
        await until(app.session, lambda: app.client().thread)
    async with standalone(link, tmp_path / "app") as app:
        for text in ("x" * 5_000_000, "Offline"):
            app.session.act(Say(app.name, text))
        async with open_lab(workspace, speed=10):
            await until(app.session, lambda: app.client().thread and len(app.client().thread.messages) == 2)
            assert app.client().thread.messages[0].text == "Offline"
            assert [refused.refusal.code for refused in app.client().refused] == ["resource_exhausted"]
    workspace.close()


@run_async
async def test_a_link_that_does_not_work_is_named(tmp_path):
    async def complaint(link):
        async with surface("desktop", link, tmp_path) as app:
            _printed, said = await app.process.communicate()
            assert (app.process.returncode, b"Traceback" in said) == (2, False), said
            return said.decode()

    async with open_lab() as lab:
        link = lab.gateway.link
        assert "Give the whole link" in await complaint(link.partition("?")[0])
        assert "does not accept that link (status 403)" in await complaint(link + "x")
    assert f"The lab at 127.0.0.1:{lab.gateway.port} cannot be reached." in await complaint(link)
