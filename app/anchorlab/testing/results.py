"""What a test run is asked to do and what came of it. Plain data, which crosses between processes and into reports."""

import re
import shlex
import sys
import time
import zlib
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from anchorlab.own_app.consent import Consent
from anchorlab.own_app.timeline import Entry
from anchorlab.scenario.files import BASELINES

LAB = "lab"  # the control room, among a screenshot's windows
ImageName = Annotated[str, Meta(pattern=r"^[0-9a-f]{24}\.png$")]  # a saved report may come from another machine
Verdict = Literal["same", "tolerated", "written", "changed", "resized", "missing", "corrupt"]


class Case(Struct, frozen=True):
    """One scenario file in one look. With no theme or locale, the file's own applies."""

    path: str
    theme: str | None = None
    locale: str | None = None
    test: str = ""  # with the `lab` fixture, the test's name in its module

    @property
    def label(self) -> str:
        if self.test:
            return f"{self.path}::{self.test}"
        look = ", ".join(filter(None, (self.theme, self.locale)))
        return f"{self.path} [{look}]" if look else self.path

    @property
    def baselines(self) -> Path:
        """The folder that holds one for each platform, theme and locale."""
        path, safe = Path(self.path), re.sub(r"[^\w.\[\]-]", "_", self.test)[:80]
        if safe != self.test:
            safe += f"-{zlib.crc32(self.test.encode()):08x}"
        return path.parent / BASELINES / (f"{path.stem}.{safe}" if safe else path.stem)


class Settings(Struct, frozen=True):
    windows: bool = True
    update: bool = False
    tolerance_levels: int = 0
    tolerance_pixels: int = 0
    timeout_s: float = 120
    report_dir: Path | None = None
    amend: bool = False  # keep the other scenarios that the report already has
    consent: Consent = Consent()  # for scenarios on a real app


class Shot(Struct):
    """One window at one `screenshot` step. The three images are file names in the report's image store."""

    name: str
    window: str
    line: int
    baseline: str
    verdict: Verdict
    message: str = ""
    expected: ImageName | None = None
    actual: ImageName | None = None
    difference: ImageName | None = None

    @property
    def failed(self) -> bool:
        return self.verdict not in ("same", "tolerated", "written")

    def complaint(self, scenario: str) -> str:
        return f"{scenario}:{self.line}: screenshot `{self.name}` of {self.window}: {self.message} ({self.baseline})"


class StepRow(Struct):
    line: int
    text: str
    depth: int
    state: Literal["passed", "failed", "not-run", "skipped", "left-out"]


class Result(Struct):
    case: Case
    title: str = ""
    keywords: list[str] = []  # its id, tags, theme and locale, for the report's filter
    status: Literal["passed", "failed", "invalid"] = "passed"
    message: str = ""
    failure: str | None = None
    violation: str | None = None
    virtual_ms: int = 0
    trace_sha256: str | None = None
    wall_s: float = 0
    skipped_screenshots: int = 0
    shots: list[Shot] = []
    steps: list[StepRow] = []
    windows_at_failure: dict[str, ImageName] = {}
    timeline: list[Entry] | None = None  # of a scenario on a real app
    warnings: list[str] = []
    orphans: list[str] = []

    @property
    def passed(self) -> bool:
        return self.status == "passed"


class Run(Struct, frozen=True):
    """The command that a report is of. `error` says why it has no results."""

    command: str
    began: str
    shard: str = "1/1"
    error: str = ""

    @classmethod
    def now(cls, program: str, shard: str = "1/1") -> "Run":
        began = time.strftime("%Y-%m-%d %H:%M:%S %Z")
        return cls(shlex.join([program, *sys.argv[1:]]), began, shard)


def exit_status(results: list[Result]) -> int:
    return max(({"passed": 0, "failed": 1, "invalid": 2}[result.status] for result in results), default=0)


def replay_command(case: Case, settings: Settings) -> str:
    """Return the command that runs one case again, and brings the report up to date if there is one."""
    if settings.report_dir is None:
        return _run_command(case, settings)
    return f"{amending_command(case, settings)} {shlex.quote(settings.report_dir.as_posix())}"


def amending_command(case: Case, settings: Settings) -> str:
    """Return that command without its last word, the report's folder."""
    options = "--anchorlab-amend --anchorlab-report" if case.test else "--amend --report"
    return f"{_run_command(case, settings)} {options}"


def _run_command(case: Case, settings: Settings) -> str:
    if case.test:
        return shlex.join(["pytest", case.label])
    options = {
        "--theme": case.theme,
        "--locale": case.locale,
        "--tolerance": settings.tolerance_levels,
        "--tolerance-pixels": settings.tolerance_pixels,
    }
    given = [word for flag, value in options.items() if value for word in (flag, str(value))]
    given += [f"--{name.replace('_', '-')}" for name in Consent.__struct_fields__ if getattr(settings.consent, name)]
    return shlex.join(["anchorlab", "test", case.path, *given, *([] if settings.windows else ["--no-gui"])])
