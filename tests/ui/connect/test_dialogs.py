import asyncio
import sys

import aiohttp
import pytest
import segno
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget
from tests.helpers.gateway import until
from tests.helpers.model_server import FINISH, stand_in

from anchorlab.gateway import guards
from anchorlab.sim.actions import Launch, Say, Start
from anchorlab.ui.app import create_loop
from anchorlab.ui.application.lab import Lab
from anchorlab.ui.automation.qt_input import click, type_text
from anchorlab.ui.surfaces.window import settle
from anchorlab.viewmodel.look import Look


class ControlRoom:
    def __init__(self):
        self.lab = Lab(Look())
        self.session, self.connections = self.lab.session, self.lab.connections
        self.session.speed, self.session.paused = 10, False

    def find(self, name):
        settle()
        return self.lab.room.findChild(QWidget, name)

    async def press(self, name):
        click(self.find(name))
        await self.connections._work


@pytest.fixture
def in_room(qapp, tmp_path, monkeypatch):
    """Runs a coroutine on Qt's loop, as the lab does."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))

    async def visit(test):
        room = ControlRoom()
        try:
            await test(room)
        finally:
            await room.lab.close()

    def run(test):
        with asyncio.Runner(loop_factory=lambda: create_loop(qapp)) as runner:
            runner.run(visit(test))
        settle()

    return run


def modules_in(picture, count):
    """A QR code's modules, read back from its pixels."""
    side = range(picture.width())
    dark = [x for x in side if any(picture.pixelColor(x, y).name() == "#000000" for y in side)]
    step = (dark[-1] - dark[0] + 1) / count
    centres = [int(dark[0] + (index + 0.5) * step) for index in range(count)]
    return [[int(picture.pixelColor(x, y).name() == "#000000") for x in centres] for y in centres]


@pytest.mark.skipif(sys.platform != "linux", reason="a second loopback address stands in for the network")
def test_the_gateway_starts_shares_shows_a_code_and_turns_off(in_room, monkeypatch):
    monkeypatch.setattr(guards, "shareable_addresses", lambda: ["127.0.0.2"])

    async def story(room):
        assert not room.connections.serving
        room.connections.show_gateway()
        await room.connections._work
        assert room.find("link").text().startswith("http://127.0.0.1:")
        await room.press("share")
        await room.press("copy-link")
        link = QGuiApplication.clipboard().text()
        assert link.startswith("http://127.0.0.2:")
        wanted = [list(line) for line in segno.make_qr(link, error="m").matrix]
        assert modules_in(room.find("qr-code").grab().toImage(), len(wanted)) == wanted
        async with aiohttp.ClientSession() as http:
            async with http.ws_connect(link.replace("/?", f"/v1/page?key={'k' * 16}&")) as page:
                assert (await page.receive_json(timeout=60))["type"] == "welcome"
                assert room.find("clients").text() == "1 connected"
            await room.press("renew-link")
            async with http.get(link) as revoked:
                assert revoked.status == 403
            await room.press("stop-gateway")
        assert not room.connections.serving
        assert room.session.world.surfaces["web-tab1"].status == "quit"

    in_room(story)


def test_a_model_is_chosen_kept_without_its_key_and_given_up(in_room, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-secret")
    saved = tmp_path / "anchorlab/model.json"

    async def story(room):
        async with stand_in(["From the model.", FINISH]) as server:
            room.connections.show_model_settings()
            for name, text in (("model-url", server.url), ("model-name", "tiny"), ("key-variable", "sk-secret")):
                type_text(room.find(name), text)
            click(room.find("use-model"))
            assert "not the key itself" in room.find("failure").text()
            assert not saved.exists()
            type_text(room.find("key-variable"), "MY_KEY")
            assert room.find("key-state").text() == "Key found"
            click(room.find("use-model"))
            assert "sk-secret" not in saved.read_text()
            room.connections.use_model(None)
            room.connections.restore_model()
            for action in (Launch("desktop"), Start("desktop", "trip"), Say("desktop", "Hello")):
                room.session.act(action)
            client = room.session.world.surfaces["desktop"].client
            await until(room.session, lambda: client.thread and len(client.thread.messages) == 2)
            assert client.thread.messages[1].text == "From the model."
            room.connections.show_model_settings()
            click(room.find("use-scripted"))
            assert (room.session.world.model_agent.model, saved.exists()) == ("", False)

    in_room(story)
