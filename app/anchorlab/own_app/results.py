"""What came of running a scenario on a real app. Plain data."""

from typing import Literal

from msgspec import Struct

from anchorlab.own_app.timeline import Entry

Verdict = Literal["held", "told", "broke", "not-tried"]
VERDICTS: tuple[Verdict, ...] = ("held", "told", "broke", "not-tried")


class Picture(Struct, frozen=True):
    device: str
    at_s: float
    caption: str
    png: bytes


class RunResult(Struct):
    verdict: Verdict
    finding: str  # one sentence: what was seen
    advice: str = ""  # for `not-tried`: which setting would help
    line: int = 0  # of the step at which it ended early
    may_be_load: bool = False  # it is worth another try, alone
    duration_s: float = 0
    pictures: list[Picture] = []
    timeline: list[Entry] = []


class CaseResult(Struct):
    id: str
    title: str
    group: str
    about: str
    steps: list[str]  # to repeat it
    fix: str
    run: RunResult
    is_accepted: bool = False  # the app file knows this verdict


class Scorecard(Struct):
    address: str  # without its secrets
    title: str = ""  # the page's
    cases: list[CaseResult] = []
    error: str | None = None  # why the check could not run
    error_picture: bytes | None = None
    duration_s: float = 0

    def count(self, verdict: Verdict) -> int:
        return sum(case.run.verdict == verdict for case in self.cases)
