"""A folder of cases for a person to judge, and the verdicts, each of which is on disk as soon as it is given."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace
from platformdirs import user_data_path

from anchorlab.fileio import write_atomically
from anchorlab.scenario.files import scenarios_in
from anchorlab.scenario.format import Scenario, ScenarioError
from anchorlab.scenario.save.bundle import read_playable
from anchorlab.viewmodel.theme import RESOURCES

EXAMPLE = RESOURCES / "checklist" / "crash-and-reconnect"
RESULTS_NAME = "checklist-results.json"
FORMAT_VERSION = 2  # format 1 had only pass and fail, and no tester, build or pictures
MOST_CASES = 1_000

Verdict = Literal["pass", "fail", "blocked", "skipped"]
Status = Literal["pass", "fail", "blocked", "skipped", "bad", "open"]


class ChecklistError(Exception):
    """A checklist cannot be read or stored. The message says why, in plain words."""


class ChecklistCase(Struct, frozen=True):
    name: str  # its path in the folder
    path: Path
    scenario: Scenario | None
    problem: str = ""  # why it cannot be read
    digest: str = ""

    @property
    def title(self) -> str:
        return (self.scenario and self.scenario.title) or self.name


class CaseResult(Struct, frozen=True, omit_defaults=True):
    verdict: Verdict | None = None
    note: str = ""
    at: str = ""  # of the verdict, in local time
    digest: str = ""  # of the file that was judged
    finding: str = ""  # what the case's own checks said
    bug_reports: tuple[str, ...] = ()
    pictures: tuple[Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\.jpg$")], ...] = ()  # of the windows, at the verdict


class _Format(Struct):
    format: int


class _Results(Struct):
    format: int = FORMAT_VERSION
    tester: str = ""
    build: str = ""
    results: dict[str, CaseResult] = {}


class Checklist:
    def __init__(self, folder: Path, progress: Callable[[], object] = lambda: None) -> None:
        """Raises `ChecklistError`."""
        self.folder = folder = folder.resolve()
        if not folder.is_dir():
            raise ChecklistError(f"{folder} is not a folder.")
        is_own = os.access(folder, os.W_OK) and not folder.is_relative_to(RESOURCES.resolve())
        self.own_folder = folder if is_own else None  # None where the lab must leave no file
        self.results_path = folder / RESULTS_NAME if is_own else _results_elsewhere(folder)
        self._pictures = self.results_path.with_suffix(".pictures")
        self._stored = self._read()
        reported = {name for result in self.results.values() for name in result.bug_reports}
        paths = [path for path in scenarios_in(folder) if path.name not in reported]
        if not paths:
            raise ChecklistError(f"There is no scenario or bug report in {folder}.")
        if len(paths) > MOST_CASES:
            raise ChecklistError(f"{folder} has {len(paths):,} cases, past the limit of {MOST_CASES:,}.")
        self.cases: list[ChecklistCase] = []
        for path in sorted(paths, key=_counting_order):
            progress()
            self.cases.append(self._case(path))

    @property
    def results(self) -> dict[str, CaseResult]:
        return self._stored.results

    @property
    def tester(self) -> str:
        return self._stored.tester

    @property
    def build(self) -> str:
        """The build of the product under test."""
        return self._stored.build

    def pictures(self, index: int) -> list[bytes]:
        """The JPEG files of a verdict that are still there."""
        paths = (self._pictures / name for name in self.result(index).pictures)
        return [path.read_bytes() for path in paths if path.is_file() and not path.is_symlink()]

    def result(self, index: int) -> CaseResult:
        return self.results.get(self.cases[index].name, CaseResult())

    def status(self, index: int) -> Status:
        return "bad" if self.cases[index].problem else self.result(index).verdict or "open"

    def tally(self) -> Counter[Status]:
        return Counter(map(self.status, range(len(self.cases))))

    def has_changed(self, index: int) -> bool:
        result = self.result(index)
        return result.verdict is not None and result.digest != self.cases[index].digest

    def next_open(self, after: int = -1) -> int | None:
        """Find the next case with no verdict. It wraps around, to the cases that were left open."""
        order = (*range(after + 1, len(self.cases)), *range(after + 1))
        return next((index for index in order if self.status(index) == "open"), None)

    def reload(self, index: int) -> ChecklistCase:
        self.cases[index] = self._case(self.cases[index].path)
        return self.cases[index]

    def judge(self, index: int, verdict: Verdict, finding: str = "", pictures: Iterable[bytes] = ()) -> None:
        """Store a case's verdict. Raises `ChecklistError` if it could not be stored, as the other changes do."""
        at = datetime.now().strftime("%Y-%m-%d %H:%M")
        files = {f"{hashlib.sha256(picture).hexdigest()[:16]}.jpg": picture for picture in pictures}
        for name, picture in files.items():
            _write(self._pictures / name, picture)
        self._change(
            index, verdict=verdict, at=at, digest=self.cases[index].digest, finding=finding, pictures=(*files,)
        )

    def sign(self, tester: str, build: str) -> None:
        self._store(replace(self._read(), tester=tester, build=build))

    def set_note(self, index: int, note: str) -> None:
        self._change(index, note=note)

    def add_bug_report(self, index: int, path: Path) -> None:
        self._change(index, bug_reports=tuple(dict.fromkeys((*self.result(index).bug_reports, path.name))))

    def start_over(self) -> Path:
        """Begin with no verdicts. The results so far are set aside under the name that it returns."""
        stamp = datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        earlier = self.results_path.with_stem(f"{self.results_path.stem}-{stamp}")
        try:
            self.results_path.rename(earlier)
        except OSError as error:
            raise ChecklistError(f"{self.results_path} cannot be set aside: {error.strerror}.") from error
        self._stored = _Results()
        return earlier

    def _case(self, path: Path) -> ChecklistCase:
        name = os.fsencode(path.relative_to(self.folder).as_posix()).decode(errors="replace")
        try:
            scenario = read_playable(path).scenario
            with path.open("rb") as file:
                return ChecklistCase(name, path, scenario, digest=hashlib.file_digest(file, "sha256").hexdigest()[:16])
        except (ScenarioError, OSError) as error:
            return ChecklistCase(name, path, None, self.shortened(str(error)))

    def shortened(self, message: str) -> str:
        return os.fsencode(message.replace(f"{self.folder}{os.sep}", "")).decode(errors="replace")

    def _change(self, index: int, **changes: object) -> None:
        name, stored = self.cases[index].name, self._read()  # another lab may have the folder open too
        stored.results[name] = replace(stored.results.get(name, CaseResult()), **changes)
        self._store(stored)

    def _store(self, stored: _Results) -> None:
        _write(self.results_path, msgspec.json.format(msgspec.json.encode(replace(stored, format=FORMAT_VERSION))))
        self._stored = stored

    def _read(self) -> _Results:
        path = self.results_path
        try:
            content = path.read_bytes()
            if msgspec.json.decode(content, type=_Format).format > FORMAT_VERSION:
                raise ChecklistError(f"{path} is from a newer Anchor Lab. It was left as it is.")
            return msgspec.json.decode(content, type=_Results)
        except FileNotFoundError:
            return _Results()
        except OSError as error:
            raise ChecklistError(f"{path} cannot be read: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise ChecklistError(f"{path} is damaged ({error}). It was left as it is: mend it, or move it.") from error


def _write(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise ChecklistError(f"{path} cannot be written: {error.strerror}.") from error


def _results_elsewhere(folder: Path) -> Path:
    name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    return user_data_path("anchorlab", appauthor=False) / "checklists" / f"{name}.json"


def _counting_order(path: Path) -> list[str]:
    """Case 2 comes before case 10."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(12), part.casefold()) for part in path.parts]
