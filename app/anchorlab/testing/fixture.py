"""The `lab` fixture: scenario steps as Python calls, on real windows."""

import json
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import pytest
from msgspec.structs import replace

from anchorlab.scenario.absent_surfaces import absent_surfaces
from anchorlab.scenario.format import STEP_TYPES, Placed, Scenario, ScenarioError, Screenshot
from anchorlab.scenario.runner import Outcome, Runner
from anchorlab.scenario.yaml_io.conversion import fields_of
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.scenario.yaml_io.writer import step_text
from anchorlab.sim.world import World
from anchorlab.testing.case import check_windows, record
from anchorlab.testing.collect import hand_in, settings_of
from anchorlab.testing.results import Case, Result, StepRow
from anchorlab.testing.screenshot_session import ScreenshotSession, open_screenshot_session
from anchorlab.ui.app import create_application, prepare_environment
from anchorlab.ui.hermetic import pin_environment
from anchorlab.ui.surfaces.window import SurfaceWindow, settle


@cache
def start_qt() -> None:
    pin_environment()
    prepare_environment(offscreen=True)  # the web engine starts later, even if the application has started already
    create_application(offscreen=True)


class LabFixture:
    """Runs scenario steps as method calls.

    A step that fails, fails the test. A test that passes ends as a scenario does: healed, and converged.
    """

    def __init__(self, item: pytest.Item) -> None:
        self._item, self._path = item, Path(os.path.relpath(item.path))
        start_qt()
        self._open(Scenario(()))

    def _open(self, scenario: Scenario) -> None:
        self._runner = Runner(scenario, self._path)
        self._steps: list[Placed] = []
        case = Case(self._path.as_posix(), test=self._item.nodeid.partition("::")[2])
        self._result = Result(case, scenario.title or self._item.name, status="failed", message="the test failed")
        self._screenshot_session: ScreenshotSession = open_screenshot_session(
            self._runner, self._result, settings_of(self._item.config), with_room=True
        )

    def configure(self, **header: object) -> None:
        """Start afresh with a scenario's header fields, such as `theme`, `seed`, `agents` or `flaws`."""
        scenario = self._parse(header | {"steps": []})
        self._screenshot_session.close(finished=False)
        self._open(scenario)

    @property
    def world(self) -> World:
        return self._runner.world

    def window(self, surface: str) -> SurfaceWindow:
        """The real window, drawn at this instant. What qtbot does to its controls acts on the world."""
        self._screenshot_session.surface_windows.draw()
        settle()
        return self._screenshot_session.surface_windows.windows[surface]

    def __getattr__(self, verb: str) -> Callable[..., None]:
        if verb not in STEP_TYPES or verb == "repeat":
            raise AttributeError(f"`{verb}` is not a scenario verb")
        return partial(self._step, verb)

    def _step(self, verb: str, /, *values: object, **named: object) -> None:
        __tracebackhide__ = True
        fields = dict(zip(list(fields_of(STEP_TYPES[verb]))[: len(values)], values, strict=True)) | named
        lone = len(values) == 1 and not named
        step = self._parse({"steps": [{verb: values[0] if lone else fields}]}).steps[0].step
        placed = Placed(step, sys._getframe(1).f_lineno)
        self._result.steps.append(StepRow(placed.line, step_text(step), 0, "failed"))
        runner = Runner(replace(self._runner.scenario, steps=(placed,)), self._path, self.world)
        runner.session, runner.driver = self._runner.session, self._runner.driver
        runner.before_step, runner.unmet_faults = self._before_step, self._runner.unmet_faults
        self._steps.append(placed)
        runner.step()
        if not (outcome := runner.outcome()).passed:
            self._judge(outcome)
        self._result.steps[-1].state = "passed"

    def _before_step(self, placed: Placed) -> None:
        if isinstance(step := placed.step, Screenshot):
            check_windows(step, self.world)
            self._screenshot_session.screenshot(step, placed.line)

    def _parse(self, scenario: dict[str, object]) -> Scenario:
        __tracebackhide__ = True
        try:
            return parse_scenario(json.dumps(scenario, ensure_ascii=False, default=str), folder=self._item.path.parent)
        except ScenarioError as error:
            cause = error.cause
        pytest.fail(cause)

    def _judge(self, outcome: Outcome) -> None:
        __tracebackhide__ = True
        record(self._result, outcome)
        if not self._result.passed:
            pytest.fail(self._result.message)

    def finish(self) -> None:
        """End the run, and fail the test if anything is wrong.

        A picture that differs fails the test only here, so that every picture gets taken.
        """
        __tracebackhide__ = True
        outcome, world = self._runner.finish(), self.world
        absent = (found for found in absent_surfaces(self._steps) if found[1] not in world.surfaces | world.remotes)
        if causes := [f"{self._path}:{line}: {cause}" for line, _, cause in absent]:
            outcome = replace(outcome, failure="input", message="\n".join(causes))
        self._judge(outcome)
        for warning in outcome.warnings:
            self._item.warn(UserWarning(warning))

    def tear_down(self) -> None:
        self._screenshot_session.close(finished=self._result.passed)
        hand_in(self._item, self._result)
