"""One instant of the stage, apart from what is in the windows. Lengths are in the canvas's pixels."""

from msgspec import Struct

from anchorlab.viewmodel.stories.layout import WIDE, Canvas, Slot
from anchorlab.viewmodel.view import Badge

Point = tuple[float, float]


class Device(Struct, frozen=True):
    slot: Slot
    label: str
    tone: str  # of its conversation
    glow: float  # 1 where the action is
    is_label_below: bool = False


class Strand(Struct, frozen=True):
    """The part of a conversation's thread that runs from one device to the conversation's name."""

    port: Point
    hub: Point
    tone: str
    grown: float  # the share of its length that is there
    broken: float  # 1 when it has come apart
    cause: str  # such as "Offline"


class Hub(Struct, frozen=True):
    at: Point
    text: str
    tone: str
    opacity: float


class Pulse(Struct, frozen=True):
    """A message on its way along a device's strand."""

    surface: str
    inwards: bool  # from the device
    share: float


class Touch(Struct, frozen=True):
    at: Point
    share: float  # the finger comes down until 1, and its ripple spreads until 2


class Words(Struct, frozen=True):
    text: str = ""
    detail: str = ""
    opacity: float = 0.0


class Slide(Struct, frozen=True):
    canvas: Canvas = WIDE
    devices: dict[str, Device] = {}
    strands: dict[str, Strand] = {}
    hubs: tuple[Hub, ...] = ()
    pulses: tuple[Pulse, ...] = ()
    touch: Touch | None = None
    title: str = ""
    clock: str = ""
    troubles: tuple[Badge, ...] = ()
    caption: Words = Words()
    later: Words = Words()
    card: Words = Words()
