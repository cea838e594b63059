"""A tester at the lab's window for a real app, who can only click, type and look."""

import asyncio
import json
import subprocess
import zipfile

import msgspec
import pytest
from PySide6.QtWidgets import QWidget
from tests.helpers.awkward_app import PASSWORD, SESSION
from tests.helpers.control_room import Person, table_rows
from tests.helpers.own_app import ANCHORLAB, example_header, free_port, processes_naming

from anchorlab.own_app.cases import load_case
from anchorlab.own_app.example import example_app
from anchorlab.scenario.app import Field, PageStep
from anchorlab.ui.app import create_loop


class AppTester:
    def __init__(self):
        self.person = Person(surfaces=("desktop",)).arrive()

    @property
    def window(self):
        return self.person.features.own_app.window

    def device(self, name="desktop"):
        return self.window.live.hand.run.devices[name]

    def find(self, name):
        self.window.draw()
        return next((each for each in self.window.findChildren(QWidget, name) if each.isVisible()), None)

    async def until(self, holds):
        async with asyncio.timeout(120):
            while not holds():
                await asyncio.sleep(0.02)

    async def click(self, *names):
        for name in names:
            await self.until(lambda name=name: self.find(name) and self.find(name).isEnabled())
            self.find(name).click()
            await asyncio.sleep(0)

    def ask(self):
        self.person.lab.commands.trigger("own-app")
        return self.person.sheet

    async def open(self, app):
        self.person.features.own_app.open(app)
        await self.until(lambda: self.window and self.window.live.hand.run.devices)

    async def say(self, text):
        page = self.device().page
        await page.until(lambda: page.view.composer, 60)
        assert await page.type(text, 60)
        page.device.press("enter")


@pytest.fixture
def drive(qapp):
    async def run(work):
        tester = AppTester()
        try:
            await work(tester)
        finally:
            await tester.person.leave()

    with asyncio.Runner(loop_factory=lambda: create_loop(qapp)) as runner:
        yield lambda work: runner.run(run(work))


def test_a_fault_by_hand_is_saved_as_steps_that_find_the_same_bug(drive, tmp_path):
    (tmp_path / "app.yaml").write_text("\n".join([*example_header(tmp_path, "no-reconnect"), "patience: 3s"]))

    async def work(tester):
        dialog = tester.ask()
        dialog.load(tmp_path / "app.yaml")
        assert tester.window is None
        dialog.findChild(QWidget, "open").click()
        await tester.until(lambda: tester.window and tester.window.live.hand.run.devices)
        await tester.click("node-realm", "hold-replies", "node-desktop")
        await tester.say("Hello there")
        device = tester.device()
        await tester.until(lambda: device.conversation and device.reply(device.conversation[0]).words == 6)
        await tester.click("cut")
        await tester.until(lambda: "Cut" in tester.find("node-desktop").accessibleName())
        await tester.click("node-realm", "release", "node-desktop", "heal")
        await tester.until(lambda: not device.faults.active and not device.conversation[0].turn.is_running)
        labels = [f"{entry.label} {entry.answer}".strip() for entry in tester.window.live.hand.run.timeline.entries]
        assert {"cut", "12 words written", "6 of 12 words shown", "GET / 200"} <= set(labels)
        assert tester.find("no-rewind")
        await tester.click("show-frames")
        frames = [row[1:] for row in table_rows(tester.find("frames-table"))]
        assert any(row[:3] == ["Laptop → Server", "GET", "/"] and row[3].startswith("200 · ") for row in frames)
        assert any(row[0] == "Server → Model" and row[3].startswith("12 words written") for row in frames)
        await tester.window.live.save_bug_report(tmp_path / "cut.bug.zip")
        tester.window.live.save_scenario(tmp_path / "cut.yaml")
        tester.window.close()
        await tester.until(lambda: not processes_naming(str(tmp_path)))

    drive(work)
    with zipfile.ZipFile(tmp_path / "cut.bug.zip") as report:
        assert "screenshots/desktop.png" in report.namelist()
        assert "Cut the network of the laptop." in report.read("steps.txt").decode()
    command = [*ANCHORLAB, "test", "cut.yaml", "cut.bug.zip", "--json", "--allow-start", "--local-only", "--jobs", "2"]
    replays = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)["scenarios"]
    assert ["stopped at word 6 of 12" in replay["message"] for replay in replays] == [True, True], replays


def test_a_log_in_by_hand_serves_the_cases_and_is_never_saved(drive, tmp_path):
    async def work(tester):
        await tester.open(example_app((), tmp_path, "tests.helpers.awkward_app"))
        page, live = tester.device().page, tester.window.live
        await page.perform([PageStep(fill=Field("Password", PASSWORD)), PageStep(click="Sign in")])
        await tester.until(lambda: live.tested.login.cookies)
        await tester.click("show-frames")
        frames = str(table_rows(tester.find("frames-table")))
        secrets = PASSWORD, SESSION
        assert ("POST" in frames, [secret for secret in secrets if secret in frames]) == (True, [])
        tester.window.cases[:] = [load_case("reply"), load_case("draft")]
        await tester.click("run-cases")
        await tester.until(lambda: live.card)
        assert [case.run.verdict for case in live.card.cases] == ["held", "held"]
        await tester.click("case-draft", "replay")
        await tester.until(lambda: live.replayed and live.replayed.devices and tester.find("device"))
        assert tester.find("device") is live.replayed.devices["desktop"].page.device.view
        await tester.until(lambda: not live.is_busy)
        assert tester.find("own-app-banner").badge.tone == "ok"
        live.save_scenario(tmp_path / "saved.yaml")

    drive(work)
    assert [word for word in (PASSWORD, "Sign in") if word in (tmp_path / "saved.yaml").read_text("utf-8")] == []


def test_faults_work_on_an_app_that_keeps_its_model_and_the_cases_do_not(drive, tmp_path):
    async def work(tester):
        await tester.open(msgspec.structs.replace(example_app((), tmp_path), own_model=True))
        await tester.click("add-web", "node-web")
        phone = tester.device("web").page
        await tester.until(lambda: phone.view.composer and phone.link.connections)
        await tester.click("cut")
        await tester.until(lambda: "Reconnecting…" in (*phone.view.beside, *phone.view.thread))
        assert (tester.window.live.tested.model.port, tester.find("run-cases").isEnabled()) == (0, False)
        await tester.click("crash", "launch", "heal")
        await tester.until(lambda: not tester.device("web").is_crashed and not phone.link.is_cut)

    drive(work)


def test_the_dialog_refuses_nonsense_and_asks_before_another_machine(drive):
    async def work(tester):
        dialog = tester.ask()
        for address in ("not an address", "https://chat.invalid"):
            dialog.findChild(QWidget, "address").setText(address)
            dialog.findChild(QWidget, "open").click()
        assert dialog.findChild(QWidget, "failure").badge.text.startswith("Give a web address")
        assert (tester.person.sheet.objectName(), tester.window) == ("confirmation", None)
        tester.person.sheet.reject()
        dialog.findChild(QWidget, "address").setText(f"localhost:{free_port()}")
        dialog.findChild(QWidget, "start").setPlainText("exit 7")
        dialog._app = msgspec.structs.replace(dialog._app, model_port=0)
        dialog.findChild(QWidget, "open").click()
        await tester.until(lambda: tester.window and tester.find("change-app"))

    drive(work)
