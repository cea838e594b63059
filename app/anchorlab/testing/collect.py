"""Scenario files as pytest tests. They run in a worker process, as they do under `anchorlab test`."""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec
import pytest

from anchorlab.own_app.consent import Consent
from anchorlab.testing.results import Case, Result, Run, Settings, replay_command
from anchorlab.testing.suite import looks
from anchorlab.testing.workers import Worker

_WORKER = pytest.StashKey[Worker]()


def settings_of(config: pytest.Config) -> Settings:
    option, report = config.option, config.option.anchorlab_report
    return Settings(
        windows=not option.anchorlab_no_gui,
        update=option.anchorlab_update,
        tolerance_levels=int(config.getini("anchorlab_tolerance")),
        tolerance_pixels=int(config.getini("anchorlab_tolerance_pixels")),
        timeout_s=float(config.getini("anchorlab_timeout")),
        report_dir=report and config.invocation_params.dir / report,
        amend=option.anchorlab_amend,
        consent=Consent(option.anchorlab_allow_start, option.anchorlab_allow_remote, option.anchorlab_local_only),
    )


def hand_in(item: pytest.Item, result: Result) -> None:
    """Attach a result to its test, for the report and for the sections that pytest shows."""
    if item.config.option.anchorlab_report:
        vars(item)["anchorlab_result"] = msgspec.json.encode(result).decode()
    notes = [*result.warnings, *(f"orphan: {orphan}" for orphan in result.orphans)]
    item.add_report_section("call", "anchorlab", "\n".join(notes))


class ScenarioItem(pytest.Item):
    case: Case

    def runtest(self) -> None:
        config = self.config
        if _WORKER not in config.stash:
            config.stash[_WORKER] = Worker(settings_of(config), may_fork=False)
            config.add_cleanup(config.stash[_WORKER].close)
        worker = config.stash[_WORKER]
        worker.begin(self.case)
        result = worker.finish()
        hand_in(self, result)
        if not result.passed:
            pytest.fail(f"{result.message}\nreplay: {replay_command(self.case, settings_of(config))}", pytrace=False)
        for warning in result.warnings:
            self.warn(UserWarning(warning))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.case.label


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[ScenarioItem]:
        option = self.config.option
        path = Path(os.path.relpath(self.path)).as_posix()
        for theme, locale in looks(option.anchorlab_theme or (), option.anchorlab_locale or ()):
            item = ScenarioItem.from_parent(self, name="-".join(filter(None, ("scenario", theme, locale))))
            item.case = Case(path, theme, locale)
            yield item


class Reporter:
    def __init__(self, config: pytest.Config) -> None:
        self._settings = settings_of(config)
        self._results: list[Result] = []
        self._run = Run.now("pytest")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if encoded := getattr(report, "anchorlab_result", None):
            self._results.append(msgspec.json.decode(encoded, type=Result))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        from anchorlab.testing.report import write_report

        assert self._settings.report_dir is not None
        results = sorted(self._results, key=lambda result: result.case.label)
        orphans = sorted({orphan for result in results for orphan in result.orphans})
        page = write_report(self._settings.report_dir, self._run, results, orphans, self._settings)
        terminalreporter.write_line(f"Anchor Lab report: {page}")
