"""A checklist's results for others: one HTML page that needs no other file, CSV, or JUnit XML."""

from base64 import b64encode
from datetime import datetime
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Literal

from anchorlab.fileio import write_atomically
from anchorlab.scenario.checklist.checklist import Checklist, ChecklistCase
from anchorlab.scenario.format import expand
from anchorlab.scenario.junit import JUnitCase, write_suite
from anchorlab.scenario.save.instructions import numbered_steps
from anchorlab.viewmodel.checklist.verdicts import status_badges
from anchorlab.viewmodel.html_pages import templates
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.spreadsheet import csv_bytes
from anchorlab.viewmodel.surface_labels import dotted

_STEPS_LISTED = 200
_JUNIT_STATES: dict[str, Literal["passed", "failure", "error"]] = {"pass": "passed", "fail": "failure", "bad": "error"}


def export_results(checklist: Checklist, look: Look, suffix: str, path: Path) -> None:
    """Write them in the format of that suffix: .html, .csv or .xml. Raises `OSError`."""
    if suffix == ".xml":
        write_suite(
            path, checklist.folder.name, _junit_cases(checklist, look), tester=checklist.tester, build=checklist.build
        )
    else:
        write_atomically(path, (checklist_csv if suffix == ".csv" else checklist_page)(checklist, look))


def checklist_csv(checklist: Checklist, look: Look) -> bytes:
    _, badges = look.gettext, status_badges(look)
    rows = [
        [
            _("Case"),
            _("File"),
            _("Verdict"),
            _("Note"),
            _("Details"),
            _("Bug report"),
            _("Time"),
            _("Tester"),
            _("Build"),
        ]
    ]
    for index, case in enumerate(checklist.cases):
        result, verdict = checklist.result(index), badges[checklist.status(index)].text
        said = result.note, _details(checklist, index, look), ", ".join(result.bug_reports)
        rows.append([case.title, case.name, verdict, *said, result.at, checklist.tester, checklist.build])
    return csv_bytes(rows)


def _junit_cases(checklist: Checklist, look: Look) -> list[JUnitCase]:
    """A case that is blocked, skipped or still to do counts as skipped, and its message says which."""
    badges, cases = status_badges(look), []
    for index, case in enumerate(checklist.cases):
        status, result = checklist.status(index), checklist.result(index)
        details = "\n".join(filter(None, (result.note, _details(checklist, index, look), *result.bug_reports)))
        message, state = dotted(badges[status].text, result.note), _JUNIT_STATES.get(status)
        output = details if status == "pass" else ""
        cases.append(JUnitCase(case.title, case.name, 0, state or "skipped", message, details, output=output))
    return cases


def _details(checklist: Checklist, index: int, look: Look) -> str:
    changed = look.gettext("The file has changed since this verdict.") if checklist.has_changed(index) else ""
    return "\n".join(filter(None, (checklist.cases[index].problem, checklist.result(index).finding, changed)))


def checklist_page(checklist: Checklist, look: Look) -> bytes:
    _ = look.gettext

    def steps_of(case: ChecklistCase) -> list[str]:
        steps = [
            placed.step for placed in islice(expand(case.scenario.steps if case.scenario else ()), _STEPS_LISTED + 1)
        ]
        lines = numbered_steps(steps[:_STEPS_LISTED], look, {})
        return [*lines, "…"] if len(steps) > _STEPS_LISTED else lines

    template = templates("checklist").get_template("results.html")
    page = template.render(
        checklist=checklist,
        look=look,
        pictures_of=lambda index: [b64encode(picture).decode() for picture in checklist.pictures(index)],
        badges=status_badges(look),
        steps_of=steps_of,
        made=dotted(f"Anchor Lab {version('anchorlab')}", datetime.now().strftime("%Y-%m-%d %H:%M")),
        words={
            "tester": _("Tester"),
            "build": _("Build"),
            "picture": _("A window at the verdict"),
            "steps": _("Steps"),
            "changed": _("The file has changed since this verdict."),
            "report": _("Bug report"),
        },
    )
    return page.encode(errors="replace")
