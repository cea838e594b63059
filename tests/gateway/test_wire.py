import json
from contextlib import suppress
from pathlib import Path

import jsonschema
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anchorlab.gateway.wire import codec
from anchorlab.protocol import frames, limits
from anchorlab.protocol.content import Picture
from anchorlab.sim.actions import Connect, Transmit
from anchorlab.sim.world import World

SEEDED = settings(derandomize=True, max_examples=300, deadline=None, database=None)
COUNTS = st.integers(0, codec.LARGEST_COUNT)
NAMES = st.sampled_from(["mira", "trip", ""]) | st.text(max_size=8)
FIELDS = {
    "request_id": st.text(min_size=1, max_size=8),
    "cursor": st.none() | st.tuples(COUNTS, COUNTS),
    "keep": st.sampled_from(["local", "remote"]),
    "script": st.none(),
    "data": st.binary(max_size=8),
    "spoken": st.booleans(),
    "untitled": st.booleans(),
    "pictures": st.lists(
        st.builds(Picture, NAMES, st.just("image/png"), st.integers(0, 8), COUNTS, COUNTS), max_size=2
    ).map(tuple),
}
REQUESTS = st.one_of(
    st.builds(
        kind,
        **{
            field.name: FIELDS.get(field.name, st.integers(0, 3) | COUNTS if field.type is int else NAMES)
            for field in msgspec.structs.fields(kind)
        },
    )
    for kind in frames.ToRuntime.__args__
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=300),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)
FROM_CLIENT = jsonschema.Draft202012Validator(codec.schema() | {"anyOf": [{"$ref": "#/$defs/FromClient"}]})


@st.composite
def damaged(draw):
    fields = msgspec.to_builtins(draw(REQUESTS))
    name = draw(st.sampled_from([*fields, "script", "cursor"]))
    data = json.dumps(fields | {name: draw(JUNK)}).encode()
    at = draw(st.integers(0, len(data)))
    return draw(st.sampled_from([data, data[:at], data[:at] + draw(st.binary(max_size=4)) + data[at + 1 :]]))


@SEEDED
@given(REQUESTS)
def test_a_request_survives_the_wire_and_fits_the_schema(request):
    data = msgspec.json.encode(request)
    assert codec.decode_request(data) == request
    FROM_CLIENT.validate(json.loads(data))


@SEEDED
@given(damaged() | st.binary())
def test_any_bytes_give_a_request_or_a_typed_error(data):
    try:
        request = codec.decode_request(data)
    except codec.BadFrame as bad:
        answer = msgspec.json.decode(msgspec.json.encode(bad.answer), type=frames.Error)
        assert answer.refusal.code == "invalid_argument"
    else:
        assert codec.decode_request(msgspec.json.encode(request)) == request


@settings(SEEDED, max_examples=150)
@given(st.lists(REQUESTS.map(msgspec.json.encode) | damaged(), max_size=12))
def test_nothing_that_the_decoder_lets_in_harms_the_world(messages):
    world = World()
    world.apply(Connect("web-app1"))
    world.apply(Transmit("web-app1", frames.Open("first", "mira", "trip", number=1)))
    for data in messages:
        with suppress(codec.BadFrame):
            world.apply(Transmit("web-app1", codec.decode_request(data)))
    world.clock.run(world.clock.now_ms + 5_000)
    assert world.monitor.violations == []


@pytest.mark.parametrize(
    ("data", "reason", "request_id"),
    [
        (b'{"type": "cut", "link": "desktop"}', "malformed", ""),
        (b'{"type": "replicate", "request_id": "r", "key": "k", "version": 1}', "malformed", "r"),
        (
            b'{"type": "say", "request_id": "r", "number": 1, "text": "a", "script": {"fail_after": 0}}',
            "malformed",
            "r",
        ),
        (b'{"type": "close", "request_id": "r", "number": 9223372036854775808}', "malformed", "r"),
        (b'{"type": "list", "request_id": "\\ud800"}', "malformed", ""),
        (b'{"type": "list", "request_id": "\xff"}', "malformed", ""),
        (b'{"type": "say", "text": "half a pair \\ud83d", "request_id": "r", "number": 1}', "malformed", "r"),
        (b'{"type": "chunk", "picture_id": "p", "index": 0, "data": "' + b"AAAA" * 50_000 + b'"}', "malformed", ""),
        (b'{"type": "ping", "x": ' + b"[" * 200_000, "malformed", ""),
        (b'{"type": "say", "request_id": "r", "text": "' + b"x" * limits.FRAME_BYTES + b'"}', "frame_too_large", "r"),
    ],
    ids=[
        "fault",
        "realm",
        "script",
        "huge number",
        "surrogate",
        "not utf-8",
        "surrogate in a say",
        "long chunk",
        "deep",
        "large",
    ],
)
def test_what_is_not_let_in(data, reason, request_id):
    with pytest.raises(codec.BadFrame) as raised:
        codec.decode_request(data)
    assert (raised.value.answer.refusal.reason, raised.value.answer.request_id) == (reason, request_id)


def test_the_documented_schema_is_the_generated_one():
    assert json.loads((Path(__file__).parents[2] / "docs/wire.schema.json").read_text()) == codec.schema()
