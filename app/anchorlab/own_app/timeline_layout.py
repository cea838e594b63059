"""Where each entry of a run's timeline is drawn: its row, its share of the width, and a label clear of the others."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from anchorlab.own_app.instructions import device_title
from anchorlab.own_app.timeline import Entry

_LANES = ("model", "server", "network", "page")
_SHORTEST_LIVE_S = 30.0
_CHARACTER_SHARE = 0.008  # of the width, at the narrowest that the timeline is drawn


class Shape(NamedTuple):
    kind: str
    label: str
    left: float  # from 0 to 1
    width: float
    label_place: str  # inside, above or below; empty where there is no room
    label_left: float


class Row(NamedTuple):
    lane: str
    device: str  # empty where there is no need to say
    shapes: list[Shape]

    @property
    def title(self) -> str:
        return f"{device_title(self.device) if self.device else ''} {self.lane}".strip().capitalize()


def timeline_rows(
    entries: Sequence[Entry], window: tuple[float, float] | None = None, character_share: float = _CHARACTER_SHARE
) -> tuple[list[Row], list[tuple[float, str]]]:
    """The rows, and the ruler. `window` is the first second to show and the present one, of a run that goes on."""
    if window is None and all(entry.kind == "request" for entry in entries):
        return [], []
    first_s, now_s = window or (0, max(entry.end_s or 0 for entry in entries))
    span_s = max(_SHORTEST_LIVE_S if window else 1.0, now_s - first_s)
    devices = list(dict.fromkeys(entry.device for entry in entries if entry.device))
    lanes = {("model", ""), *((lane, device) for device in devices for lane in ("network", "page"))}
    lanes |= {("server", "") for entry in entries if entry.lane == "server"}
    rows = []
    for lane, device in sorted(lanes, key=lambda each: (["", *devices].index(each[1]), _LANES.index(each[0]))):
        own = (each for each in entries if (each.lane, each.device) == (lane, device))
        ended = (replace(each, end_s=now_s) if each.end_s is None else each for each in own)
        shown = [each for each in ended if (each.start_s if each.kind == "request" else each.end_s or 0) >= first_s]
        rows.append(Row(lane, device if len(devices) > 1 else "", _shapes(shown, first_s, span_s, character_share)))
    step_s = next((step for step in (1, 2, 5, 10, 30, 60) if span_s / step <= 9), 600)
    ticks = range(math.ceil(first_s / step_s) * step_s, int(first_s + span_s) + 1, step_s)
    return rows, [((at_s - first_s) / span_s, f"{at_s} s") for at_s in ticks]


def _shapes(track: list[Entry], first_s: float, span_s: float, character_share: float) -> list[Shape]:
    shapes, free = [], {"above": 0.0, "below": 0.0}
    for entry in sorted(track, key=lambda each: each.start_s):
        left, room = max(0.0, entry.start_s - first_s) / span_s, (len(entry.label) + 2) * character_share
        width = 0 if entry.kind == "request" else max(0.0, ((entry.end_s or 0) - first_s) / span_s - left)
        label_left, place = min(left, 1 - room), ""
        if width >= room:
            place = "inside"
        elif entry.kind != "request":
            place = next((side for side, from_left in free.items() if label_left >= from_left), "")
            if place:
                free[place] = label_left + room
        shapes.append(Shape(entry.kind, f"{entry.label} {entry.answer}".strip(), left, width, place, label_left))
    return sorted(shapes, key=lambda shape: shape.kind != "request")  # requests lie under the rest
