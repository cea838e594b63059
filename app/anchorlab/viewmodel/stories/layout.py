"""Where devices stand on a stage of each shape, and how they move when that changes."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.sim.surface_kinds import kind_of, surface_order

MOVE_MS = 640
LAB = "lab"
UNLIT = 0.46  # the presence at which a device is all there, and its screen is still dark
LABEL_PX = 46  # the room for a device's name

_MARGIN, _GAP = 44, 56
_LARGEST_SCALE = 2.6
_ROW_SHARE = 0.97  # of the height, so that `focus` has room to enlarge even a phone
_ASIDE_DIM = 0.3
_MOST_IN_A_ROW = 5


class Canvas(NamedTuple):
    """A stage's size and its bands from top to bottom, in pixels of a full-size clip."""

    width: int
    height: int
    top: int  # of the devices
    floor: int  # that they stand on
    lane: int  # where the thread runs
    caption_top: int
    aside_share: float  # how large the other devices are beside the one in focus
    is_close: bool  # it is too narrow for a legible row, so the focus follows the action


ASPECTS = {
    "16:9": Canvas(1920, 1080, 146, 830, 880, 922, 0.62, is_close=False),
    "9:16": Canvas(1080, 1920, 190, 1262, 1320, 1650, 0.0, is_close=True),
    "1:1": Canvas(1080, 1080, 150, 826, 876, 916, 0.36, is_close=True),
}
WIDE = ASPECTS["16:9"]


class Shape(NamedTuple):
    """A device's proportions, in the units of its window."""

    screen: tuple[int, int]
    close_screen: tuple[int, int]  # on a narrow stage
    bezel: int
    overhang: int  # of its base, on each side
    foot: int  # the height of its base
    corner: int  # of the screen


SHAPES = {
    "laptop": Shape((590, 420), (450, 400), 11, 30, 15, 9),
    "display": Shape((330, 440), (350, 440), 12, 0, 36, 18),
    "phone": Shape((264, 540), (300, 512), 8, 0, 0, 34),
    "pane": Shape((1232, 400), (1232, 400), 0, 0, 0, 10),  # the control room
}


def shape_name(name: str) -> str:
    return "pane" if name == LAB else kind_of(name).device


class Slot(Struct, frozen=True):
    """A device's place on the stage. A window is laid out at `width` by `height`, and drawn `scale` times as large."""

    centre_x: float
    centre_y: float
    width: int
    height: int
    scale: float
    dim: float = 0.0
    presence: float = 1.0  # it rises from 0 as the device arrives

    @property
    def rectangle(self) -> tuple[float, float, float, float]:
        """The screen's left, top, width and height."""
        width, height = self.width * self.scale, self.height * self.scale
        return self.centre_x - width / 2, self.centre_y - height / 2, width, height


Slots = dict[str, Slot]


def outline_of(name: str, slot: Slot) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of the whole device."""
    shape, (left, top, width, height) = SHAPES[shape_name(name)], slot.rectangle
    side, bezel = (shape.bezel + shape.overhang) * slot.scale, shape.bezel * slot.scale
    return left - side, top - bezel, left + width + side, top + height + bezel + shape.foot * slot.scale


def arrange(surfaces: Sequence[str], focus: str, canvas: Canvas = WIDE) -> Slots:
    """Give each device its place. The order is fixed, so that a device that comes back has its old one."""
    names = sorted(surfaces, key=surface_order)
    top, floor, bottom = canvas.top, canvas.floor, canvas.caption_top
    if focus == LAB:
        return _over_the_lab(names, canvas)
    if not names:
        return {}
    if canvas.is_close and focus not in names:
        focus = names[0]
    others = [name for name in names if name != focus]
    if not canvas.aside_share:  # the others stand below the thread
        if not others:
            return _row(names, canvas, top, bottom - 130, centred=True)
        return _row([focus], canvas, top, floor, centred=True) | _row(others, canvas, canvas.lane + 56, bottom - 54)
    if focus in names and others:
        return _row(names, canvas, top, floor, focus=focus)
    if len(names) > _MOST_IN_A_ROW:
        half, middle = (len(names) + 1) // 2, (top + floor) / 2
        return _row(names[:half], canvas, top, middle - LABEL_PX) | _row(names[half:], canvas, middle + LABEL_PX, floor)
    return _row(names, canvas, floor - (floor - top) * _ROW_SHARE, floor)


def _over_the_lab(names: Sequence[str], canvas: Canvas) -> Slots:
    bottom = canvas.caption_top - 6
    lab = _row([LAB], canvas, canvas.top + 170 if names else canvas.top, bottom, centred=not names)
    above = lab[LAB].rectangle[1] - 24
    return (_row(names, canvas, canvas.top - 40, above) if names else {}) | lab


def _screen(name: str, canvas: Canvas) -> tuple[int, int]:
    shape = SHAPES[shape_name(name)]
    return shape.close_screen if canvas.is_close else shape.screen


def _extent(name: str, canvas: Canvas) -> tuple[float, float]:
    left, top, right, bottom = outline_of(name, Slot(0, 0, *_screen(name, canvas), 1))
    return right - left, bottom - top


def _row(
    names: Sequence[str], canvas: Canvas, top: float, floor: float, *, focus: str = "", centred: bool = False
) -> Slots:
    """Stand devices side by side, as large as they fit. The one in `focus` is served first."""
    extents = {name: _extent(name, canvas) for name in names}
    is_tight = canvas.is_close and (bool(focus) or len(names) == 1)
    gap = min(_GAP / 2 if is_tight else _GAP, canvas.width / 8 / len(names))
    room = canvas.width - (_MARGIN // 2 if is_tight else 2 * _MARGIN) - gap * (len(names) - 1)
    scales = {name: min(_LARGEST_SCALE, (floor - top) / height) for name, (_width, height) in extents.items()}
    sharing = [name for name in names if name != focus]
    if focus:
        scales[focus] = min(scales[focus], room * 0.76 / extents[focus][0])
        room -= extents[focus][0] * scales[focus]
        scales |= {name: scales[name] * canvas.aside_share for name in sharing}
    for name in sorted(sharing, key=scales.__getitem__):  # one that its height limits leaves room to the rest
        scales[name] = min(scales[name], room / sum(extents[other][0] for other in sharing))
        room -= extents[name][0] * scales[name]
        sharing.remove(name)
    left = (canvas.width - sum(extents[name][0] * scales[name] + gap for name in names) + gap) / 2
    slots = {}
    for name in names:
        (width, height), scale = extents[name], scales[name]
        foot = (floor + top + height * scale) / 2 if centred else floor
        centre_y = foot - (height + SHAPES[shape_name(name)].foot) * scale / 2
        dim = _ASIDE_DIM if focus and name != focus else 0.0
        slots[name] = Slot(left + width * scale / 2, centre_y, *_screen(name, canvas), scale, dim)
        left += width * scale + gap
    return slots


class Glide:
    """Takes devices to their places. A window keeps its layout, and only its picture moves."""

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
        share = self._moved_ms / MOVE_MS
        self.slots = {name: _between(self._start.get(name), end, share) for name, end in target.items()}
        return self.slots


def eased(share: float) -> float:
    """Start briskly and come to rest gently."""
    return 1 - (1 - share) ** 3


def _between(start: Slot | None, end: Slot, share: float) -> Slot:
    if share >= 1:
        return end
    start = start or replace(end, centre_y=end.centre_y + 48, presence=0.0)

    def blend(one: float, other: float) -> float:
        return one + (other - one) * eased(share)

    return replace(
        end,
        centre_x=blend(start.centre_x, end.centre_x),
        centre_y=blend(start.centre_y, end.centre_y),
        scale=blend(start.scale, end.scale),
        dim=blend(start.dim, end.dim),
        presence=start.presence + (end.presence - start.presence) * share,
    )
