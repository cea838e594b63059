"""Running the cases on an app. They overlap their waiting, and each still gets the verdict that it would get alone."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.cases import FIRST, AppCase
from anchorlab.own_app.instructions import instructions
from anchorlab.own_app.privacy import public_address
from anchorlab.own_app.results import CaseResult, RunResult, Scorecard
from anchorlab.own_app.runner import AppRunner
from anchorlab.scenario import app_steps
from anchorlab.scenario.format import Placed, expand
from anchorlab.sim.actions import CannotApply


def _server_steps(case: AppCase) -> list[Placed]:
    nodes = (
        placed for placed in expand(case.scenario.steps) if isinstance(placed.step, app_steps.Launch | app_steps.Crash)
    )
    return [placed for placed in nodes if getattr(placed.step, "node", "") == app_steps.SERVER]


class Check:
    """Runs the cases on one app. `cases` begins with the plain reply. The app is open already."""

    def __init__(
        self, app: AppUnderTest, cases: Sequence[AppCase], *, takes_pictures: bool, overlaps: bool = True
    ) -> None:
        self.on_result: Callable[[CaseResult], object] = lambda result: None
        self._app, self._cases, self._takes_pictures, self._overlaps = app, cases, takes_pictures, overlaps
        self._results: dict[str, CaseResult] = {}

    async def run(self) -> Scorecard:
        app, began_s = self._app, time.monotonic()
        app.shows_other_runs.clear()
        for case in self._cases:
            if _server_steps(case) and not app.app.start:
                cause = "The lab did not start the server, so it cannot kill it"
                self._record(case, RunResult("not-tried", cause, "Give its command with --start."))
        if self._overlaps:
            await self._run_together()
        for case in sorted(self._left(), key=lambda case: bool(_server_steps(case))):
            if self._failure() is not None:
                self._record(case, RunResult("not-tried", "The plain reply did not work, so nothing else was tried"))
                continue
            await app.revive_server()
            self._record(case, await self._run_case(case))
        cases = [self._results[case.id] for case in self._cases]
        card = Scorecard(public_address(app.app.address), app.public(app.habits.title), cases)
        if failure := self._failure():
            card.error = f"{failure.finding}. {failure.advice}".rstrip()
            card.error_picture = failure.pictures[-1].png if failure.pictures else None
        card.duration_s = time.monotonic() - began_s
        return card

    def _left(self) -> list[AppCase]:
        return [case for case in self._cases if case.id not in self._results]

    def _failure(self) -> RunResult | None:
        plain = self._results.get(FIRST)
        return plain.run if plain and plain.run.verdict != "held" else None

    async def _run_together(self) -> None:
        """The plain reply, then a restart up to where the server is back, then all the rest at once.

        Whatever is in doubt afterwards is left, to be run alone. So is everything, if the app has one thread for all.
        """
        app, (first, *rest) = self._app, self._left()
        has_replied, server_is_free = asyncio.Event(), asyncio.Event()
        # A restart may end a log-in that was done by hand, which the lab could not repeat. It then goes last.
        can_log_in = app.app.login or not app.login.origin
        leader = next((case for case in rest if _server_steps(case) and can_log_in), None)

        async def lead(placed: Placed) -> None:
            assert leader is not None
            if placed is not leader.scenario.steps[0] or placed in _server_steps(leader):
                await has_replied.wait()
            if placed.line > _server_steps(leader)[-1].line:
                server_is_free.set()

        async def run(case: AppCase) -> None:
            if case is not leader:
                await has_replied.wait()
                await server_is_free.wait()
            result = await self._run_case(case, lead if case is leader else None, is_alone=len(rest) == 1)
            if not server_is_free.is_set():
                await has_replied.wait()
                await app.revive_server()
                server_is_free.set()
            if not result.may_be_load:
                self._record(case, result)

        if leader is None:
            server_is_free.set()
        async with asyncio.TaskGroup() as group:
            plain = group.create_task(self._run_case(first))
            cases = sorted((case for case in rest if case is leader or not _server_steps(case)), key=_longest_first)
            tasks: list[asyncio.Task[Any]] = [group.create_task(run(case)) for case in cases]
            self._record(first, await plain)
            if tasks and self._failure() is None:
                has_replied.set()
                tasks += group.create_task(asyncio.wait(tasks[:])), group.create_task(app.shows_other_runs.wait())
                await asyncio.wait(tasks[-2:], return_when=asyncio.FIRST_COMPLETED)
            for task in tasks:
                task.cancel()

    async def _run_case(
        self, case: AppCase, before_step: Callable[[Placed], Awaitable[None]] | None = None, *, is_alone: bool = True
    ) -> RunResult:
        runner = AppRunner(case.scenario, self._app, is_numbered=True, takes_pictures=self._takes_pictures)
        runner.before_step = before_step
        runner.run_state.learns_habits, runner.run_state.is_alone = case.id == FIRST, is_alone
        try:
            return await runner.run()
        except CannotApply as error:
            return RunResult("not-tried", f"{case.path.name}:{runner.line}: this step cannot apply: {error}")

    def _record(self, case: AppCase, result: RunResult) -> None:
        if result.verdict == "held":
            result.finding = case.held
        steps, is_accepted = instructions(case.scenario.steps), self._app.app.accepted.get(case.id) == result.verdict
        self._results[case.id] = CaseResult(
            case.id, case.title, case.group, case.scenario.about, steps, case.fix, result, is_accepted
        )
        self.on_result(self._results[case.id])


def _longest_first(case: AppCase) -> int:
    """A sort key that starts the cases with most messages first."""
    return -sum(isinstance(placed.step, app_steps.Say) for placed in case.scenario.steps)
