"""What `anchorlab check` prints and writes: a line for each case, the scorecard, JUnit and JSON."""

import shlex
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import click
import msgspec
from rich.console import Console

from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.cases import AppCase
from anchorlab.own_app.check import Check
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.opening import CannotOpen, open_app
from anchorlab.own_app.privacy import public_address, public_command, public_text
from anchorlab.own_app.results import CaseResult, Scorecard, Verdict
from anchorlab.own_app.scorecard import TALLY_WORDS, write_scorecard
from anchorlab.scenario.app import App
from anchorlab.scenario.junit import JUnitCase, write_suite

_MARKS: dict[Verdict, tuple[str, str]] = {
    "held": ("held     ", "green"),
    "told": ("told     ", "yellow"),
    "broke": ("BROKE    ", "red"),
    "not-tried": ("not tried", "bright_black"),
}
_LEFT_OUT_WITH_VALUE, _LEFT_OUT = ("--case", "--report", "--junit"), ("--json", "--watch")


def check_command(arguments: Sequence[str]) -> str:
    """The command that was given, without its secrets and without what chooses cases or output."""
    kept, words = ["anchorlab"], iter(arguments)
    for word in words:
        if word in _LEFT_OUT_WITH_VALUE:
            next(words, None)
        elif word.partition("=")[0] not in (*_LEFT_OUT, *_LEFT_OUT_WITH_VALUE):
            is_address = "?" in word and " " not in word
            kept.append(public_address(word) if is_address else public_command(public_text(word, ())))
    return shlex.join(kept)


class CheckOutput:
    def __init__(self, as_json: bool, report: Path | None, junit: Path | None, named: Sequence[str]) -> None:
        self._as_json, self._report, self._junit, self._named = as_json, report, junit, named
        self._status = Console(stderr=as_json).status("Starting")
        self._command = ""
        self._left: list[str] = []
        self._total = 0
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]

    def prepare(self, cases: Sequence[AppCase], command: str) -> None:
        """A folder that cannot be written is better found before the check than after it."""
        self._left, self._total, self._command = [case.id for case in cases], len(cases), command
        for folder in filter(None, (self._report, self._junit and self._junit.parent)):
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                self._report = self._junit = None
                raise CannotTry(f"{folder} cannot be written to: {error.strerror}") from error

    def run(self, app: App, cases: Sequence[AppCase], *, local_only: bool, is_shown: bool) -> Scorecard:
        from anchorlab.ui.own_app.session import has_display, run_on_app

        async def work(tested: AppUnderTest) -> Scorecard:
            try:
                await open_app(tested)
            except CannotOpen as error:
                return Scorecard(public_address(app.address), error=str(error), error_picture=error.picture)
            if not app.start:
                settings = "".join(f"\n  {name}={value}" for name, value in tested.model.environment.items())
                self._say(f"The app must ask the stand-in model. Set what it reads of these:{settings}\n")
            check = Check(tested, cases, takes_pictures=self._report is not None, overlaps=not is_shown)
            check.on_result = self._show_result
            self._show_progress()
            return await check.run()

        if is_shown and not has_display():
            raise CannotTry("--watch needs a display")
        self._say(f"Checking {public_address(app.address)}")
        began_s = time.monotonic()
        with self._status:
            card = run_on_app(app, work, local_only=local_only, is_shown=is_shown)
        card.duration_s = time.monotonic() - began_s
        return card

    def finish(self, card: Scorecard) -> int:
        """Write the files, print the summary, and return the exit status."""
        try:
            picture = self._write_files(card)
        except OSError as error:
            card.error, picture = f"{error.filename}: {error.strerror}", None
        if card.error:
            click.secho(f"\n{card.error}" if card.address else card.error, fg="red", err=True)
            if picture:
                click.echo(f"What the lab saw: {picture}", err=True)
        elif card.cases:
            tally = ", ".join(f"{card.count(each)} {words}" for each, words in TALLY_WORDS.items() if card.count(each))
            self._say(click.style(f"\n{tally} in {card.duration_s:.0f} s", bold=True))
        if self._report and card.address:
            self._say(f"Scorecard: {self._report / 'index.html'}")
        elif card.count("broke"):
            self._say("Add --report DIR for pictures, timelines and what usually fixes each.")
        if self._as_json:
            click.echo(_as_json(card, picture))
        if card.error or any(case.id in self._named and case.run.verdict == "not-tried" for case in card.cases):
            return 2
        return int(any(case.run.verdict == "broke" and not case.is_accepted for case in card.cases))

    def _write_files(self, card: Scorecard) -> Path | None:
        """Write the files that were asked for. Returns the picture of what stopped the check, if there is one."""
        if self._junit:
            self._junit.parent.mkdir(parents=True, exist_ok=True)
            failure = [JUnitCase("check", "anchorlab.check", 0, "error", card.error)] if card.error else []
            write_suite(self._junit, "anchorlab check", [*map(self._junit_case, card.cases), *failure])
        if self._report and card.address:
            write_scorecard(self._report, card, self._command)
            (self._report / "error.png").unlink(missing_ok=True)
        if card.error_picture is None:
            return None
        path = (self._report or Path(tempfile.mkdtemp(prefix="anchorlab-"))) / "error.png"
        path.write_bytes(card.error_picture)
        return path

    def _junit_case(self, case: CaseResult) -> JUnitCase:
        verdict, finding = case.run.verdict, f"{case.run.finding}. {case.run.advice}".rstrip()
        steps = "\n".join(f"{number}. {step}" for number, step in enumerate(case.steps, 1))
        entry = JUnitCase(case.id, "anchorlab.check", case.run.duration_s, output=f"{verdict}: {finding}")
        if verdict == "broke" and not case.is_accepted:
            return entry._replace(state="failure", message=finding, details=f"{steps}\n\n{case.fix}")
        if verdict == "not-tried":
            return entry._replace(state="error" if case.id in self._named else "skipped", message=finding)
        return entry

    def _show_result(self, case: CaseResult) -> None:
        mark, colour = _MARKS[case.run.verdict]
        notes = click.style(" (accepted)" if case.is_accepted else "", dim=True)
        advice = f". {case.run.advice}" if case.run.advice and case.id != "reply" else ""
        self._say(f"{click.style(mark, colour, bold=True)} {case.id:<13} {case.run.finding}{advice}{notes}")
        self._left.remove(case.id)
        self._show_progress()

    def _show_progress(self) -> None:
        from rich.text import Text

        waiting = ", ".join(self._left[:5]) + (", …" if len(self._left) > 5 else "")
        self._status.update(Text(f"{self._total - len(self._left)} of {self._total} done; to come: {waiting}"))

    def _say(self, text: str) -> None:
        from rich.text import Text

        self._status.console.print(Text.from_ansi(text), soft_wrap=True)


def _as_json(card: Scorecard, picture: Path | None) -> bytes:
    cases = [
        {
            "id": case.id,
            "verdict": case.run.verdict,
            "finding": f"{case.run.finding}. {case.run.advice}".rstrip(),
            "title": case.title,
            "accepted": case.is_accepted,
            "steps": case.steps,
            "fix": case.fix if case.run.verdict in ("broke", "told") else "",
            "wall_ms": round(case.run.duration_s * 1000),
            "timeline": case.run.timeline,
        }
        for case in card.cases
    ]
    extra = {"address": card.address, "picture": picture and str(picture), "wall_ms": round(card.duration_s * 1000)}
    return msgspec.json.encode({"cases": cases, "error": card.error, **extra})
