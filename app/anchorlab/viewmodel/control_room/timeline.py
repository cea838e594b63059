"""The stretch of time that the timeline shows, and what is worth drawing in it at that scale."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from anchorlab.clock import clock_text
from anchorlab.viewmodel.control_room.event_log import Mark, Span, at

USUAL_SPAN_MS = 12_000
SHORTEST_SPAN_MS = 60
LINGER_MS = 2_000  # an idle run stops scrolling, so that what last happened stays in view
_HEADROOM = 0.08
_RULER_STEPS_MS = (10, 20, 50, 100, 200, 500, *(s * 1000 for s in (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)))


class Viewport:
    def __init__(self, start_ms: int) -> None:
        self.first_ms = self.last_ms = start_ms  # of the whole run
        self.left_ms, self.span_ms = float(start_ms), float(USUAL_SPAN_MS)
        self.follows = True

    @property
    def right_ms(self) -> float:
        return self.left_ms + self.span_ms

    @property
    def latest_left_ms(self) -> float:
        return max(self.first_ms, self.last_ms - self.span_ms * (1 - _HEADROOM))

    def extend(self, first_ms: int, now_ms: int, last_mark_ms: int) -> None:
        self.first_ms, self.last_ms = first_ms, now_ms
        if self.follows:
            self.left_ms = max(first_ms, min(now_ms, last_mark_ms + LINGER_MS) - self.span_ms * (1 - _HEADROOM))

    def move_to(self, left_ms: float) -> None:
        self.left_ms = min(max(left_ms, self.first_ms), self.latest_left_ms)
        self.follows = False

    def zoom(self, factor: float, about_ms: float) -> None:
        longest_ms = max(USUAL_SPAN_MS * 2, (self.last_ms - self.first_ms) / (1 - _HEADROOM))
        span_ms, follows = min(max(self.span_ms * factor, SHORTEST_SPAN_MS), longest_ms), self.follows
        left_ms, self.span_ms = about_ms - (about_ms - self.left_ms) * span_ms / self.span_ms, span_ms
        self.move_to(left_ms)
        self.follows = follows

    def reveal(self, at_ms: int) -> None:
        self.follows = False
        if not self.left_ms <= at_ms <= self.right_ms:
            self.move_to(at_ms - self.span_ms / 2)

    def ruler(self, most: int) -> list[tuple[int, str]]:
        hours_ms = 3_600_000 * (int(self.span_ms / most) // 3_600_000 + 1)
        step_ms = next((step for step in _RULER_STEPS_MS if self.span_ms / step <= most), hours_ms)
        times = range(-int(-self.left_ms // step_ms) * step_ms, int(self.right_ms) + 1, step_ms)
        return [(at_ms, clock_text(at_ms)[3:] if step_ms < 1000 else clock_text(at_ms, exact=False)) for at_ms in times]


def marks_in(track: Sequence[Mark], left_ms: float, right_ms: float, apart_ms: float) -> Iterator[Mark]:
    """Choose the marks to draw.

    One for each slot of `apart_ms`, a coloured one if there is, so the cost follows the width and not the run.
    """
    index, end = bisect_left(track, left_ms // apart_ms * apart_ms, key=at), bisect_left(track, right_ms + 1, key=at)
    while index < end:
        following = bisect_left(track, (track[index].at_ms // apart_ms + 1) * apart_ms, index + 1, end, key=at)
        yield next((mark for mark in track[index : min(following, index + 4)] if mark.tone != "muted"), track[index])
        index = following


def stacked(spans: Iterable[Span]) -> list[tuple[Span, int, int]]:
    """Give spans that overlap a row each: the span, its row, and how many rows its group shares the lane among."""
    placed: list[tuple[Span, int, int]] = []
    group: list[tuple[Span, int]] = []
    ends_ms: list[int] = []  # of each row's last span
    for span in sorted(spans, key=at):
        if all(end_ms < span.at_ms for end_ms in ends_ms):
            placed += [(*each, len(ends_ms)) for each in group]
            group, ends_ms = [], []
        row = next((row for row, end_ms in enumerate(ends_ms) if end_ms < span.at_ms), len(ends_ms))
        ends_ms[row : row + 1] = [span.end_ms or span.at_ms]
        group.append((span, row))
    return placed + [(*each, len(ends_ms)) for each in group]


def spans_in(track: Sequence[Span], left_ms: float, right_ms: float, apart_ms: float) -> Iterator[Span]:
    index, end = max(0, bisect_left(track, left_ms, key=at) - 1), bisect_left(track, right_ms + 1, key=at)
    while index < end:
        span = track[index]
        if span.end_ms is None or span.end_ms >= left_ms:
            yield span
        # The last to start in a slot may be a long one.
        following = bisect_left(track, (span.at_ms // apart_ms + 1) * apart_ms, index + 1, end, key=at)
        index = max(index + 1, following - 1)
