"""What the model, the network and each page did in a run, on real time."""

import time
from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Lane = Literal["model", "server", "network", "page"]
# `work` is words being written or shown, `missing` words that should have been, and `request` one through the relay.
Kind = Literal["work", "fault", "missing", "event", "good", "bad", "request"]
_MOST_ENTRIES = 20_000


class Entry(Struct):
    lane: Lane
    device: str  # empty in the lanes of the model and the server
    kind: Kind
    label: str
    start_s: float
    end_s: float | None  # None while it lasts; the same as its start for an instant
    answer: str = ""  # to a request: its status, and how it ended unless it ended well


class Timeline:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.listener: Callable[[Entry], object] = lambda entry: None  # hears of each new entry
        self._began_s = time.monotonic()

    @property
    def now_s(self) -> float:
        return round(time.monotonic() - self._began_s, 3)

    @property
    def origin_s(self) -> float:
        """Just before the first thing that a person or the model did: what comes earlier is only the page loading."""
        return max(0.0, min((each.start_s for each in self.entries if each.kind != "request"), default=0) - 0.3)

    def from_origin(self) -> list[Entry]:
        """The entries with their times counted from the origin, and an end for those that still last."""
        origin_s, now_s = self.origin_s, self.now_s
        times = ((each.start_s, now_s if each.end_s is None else each.end_s) for each in self.entries)
        return [
            replace(each, start_s=round(start_s - origin_s, 3), end_s=round(end_s - origin_s, 3))
            for each, (start_s, end_s) in zip(self.entries, times, strict=True)
        ]

    def begin(self, lane: Lane, device: str, kind: Kind, label: str) -> Entry:
        return self._add(Entry(lane, device, kind, label, self.now_s, None))

    def mark(self, lane: Lane, device: str, kind: Kind, label: str) -> Entry:
        now_s = self.now_s
        return self._add(Entry(lane, device, kind, label, now_s, now_s))

    def end(self, entry: Entry) -> None:
        if entry.end_s is None:
            entry.end_s = self.now_s

    def _add(self, entry: Entry) -> Entry:
        if len(self.entries) >= _MOST_ENTRIES:
            del self.entries[: _MOST_ENTRIES // 10]
        self.entries.append(entry)
        self.listener(entry)
        return entry
