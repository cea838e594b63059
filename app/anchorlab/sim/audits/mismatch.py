"""How a rule says that the world did something other than what it must."""

from typing import Any

from msgspec import Struct

from anchorlab.protocol.events import Frame, name_of

_SHOWN_CHARACTERS = 160


class Mismatch(Exception):
    def __init__(self, invariant: str, node: str, happened: str, should: str) -> None:
        super().__init__(happened)
        self.invariant, self.node, self.happened, self.should = invariant, node, happened, should


def require_equal(invariant: str, node: str, what: str, actual: object, expected: object) -> None:
    if actual != expected:
        path, actual, expected = _innermost_difference(actual, expected)
        subject = f"{'.'.join(path)} of {what}" if path else what
        raise Mismatch(invariant, node, f"{subject} is {shown(actual)}", f"it should be {shown(expected)}")


def shown(value: object) -> str:
    if isinstance(value, Frame):
        return f"`{name_of(type(value))}`"
    if isinstance(value, list) and value and isinstance(value[0], Frame):
        return ", ".join(map(shown, value))
    text = "nothing" if value is None or value == [] else repr(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def _innermost_difference(actual: Any, expected: Any) -> tuple[list[str], object, object]:
    path: list[str] = []
    while type(actual) is type(expected):
        if isinstance(actual, Struct):
            pairs = [(name, getattr(actual, name), getattr(expected, name)) for name in actual.__struct_fields__]
        elif isinstance(actual, dict):
            pairs = [(str(key), actual.get(key), expected.get(key)) for key in actual | expected]
        elif isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
            pairs = [(str(index), actual[index], expected[index]) for index in range(len(actual))]
        else:
            break
        if not (different := [pair for pair in pairs if pair[1] != pair[2]]):
            break
        name, actual, expected = different[0]
        path.append(name)
    return path, actual, expected
