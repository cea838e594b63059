"""What a test run is asked to do and what came of it. Plain data, which crosses between processes and into reports."""

import shlex
from pathlib import Path
from typing import Literal

from msgspec import Struct

Verdict = Literal["same", "tolerated", "written", "changed", "resized", "missing", "corrupt"]


class Case(Struct, frozen=True):
    """One scenario file in one look. With no theme or locale, the file's own applies."""

    path: str
    theme: str | None = None
    locale: str | None = None

    @property
    def label(self) -> str:
        look = ", ".join(filter(None, (self.theme, self.locale)))
        return f"{self.path} [{look}]" if look else self.path


class Settings(Struct, frozen=True):
    windows: bool = True
    update: bool = False
    tolerance_levels: int = 0
    tolerance_pixels: int = 0
    timeout_s: float = 120
    report_dir: Path | None = None


class Shot(Struct):
    """One window at one `screenshot` step. The three images are file names in the report's image store."""

    name: str
    window: str
    line: int
    baseline: str
    verdict: Verdict
    message: str = ""
    expected: str | None = None
    actual: str | None = None
    difference: str | None = None

    @property
    def failed(self) -> bool:
        return self.verdict not in ("same", "tolerated", "written")

    def complaint(self, scenario: str) -> str:
        return f"{scenario}:{self.line}: screenshot `{self.name}` of {self.window}: {self.message} ({self.baseline})"


class StepRow(Struct):
    line: int
    text: str
    depth: int
    state: Literal["passed", "failed", "not-run"]


class Result(Struct):
    case: Case
    title: str = ""
    status: Literal["passed", "failed", "invalid"] = "passed"
    message: str = ""
    violation: str | None = None
    virtual_ms: int = 0
    trace_sha256: str | None = None
    wall_s: float = 0
    skipped_screenshots: int = 0
    shots: list[Shot] = []
    steps: list[StepRow] = []
    windows_at_failure: dict[str, str] = {}
    warnings: list[str] = []
    orphans: list[str] = []

    @property
    def passed(self) -> bool:
        return self.status == "passed"


def exit_status(results: list[Result]) -> int:
    return max(({"passed": 0, "failed": 1, "invalid": 2}[result.status] for result in results), default=0)


def replay_command(case: Case, settings: Settings) -> str:
    options = {
        "--theme": case.theme,
        "--locale": case.locale,
        "--tolerance": settings.tolerance_levels,
        "--tolerance-pixels": settings.tolerance_pixels,
    }
    given = [word for flag, value in options.items() if value for word in (flag, str(value))]
    return shlex.join(["anchorlab", "test", case.path, *given, *([] if settings.windows else ["--no-gui"])])
