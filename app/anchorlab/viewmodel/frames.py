"""The table of frames, for the simulator and a real app alike: its rows, their filter and their export."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.spreadsheet import csv_bytes

TimeText = Callable[[int], str]
REQUESTS = "*"  # in place of a name: every request and answer, and whatever was lost


class FrameRow(Struct, gc=False):
    """A frame that went from one node to another, or something that happened on one."""

    at_ms: int
    source: str
    target: str
    name: str
    detail: str = ""
    tone: str = "text"
    item: object = None  # what it was made from
    answer: str = ""  # for a request, what came back; for an answer, what it answers
    took_ms: int | None = None  # from the request to its answer
    partner: int | None = None  # the index of the row with its answer or its request


class FrameFilter(NamedTuple):
    """An empty field lets everything through."""

    search: str = ""
    name: str = ""
    node: str = ""

    def indexes(self, rows: Sequence[FrameRow], start: int = 0) -> list[int]:
        """Return the indexes of the rows, from `start` on, that match the search, the name and the node."""
        found = list(range(start, len(rows)))
        if self.name == REQUESTS:
            found = [at for at in found if rows[at].answer]
        elif self.name:
            found = [at for at in found if rows[at].name == self.name]
        if self.node:
            found = [at for at in found if self.node in (rows[at].source, rows[at].target)]
        for word in self.search.casefold().split():
            found = [at for at in found if word in _searched(rows[at])]
        return found


def _searched(row: FrameRow) -> str:
    return f"{row.source} {row.target} {row.name} {row.detail} {row.answer}".casefold()


def frames_csv(rows: Iterable[FrameRow], time_text: TimeText, look: Look) -> bytes:
    _ = look.gettext
    titles = _("Time"), _("From"), _("To"), _("Message"), _("Details"), _("Answer"), _("Took (ms)")
    cells = ((time_text(r.at_ms), r.source, r.target, r.name, r.detail, r.answer, r.took_ms) for r in rows)
    return csv_bytes([titles, *cells])
