"""A real app while it is open in the lab: by hand, under all the cases, or replaying one."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from msgspec.structs import replace

from anchorlab.fileio import write_atomically
from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.by_hand import HandRun
from anchorlab.own_app.cases import AppCase
from anchorlab.own_app.check import Check
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.instructions import instructions
from anchorlab.own_app.opening import CannotOpen, open_app
from anchorlab.own_app.recorder import shareable
from anchorlab.own_app.results import CaseResult, RunResult, Scorecard
from anchorlab.own_app.run import AppRun
from anchorlab.own_app.runner import AppRunner
from anchorlab.scenario.app import App
from anchorlab.scenario.format import Scenario, place
from anchorlab.scenario.save.bundle import Bundle, Manifest, bundle_bytes
from anchorlab.scenario.yaml_io.writer import write_scenario
from anchorlab.sim.actions import CannotApply
from anchorlab.ui.own_app.browser import BrowserDevice
from anchorlab.ui.surfaces.web import engine
from anchorlab.ui.surfaces.web.proxy import proxy_socket

_EMBEDDED, _OFF_SCREEN = partial(BrowserDevice, place="embedded"), partial(BrowserDevice, place="off-screen")


class LiveApp:
    def __init__(self, app: App, complain: Callable[[str], object]) -> None:
        engine.profile()
        self.tested = AppUnderTest(app, _OFF_SCREEN, proxy_socket(), local_only=False)
        self.hand = HandRun(self.tested)
        self.is_open = False
        self.results: dict[str, CaseResult] = {}
        self.card: Scorecard | None = None
        self.replayed: AppRun | None = None
        self._complain = complain
        self._tasks: set[asyncio.Task[None]] = set()
        self._watching: asyncio.Task[None] | None = None
        self._job: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        """Whether it is starting, running the cases, or replaying."""
        return self._job is not None and not self._job.done()

    def spawn(self, work: Coroutine[None, None, object]) -> asyncio.Task[None]:
        async def run() -> None:
            try:
                await work
            except (CannotTry, CannotOpen, CannotApply, OSError) as error:
                self._complain(str(error))

        self._tasks.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())  # it may have been cancelled before it began
        return task

    def start_job(self, work: Coroutine[None, None, object]) -> None:
        """Run the cases, or a replay, in the background. The person's own devices are left alone meanwhile."""

        async def alone() -> None:
            try:
                await work
            finally:
                self.replayed, self.tested.open_device = None, _EMBEDDED
                self._watching = self.spawn(self.hand.watch()) if self.is_open else None

        if self._watching is not None:
            self._watching.cancel()
        self._job = self.spawn(alone())
        self._job.add_done_callback(lambda _: work.close())

    def stop_job(self) -> None:
        if self._job is not None:
            self._job.cancel()

    async def close(self) -> None:
        self.is_open = False
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self.hand.run.close()
        await self.tested.close()

    async def open(self) -> None:
        await open_app(self.tested)
        self.tested.open_device, self.is_open = _EMBEDDED, True
        await self.hand.add_device("desktop")

    async def check(self, cases: Sequence[AppCase]) -> None:
        self.tested.open_device, self.results, self.card = _OFF_SCREEN, {}, None
        check = Check(self.tested, cases, takes_pictures=True)
        check.on_result = lambda result: self.results.update({result.id: result})
        self.card = await check.run()

    async def replay(self, scenario: Scenario, *, is_case: bool) -> RunResult:
        await self.tested.revive_server()
        runner = AppRunner(scenario, self.tested, is_numbered=is_case, takes_pictures=False)
        self.replayed = runner.run_state
        return await runner.run()

    def save_scenario(self, path: Path) -> None:
        app = self.tested.app
        folder = os.path.relpath(Path(app.folder).resolve(), path.parent) if app.start else ""
        write_scenario(self._scenario(path, "" if folder == "." else folder), path)

    async def save_bug_report(self, path: Path) -> None:
        scenario = self._scenario(path, "")
        steps = "\n".join(f"{number}. {step}" for number, step in enumerate(instructions(scenario.steps), 1))
        entries = self.hand.run.timeline.entries
        events = (f"{e.start_s:8.2f} s  {e.device} {e.lane}: {e.label} {e.answer}".rstrip() for e in entries)
        pictures = {
            name: await each.page.picture() for name, each in self.hand.run.devices.items() if not each.is_crashed
        }
        bundle = Bundle(Manifest(version=version("anchorlab")), scenario)
        write_atomically(path, bundle_bytes(bundle, "\n".join((steps, "", *events)), pictures))

    def _scenario(self, path: Path, folder: str) -> Scenario:
        app = replace(shareable(self.tested.app), folder=folder)
        return Scenario(place(self.hand.steps()), title=path.name.partition(".")[0], app=app)  # type: ignore[arg-type]
