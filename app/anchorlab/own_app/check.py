"""Running the cases on an app. They overlap their waiting, and each still gets the verdict that it would get alone."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.cases import FIRST, Case
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.instructions import instructions
from anchorlab.own_app.privacy import public_address
from anchorlab.own_app.results import CaseResult, RunResult, Scorecard
from anchorlab.own_app.runner import AppRunner
from anchorlab.scenario import app_steps
from anchorlab.scenario.format import Placed, expand
from anchorlab.sim.actions import CannotApply


def _server_steps(case: Case) -> list[Placed]:
    nodes = (
        placed for placed in expand(case.scenario.steps) if isinstance(placed.step, app_steps.Launch | app_steps.Crash)
    )
    return [placed for placed in nodes if getattr(placed.step, "node", "") == app_steps.SERVER]


class Check:
    """`cases` begins with the plain reply. The app is open already."""

    def __init__(
        self, app: AppUnderTest, cases: Sequence[Case], *, takes_pictures: bool, overlaps: bool = True
    ) -> None:
        self.on_begin: Callable[[Case, AppRunner], object] = lambda case, runner: None
        self.on_result: Callable[[CaseResult], object] = lambda result: None
        self._app, self._cases, self._takes_pictures, self._overlaps = app, cases, takes_pictures, overlaps
        self._results: dict[str, CaseResult] = {}

    async def run(self) -> Scorecard:
        app, began_s = self._app, time.monotonic()
        card = Scorecard(public_address(app.app.address))
        first, *rest = self._cases
        plain = await self._run_case(first, is_alone=True)
        self._record(first, plain)
        if plain.verdict != "held":
            card.error = f"{plain.finding}. {plain.advice}".rstrip()
            card.error_picture = plain.pictures[-1].png if plain.pictures else None
        for case in rest:
            if card.error:
                self._record(case, RunResult("not-tried", "The plain reply did not work, so nothing else was tried"))
            elif _server_steps(case) and not app.app.start:
                cause = "The lab did not start the server, so it cannot kill it"
                self._record(case, RunResult("not-tried", cause, "Give its command with --start."))
        if self._overlaps and sum(not _server_steps(case) for case in self._left()) > 1:
            await self._run_together()
        for case in sorted(self._left(), key=lambda case: bool(_server_steps(case))):
            await self._revive_server()
            self._record(case, await self._run_case(case, is_alone=True))
        card.title = app.public(app.habits.title)
        card.cases = [self._results[case.id] for case in self._cases]
        card.duration_s = time.monotonic() - began_s
        return card

    def _left(self) -> list[Case]:
        return [case for case in self._cases if case.id not in self._results]

    async def _run_together(self) -> None:
        """Whatever is in doubt afterwards is left, to be run alone."""
        app = self._app
        server_is_free = asyncio.Event()
        with_server = [case for case in self._left() if _server_steps(case)]
        # A restart may end a log-in that was done by hand, which the lab could not repeat. It then goes last.
        leader = with_server[0] if with_server and (app.app.login or not app.login.origin) else None

        async def run(case: Case) -> None:
            if case is not leader:
                await server_is_free.wait()
            result = await self._run_case(case, is_alone=False, server_is_free=server_is_free)
            if not server_is_free.is_set():
                await self._revive_server()
                server_is_free.set()
            if not result.may_be_load:
                self._record(case, result)

        if leader is None:
            server_is_free.set()
        cases = [case for case in self._left() if case is leader or case not in with_server]
        async with asyncio.TaskGroup() as group:
            runs = [group.create_task(run(case)) for case in sorted(cases, key=_longest_first)]
            endings = group.create_task(asyncio.wait(runs)), group.create_task(app.shows_other_runs.wait())
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            for task in (*runs, *endings):
                task.cancel()

    async def _run_case(self, case: Case, *, is_alone: bool, server_is_free: asyncio.Event | None = None) -> RunResult:
        runner = AppRunner(case.scenario, self._app, is_numbered=True, takes_pictures=self._takes_pictures)
        runner.learns_habits, runner.is_alone = case.id == FIRST, is_alone
        server_steps = _server_steps(case)

        async def before_step(placed: Placed) -> None:
            if server_is_free and server_steps and placed.line > server_steps[-1].line:
                await self._revive_server()
                server_is_free.set()

        runner.before_step = before_step
        self.on_begin(case, runner)
        try:
            return await runner.run()
        except CannotApply as error:
            return RunResult("not-tried", f"{case.path.name}:{runner.line}: this step cannot apply: {error}")

    async def _revive_server(self) -> None:
        """If it cannot be started, each case will say that its page did not load."""
        if not self._app.is_server_running:
            with suppress(CannotTry):
                await self._app.start_server()

    def _record(self, case: Case, result: RunResult) -> None:
        if result.verdict == "held":
            result.finding = case.held
        steps, is_accepted = instructions(case.scenario.steps), self._app.app.accepted.get(case.id) == result.verdict
        self._results[case.id] = CaseResult(
            case.id, case.title, case.group, case.scenario.about, steps, case.fix, result, is_accepted
        )
        self.on_result(self._results[case.id])


def _longest_first(case: Case) -> int:
    return -len(case.scenario.steps)
