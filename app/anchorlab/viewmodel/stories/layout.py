"""Where windows stand on a 16:9 screen, and how they move when that changes."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.sim.surface_kinds import kind_of, surface_order

WIDTH, HEIGHT = 1280, 720
MARGIN, GAP = 24, 16
TOP, BOTTOM = 52, 616  # above is the title, and below the caption
MOVE_MS = 320
LAB = "lab"

_LARGEST_SCALE, _MOST_GROWTH, _TALLEST = 1.15, 260, 600
_ASIDE_SCALE, _ASIDE_HEIGHT, _ASIDE_VEIL = 0.72, 500, 0.25
_LAB_SIZE = (1232, 400)
_MIDDLE = (TOP + BOTTOM) / 2


class Slot(Struct, frozen=True):
    """A window is laid out at `width` by `height`, and drawn `scale` times as large."""

    centre_x: float
    centre_y: float
    width: int
    height: int
    scale: float
    veil: float = 0.0  # how far it has faded into the backdrop

    @property
    def rectangle(self) -> tuple[float, float, float, float]:
        width, height = self.width * self.scale, self.height * self.scale
        return round(self.centre_x - width / 2), round(self.centre_y - height / 2), width, height


Slots = dict[str, Slot]


def arrange(surfaces: Sequence[str], focus: str) -> Slots:
    """In a row, in a fixed order, so that a window that comes back has its old place."""
    names = sorted(surfaces, key=surface_order)
    if focus == LAB:
        width, height = _LAB_SIZE
        lab = Slot(WIDTH / 2, BOTTOM - height / 2 if names else _MIDDLE, width, height, 1.0)
        return _thumbnails(names, TOP, BOTTOM - height - GAP) | {LAB: lab}
    if focus in names:
        return _spotlight(names, focus)
    if len(names) > 5:
        half = ceil(len(names) / 2)
        return _thumbnails(names[:half], TOP, _MIDDLE - GAP / 2) | _thumbnails(names[half:], _MIDDLE + GAP / 2, BOTTOM)
    return _row(names) if names else {}


def _room(names: Sequence[str]) -> float:
    return WIDTH - 2 * MARGIN - GAP * (len(names) - 1)


def _least(names: Sequence[str]) -> int:
    return sum(kind_of(name).stage_width for name in names)


def _row(names: Sequence[str]) -> Slots:
    """Place the windows side by side, and give spare room to those that can use it."""
    scale = min(_LARGEST_SCALE, _room(names) / _least(names))
    growing = [name for name in names if kind_of(name).grows]
    extra = int(min(_MOST_GROWTH, (_room(names) / scale - _least(names)) / (len(growing) or 1)))
    height = min(round((BOTTOM - TOP) / scale), _TALLEST)
    return _centred(
        {name: Slot(0, _MIDDLE, _least([name]) + extra * (name in growing), height, scale) for name in names}
    )


def _spotlight(names: Sequence[str], focus: str) -> Slots:
    width, scale = kind_of(focus).focused_width, kind_of(focus).focused_scale
    others = _least([name for name in names if name != focus]) or 1
    aside = min(_ASIDE_SCALE, max(0.05, (_room(names) - width * scale) / others))
    slots = {name: Slot(0, _MIDDLE, _least([name]), _ASIDE_HEIGHT, aside, _ASIDE_VEIL) for name in names}
    return _centred(slots | {focus: Slot(0, _MIDDLE, width, round((BOTTOM - TOP) / scale), scale)})


def _thumbnails(names: Sequence[str], top: float, bottom: float) -> Slots:
    height = 400
    scale = max(0.05, min((bottom - top) / height, _room(names) / (_least(names) or 1)))
    return _centred({name: Slot(0, (top + bottom) / 2, _least([name]), height, scale) for name in names})


def _centred(slots: Slots) -> Slots:
    left = (WIDTH - sum(slot.width * slot.scale + GAP for slot in slots.values()) + GAP) / 2
    placed = {}
    for name, slot in slots.items():
        placed[name] = replace(slot, centre_x=left + slot.width * slot.scale / 2)
        left += slot.width * slot.scale + GAP
    return placed


class Glide:
    """Takes windows to their places. Each is laid out once, at its final size, and only its picture moves."""

    def __init__(self) -> None:
        self.slots: Slots = {}
        self.target: Slots = {}
        self._start: Slots = {}
        self._moved_ms = MOVE_MS

    @property
    def moving(self) -> bool:
        return self._moved_ms < MOVE_MS

    def advance(self, target: Slots, duration_ms: int) -> Slots:
        if target != self.target:
            self._start, self.target, self._moved_ms = self.slots, target, 0
        self._moved_ms = min(MOVE_MS, self._moved_ms + duration_ms)
        share = 1 - (1 - self._moved_ms / MOVE_MS) ** 3
        self.slots = {name: _between(self._start.get(name), end, share) for name, end in target.items()}
        return self.slots


def _between(start: Slot | None, end: Slot, share: float) -> Slot:
    if share >= 1:
        return end
    start = start or replace(end, scale=end.scale * 0.92, veil=1.0)
    fitted = start.scale * min(start.width / end.width, start.height / end.height)

    def blend(one: float, other: float) -> float:
        return one + (other - one) * share

    x, y = blend(start.centre_x, end.centre_x), blend(start.centre_y, end.centre_y)
    return Slot(x, y, end.width, end.height, blend(fitted, end.scale), blend(start.veil, end.veil))
