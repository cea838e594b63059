"""A checklist's results as one HTML page that needs no other file."""

from datetime import datetime
from importlib.metadata import version
from itertools import islice

from jinja2 import Environment, StrictUndefined

from anchorlab.scenario.checklist.checklist import Checklist, ChecklistCase
from anchorlab.scenario.format import expand
from anchorlab.scenario.save.instructions import numbered_steps
from anchorlab.viewmodel.checklist.verdicts import status_badges
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.theme import RESOURCES

_STEPS_LISTED = 200


def checklist_page(checklist: Checklist, look: Look) -> bytes:
    _ = look.gettext

    def steps_of(case: ChecklistCase) -> list[str]:
        steps = [
            placed.step for placed in islice(expand(case.scenario.steps if case.scenario else ()), _STEPS_LISTED + 1)
        ]
        return numbered_steps(steps[:_STEPS_LISTED], look, {}) + ["…"] * (len(steps) > _STEPS_LISTED)

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = environment.from_string((RESOURCES / "checklist" / "results.html").read_text("utf-8")).render(
        checklist=checklist,
        look=look,
        badges=status_badges(look),
        steps_of=steps_of,
        made=dotted(f"Anchor Lab {version('anchorlab')}", datetime.now().strftime("%Y-%m-%d %H:%M")),
        words={
            "steps": _("Steps"),
            "changed": _("The file has changed since this verdict."),
            "report": _("Bug report"),
        },
    )
    return page.encode(errors="replace")
