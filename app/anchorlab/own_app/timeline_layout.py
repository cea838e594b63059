"""Where each entry of a run's timeline is drawn: its row, its share of the width, and a label clear of the others."""

from collections.abc import Sequence
from typing import NamedTuple

from anchorlab.own_app.instructions import device_title
from anchorlab.own_app.timeline import Entry

_LANES = ("model", "server", "network", "page")
_CHARACTER_SHARE = 0.008  # of the width, at the narrowest that the timeline is drawn


class Shape(NamedTuple):
    kind: str
    label: str
    left: float  # from 0 to 1
    width: float
    label_place: str  # inside, above or below; empty where there is no room
    label_left: float


class Row(NamedTuple):
    title: str
    shapes: list[Shape]


def timeline_rows(entries: Sequence[Entry]) -> tuple[list[Row], list[tuple[float, str]]]:
    """The rows, and the ruler. What began before time 0 is left out."""
    if all(entry.kind == "request" for entry in entries):
        return [], []
    span_s = max(1.0, *(entry.end_s or 0 for entry in entries))
    devices = list(dict.fromkeys(entry.device for entry in entries if entry.device))
    tracks: dict[tuple[str, str], list[Entry]] = {}
    for entry in sorted(entries, key=lambda each: (["", *devices].index(each.device), _LANES.index(each.lane))):
        shown = [entry] if entry.start_s >= 0 else []
        tracks.setdefault((entry.lane, entry.device), []).extend(shown)
    rows = []
    for (lane, device), track in tracks.items():
        title = f"{device_title(device)} {lane}" if device and len(devices) > 1 else lane
        rows.append(Row(title.capitalize(), _shapes(track, span_s)))
    step_s = next((step for step in (1, 2, 5, 10, 30, 60) if span_s / step <= 9), 600)
    return rows, [(at_s / span_s, f"{at_s} s") for at_s in range(0, int(span_s) + 1, step_s)]


def _shapes(track: list[Entry], span_s: float) -> list[Shape]:
    shapes, free = [], {"above": 0.0, "below": 0.0}
    for entry in sorted(track, key=lambda each: each.start_s):
        left, room = entry.start_s / span_s, len(entry.label) * _CHARACTER_SHARE + 0.012
        width = 0 if entry.kind == "request" else ((entry.end_s or entry.start_s) - entry.start_s) / span_s
        label_left, place = min(left, 1 - room), ""
        if entry.kind != "request" and width >= room:
            place = "inside"
        elif entry.kind != "request":
            place = next((side for side, from_left in free.items() if label_left >= from_left), "")
            if place:
                free[place] = label_left + room
        shapes.append(Shape(entry.kind, entry.label, left, width, place, label_left))
    return shapes
