"""Running a scenario, flat out or step by step, with or without windows."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from anchorlab.scenario.driver import Driver, DriverError
from anchorlab.scenario.expect import ON_SCREEN, differences
from anchorlab.scenario.format import Expect, Placed, Repeat, Scenario, Screenshot, Wait, expand
from anchorlab.scenario.unmet_faults import UnmetFaults
from anchorlab.scenario.waits import PATIENCE_MS, Waiting
from anchorlab.sim import actions
from anchorlab.sim.actions import Action, CannotApply
from anchorlab.sim.session import Session
from anchorlab.sim.world import World

if TYPE_CHECKING:
    from anchorlab.viewmodel.look import Look

# `input` is a step that cannot apply, and `bug` an exception in the lab's own code.
Failure = Literal["violation", "expect", "timeout", "window", "unbroken", "input", "bug"]


class Outcome(Struct, frozen=True):
    failure: Failure | None
    message: str  # `file:line: cause`; empty after a pass
    line: int  # of the step that failed; 0 if none did
    virtual_ms: int
    trace_sha256: str
    violation: str | None  # the first invariant that broke
    screenshots: int  # the screenshot steps that were reached
    warnings: tuple[str, ...] = ()  # each is `file:line: cause`

    @property
    def passed(self) -> bool:
        return self.failure is None


class _Failed(Exception):
    def __init__(self, failure: Failure, cause: str) -> None:
        self.failure, self.cause = failure, cause


class Runner:
    """Runs one scenario's steps in a world.

    Set `driver` to go through real windows, and `before_step` to take screenshots or show captions.
    """

    def __init__(self, scenario: Scenario, path: Path | str = "scenario", world: World | None = None) -> None:
        self.scenario, self.path = scenario, path
        self.world = world or World(scenario.setup)
        self.session = Session(self.world)
        self.driver: Driver | None = None
        self.look: Look | None = None  # for `shows` with no windows; the scenario's own unless set
        self.before_step: Callable[[Placed], object] | None = None
        self.unmet_faults = UnmetFaults(self.world)
        self.index = 0  # of the current step, after `repeat` is expanded
        self.waiting: Waiting | None = None
        self._steps = expand(scenario.steps)
        self.current: Placed | None = next(self._steps, None)  # None after the last step, or a failure
        self._failed: tuple[Failure, str, int] | None = None
        self._screenshots = self._last_line = 0

    def run(self) -> Outcome:
        while self.current is not None:
            self.step()
        return self.finish()

    def step(self, budget_ms: int | None = None) -> bool:
        """Do the current step, or at most `budget_ms` of a wait. True if that step is over."""
        placed = self.current
        assert placed is not None
        self._last_line = placed.line
        over = self._guarded(placed.line, lambda: self._do(placed, budget_ms))
        self.session.changed()
        if self._failed is not None:
            self.current = self.waiting = None
        elif over:
            self.pass_over()
        return over or self._failed is not None

    def pass_over(self) -> None:
        """Go to the next step without doing this one."""
        self.current, self.index = next(self._steps, None), self.index + 1

    def finish(self) -> Outcome:
        """End the run. Unless a step failed, heal every fault and require convergence."""
        if self._failed is None:
            self._guarded(0, self._converge)
            self.session.changed()
        return self.outcome()

    def outcome(self) -> Outcome:
        world, violations = self.world, self.world.monitor.violations
        failure, cause, line = self._failed or (None, "", 0)
        message = f"{self.path}:{line or self._last_line or 1}: {cause}" if failure else ""
        if failure and line:
            message += "".join(f"\n  {words}" for words in _rounds(self.scenario.steps, self.index))
        violation = violations[0].invariant if violations else None
        warnings = tuple(f"{self.path}:{at}: {words}" for at, words in self.unmet_faults.warnings())
        return Outcome(
            failure, message, line, world.elapsed_ms, world.trace.sha256, violation, self._screenshots, warnings
        )

    def _guarded(self, line: int, work: Callable[[], bool]) -> bool:
        try:
            return work()
        except _Failed as failed:
            self._failed = failed.failure, failed.cause, line
        except CannotApply as error:
            self._failed = "input", f"this step cannot apply: {error}", line
        except DriverError as error:
            self._failed = "window", str(error), line
        except Exception as error:
            import traceback

            self._failed = "bug", f"the lab itself failed\n{''.join(traceback.format_exception(error))}", line
        finally:
            violations = self.world.monitor.violations
            if violations and self.scenario.violates is None:
                together = [str(other) for other in violations if other.ticks == violations[0].ticks]
                self._failed = "violation", "\n".join(dict.fromkeys(together)), line
        return True

    def _do(self, placed: Placed, budget_ms: int | None) -> bool:
        step = placed.step
        if self.waiting is None and self.before_step is not None:
            self.before_step(placed)
        if isinstance(step, Wait):
            return self._wait(step, budget_ms)
        if isinstance(step, Action):
            self.unmet_faults.before(step, placed.line)
            self._act(step)
        elif isinstance(step, Expect):
            if found := differences(step, self.world, self.driver, self._look(step)):
                raise _Failed("expect", "\n".join(found))
        elif isinstance(step, Screenshot):
            self._screenshots += 1
        return True

    def _wait(self, wait: Wait, budget_ms: int | None) -> bool:
        waiting = self.waiting = self.waiting or Waiting(self.world, wait, self.session.halt_when)
        if not waiting.run(budget_ms):
            return False
        self.waiting = None
        if outstanding := waiting.outstanding():
            raise _Failed("timeout", f"after {PATIENCE_MS // 1000} s it was still waiting for {outstanding}")
        return True

    def _act(self, action: Action) -> None:
        if self.driver is not None and isinstance(action, actions.OnSurface) and self.world.is_running(action.surface):
            with self.session.intercept() as emitted:
                has_control = self.driver.perform(action)
            if has_control and not self._was_caused(action, emitted):
                did = ", ".join(dict.fromkeys(other.verb for other in emitted)) or "nothing"
                raise _Failed(
                    "window", f"the controls of {action.surface} should have done `{action.verb}`, and did {did}"
                )
        self.world.apply(action)

    def _was_caused(self, step: actions.OnSurface, emitted: list[Action]) -> bool:
        alike = [action for action in emitted if type(action) is type(step)]
        if isinstance(step, actions.Search):
            alike = alike[-1:]  # the field searches at each change
        if isinstance(step, actions.Type):
            client = self.world.surfaces[step.surface].client
            return _essence(
                alike[-1] if alike else actions.Type(step.surface, client.draft if client else "")
            ) == _essence(step)
        return [_essence(action) for action in alike] == [_essence(step)]

    def _look(self, expect: Expect) -> "Look | None":
        if self.look is None and any(getattr(expect, name) is not None for name in ON_SCREEN):
            from anchorlab.viewmodel.look import Look

            scenario, devices = self.scenario, tuple(self.scenario.devices.items())
            self.look = Look(
                locale=scenario.locale or "en", brand=scenario.brand, audience=scenario.audience, devices=devices
            )
        return self.look

    def _converge(self) -> bool:
        world, violates = self.world, self.scenario.violates
        if not self._has_broken(violates):
            for action in world.healing():
                self.unmet_faults.before(action, 0)
                world.apply(action)
            outstanding = self._settle()
            if not outstanding:
                world.monitor.check_at_rest()
            else:
                world.monitor.report_stuck(outstanding)
        if violates is not None and not self._has_broken(violates):
            raise _Failed("unbroken", f"`{violates}` should have broken, and it held")
        return True

    def _settle(self) -> str:
        """Wait until the world is settled.

        Patience is renewed while events still flow, so a long reply or a deep backlog may finish.
        """
        while True:
            before = self._progress()
            waiting = Waiting(self.world, Wait(until="settled"))
            waiting.run()
            if not waiting.outstanding() or self._progress() == before:
                return waiting.outstanding()

    def _progress(self) -> object:
        """Return a value that changes for as long as the run gets anywhere.

        For a tool that is running, the passing of time is progress.
        """
        world = self.world
        tool_ms = world.clock.now_ms if world.runtime and world.runtime.running_calls else 0
        return tool_ms, [ledger.cursor for ledger in world.monitor.ledgers.values()]

    def _has_broken(self, invariant: str | None) -> bool:
        return any(violation.invariant == invariant for violation in self.world.monitor.violations)


def _rounds(steps: Iterable[Placed], index: int) -> list[str]:
    """Name the round of each `repeat` that the step with this index, among the expanded ones, lies in."""
    for placed in steps:
        if isinstance(repeat := placed.step, Repeat):
            size = sum(1 for _ in expand(repeat.steps))
            if index < size * repeat.times:
                words = f"in round {index // size + 1:,} of {repeat.times:,} of the `repeat` at line {placed.line}"
                return [*_rounds(repeat.steps, index % size), words]
            index -= size * repeat.times
        elif (index := index - 1) < 0:
            break
    return []


def _essence(action: Action) -> object:
    """What a control can know of a step: not the script, nor how a widget spells white space."""
    if isinstance(action, actions.Say | actions.Type):
        return action.surface, action.text.split()
    return (action.surface, action.chosen) if isinstance(action, actions.Choose) else action


def run_scenario(scenario: Scenario, path: Path | str = "scenario") -> Outcome:
    return Runner(scenario, path).run()
