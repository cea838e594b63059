"""Running a scenario on a real app, step by step on real time, to a verdict."""

import asyncio
import itertools
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress

from msgspec.structs import replace

from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.judge import Judge, Problem
from anchorlab.own_app.participant import Exchange, Participant
from anchorlab.own_app.results import Picture, RunResult, Verdict
from anchorlab.own_app.run import AppRun
from anchorlab.scenario import app_steps
from anchorlab.scenario.app_steps import SERVER
from anchorlab.scenario.format import Placed, Scenario, Wait, expand
from anchorlab.sim import actions

# What a finding's time is counted from, by the verb that came last.
_MOMENTS = {
    "heal": "healing",
    "reload": "the reload",
    "launch": "opening",
    "stall": "the stall",
    "stop": "Stop",
    "say": "the send",
}
_DISTURBANCES = (actions.OnLink, app_steps.Crash, app_steps.Reload, actions.Stop, actions.Freeze, app_steps.Release)
_REAL_REPLY_S = 120.0
_SLUGGISH_S = 1.0
_SLOWNESS_FACTOR = 3  # of how long typing, or a send, was seen to take
_LATE_REPLY_S = 3.0
_BASELINE_NUMBER = 10_001


class _Ended(Exception):
    def __init__(self, verdict: Verdict, finding: str) -> None:
        self.verdict, self.finding = verdict, finding


class AppRunner:
    """Runs one scenario on a real app.

    `run` raises `CannotApply` for a step that makes no sense. Set `before_step` to take screenshots.
    """

    def __init__(self, scenario: Scenario, app: AppUnderTest, *, is_numbered: bool, takes_pictures: bool) -> None:
        self._steps = list(expand(scenario.steps))
        has_baselines = any(isinstance(placed.step, app_steps.Screenshot) for placed in self._steps)
        numbers = itertools.count(_BASELINE_NUMBER) if has_baselines and not is_numbered else None
        self.run_state = AppRun(app, is_numbered=is_numbered, numbers=numbers)
        self.before_step: Callable[[Placed], Awaitable[object]] | None = None
        self.line = 0
        self._app, self._takes_pictures = app, takes_pictures
        self._pictures: list[Picture] = []
        self._moment = ("the start", 0.0)
        self._subject: Participant | None = None
        self._written_at_cut: dict[str, dict[Exchange, int]] = {}

    async def run(self) -> RunResult:
        run = self.run_state
        try:
            result = await self._judged()
            moment, at_s = self._moment
            caption = f"{run.timeline.now_s - at_s:.0f} s after {moment}" if run.exchanges or run.typed else ""
            await self._take_picture(caption or "what the lab saw", is_needed=result.verdict == "not-tried")
            result.finding, result.advice = self._app.public(result.finding), self._app.public(result.advice)
            result.duration_s, origin_s = run.timeline.now_s, run.timeline.origin_s
            pictures = self._pictures[:1] + self._pictures[1:][-2:]
            result.pictures = [replace(each, at_s=max(0.0, each.at_s - origin_s)) for each in pictures]
            result.timeline = run.timeline.from_origin()
            return result
        finally:
            run.close()

    async def _judged(self) -> RunResult:
        try:
            for placed in self._steps:
                self.line = placed.line
                if self.before_step is not None:
                    await self.before_step(placed)
                await self._do(placed.step)
        except _Ended as ended:
            return RunResult(ended.verdict, ended.finding, line=self.line)
        except CannotTry as error:
            return RunResult("not-tried", error.cause, error.advice, self.line, error.may_be_load)
        return RunResult("held", "Every check held")

    async def _do(self, step: actions.Step) -> None:
        run = self.run_state
        if isinstance(step, Wait):
            await self._wait(step)
        elif isinstance(step, app_steps.Expect):
            await self._expect(step)
        elif isinstance(step, actions.Action):
            is_second_device = isinstance(step, app_steps.Launch) and step.like is not None
            if (isinstance(step, _DISTURBANCES) or is_second_device) and not self._pictures:
                await self._take_picture("streaming" if any(e.turn.is_held for e in run.exchanges) else "before")
            if isinstance(step, actions.Heal):
                await self._require_cut_held(run.device(step.link, may_be_crashed=True))
            name = next(filter(None, (getattr(step, field, "") for field in ("surface", "link", "node"))), "")
            try:
                await run.apply(step)
            finally:
                self._subject = run.devices.get(name, self._subject)
            await self._after(step, name)

    async def _after(self, step: actions.Action, name: str) -> None:
        run = self.run_state
        if isinstance(step, actions.Cut):
            turns = {each: max((r.written for r in each.turn.runs), default=0) for each in run.exchanges}
            self._written_at_cut[name] = turns
        if step.verb in _MOMENTS and name != SERVER:
            self._moment = _MOMENTS[step.verb], run.sent_s if step.verb == "say" else run.timeline.now_s
        if isinstance(step, app_steps.Reload | app_steps.Launch) and self._pictures and name != SERVER:
            await self._take_picture("reloaded" if step.verb == "reload" else "opened")

    async def _require_cut_held(self, device: Participant) -> None:
        """Check that no words of a reply reached a device that was cut off.

        If words got through a cut, they took a way that the relay does not carry.
        """
        written = self._written_at_cut.pop(device.name, None)
        if written is None or device.is_crashed:
            return
        if any(each not in written and not device.has_draft_of(each) for each in device.conversation):
            await self._let_send_meet_cut(device)
        if any(device.reply(each).words > written.get(each, 0) for each in device.conversation):
            raise CannotTry("The reply reached the page during the cut, by a way that the lab's relay does not carry")

    async def _let_send_meet_cut(self, device: Participant) -> None:
        """Wait until the page has tried to send over its cut link.

        On a busy machine a page may not even have tried to send yet, and healing now would test nothing.
        """
        page, faults, app = device.page, device.faults, self._app
        slowness_s = _SLOWNESS_FACTOR * max(page.typing_s, app.habits.ask_s)
        left_s = slowness_s - (self.run_state.timeline.now_s - self.run_state.sent_s)
        await page.until(lambda: faults.has_refused_send, left_s)
        await page.until(lambda: faults.has_met_cut, app.patience_s)
        if not faults.has_refused_send and not self.run_state.is_alone and page.typing_s > _SLUGGISH_S:
            raise CannotTry("The page was too slow to tell an outbox from a late send", may_be_load=True)
        if not device.faults.has_met_cut:
            raise CannotTry("The page made no request during the cut, so the cut tested nothing", may_be_load=True)

    # Waiting

    async def _wait(self, wait: Wait) -> None:
        run = self.run_state
        subject, is_outage = self._subject, any(each.faults.active for each in run.devices.values())
        if wait.for_ms is not None and subject and not (is_outage or subject.is_crashed):
            await subject.page.until(lambda: False, wait.for_ms / 1000)  # its time to save, however busy the machine
        elif wait.for_ms is not None:
            await self._let_time_pass(wait.for_ms / 1000)
        elif wait.until is not None:
            for exchange in run.exchanges:
                await self._wait_for_reply(exchange)
        elif not run.exchanges:
            raise actions.CannotApply("no message has been sent, so no event can come")
        else:
            last = run.exchanges[-1]
            device = run.device(wait.surface or last.sender)
            count = {"turn.started": 0, "turn.text_delta": wait.count}.get(wait.event or "", len(last.turn.words))

            def has_come() -> bool:
                written = max((each.written for each in last.turn.runs), default=-1)
                return min(written, device.reply(last).words if wait.surface else written) >= count

            if not await device.page.until(has_come, self._patience_for(last)):
                raise CannotTry(f"The lab was still waiting for {wait.event}", may_be_load=True)

    async def _let_time_pass(self, duration_s: float) -> None:
        """Wait for a length of time.

        The pages are watched meanwhile, apart from the clock: the length of an outage changes the result.
        """

        async def watch() -> None:
            await asyncio.sleep(duration_s / 2)
            if self._subject and self._subject.faults.is_blocked and len(self._pictures) < 2:
                await self._take_picture("the link is cut")
            while True:
                for device in [device for device in self.run_state.devices.values() if not device.is_crashed]:
                    with suppress(CannotTry):
                        await device.page.look()
                await asyncio.sleep(0.25)

        watching = asyncio.create_task(watch())
        try:
            await asyncio.sleep(duration_s)
        finally:
            watching.cancel()

    def _patience_for(self, exchange: Exchange) -> float:
        return self._app.patience_s + len(exchange.turn.words) / exchange.turn.words_per_s

    async def _wait_for_reply(self, exchange: Exchange) -> None:
        """Wait until the model is done. If nothing has gone wrong, also until the page shows it all and is idle."""
        run, turn = self.run_state, exchange.turn
        device = run.devices.get(exchange.sender)
        if turn.is_held:
            raise actions.CannotApply("the model is holding a reply, so nothing settles; `release` it first")
        if device is None or device.is_crashed:
            return
        page = device.page
        if self._app.app.own_model:
            await page.settle()
            await page.until(lambda: not page.looks_busy, _REAL_REPLY_S)
            return
        await page.until(lambda: not turn.is_running, self._patience_for(exchange))
        if run.has_faults:
            return
        if not await page.until(lambda: not device.reply(exchange).missing, self._app.patience_s):
            shown = f"{device.reply(exchange).words} of {len(turn.words)} words"
            raise CannotTry(f"Before any fault, the page showed only {shown} of a reply", may_be_load=True)
        await page.until(lambda: not page.looks_busy, self._app.patience_s)

    # Judging

    async def _expect(self, expect: app_steps.Expect) -> None:
        run = self.run_state
        device = self._subject = run.device(expect.surface)
        if not device.conversation and (expect.reply or expect.prompt or expect.model_runs is not None):
            raise actions.CannotApply(f"no message has been sent in the conversation of {device.name}")
        if run.learns_habits:
            await self._learn(device)
        judge = Judge(device, run.exchanges, self._app.habits, run.typed)
        patience_s = self._app.patience_s if expect.within_ms is None else expect.within_ms / 1000
        await device.page.look()
        is_out_of_view = device.page.view.is_scrolled and (expect.thread in ("whole", "earlier") or expect.messages)
        async with device.page.zoomed_out() if is_out_of_view else nullcontext():
            problem = await self._watch(device, lambda: judge.problem(expect), patience_s, expect.stays_ms / 1000)
            if not run.is_alone and device.conversation and not (problem and problem.is_final):
                problem = await self._after_the_queue(device, expect, judge)
        for each in run.devices.values():
            each.faults.require_landed()
        if problem is None:
            return
        if not run.is_alone and not await self._app.is_listening():
            raise CannotTry("The server went down while several cases were running", may_be_load=True)
        raise self._ending(device, problem, judge.excuse(problem))

    async def _watch(
        self, device: Participant, problem: Callable[[], Problem | None], patience_s: float, stays_s: float
    ) -> Problem | None:
        """Watch a device for a problem, and return it, or None once all is well and stays so.

        A page may flicker on its way there.
        """

        def is_behind_others() -> bool:
            """Whether the page is waiting behind another run.

            A server with one worker answers nothing at all while it streams to another run.
            """
            awaited = (each for each in page.link.requests if each.method != "CONNECT" and not each.status)
            return not self._app.queue.answers_at_once and self.run_state.may_be_queued() and any(awaited)

        page, deadline_s = device.page, time.monotonic() + patience_s
        while True:
            await page.until(lambda: (found := problem()) is None or found.is_final, patience_s, is_behind_others)
            if problem() is not None or not await page.until(problem, stays_s):
                return problem()
            if time.monotonic() > deadline_s:
                return problem()
            patience_s = deadline_s - time.monotonic()

    async def _after_the_queue(self, device: Participant, expect: app_steps.Expect, judge: Judge) -> Problem | None:
        """Wait for the model's queue.

        The page's request, or a repeat of it, may still be waiting behind another run's reply.
        """
        run, turn, queue = self.run_state, device.conversation[-1].turn, self._app.queue
        problem = judge.problem(expect)
        is_awaited = problem is not None and not turn.runs
        if is_awaited or (expect.model_runs is not None and not queue.answers_at_once):
            runs = len(turn.runs)
            await device.page.until(lambda: len(turn.runs) > runs or not run.may_be_queued(), math.inf)
        if turn.is_running and not turn.is_held:
            return await self._watch(device, lambda: judge.problem(expect), _LATE_REPLY_S, expect.stays_ms / 1000)
        if is_awaited and not turn.runs and not queue.takes_when_busy:
            raise CannotTry("The app may have refused the message because of another case", may_be_load=True)
        return judge.problem(expect)

    def _ending(self, device: Participant, problem: Problem, excuse: str) -> _Ended:
        timeline, (moment, at_s) = self.run_state.timeline, self._moment
        if problem.missing_words:
            entry = timeline.begin("page", device.name, "missing", f"{problem.missing_words} words not shown")
            shown = [each.end_s or 0 for each in timeline.entries if each.kind == "work" and each.device == device.name]
            entry.start_s = max(shown, default=at_s)
        when = "" if problem.is_final else f", {timeline.now_s - at_s:.0f} s after {moment}"
        if excuse:
            return _Ended("told", f"{problem.sentence}{when}; {excuse}")
        return _Ended("broke", f"{problem.sentence}{when}")

    async def _learn(self, device: Participant) -> None:
        page, habits, last = device.page, self._app.habits, device.conversation[-1]
        await page.until(lambda: not device.reply(last).missing and not page.looks_busy, self._app.patience_s / 3)
        await page.settle()
        habits.title, habits.message_copies = page.view.title, device.copies(last)
        habits.preparations = page.link.message.preparations if page.link.message else set()

    async def _take_picture(self, caption: str, *, is_needed: bool = False) -> None:
        device = self._subject
        if device is not None and not device.is_crashed and (self._takes_pictures or is_needed):
            at_s = self.run_state.timeline.now_s
            with suppress(CannotTry):
                self._pictures.append(Picture(device.name, at_s, caption, await device.page.picture()))
