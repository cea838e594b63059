"""Reaching a value deep inside frozen structs, tuples and dicts."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

T = TypeVar("T")
Address = tuple[str | int, ...]


def value_at(value: Any, address: Address) -> Any:
    for name in address:
        value = getattr(value, str(name)) if isinstance(value, Struct) else value[name]
    return value


def replaced_at(value: T, address: Address, new: Any) -> T:
    """A copy of `value` with `new` at the address."""
    if not address:
        return new  # type: ignore[no-any-return]
    name, whole = address[0], value
    inner = replaced_at(value_at(whole, (name,)), address[1:], new) if address[1:] else new
    changed: Any
    if isinstance(whole, Struct):
        changed = replace(whole, **{str(name): inner})
    elif isinstance(whole, tuple):
        changed = tuple(inner if index == name else item for index, item in enumerate(whole))
    else:
        assert isinstance(whole, dict)
        changed = whole | {name: inner}
    return changed  # type: ignore[no-any-return]


def find(value: Any, is_wanted: Callable[[Any], bool], at: Address = ()) -> Iterator[tuple[Address, Any]]:
    """Every wanted value inside, with its address."""
    if is_wanted(value):
        yield at, value
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            yield from find(getattr(value, name), is_wanted, (*at, name))
    elif isinstance(value, tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from find(item, is_wanted, (*at, key))
