"""The scorecard: one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from anchorlab.fileio import write_atomically
from anchorlab.own_app.instructions import device_title
from anchorlab.own_app.results import Scorecard, Verdict
from anchorlab.own_app.timeline import Entry
from anchorlab.own_app.timeline_layout import timeline_rows
from anchorlab.viewmodel.html_pages import templates
from anchorlab.viewmodel.theme import FONTS

TALLY_WORDS: dict[Verdict, str] = {"held": "held", "told": "told the user", "broke": "broke", "not-tried": "not tried"}
TONES: dict[Verdict, str] = {"held": "ok", "told": "pending", "broke": "fault", "not-tried": "muted"}
_FONTS = {400: "Inter-Regular.otf", 600: "Inter-SemiBold.otf"}
_GRAVITY: tuple[Verdict, ...] = ("broke", "told", "held", "not-tried")


def timeline_html(entries: Sequence[Entry]) -> str:
    """Render a run's timeline. It needs resources/own_app/timeline.css."""
    rows, ruler = timeline_rows(entries)
    return templates("own_app").get_template("timeline.html").render(rows=rows, ruler=ruler)


def scorecard_page(card: Scorecard, command: str) -> str:
    """Render the scorecard. `command` runs the same check again."""
    gravest = min(card.cases, key=lambda case: _GRAVITY.index(case.run.verdict), default=None)
    return (
        templates("own_app")
        .get_template("scorecard.html")
        .render(
            card=card,
            groups=[(name, list(cases)) for name, cases in groupby(card.cases, lambda case: case.group)],
            first=card.cases[0] if card.error and card.cases else gravest,
            command=command,
            device_title=device_title,
            fonts={weight: b64encode((FONTS / name).read_bytes()).decode() for weight, name in _FONTS.items()},
            tally_words=TALLY_WORDS,
            tones=TONES,
            timeline=timeline_html,
        )
    )


def write_scorecard(folder: Path, card: Scorecard, command: str) -> Path:
    write_atomically(folder / "index.html", scorecard_page(card, command).encode(errors="replace"))
    return folder / "index.html"
