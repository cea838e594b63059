"""Runs one case in this process. Qt is imported only for a case with windows."""

from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from anchorlab.protocol.observer import Observer
from anchorlab.scenario.format import Placed, Repeat, Scenario, ScenarioError, Screenshot, outline
from anchorlab.scenario.runner import Outcome, Runner
from anchorlab.scenario.save.bundle import read_playable
from anchorlab.sim.actions import CannotApply, Crash
from anchorlab.sim.world import World
from anchorlab.testing.results import LAB, Case, Result, Settings, StepRow

if TYPE_CHECKING:
    from anchorlab.testing.screenshot_session import ScreenshotSession

_ROWS_AROUND = 50  # of the steps before and after each failure that a report lists
_ROW_CHARACTERS = 400


def check_windows(step: Screenshot, world: World) -> None:
    """Check that a screenshot names only open windows.

    The same with and without windows, so that a file is bad in both ways of running it or in neither.
    """
    for name in step.windows:
        if name != LAB and (name not in world.surfaces or world.surfaces[name].status == "quit"):
            raise CannotApply(f"{name} has no window to take a screenshot of; launch it first")


class _Watch(Observer):
    """Watches for crashes that no step asked for.

    A dead renderer counts as its panel's crash. No step asked for that one, so the run is not the scenario's.
    """

    def __init__(self) -> None:
        self.current: Placed | None = None
        self.death: tuple[int, str] | None = None

    def acted(self, action: object) -> None:
        if isinstance(action, Crash) and self.current and action is not self.current.step:
            self.death = self.death or (self.current.line, action.node)

    def judge(self, outcome: Outcome, path: str) -> Outcome:
        if self.death is None:
            return outcome
        line, surface = self.death
        return replace(outcome, failure="window", line=line, message=f"{path}:{line}: the renderer of {surface} died")


def run_case(case: Case, settings: Settings, on_line: Callable[[int], object] = lambda line: None) -> Result:
    try:
        source = read_playable(Path(case.path), as_test=True)
    except ScenarioError as error:
        return Result(case, status="invalid", message=str(error))
    scenario = replace(source.scenario, locale=case.locale or source.scenario.locale)
    result = Result(case, scenario.title)
    result.keywords = [scenario.id, *scenario.tags, case.theme or scenario.theme or "dark", scenario.locale or "en"]
    if scenario.app is not None:
        return _run_on_real_app(scenario, result, settings, on_line)
    runner, watch = Runner(scenario, case.path, source.world()), _Watch()
    screenshot_session: ScreenshotSession | None = None
    if settings.windows:
        from anchorlab.testing.screenshot_session import open_screenshot_session

        steps = (placed.step for placed, _depth in outline(scenario.steps))
        with_room = any(isinstance(step, Screenshot) and LAB in step.windows for step in steps)
        screenshot_session = open_screenshot_session(runner, result, settings, with_room=with_room)
        runner.world.hooks.add(watch)

    def before_step(placed: Placed) -> None:
        watch.current = placed
        on_line(placed.line)
        if isinstance(placed.step, Screenshot):
            check_windows(placed.step, runner.world)
            if screenshot_session:
                screenshot_session.screenshot(placed.step, placed.line)

    runner.before_step = before_step
    outcome = watch.judge(runner.run(), case.path)
    if screenshot_session:
        screenshot_session.close(finished=outcome.passed)
    record(result, outcome)
    result.skipped_screenshots = 0 if settings.windows else outcome.screenshots
    if settings.report_dir:
        result.steps = _step_rows(scenario, result, None if outcome.passed else outcome.line)
    return result


def _run_on_real_app(
    scenario: Scenario, result: Result, settings: Settings, on_line: Callable[[int], object]
) -> Result:
    if not settings.windows:
        return replace(
            result, status="invalid", message=f"{result.case.path}:1: a real app needs windows, not --no-gui"
        )
    from anchorlab.testing.app_case import run_on_real_app

    outcome = run_on_real_app(scenario, result, settings, on_line)
    record(result, outcome)
    result.trace_sha256 = None  # real time leaves no two runs alike
    if settings.report_dir:
        result.steps = _step_rows(scenario, result, None if outcome.passed else outcome.line)[:-1]
    return result


def record(result: Result, outcome: Outcome) -> None:
    causes = [shot.complaint(result.case.path) for shot in result.shots if shot.failed]
    result.message = "\n".join(filter(None, (*causes, outcome.message)))
    result.status = "invalid" if outcome.failure == "input" else "failed" if result.message else "passed"
    result.warnings += outcome.warnings
    result.violation, result.virtual_ms = outcome.violation, outcome.virtual_ms
    result.failure, result.trace_sha256 = outcome.failure, outcome.trace_sha256


def abandoned(case: Case, line: int, cause: str, settings: Settings) -> Result:
    """The result of a case whose process hung or died at that line."""
    result = Result(case, status="failed", message=f"{case.path}:{line or 1}: {cause}")
    if line and settings.report_dir:
        with suppress(ScenarioError):
            scenario = read_playable(Path(case.path), as_test=True).scenario
            result.title, result.steps = scenario.title, _step_rows(scenario, result, line)
    return result


def _step_rows(scenario: Scenario, result: Result, stopped_at: int | None) -> list[StepRow]:
    """List the steps for the report, each with its state.

    `stopped_at` is a line, 0 for the closing checks, or None for a run that reached its end.
    """
    from anchorlab.scenario.yaml_io.writer import step_text

    failed = {shot.line for shot in result.shots if shot.failed} | {stopped_at}
    steps = list(outline(scenario.steps))
    marks = [at for at, (placed, _) in enumerate(steps) if placed.line in failed]
    marks += [len(steps)] if stopped_at == 0 else []
    listed = {near for at in marks or [_ROWS_AROUND] for near in range(at - _ROWS_AROUND, at + _ROWS_AROUND)}
    rows = []
    for is_listed, run in groupby(enumerate(steps), lambda numbered: numbered[0] in listed):
        if not is_listed:
            rows.append(StepRow(0, f"{sum(1 for _ in run):,} more steps", 0, "left-out"))
            continue
        for _at, (placed, depth) in run:
            step = placed.step
            text = f"repeat: {step.times:,} times" if isinstance(step, Repeat) else step_text(step)
            row = StepRow(placed.line, text[:_ROW_CHARACTERS], depth, "passed")
            if placed.line in failed:
                row.state = "failed"
            elif stopped_at and placed.line > stopped_at:
                row.state = "not-run"
            elif isinstance(step, Screenshot) and result.skipped_screenshots:
                row.state = "skipped"
            rows.append(row)
    ending = StepRow(0, "heal every fault, and require convergence", 0, "not-run" if stopped_at else "passed")
    if stopped_at == 0:
        ending.state = "failed"
    return [*rows, ending]
