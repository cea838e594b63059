"""What `anchorlab test` prints: a line for each scenario, which reads the same in a terminal and in a CI log."""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import msgspec

from anchorlab.scenario.mismatch import marked
from anchorlab.testing.results import Result, Settings, replay_command
from anchorlab.viewmodel.truncation import first_few

_MARKS = {"passed": ("pass", "green"), "failed": ("FAIL", "red"), "invalid": ("BAD ", "yellow")}
_ORPHANS_LISTED = 50


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _indented(text: str) -> str:
    return textwrap.indent(text, "     ")


def _highlighted(message: str) -> str:
    return "".join(click.style(text, reverse=True) if differs else text for text, differs in marked(message))


def _entry(result: Result, settings: Settings) -> str:
    mark, colour = _MARKS[result.status]
    verdicts = Counter(shot.verdict for shot in result.shots)
    notes = [f"{result.wall_s:.2f} s", *(f"{number} {verdict}" for verdict, number in verdicts.items())]
    lines = [f"{click.style(mark, colour, bold=True)} {result.case.label} {click.style(', '.join(notes), dim=True)}"]
    lines += [_indented(_highlighted(result.message))] if result.message else []
    lines += [_indented(f"warning: {warning}") for warning in result.warnings]
    if result.status == "failed":
        lines.append(_indented(f"replay: {replay_command(result.case, settings)}"))
    return "\n".join(lines)


def shown(results: Iterable[Result], total: int, settings: Settings, *, to_stderr: bool) -> Iterator[Result]:
    """Passes the results on, printing each. A terminal also keeps a line that counts them."""
    is_terminal = (sys.stderr if to_stderr else sys.stdout).isatty()

    def count(done: int, failed: int) -> None:
        if is_terminal and done < total:
            click.echo(f"running {done + 1} of {total}, {failed} failed\r", nl=False, err=to_stderr)

    count(failed := 0, 0)
    for done, result in enumerate(results, 1):
        failed += not result.passed
        click.echo(("\x1b[K" if is_terminal else "") + _entry(result, settings), err=to_stderr)
        count(done, failed)
        yield result


def summary(results: list[Result], orphans: list[str], wall_s: float, report: Path | None) -> str:
    lines = [""]
    if orphans:
        lines.append(f"{_count(len(orphans), 'orphan')} that no screenshot step uses, and that you may delete:")
        lines += map(_indented, first_few(orphans, _ORPHANS_LISTED))
    statuses = Counter(result.status for result in results)
    shots = [shot for result in results for shot in result.shots]
    parts = [f"{statuses[status]} {status}" for status in _MARKS if statuses[status] or status == "passed"]  # type: ignore[index]
    if shots:
        parts.append(_count(len(shots), "picture"))
    if written := sum(shot.verdict == "written" for shot in shots):
        parts.append(f"{_count(written, 'baseline')} written")
    if skipped := sum(result.skipped_screenshots for result in results):
        parts.append(f"{_count(skipped, 'screenshot step')} skipped")
    colour = "green" if statuses["passed"] == len(results) else "red"
    lines.append(click.style(f"{', '.join(parts)} in {wall_s:.1f} s", colour, bold=True))
    if report:
        lines.append(f"Report: {report}")
    elif any(shot.failed for shot in shots):
        lines.append("Add --report DIR to see the pictures, or --update to adopt them.")
    return "\n".join(lines)


def as_json(results: list[Result], orphans: list[str], error: str | None = None) -> bytes:
    scenarios = [
        {
            "path": result.case.path,
            "passed": result.passed,
            "virtual_ms": result.virtual_ms,
            "trace_sha256": result.trace_sha256,
            "violation": result.violation,
            "message": result.message,
            "screenshots": [
                {"name": shot.name, "window": shot.window, "path": shot.baseline, "verdict": shot.verdict}
                for shot in result.shots
            ],
            "skipped_screenshots": result.skipped_screenshots,
            "status": result.status,
            "theme": result.case.theme,
            "locale": result.case.locale,
            "wall_ms": round(result.wall_s * 1000),
            "warnings": result.warnings,
        }
        for result in results
    ]
    return msgspec.json.encode({"scenarios": scenarios, "orphans": orphans, "error": error})
