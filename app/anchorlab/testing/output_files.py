"""The files that `anchorlab test` was asked to leave: the report and JUnit XML. Each is imported only if it was."""

from pathlib import Path

from anchorlab.testing.results import Case, Result, Run, Settings


class OutputFiles:
    def __init__(self, settings: Settings, junit: Path | None, shard: str) -> None:
        self._settings, self._junit, self._run = settings, junit, Run.now("anchorlab", shard)

    def write_unfinished(self, cause: str) -> None:
        """Say that the run has no results, in place of an earlier run's files."""
        if self._junit and self._junit.is_file():
            self._write_junit([Result(Case("anchorlab test"), status="invalid", message=cause)])
        if folder := self._settings.report_dir:
            from anchorlab.testing.report import write_unfinished_report

            write_unfinished_report(folder, self._run, cause, self._settings)

    def write(self, results: list[Result], orphans: list[str]) -> Path | None:
        """Write the results, and return the report's page if there is one."""
        self._write_junit(results)
        if folder := self._settings.report_dir:
            from anchorlab.testing.report import write_report

            return write_report(folder, self._run, results, orphans, self._settings)
        return None

    def _write_junit(self, results: list[Result]) -> None:
        if self._junit:
            from anchorlab.testing.junit import write_junit

            write_junit(self._junit, results, self._settings)
