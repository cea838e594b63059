"""Reading scenario, agent and brand files as people type them. The types in `format` say what each text means."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import inspect
from msgspec.structs import replace

from anchorlab.agents.builtin import profiles_with
from anchorlab.agents.profile import AgentProfile, Brand
from anchorlab.agents.reply import ITEM_TYPES
from anchorlab.protocol.content import Prose
from anchorlab.scenario import format
from anchorlab.scenario.app import App
from anchorlab.scenario.app_steps import APP_STEP_TYPES, mistake_on_app
from anchorlab.scenario.format import STEP_TYPES, Placed, Repeat, Scenario, Screenshot
from anchorlab.scenario.yaml_io.conversion import BAD, EXPANDED_CHARACTERS, Converter, fields_of, items_in
from anchorlab.scenario.yaml_io.nodes import TOO_DEEP, Node, Source
from anchorlab.scenario.yaml_io.scalars import Scalars, normal_name
from anchorlab.scenario.yaml_io.validation import (
    mistake_in,
    mistake_in_part,
    mistakes_in_history,
    repeated_screenshots,
    unlaunched,
)

_PROSE = inspect.type_info(Prose)
_LONG_LIST = 10_000


def read_scenario(path: Path, *, as_test: bool = False) -> Scenario:
    """Read a scenario file. Raises `ScenarioError` with every mistake, as do the other readers.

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
    """Read a scenario from text. With no `folder` the text may name no file, and if `confined` none outside it.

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
def _names() -> frozenset[str]:
    return frozenset(
        {*STEP_TYPES, *APP_STEP_TYPES, "id", "name", "when", "conversation", "agent", "turns", "messages", "reply"}
    )


def _good(steps: Iterable[Placed]) -> tuple[Placed, ...]:
    """The steps with no mistake, so that what concerns several steps can still be checked."""
    return tuple([placed for placed in steps if placed is not BAD])


class _Reader(Converter):
    """Adds what is particular to scenarios: their steps, agents, replies, brand and app."""

    def __init__(
        self, source: Source, folder: Path | None, carried: Mapping[str, bytes] | None = None, confined: bool = False
    ) -> None:
        super().__init__(source, Scalars(source, folder, carried or {}, confined))
        self._steps: dict[int, Placed] = {}  # by node, so that an alias costs nothing when it is used again
        self._extents: dict[int, tuple[int, int]] = {}  # of a repeat: its steps once expanded, and its depth
        self._folder, self._verbs = folder, STEP_TYPES
        self._has_screenshots = False

    def scenario(self, root: Node, as_test: bool = False, *, may_drive_app: bool = False) -> Scenario:
        if not root.is_mapping:
            self.source.fail(root.line, "a scenario is a mapping with `steps:` in it")
        pairs = self._pairs_of(root, normal_name)
        version = self._value(pairs["format"][1], fields_of(Scenario)["format"].type) if "format" in pairs else BAD
        if version is not BAD and version > format.FORMAT_VERSION:
            self.source.fail(pairs["format"][0].line, "this file's format is from a newer Anchor Lab")
        if "app" in pairs:
            if not may_drive_app:
                ways = "Run it with `anchorlab test`, or open it under “Test your own app…” in the lab"
                self.source.fail(pairs["app"][0].line, f"this scenario drives a real app. {ways}.")
            self._verbs, as_test = APP_STEP_TYPES, False
        values = self._fields(root, Scenario, "a scenario")
        scenario = replace(Scenario(()), **{name: value for name, value in values.items() if value is not BAD})
        self._extent(scenario.steps)
        for line, cause in repeated_screenshots(scenario.steps if self._has_screenshots else ()):
            self._note(line, cause)
        for line, cause in unlaunched(scenario.steps, self.source.skipped) if as_test else ():
            self._note(line, cause)
        if scenario.sizes.tail < max(scenario.sizes.page, scenario.sizes.prompt):
            self._note(pairs["sizes"][0].line, "in `sizes`, `tail` must be at least `page` and `prompt`")
        if values.get("agents") is not BAD:
            for cause in mistakes_in_history(scenario.history, profiles_with(scenario.agents)):
                self._note(pairs["history"][0].line, cause)
        if sum(len(text) for thread in scenario.history for text in thread.messages) > EXPANDED_CHARACTERS:
            self._fail_expanded(pairs["history"][0])
        return scenario

    def app(self, node: Node) -> App:
        """An address, a mapping, or an app file. Its command runs beside the file that gives it."""
        if node.items is None and "://" not in node.text and node.text.lower().endswith(format.SUFFIXES):
            if self._verbs is STEP_TYPES:
                self.source.fail(node.line, "an app file is a mapping with `address:` in it")
            return read_app(self._scalars.path(node))
        app: App = self.struct(node, App, "an app")
        if app is BAD or self._folder is None or not app.start:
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
                agent if agent is BAD else replace(agent, id=key.text.lower())
                for key, value in pairs.values()
                for agent in self._agent_item(value, inline_only)
            ]
        if any(agent is BAD for agent in agents):
            return BAD  # type: ignore[no-any-return]
        ids = [agent.id or agent.name.lower() for agent in agents]
        if not all(ids) or len(set(ids)) < len(ids):
            self.source.fail(node.line, "each agent needs a `name` or an `id` of its own")
        return tuple(agents)

    def _is_agent(self, node: Node) -> bool:
        return node.is_mapping or node.text.lower().endswith(format.SUFFIXES)

    def _agent_item(self, node: Node, inline_only: bool) -> tuple[AgentProfile, ...]:
        if node.items is not None:
            return (self._attempt(self.struct, node, AgentProfile, "an agent"),)
        agents = self._attempt(self.agents, node, inline_only)
        return (BAD,) if agents is BAD else agents

    def _list(self, node: Node, item: inspect.Type) -> Any:
        kind = item.cls if isinstance(item, inspect.StructType) else None
        if kind is AgentProfile:
            return self.agents(node)
        if kind is not Placed:
            return super()._list(node, item)
        items = items_in(node)
        if len(items) > _LONG_LIST:
            self._count_steps_first(items)
        return _good([self._value(each, item) for each in items])

    def _nested_struct(self, node: Node, kind: type) -> Any:
        if kind is Placed:
            return self._step(node)
        if kind is App:
            return self.app(node)
        if kind is Brand and node.items is None:
            return None if node.is_blank else read_brand(self._scalars.included(node))
        return super()._nested_struct(node, kind)

    def _annotated(self, node: Node, info: inspect.Metadata) -> Any:
        return self._reply(node) if info.extra and "reply" in info.extra else super()._annotated(node, info)

    def _reply(self, node: Node) -> Any:
        """A text, a list of texts and parts, or one part."""
        if node.items is None or (node.is_mapping and not self._is_part(node)):
            return self._convert(node, _PROSE)
        items = [self._attempt(self._reply_item, item) for item in ([node] if node.is_mapping else node.items)]
        return BAD if any(item is BAD for item in items) else tuple(items)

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
        if item is not BAD and (cause := mistake_in_part(item)):
            self.source.fail(node.line, cause)
        return item

    def _step(self, node: Node) -> Placed:
        if id(node) not in self._steps:
            step = self._attempt(self._new_step, node)
            self._steps[id(node)] = placed = BAD if step is BAD else Placed(step, node.line)
            if step is BAD:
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
        if step is not BAD and (cause := mistake_in(step) or (mistake_on_app(step) if is_on_app else "")):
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
