"""The scorecard: one HTML page that needs no other file."""

import shlex
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from anchorlab.fileio import write_atomically
from anchorlab.own_app.instructions import device_title
from anchorlab.own_app.results import Scorecard, Verdict
from anchorlab.own_app.timeline import Entry
from anchorlab.own_app.timeline_layout import timeline_rows
from anchorlab.viewmodel.theme import FONTS, RESOURCES, adaptive_css

TALLY_WORDS: dict[Verdict, str] = {"held": "held", "told": "told the user", "broke": "broke", "not-tried": "not tried"}
TONES: dict[Verdict, str] = {"held": "ok", "told": "pending", "broke": "fault", "not-tried": "muted"}
_FONTS = {400: "Inter-Regular.otf", 600: "Inter-SemiBold.otf"}
_GRAVITY: tuple[Verdict, ...] = ("broke", "told", "held", "not-tried")


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(RESOURCES / "own_app")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "picture": lambda png: f"data:image/png;base64,{b64encode(png).decode()}",
        "percent": lambda share: f"{share * 100:.2f}%",
        "device": device_title,
        "quoted": shlex.quote,
    }
    return environment


def timeline_html(entries: Sequence[Entry]) -> str:
    """It needs resources/own_app/timeline.css."""
    rows, ruler = timeline_rows(entries)
    return _templates().get_template("timeline.html").render(rows=rows, ruler=ruler)


def scorecard_page(card: Scorecard, command: str) -> str:
    """`command` runs the same check again."""
    gravest = min(card.cases, key=lambda case: _GRAVITY.index(case.run.verdict), default=None)
    return (
        _templates()
        .get_template("scorecard.html")
        .render(
            card=card,
            groups=[(name, list(cases)) for name, cases in groupby(card.cases, lambda case: case.group)],
            first=card.cases[0] if card.error and card.cases else gravest,
            command=command,
            colours=adaptive_css(),
            fonts={weight: b64encode((FONTS / name).read_bytes()).decode() for weight, name in _FONTS.items()},
            tally_words=TALLY_WORDS,
            tones=TONES,
            timeline=timeline_html,
        )
    )


def write_scorecard(folder: Path, card: Scorecard, command: str) -> Path:
    write_atomically(folder / "index.html", scorecard_page(card, command).encode(errors="replace"))
    return folder / "index.html"
