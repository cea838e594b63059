"""The wire protocol: the platform's frames as JSON, and the three that only a real socket needs."""

import json
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from anchorlab.protocol import frames, limits, refusals
from anchorlab.protocol.batches import batches
from anchorlab.protocol.events import Frame
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Record

VERSION = 1
WIRE_PATH = f"/v{VERSION}/wire"
LARGEST_COUNT = 2**53
T = TypeVar("T")


class Clock(Frame, frozen=True, tag="clock"):
    """The lab's time, sent when its pace changes and every two seconds. `speed` is 0 while it is paused."""

    now_ms: int
    speed: float


class Hello(Frame, frozen=True, tag="hello"):
    """The first frame of a connection: the surface that it speaks for."""

    version: int
    surface: str
    now_ms: int
    speed: float
    features: tuple[str, ...] = ()  # those that a client may ask for


class Records(Frame, frozen=True, tag="records"):
    """Memory records that do not fit in the snapshot or page that comes next."""

    records: list[Record]


FromGateway = Hello | Clock | Records | frames.ToSurface
_TO_RUNTIME = msgspec.json.Decoder(frames.ToRuntime)


def pieces_of(excerpt: frames.Excerpt) -> list[Frame]:
    """Cut a snapshot or a page so that a WebSocket client takes it, however many facts it has."""
    *ahead, last = batches(excerpt.records)
    return [*map(Records, ahead), replace(excerpt, records=last)]


def _request_id_in(data: bytes) -> str:
    """Find the request id in a frame that could not be decoded.

    The standard library's reader also takes a frame with half a surrogate pair in it, which msgspec refuses.
    """
    try:
        request_id: str = json.loads(data.decode(errors="surrogateescape"))["request_id"].encode().decode()
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return ""  # it has none, or none that could be sent back
    return request_id


class BadFrame(Exception):
    """A frame that is not let in. `answer` tells its sender why."""

    def __init__(self, refusal: Refusal, data: bytes) -> None:
        super().__init__(refusal.message)
        self.answer = frames.Error(_request_id_in(data)[: limits.NAME_CHARACTERS], refusal)


def _malformed(why: str, data: bytes) -> BadFrame:
    return BadFrame(replace(refusals.MALFORMED, message=f"{refusals.MALFORMED.message} {why[:200]}"), data)


def decode(decoder: "msgspec.json.Decoder[T]", data: bytes) -> T:
    if len(data) > limits.FRAME_BYTES:
        raise BadFrame(refusals.FRAME_TOO_LARGE, data)
    try:
        return decoder.decode(data)
    except (ValueError, RecursionError) as error:
        raise _malformed(str(error), data) from None


def decode_request(data: bytes) -> frames.ToRuntime:
    """A frame that a client may send, or `BadFrame`."""
    frame: frames.ToRuntime = decode(_TO_RUNTIME, data)
    for name, value in asdict(frame).items():
        numbers = value if isinstance(value, tuple) else (value,)
        if any(isinstance(number, int) and not 0 <= number <= LARGEST_COUNT for number in numbers):
            raise _malformed(f"`{name}` must be from 0 to 2^53.", data)
    if isinstance(frame, frames.Request) and not 0 < len(frame.request_id) <= limits.NAME_CHARACTERS:
        raise _malformed(f"`request_id` must have 1 to {limits.NAME_CHARACTERS} characters.", data)
    if isinstance(frame, frames.Say) and frame.script is not None:
        raise _malformed("`script` is for scenarios: it could make the agent fail.", data)
    if isinstance(frame, frames.PictureChunk) and len(frame.data) > limits.CHUNK_BYTES:
        raise _malformed(f"A chunk holds at most {limits.CHUNK_BYTES:,} bytes.", data)
    named = frame.pictures if isinstance(frame, frames.Say) else ()
    if any(
        not 0 <= number <= LARGEST_COUNT for each in named for number in (each.size, each.width, each.height, each.at)
    ):
        raise _malformed("A picture's numbers must be from 0 to 2^53.", data)
    return frame


def schema() -> dict[str, Any]:
    (sent, received), definitions = msgspec.json.schema_components([frames.ToRuntime, FromGateway])
    del definitions["Say"]["properties"]["script"], definitions["Script"], definitions["Tool"], definitions["FollowUp"]
    definitions = msgspec.json.decode(msgspec.json.encode(definitions))  # a default that is a tuple becomes a list
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Anchor Lab wire protocol, version {VERSION}",
        "anyOf": [{"$ref": "#/$defs/FromClient"}, {"$ref": "#/$defs/FromGateway"}],
        "$defs": {"FromClient": sent, "FromGateway": received, **definitions},
    }
