"""The names by which scenarios and faults refer to frames."""

from functools import cache

from anchorlab.protocol import frames, realm_frames
from anchorlab.protocol.events import EVENT_TYPES, Event, Frame, name_of

_FRAME_TYPES = (
    *frames.ToRuntime.__args__,
    *frames.ToSurface.__args__,
    realm_frames.Append,
    realm_frames.Replicate,
    realm_frames.MemoryNotice,
    realm_frames.Erase,
)
EVENT_NAMES = tuple(EVENT_TYPES)
REALM_FRAME_NAMES = (
    "replicate",
    "append",
    "ack",
    "memory",
    "history",
    "page",
    "erase",
    "chunk",
    "wanted",
    "fetch",
    "fetched",
    "search",
    "found",
    "ping",
    "pong",
)
FRAME_NAMES = ("event", *dict.fromkeys(name_of(kind) for kind in _FRAME_TYPES))


@cache
def names_of(kind: type[Frame]) -> tuple[str, ...]:
    return (name_of(kind), "event") if issubclass(kind, Event) else (name_of(kind),)
