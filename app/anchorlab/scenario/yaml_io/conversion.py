"""Converts YAML nodes into the types that their fields declare, and collects every mistake on the way."""

import gc
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, NoReturn, TypeVar

from msgspec import inspect

from anchorlab.pictures import PictureFile
from anchorlab.scenario import format
from anchorlab.scenario.format import ScenarioError, Wait
from anchorlab.scenario.yaml_io.errors import Mistakes, PastLimit
from anchorlab.scenario.yaml_io.nodes import Node, Source
from anchorlab.scenario.yaml_io.scalars import Scalars, normal_name
from anchorlab.sim.actions import Say

T = TypeVar("T")
BAD: Any = object()  # stands for a value whose mistakes have been noted
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
EXPANDED_CHARACTERS = 2 * format.FILE_BYTES
_PAIR_CHARACTERS = 4  # the least that a pair takes in a file, beside its key
_MERGED_CHARACTERS = 12  # for each merged key and value, which cost more to read


@cache
def fields_of(kind: type) -> dict[str, inspect.Field]:
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return {field.encode_name: field for field in info.fields}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would double the time that a large file takes and find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def items_in(node: Node) -> list[Node]:
    """Return a list's items. One value stands for a list of one, and a blank for an empty list."""
    if node.items is not None and not node.is_mapping:
        return node.items
    return [] if node.is_blank else [node]


class Converter:
    """Converts one file. A subclass gives some lists, structs and annotated fields a syntax of their own."""

    def __init__(self, source: Source, scalars: Scalars) -> None:
        self.source, self._scalars = source, scalars
        self._values: dict[tuple[int, int], Any] = {}  # by node, so that an alias costs nothing when it is used again
        self._characters = 0
        self._mistakes = Mistakes()

    @_collector_paused()
    def read(self, convert: Callable[[Node], T]) -> T:
        """Convert the whole file, and raise all the mistakes that were met on the way."""
        value: T = BAD
        with suppress(PastLimit):
            if root := self.source.compose_what_it_can(self._mistakes):
                value = self._attempt(convert, root)
        self._mistakes.raise_all()
        return value

    def struct(self, node: Node, kind: type, what: str) -> Any:
        values = self._fields(node, kind, what)
        return BAD if any(value is BAD for value in values.values()) else kind(**values)

    def _fields(self, node: Node, kind: type, what: str) -> dict[str, Any]:
        fields, values = fields_of(kind), {}
        misspelt = False
        if node.is_mapping:
            for name, (key, value) in self._pairs_of(node, normal_name).items():
                if name in fields:
                    values[fields[name].name] = self._value(value, fields[name].type)
                else:
                    values[name] = self._attempt(self._scalars.unknown, key, f"{what} has no field", fields)
                    misspelt = True
        elif not node.is_blank or next(iter(fields.values())).required:
            first = fields[
                "until" if kind is Wait and not node.text[:1].isdigit() and node.text[:1] != "." else next(iter(fields))
            ]
            values[first.name] = self._value(node, first.type)
            misspelt = values[first.name] is BAD
        for name, field in fields.items():
            required = field.required or (kind is Say and name == "text" and "attach" not in values)
            if required and field.name not in values and not misspelt:  # else that is the same mistake
                self._note(node.line, f"{what} needs `{name}`")
                values[field.name] = BAD
        return values

    def _attempt(self, convert: Callable[..., Any], *arguments: object) -> Any:
        try:
            return convert(*arguments)
        except ScenarioError as error:
            self._mistakes.note(error)
            return BAD

    def _note(self, line: int, cause: str) -> None:
        self._mistakes.note(ScenarioError(self.source.path, line, cause))

    def _count(self, node: Node, extra: int = 0) -> None:
        """An alias of a text, and `<<`, are read again at each use."""
        self._characters += len(node.text) + extra
        if self._characters > EXPANDED_CHARACTERS:
            self._fail_expanded(node)

    def _fail_expanded(self, node: Node) -> NoReturn:
        limit = f"{EXPANDED_CHARACTERS // 10**6} MB"
        self.source.give_up(node.line, f"with its aliases written out, the text is past the limit of {limit}")

    def _pairs_of(self, node: Node, normal: Callable[[str], str]) -> dict[str, tuple[Node, Node]]:
        assert node.items is not None
        own: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key, value in zip(node.items[::2], node.items[1::2], strict=True):
            self._count(key, _PAIR_CHARACTERS)
            if key.items is not None:
                self.source.needs_quotes(key.line, "a name was expected before “:”")
            if key.plain and key.text == "<<":
                for other in reversed([value] if value.is_mapping else value.items or [value]):
                    if not other.is_mapping or any(item.text == "<<" for item in (other.items or [])[::2]):
                        self.source.fail(key.line, "“<<” takes a mapping that has no “<<” of its own")
                    self._count(key, _MERGED_CHARACTERS * len(other.items or ()))
                    merged |= self._pairs_of(other, normal)
            elif own.setdefault(normal(key.text), (key, value))[0] is not key:
                self._note(
                    key.line, f"`{key.text[:80]}` is repeated; it is on line {own[normal(key.text)][0].line} too"
                )
        return merged | own

    def _value(self, node: Node, info: inspect.Type) -> Any:
        if node.items is None:
            self._count(node)
            return self._attempt(self._convert, node, info)
        if (id(node), id(info)) not in self._values:
            self._values[id(node), id(info)] = self._attempt(self._convert, node, info)
        return self._values[id(node), id(info)]

    def _convert(self, node: Node, info: inspect.Type) -> Any:
        match info:
            case inspect.Metadata():
                return self._annotated(node, info)
            case inspect.UnionType():
                options = [option for option in info.types if not isinstance(option, inspect.NoneType)]
                if all(isinstance(option, inspect.LiteralType) for option in options):
                    return self._scalars.choice(
                        node, [value for option in options for value in getattr(option, "values", ())]
                    )
                return self._convert(node, options[0]) if len(options) == 1 else self._scalars.frame(node)
            case inspect.VarTupleType(item_type=item):
                return self._list(node, item)
            case inspect.DictType(value_type=value_type):
                if not node.is_mapping and not node.is_blank:
                    self.source.fail(node.line, "a mapping such as {key: value} was expected")
                pairs = self._pairs_of(node, str) if node.is_mapping else {}
                mapping = {self._scalars.key(key): self._value(value, value_type) for key, value in pairs.values()}
                return BAD if any(value is BAD for value in mapping.values()) else mapping
            case inspect.StructType(cls=kind):
                return self._nested_struct(node, kind)
            case inspect.LiteralType():
                return self._scalars.choice(node, info.values)
            case inspect.CustomType(cls=kind) if kind is PictureFile:
                return self._scalars.picture(node)
            case inspect.CustomType():
                return self._scalars.path(node)
            case inspect.BoolType():
                return _TRUTHS[self._scalars.choice(node, _TRUTHS)]
            case inspect.IntType() | inspect.FloatType():
                return self._scalars.number(node, info)
        text = self._scalars.text(node)
        if node.is_blank:
            self.source.check_not_cut(node)
        if isinstance(info, inspect.StrType) and info.pattern and not re.search(info.pattern, text):
            self.source.fail(node.line, f'`{text[:80]}` is not a colour such as "#3DD6C3"')
        return text

    def _annotated(self, node: Node, info: inspect.Metadata) -> Any:
        extra = info.extra or {}
        if "prose" in extra and node.items is None:
            self.source.check_not_cut(node)
        if "duration" in extra:
            return self._scalars.duration(node)
        if "choices" in extra:
            return self._scalars.choice(node, extra["choices"])
        if "names" in extra:
            return self._scalars.node_name(node, extra["names"])
        value = self._convert(node, info.type)
        return value.lower() if "lower" in extra else value

    def _list(self, node: Node, item: inspect.Type) -> Any:
        values = [self._value(each, item) for each in items_in(node)]
        return BAD if any(value is BAD for value in values) else tuple(values)

    def _nested_struct(self, node: Node, kind: type) -> Any:
        return self.struct(node, kind, f"`{kind.__name__.lower()}`")
