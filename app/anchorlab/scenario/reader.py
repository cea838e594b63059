"""Reading scenario, agent and brand files as people type them. The types in `format` say what each text means."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from anchorlab.agents.builtin import profiles_with
from anchorlab.agents.profile import AgentProfile, Brand
from anchorlab.protocol import limits
from anchorlab.protocol.events import PREFIX
from anchorlab.protocol.frames import ToRuntime
from anchorlab.scenario import format
from anchorlab.scenario.format import VERBS, Expect, Placed, Repeat, Scenario, Screenshot, Wait
from anchorlab.scenario.nodes import Node, Source
from anchorlab.sim.actions import SURFACE_KINDS, Step
from anchorlab.sim.setup import HISTORY_TURNS, History

UNITS_MS = {"ms": 1, "s": 1_000, "m": 60_000, "h": 3_600_000}
SURFACE_PATTERN = rf"(?:{'|'.join(SURFACE_KINDS)})(?:-[a-z0-9]{{1,20}})?"
DURATION_PATTERN = r"(\d{1,12}(?:\.\d{1,9})?|\.\d{1,9}) *(ms|s|m|h)"

_LONGEST_DURATION_MS = 1_000 * UNITS_MS["h"]
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_FILE_NAME = re.compile(r"""(?![. ])[^\x00-\x1f/\\:*?"<>|]{1,100}""")


def read_scenario(path: Path) -> Scenario:
    """Raises `ScenarioError`, as do the other readers."""
    return _Reader(Source.read(path, _names()), path.parent).scenario()


def parse_scenario(text: str, name: str = "scenario", folder: Path = Path()) -> Scenario:
    return _Reader(Source(text, name, _names()), folder).scenario()


def read_agents(path: Path) -> tuple[AgentProfile, ...]:
    reader = _Reader(Source.read(path, _names()), path.parent)
    return reader.agents(reader.source.compose(), inline_only=True)


def read_brand(path: Path) -> Brand:
    reader = _Reader(Source.read(path, _names()), path.parent)
    brand: Brand = reader.struct(reader.source.compose(), Brand, "a brand")
    return brand


@cache
def fields_of(kind: type) -> dict[str, inspect.Field]:
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return {field.encode_name: field for field in info.fields}


@cache
def _names() -> frozenset[str]:
    return frozenset({*VERBS, "id", "name", "when", "conversation", "agent", "turns", "messages", "reply"})


def _normal(name: str) -> str:
    return name.strip().lower().replace("-", "_")


class _Reader:
    def __init__(self, source: Source, folder: Path) -> None:
        self.source, self._folder = source, folder
        # By node, so that an alias costs nothing however often it is used.
        self._values: dict[tuple[int, int], Any] = {}
        self._steps: dict[int, Placed] = {}
        self._extents: dict[int, tuple[int, int]] = {}  # of a repeat: its steps once expanded, and its depth
        self._has_screenshots = False

    def scenario(self) -> Scenario:
        root = self.source.compose()
        if not root.is_mapping:
            self.source.fail(root.line, "a scenario is a mapping with `steps:` in it")
        pairs = self._pairs_of(root, _normal)
        if (
            "format" in pairs
            and self._value(pairs["format"][1], fields_of(Scenario)["format"].type) > format.FORMAT_VERSION
        ):
            self.source.fail(pairs["format"][0].line, "this file's format is from a newer Anchor Lab")
        scenario: Scenario = self.struct(root, Scenario, "a scenario")
        self._extent(scenario.steps)
        if self._has_screenshots:
            self._check_screenshots(scenario)
        if scenario.history:
            self._check_history(scenario, pairs["history"][0].line)
        return scenario

    def agents(self, node: Node, inline_only: bool = False) -> tuple[AgentProfile, ...]:
        """A list of agents and files, one of either, or a mapping from id to agent."""
        if node.items is None:
            if inline_only and not node.is_blank:
                self.source.fail(node.line, "an agent is a mapping with `name:` in it")
            return () if node.is_blank else read_agents(self._path(node))
        if not node.is_mapping:
            agents = [agent for item in node.items for agent in self._agent_item(item, inline_only)]
        elif (pairs := self._pairs_of(node, _normal)).keys() == {"agents"}:
            agents = list(self.agents(pairs["agents"][1], inline_only))
        elif pairs.keys() & fields_of(AgentProfile).keys() or not all(self._is_agent(v) for _, v in pairs.values()):
            agents = [self.struct(node, AgentProfile, "an agent")]
        else:
            agents = [
                replace(agent, id=key.text.lower())
                for key, value in pairs.values()
                for agent in self._agent_item(value, inline_only)
            ]
        ids = [agent.id or agent.name.lower() for agent in agents]
        if not all(ids) or len(set(ids)) < len(ids):
            self.source.fail(node.line, "each agent needs a `name` or an `id` of its own")
        return tuple(agents)

    def struct(self, node: Node, kind: type, what: str) -> Any:
        fields, values = fields_of(kind), {}
        if node.is_mapping:
            for name, (key, value) in self._pairs_of(node, _normal).items():
                if name not in fields:
                    self._unknown(key, f"{what} has no field", fields)
                values[fields[name].name] = self._value(value, fields[name].type)
        elif not node.is_blank or next(iter(fields.values())).required:
            first = fields[
                "until" if kind is Wait and not node.text[:1].isdigit() and node.text[:1] != "." else next(iter(fields))
            ]
            values[first.name] = self._value(node, first.type)
        for name, field in fields.items():
            if field.required and field.name not in values:
                self.source.fail(node.line, f"{what} needs `{name}`")
        return kind(**values)

    def _is_agent(self, node: Node) -> bool:
        return node.is_mapping or node.text.lower().endswith(format.SUFFIXES)

    def _agent_item(self, node: Node, inline_only: bool) -> tuple[AgentProfile, ...]:
        if node.items is None:
            return self.agents(node, inline_only)
        return (self.struct(node, AgentProfile, "an agent"),)

    def _pairs_of(self, node: Node, normal: Callable[[str], str]) -> dict[str, tuple[Node, Node]]:
        assert node.items is not None
        own: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key, value in zip(node.items[::2], node.items[1::2], strict=True):
            if key.items is not None:
                self.source.needs_quotes(key.line, "a name was expected before “:”")
            if key.plain and key.text == "<<":
                for other in reversed([value] if value.is_mapping else value.items or [value]):
                    if not other.is_mapping or any(item.text == "<<" for item in (other.items or [])[::2]):
                        self.source.fail(key.line, "“<<” takes a mapping that has no “<<” of its own")
                    merged |= self._pairs_of(other, normal)
            elif own.setdefault(normal(key.text), (key, value))[0] is not key:
                self.source.fail(
                    key.line, f"`{key.text[:80]}` is repeated; it is on line {own[normal(key.text)][0].line} too"
                )
        return merged | own

    def _value(self, node: Node, info: inspect.Type) -> Any:
        if node.items is None:
            return self._convert(node, info)
        if (id(node), id(info)) not in self._values:
            self._values[id(node), id(info)] = self._convert(node, info)
        return self._values[id(node), id(info)]

    def _convert(self, node: Node, info: inspect.Type) -> Any:
        match info:
            case inspect.Metadata():
                return self._annotated(node, info)
            case inspect.UnionType():
                options = [option for option in info.types if not isinstance(option, inspect.NoneType)]
                if all(isinstance(option, inspect.LiteralType) for option in options):
                    return self._choice(node, [value for option in options for value in getattr(option, "values", ())])
                return self._convert(node, options[0]) if len(options) == 1 else self._frame(node)
            case inspect.VarTupleType(item_type=inspect.StructType(cls=kind)) if kind is AgentProfile:
                return self.agents(node)
            case inspect.VarTupleType(item_type=item):
                items = node.items if node.items is not None and not node.is_mapping else [node] * (not node.is_blank)
                return tuple([self._value(each, item) for each in items])
            case inspect.DictType(value_type=value_type):
                if not node.is_mapping and not node.is_blank:
                    self.source.fail(node.line, "a mapping such as {key: value} was expected")
                pairs = self._pairs_of(node, str) if node.is_mapping else {}
                return {self._key(key): self._value(value, value_type) for key, value in pairs.values()}
            case inspect.StructType(cls=kind) if kind is Placed:
                return self._step(node)
            case inspect.StructType(cls=kind) if kind is Brand and node.items is None:
                return None if node.is_blank else read_brand(self._path(node))
            case inspect.StructType(cls=kind):
                return self.struct(node, kind, f"`{kind.__name__.lower()}`")
            case inspect.LiteralType():
                return self._choice(node, info.values)
            case inspect.CustomType():
                return self._path(node)
            case inspect.BoolType():
                return _TRUTHS[self._choice(node, _TRUTHS)]
            case inspect.IntType() | inspect.FloatType():
                return self._number(node, info)
        text = self._text(node)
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
            return self._duration(node)
        if "choices" in extra:
            return self._choice(node, extra["choices"])
        if "names" in extra:
            name = self._text(node).strip().lower()
            if name not in extra["names"] and not re.fullmatch(SURFACE_PATTERN, name):
                self._unknown(node, "there is nothing named", (*SURFACE_KINDS, *extra["names"]))
            return name
        value = self._convert(node, info.type)
        return value.lower() if "lower" in extra else value

    def _step(self, node: Node) -> Placed:
        if id(node) not in self._steps:
            self._steps[id(node)] = placed = Placed(self._new_step(node), node.line)
            if isinstance(placed.step, Repeat):
                count, depth = self._extent(placed.step.steps)
                self._extents[id(placed)] = placed.step.times * max(1, count), depth + 1
        return self._steps[id(node)]

    def _new_step(self, node: Node) -> Any:
        if node.items is not None and not node.is_mapping:  # an alias of several steps
            return Repeat(1, tuple(self._step(item) for item in node.items))
        if node.items is None and _normal(node.text) == "pause":
            return format.Pause()
        if node.items is None and _normal(node.text) not in VERBS:
            self._unknown(node, "a step is `verb: fields`, and there is no verb", VERBS)
        pairs = list(self._pairs_of(node, _normal).items()) if node.items else []
        if len(pairs) != 1:
            line = pairs[1][1][0].line if pairs else node.line
            self.source.fail(line, "a step is one verb with its fields, such as `say: {surface: web, text: Hi}`")
        verb, (key, value) = pairs[0]
        if verb not in VERBS:
            self._unknown(key, "there is no verb", VERBS)
        step = self.struct(value, VERBS[verb], f"`{verb}`")
        if cause := _flaw_in(step):
            self.source.fail(node.line, cause)
        self._has_screenshots |= isinstance(step, Screenshot)
        return step

    def _extent(self, steps: tuple[Placed, ...]) -> tuple[int, int]:
        if id(steps) not in self._extents:
            total = deepest = 0
            for placed in steps:
                count, depth = self._extents.get(id(placed), (1, 0))
                total, deepest = total + max(1, count), max(deepest, depth)
                if total > format.EXPANDED_STEPS:
                    self.source.fail(placed.line, f"this makes more than the limit of {format.EXPANDED_STEPS:,} steps")
                if depth > format.NESTING:
                    self.source.fail(placed.line, f"the nesting is deeper than the limit of {format.NESTING}")
            self._extents[id(steps)] = total, deepest
        return self._extents[id(steps)]

    def _check_screenshots(self, scenario: Scenario) -> None:
        lines: dict[str, int] = {}
        for placed in format.expand(scenario.steps):
            if isinstance(placed.step, Screenshot):
                name = placed.step.name
                if name.casefold() in lines:
                    self.source.fail(
                        placed.line,
                        f"the screenshot name `{name}` is repeated; it is used on line {lines[name.casefold()]}",
                    )
                lines[name.casefold()] = placed.line

    def _check_history(self, scenario: Scenario, line: int) -> None:
        for cause in _flaws_in_history(scenario.history, profiles_with(scenario.agents)):
            self.source.fail(line, cause)

    def _text(self, node: Node) -> str:
        if node.items is not None:
            what = "a mapping" if node.is_mapping else "a list"
            self.source.needs_quotes(node.line, f"a text was expected, and YAML reads this as {what}", not node.flow)
        return node.text

    def _key(self, node: Node) -> str:
        if not node.text.strip() or len(node.text) > limits.NAME_CHARACTERS:
            self.source.fail(node.line, f"a key has 1 to {limits.NAME_CHARACTERS} characters")
        return node.text

    def _choice(self, node: Node, choices: Collection[Any]) -> Any:
        wanted = _normal(self._text(node)).removeprefix(PREFIX)
        for choice in choices:
            if _normal(choice) == wanted:
                return choice
        self._unknown(node, "this cannot be", [choice for choice in choices if choice])

    def _number(self, node: Node, info: inspect.IntType | inspect.FloatType) -> float:
        text, whole = self._text(node).strip(), isinstance(info, inspect.IntType)
        low, high = -float("inf") if info.ge is None else info.ge, float("inf") if info.le is None else info.le
        try:
            number = int(text) if whole else float(text)
        except ValueError:
            self.source.fail(node.line, f"`{text[:80]}` is not {'a whole number' if whole else 'a number'}")
        if not low <= number <= high:
            bounds = f"at least {low:,}" if info.le is None else f"from {low:,} to {high:,}"
            self.source.fail(node.line, f"`{text[:80]}` is past the limit: it must be {bounds}")
        return number

    def _duration(self, node: Node) -> int:
        text = self._text(node).strip().lower()
        match = re.fullmatch(DURATION_PATTERN, "0ms" if text == "0" else text)
        if match is None:
            self.source.fail(node.line, f"`{node.text[:80]}` is not a duration such as 500ms, 1.5s, 3m or 4h")
        duration_ms = round(float(match[1]) * UNITS_MS[match[2]])
        if duration_ms > _LONGEST_DURATION_MS:
            self.source.fail(node.line, f"`{node.text}` is longer than the limit of 1,000 hours")
        return duration_ms

    def _path(self, node: Node) -> Path:
        path = self._folder / self._text(node).replace("\\", "/")
        if not os.path.isfile(path):  # noqa: PTH113 - unlike Path's, it never raises for a name that cannot exist
            self.source.fail(node.line, f"there is no file `{node.text[:200]}` in {self._folder}")
        return path.resolve()

    def _frame(self, node: Node) -> Any:
        try:
            return msgspec.json.decode(self._text(node), type=ToRuntime)
        except msgspec.DecodeError as error:
            self.source.fail(node.line, f"this is not a frame in JSON ({error})")

    def _unknown(self, node: Node, cause: str, known: Collection[str]) -> NoReturn:
        name = node.text[:80]
        nearest = get_close_matches(name.lower(), known, 1, 0)
        every = f" It is one of: {', '.join(known)}." if len(known) <= 12 else ""
        self.source.fail(node.line, f"{cause} `{name}`. Did you mean `{nearest[0]}`?{every}")


def _flaw_in(step: Step) -> str:
    if isinstance(step, Wait):
        if sum(way is not None for way in (step.for_ms, step.until, step.event, step.ticks)) != 1:
            return "`wait` takes one of: a duration, settled, spoken, or {event: ...}"
        if step.event is None and (step.surface or step.count != 1):
            return "`count` and `surface` go with `event`"
    elif isinstance(step, Expect):
        checks = [name for name in (*format.OF_A_SURFACE, *format.OF_A_CONVERSATION) if getattr(step, name) is not None]
        if step.surface is None and (step.conversation is None or (checks and checks[0] in format.OF_A_SURFACE)):
            return "this `expect` needs a `surface`" + ("" if step.conversation else " or a `conversation`")
        if not checks and (step.surface is None or step.conversation is None):
            return "this `expect` checks nothing"
    elif isinstance(step, Screenshot) and not _FILE_NAME.fullmatch(step.name):
        return (
            f'`{step.name[:80]}` cannot name a screenshot: use up to 100 characters, with no path and none of :*?"<>|'
        )
    return ""


def _flaws_in_history(threads: tuple[History, ...], agents: Collection[str]) -> Iterator[str]:
    if sum(thread.turns + len(thread.messages) // 2 for thread in threads) > HISTORY_TURNS:
        yield f"`history` is past the limit of {HISTORY_TURNS:,} turns"
    if len({(thread.agent, thread.conversation) for thread in threads}) < len(threads):
        yield "`history` names a conversation twice"
    for thread in threads:
        if thread.agent not in agents:
            yield f"there is no agent `{thread.agent[:80]}`. It is one of: {', '.join(agents)}."
        if not thread.conversation.strip() or len(thread.conversation) > limits.NAME_CHARACTERS:
            yield f"a conversation's name has 1 to {limits.NAME_CHARACTERS} characters"
        if any(len(text) > limits.MESSAGE_CHARACTERS for text in thread.messages):
            yield f"a message is past the limit of {limits.MESSAGE_CHARACTERS:,} characters"
