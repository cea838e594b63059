"""Reading scenario, agent and brand files as people type them. The types in `format` say what each text means."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from msgspec import inspect
from msgspec.structs import replace

from anchorlab.agents.builtin import profiles_with
from anchorlab.agents.profile import AgentProfile, Brand
from anchorlab.agents.reply import ITEM_TYPES
from anchorlab.pictures import PictureFile
from anchorlab.protocol.content import Prose
from anchorlab.scenario import format
from anchorlab.scenario.app import App
from anchorlab.scenario.app_steps import APP_STEP_TYPES, mistake_on_app
from anchorlab.scenario.format import STEP_TYPES, Placed, Repeat, Scenario, ScenarioError, Screenshot, Wait
from anchorlab.scenario.yaml_io.errors import Mistakes, PastLimit
from anchorlab.scenario.yaml_io.nodes import TOO_DEEP, Node, Source
from anchorlab.scenario.yaml_io.scalars import Scalars, normal_name
from anchorlab.scenario.yaml_io.validation import (
    mistake_in,
    mistake_in_part,
    mistakes_in_history,
    repeated_screenshots,
    unlaunched,
)
from anchorlab.sim.actions import Say

T = TypeVar("T")

_BAD: Any = object()  # stands for a value whose mistakes have been noted
_PROSE = inspect.type_info(Prose)
_LONG_LIST = 10_000
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_EXPANDED_CHARACTERS = 2 * format.FILE_BYTES
_PAIR_CHARACTERS = 4  # the least that a pair takes in a file, beside its key
_MERGED_CHARACTERS = 12  # for each merged key and value, which cost more to read


def read_scenario(path: Path, *, as_test: bool = False) -> Scenario:
    """Raises `ScenarioError` with every mistake, as do the other readers.

    A test may name no absent surface, and only a test may drive a real app.
    """
    reader = _Reader(Source.read(path, _names()), path.parent)
    return reader.read(lambda root: reader.scenario(root, as_test, may_drive_app=as_test))


def parse_scenario(
    text: str,
    name: str = "scenario",
    folder: Path | None = Path(),
    carried: Mapping[str, bytes] | None = None,
    *,
    confined: bool = False,
    may_drive_app: bool = False,
) -> Scenario:
    """With no `folder` the text may name no file, and if `confined` none outside it.

    `carried` holds pictures, by name, that are in no folder.
    """
    reader = _Reader(Source(text, name, _names()), folder, carried, confined)
    return reader.read(lambda root: reader.scenario(root, may_drive_app=may_drive_app))


def read_agents(path: Path) -> tuple[AgentProfile, ...]:
    reader = _Reader(Source.read(path, _names()), path.parent)
    return reader.read(lambda root: reader.agents(root, inline_only=True))


def read_brand(path: Path) -> Brand:
    reader = _Reader(Source.read(path, _names()), path.parent)
    brand: Brand = reader.read(lambda root: reader.struct(root, Brand, "a brand"))
    return brand


def read_app(path: Path) -> App:
    reader = _Reader(Source.read(path, _names()), path.parent)
    return reader.read(reader.app)


@cache
def fields_of(kind: type) -> dict[str, inspect.Field]:
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return {field.encode_name: field for field in info.fields}


@cache
def _names() -> frozenset[str]:
    return frozenset(
        {*STEP_TYPES, *APP_STEP_TYPES, "id", "name", "when", "conversation", "agent", "turns", "messages", "reply"}
    )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large file makes a million nodes and no garbage; looking for some would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _good(steps: Iterable[Placed]) -> tuple[Placed, ...]:
    """The steps with no mistake, so that what concerns several steps can still be checked."""
    return tuple([placed for placed in steps if placed is not _BAD])


class _Reader:
    def __init__(
        self, source: Source, folder: Path | None, carried: Mapping[str, bytes] | None = None, confined: bool = False
    ) -> None:
        self.source, self._scalars = source, Scalars(source, folder, carried or {}, confined)
        # By node, so that an alias costs nothing however often it is used.
        self._values: dict[tuple[int, int], Any] = {}
        self._steps: dict[int, Placed] = {}
        self._extents: dict[int, tuple[int, int]] = {}  # of a repeat: its steps once expanded, and its depth
        self._folder, self._verbs = folder, STEP_TYPES
        self._has_screenshots = False
        self._characters = 0
        self._mistakes = Mistakes()

    @_collector_paused()
    def read(self, convert: Callable[[Node], T]) -> T:
        """Convert the whole file, and raise all the mistakes that were met on the way."""
        value: T = _BAD
        with suppress(PastLimit):
            if root := self.source.compose_what_it_can(self._mistakes):
                value = self._attempt(convert, root)
        self._mistakes.raise_all()
        return value

    def scenario(self, root: Node, as_test: bool = False, *, may_drive_app: bool = False) -> Scenario:
        if not root.is_mapping:
            self.source.fail(root.line, "a scenario is a mapping with `steps:` in it")
        pairs = self._pairs_of(root, normal_name)
        version = self._value(pairs["format"][1], fields_of(Scenario)["format"].type) if "format" in pairs else _BAD
        if version is not _BAD and version > format.FORMAT_VERSION:
            self.source.fail(pairs["format"][0].line, "this file's format is from a newer Anchor Lab")
        if "app" in pairs:
            if not may_drive_app:
                ways = "Run it with `anchorlab test`, or open it under “Test your own app…” in the lab"
                self.source.fail(pairs["app"][0].line, f"this scenario drives a real app. {ways}.")
            self._verbs, as_test = APP_STEP_TYPES, False
        values = self._fields(root, Scenario, "a scenario")
        scenario = replace(Scenario(()), **{name: value for name, value in values.items() if value is not _BAD})
        self._extent(scenario.steps)
        for line, cause in repeated_screenshots(scenario.steps if self._has_screenshots else ()):
            self._note(line, cause)
        for line, cause in unlaunched(scenario.steps, self.source.skipped) if as_test else ():
            self._note(line, cause)
        if scenario.sizes.tail < max(scenario.sizes.page, scenario.sizes.prompt):
            self._note(pairs["sizes"][0].line, "in `sizes`, `tail` must be at least `page` and `prompt`")
        if values.get("agents") is not _BAD:
            for cause in mistakes_in_history(scenario.history, profiles_with(scenario.agents)):
                self._note(pairs["history"][0].line, cause)
        if sum(len(text) for thread in scenario.history for text in thread.messages) > _EXPANDED_CHARACTERS:
            self._fail_expanded(pairs["history"][0])
        return scenario

    def app(self, node: Node) -> App:
        """An address, a mapping, or an app file. Its command runs beside the file that gives it."""
        if node.items is None and "://" not in node.text and node.text.lower().endswith(format.SUFFIXES):
            if self._verbs is STEP_TYPES:
                self.source.fail(node.line, "an app file is a mapping with `address:` in it")
            return read_app(self._scalars.path(node))
        app: App = self.struct(node, App, "an app")
        if app is _BAD or self._folder is None or not app.start:
            return app
        return replace(app, folder=str(self._folder / app.folder))

    def agents(self, node: Node, inline_only: bool = False) -> tuple[AgentProfile, ...]:
        """A list of agents and files, one of either, or a mapping from id to agent."""
        if node.items is None:
            if inline_only and not node.is_blank:
                self.source.fail(node.line, "an agent is a mapping with `name:` in it")
            return () if node.is_blank else read_agents(self._scalars.included(node))
        if not node.is_mapping:
            agents = [agent for item in node.items for agent in self._agent_item(item, inline_only)]
        elif (pairs := self._pairs_of(node, normal_name)).keys() == {"agents"}:
            return self.agents(pairs["agents"][1], inline_only)
        elif pairs.keys() & fields_of(AgentProfile).keys() or not all(self._is_agent(v) for _, v in pairs.values()):
            agents = list(self._agent_item(node, inline_only))
        else:
            agents = [
                agent if agent is _BAD else replace(agent, id=key.text.lower())
                for key, value in pairs.values()
                for agent in self._agent_item(value, inline_only)
            ]
        if any(agent is _BAD for agent in agents):
            return _BAD  # type: ignore[no-any-return]
        ids = [agent.id or agent.name.lower() for agent in agents]
        if not all(ids) or len(set(ids)) < len(ids):
            self.source.fail(node.line, "each agent needs a `name` or an `id` of its own")
        return tuple(agents)

    def struct(self, node: Node, kind: type, what: str) -> Any:
        values = self._fields(node, kind, what)
        return _BAD if any(value is _BAD for value in values.values()) else kind(**values)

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
            misspelt = values[first.name] is _BAD
        for name, field in fields.items():
            required = field.required or (kind is Say and name == "text" and "attach" not in values)
            if required and field.name not in values and not misspelt:  # else that is the same mistake
                self._note(node.line, f"{what} needs `{name}`")
                values[field.name] = _BAD
        return values

    def _attempt(self, convert: Callable[..., Any], *arguments: object) -> Any:
        try:
            return convert(*arguments)
        except ScenarioError as error:
            self._mistakes.note(error)
            return _BAD

    def _note(self, line: int, cause: str) -> None:
        self._mistakes.note(ScenarioError(self.source.path, line, cause))

    def _count(self, node: Node, extra: int = 0) -> None:
        """An alias of a text, and `<<`, are read again at each use."""
        self._characters += len(node.text) + extra
        if self._characters > _EXPANDED_CHARACTERS:
            self._fail_expanded(node)

    def _fail_expanded(self, node: Node) -> NoReturn:
        limit = f"{_EXPANDED_CHARACTERS // 10**6} MB"
        self.source.give_up(node.line, f"with its aliases written out, the text is past the limit of {limit}")

    def _is_agent(self, node: Node) -> bool:
        return node.is_mapping or node.text.lower().endswith(format.SUFFIXES)

    def _agent_item(self, node: Node, inline_only: bool) -> tuple[AgentProfile, ...]:
        if node.items is not None:
            return (self._attempt(self.struct, node, AgentProfile, "an agent"),)
        agents = self._attempt(self.agents, node, inline_only)
        return (_BAD,) if agents is _BAD else agents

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
            case inspect.VarTupleType(item_type=inspect.StructType(cls=kind)) if kind is AgentProfile:
                return self.agents(node)
            case inspect.VarTupleType(item_type=item):
                items = node.items if node.items is not None and not node.is_mapping else [node] * (not node.is_blank)
                if len(items) > _LONG_LIST and isinstance(item, inspect.StructType) and item.cls is Placed:
                    self._count_steps_first(items)
                values = [self._value(each, item) for each in items]
                if isinstance(item, inspect.StructType) and item.cls is Placed:
                    return _good(values)
                return _BAD if any(value is _BAD for value in values) else tuple(values)
            case inspect.DictType(value_type=value_type):
                if not node.is_mapping and not node.is_blank:
                    self.source.fail(node.line, "a mapping such as {key: value} was expected")
                pairs = self._pairs_of(node, str) if node.is_mapping else {}
                mapping = {self._scalars.key(key): self._value(value, value_type) for key, value in pairs.values()}
                return _BAD if any(value is _BAD for value in mapping.values()) else mapping
            case inspect.StructType(cls=kind) if kind is Placed:
                return self._step(node)
            case inspect.StructType(cls=kind) if kind is App:
                return self.app(node)
            case inspect.StructType(cls=kind) if kind is Brand and node.items is None:
                return None if node.is_blank else read_brand(self._scalars.included(node))
            case inspect.StructType(cls=kind):
                return self.struct(node, kind, f"`{kind.__name__.lower()}`")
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
        if "reply" in extra:
            return self._reply(node)
        if "duration" in extra:
            return self._scalars.duration(node)
        if "choices" in extra:
            return self._scalars.choice(node, extra["choices"])
        if "names" in extra:
            return self._scalars.node_name(node, extra["names"])
        value = self._convert(node, info.type)
        return value.lower() if "lower" in extra else value

    def _reply(self, node: Node) -> Any:
        """A text, a list of texts and parts, or one part."""
        if node.items is None or (node.is_mapping and not self._is_part(node)):
            return self._convert(node, _PROSE)
        items = [self._attempt(self._reply_item, item) for item in ([node] if node.is_mapping else node.items)]
        return _BAD if any(item is _BAD for item in items) else tuple(items)

    def _is_part(self, node: Node) -> bool:
        return node.is_mapping and any(normal_name(key.text) in ITEM_TYPES for key in (node.items or [])[::2])

    def _reply_item(self, node: Node) -> Any:
        if not node.is_mapping:
            return self._value(node, _PROSE)
        pairs = list(self._pairs_of(node, normal_name).items())
        if len(pairs) != 1:
            self.source.fail(node.line, "a part is one kind with its fields, such as `card: {title: Inn}`")
        kind, (key, value) = pairs[0]
        if kind not in ITEM_TYPES:
            self._scalars.unknown(key, "a text with “:” in it needs quotes, and there is no kind of part", ITEM_TYPES)
        self._count(key, len(value.items or ()))
        item = self.struct(value, ITEM_TYPES[kind], f"`{kind}`")
        if item is not _BAD and (cause := mistake_in_part(item)):
            self.source.fail(node.line, cause)
        return item

    def _step(self, node: Node) -> Placed:
        if id(node) not in self._steps:
            step = self._attempt(self._new_step, node)
            self._steps[id(node)] = placed = _BAD if step is _BAD else Placed(step, node.line)
            if step is _BAD:
                self.source.skipped.append(self.source.text_of(node))
            elif isinstance(step, Repeat):
                count, depth = self._extent(step.steps)
                self._extents[id(placed)] = step.times * max(1, count), depth + 1
        return self._steps[id(node)]

    def _count_steps_first(self, nodes: list[Node]) -> None:
        """Only a repeat or a list can pass the limit, so a long file is refused before its other steps are read."""
        groups = [n for n in nodes if n.items and (not n.is_mapping or n.items[0].text.lower() == "repeat")]
        self._extent_of(_good(map(self._step, groups)), len(nodes) - len(groups))

    def _new_step(self, node: Node) -> Any:
        if node.items is not None and not node.is_mapping:  # an alias of several steps
            return Repeat(1, _good(map(self._step, node.items)))
        if node.items is None and normal_name(node.text) in {"pause", "release"} & self._verbs.keys():
            return self._verbs[normal_name(node.text)]()
        if node.items is None and normal_name(node.text) not in self._verbs:
            self._scalars.unknown(node, "a step is `verb: fields`, and there is no verb", self._verbs)
        pairs = list(self._pairs_of(node, normal_name).items()) if node.items else []
        if len(pairs) != 1:
            line = pairs[1][1][0].line if pairs else node.line
            self.source.fail(line, "a step is one verb with its fields, such as `say: {surface: web, text: Hi}`")
        verb, (key, value) = pairs[0]
        is_on_app = self._verbs is APP_STEP_TYPES
        if verb not in self._verbs and verb in (STEP_TYPES if is_on_app else APP_STEP_TYPES):
            cause = "cannot work on a real app" if is_on_app else "needs a real app, named by `app:` in the header"
            self.source.fail(key.line, f"`{verb}` {cause}")
        if verb not in self._verbs:
            self._scalars.unknown(key, "there is no verb", self._verbs)
        step = self.struct(value, self._verbs[verb], f"`{verb}`")
        if step is not _BAD and (cause := mistake_in(step) or (mistake_on_app(step) if is_on_app else "")):
            self.source.fail(node.line, cause)
        self._has_screenshots |= isinstance(step, Screenshot)
        return step

    def _extent(self, steps: tuple[Placed, ...]) -> tuple[int, int]:
        if id(steps) not in self._extents:
            self._extents[id(steps)] = self._extent_of(steps)
        return self._extents[id(steps)]

    def _extent_of(self, steps: Iterable[Placed], total: int = 0) -> tuple[int, int]:
        deepest = 0
        for placed in steps:
            count, depth = self._extents.get(id(placed), (1, 0))
            total, deepest = total + max(1, count), max(deepest, depth)
            if total > format.EXPANDED_STEPS:
                self.source.give_up(placed.line, f"this makes more than the limit of {format.EXPANDED_STEPS:,} steps")
            if depth > format.NESTING:
                self.source.give_up(placed.line, TOO_DEEP)
        return total, deepest
