"""Runs a scenario that has `app:` in its header, on the real app, into the same result as any other."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QDir, QLockFile
from PySide6.QtGui import QImage

from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.consent import full_address, require_consent
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.opening import CannotOpen, open_app
from anchorlab.own_app.results import Picture, RunResult
from anchorlab.own_app.runner import AppRunner
from anchorlab.scenario.app_steps import Screenshot
from anchorlab.scenario.format import Placed, Scenario
from anchorlab.scenario.runner import Failure, Outcome
from anchorlab.sim.actions import CannotApply
from anchorlab.testing.baselines import Baselines
from anchorlab.testing.files import baseline_folder, unused_baselines
from anchorlab.testing.results import Result, Settings
from anchorlab.ui.own_app.session import run_on_app

_FAILURES: dict[str, Failure | None] = {"held": None, "told": "expect", "broke": "expect", "not-tried": "input"}


def run_on_real_app(
    scenario: Scenario, result: Result, settings: Settings, on_line: Callable[[int], object]
) -> Outcome:
    """Run a scenario on its app. Its screenshots, pictures and timeline go into `result`."""
    assert scenario.app is not None
    case = result.case
    folder = baseline_folder(case, case.theme or scenario.theme or "dark", scenario.locale or "en")
    baselines = Baselines(folder, settings)

    async def work(tested: AppUnderTest) -> RunResult:
        async def before_step(placed: Placed) -> None:
            on_line(placed.line)
            if isinstance(step := placed.step, Screenshot):
                for name in step.windows or runner.run_state.devices:
                    png = await runner.run_state.device(name).page.picture(step.masks, still=True)
                    result.shots.append(baselines.check(step.name, name, placed.line, QImage.fromData(png)))

        runner = AppRunner(scenario, tested, is_numbered=False, takes_pictures=settings.report_dir is not None)
        runner.before_step = before_step
        try:
            await open_app(tested)
            return await runner.run()
        except CannotOpen as error:
            pictures = [Picture("desktop", 0, "what the lab saw", error.picture)] if error.picture else []
            return RunResult("not-tried", str(error), pictures=pictures)
        except CannotApply as error:
            return RunResult("not-tried", f"this step cannot apply: {error}", line=runner.line)

    try:
        app = replace(scenario.app, address=full_address(scenario.app.address))
        require_consent(app, settings.consent)
        with _OneAtATime():
            run = run_on_app(app, work, local_only=settings.consent.local_only, is_exact=True)
    except CannotTry as error:
        run = RunResult("not-tried", error.cause, error.advice)
    result.timeline = run.timeline
    if run.verdict == "held":
        result.orphans = unused_baselines(folder, (shot.baseline for shot in result.shots))
    elif settings.report_dir is not None:
        kept = {f"{each.device} · {each.caption}": QImage.fromData(each.png) for each in run.pictures}
        result.windows_at_failure = {caption: baselines.keep(image) for caption, image in kept.items()}
    failure = _FAILURES[run.verdict]
    message = f"{case.path}:{run.line or 1}: {'. '.join(filter(None, (run.finding, run.advice)))}" if failure else ""
    return Outcome(failure, message, run.line or int(bool(failure)), 0, "", None, len(result.shots))


class _OneAtATime:
    """A lock that has parallel workers run scenarios on a real app in turn, since those share its ports."""

    def __enter__(self) -> None:
        self._lock = QLockFile(str(Path(QDir.tempPath(), f"anchorlab-real-app-{Path.home().name}.lock")))
        self._lock.setStaleLockTime(0)  # it is stale only once its process has gone
        self._lock.lock()

    def __exit__(self, *_: object) -> None:
        self._lock.unlock()
