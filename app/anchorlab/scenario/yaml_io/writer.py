"""Writing a scenario as a person would have: one step a line, and only the fields that matter."""

import os
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec import Struct, inspect

from anchorlab.agents.reply import PictureItem
from anchorlab.fileio import write_atomically
from anchorlab.pictures import PictureFile
from anchorlab.protocol.content import Content
from anchorlab.protocol.events import Frame
from anchorlab.scenario.format import AnyStep, Placed, Repeat, Scenario, Wait
from anchorlab.scenario.yaml_io.carried import ART_PREFIX, carried_pictures, saved_name
from anchorlab.scenario.yaml_io.conversion import fields_of
from anchorlab.scenario.yaml_io.scalars import UNITS_MS
from anchorlab.sim.actions import Say

_TEXT, _LIST, _MAPPING = (f"tag:yaml.org,2002:{kind}" for kind in ("str", "seq", "map"))
_LINE_BREAKS = "\n\r\x85\u2028\u2029"


def scenario_text(scenario: Scenario, folder: Path | None = None) -> str:
    """Write a scenario as YAML. Pictures and fonts are named relative to `folder`."""
    return _Writer(folder).document(scenario)


def scenario_with_files(scenario: Scenario) -> tuple[str, dict[str, bytes]]:
    """The text, and by the names that it gives them, all its pictures and fonts. Raises `OSError`."""
    writer = _PackingWriter()
    return writer.document(scenario), writer.files


def step_text(step: AnyStep) -> str:
    return serialize(_Writer(None).step(step)).rstrip("\n")


def write_scenario(scenario: Scenario, path: Path) -> None:
    """Pictures that are in no file yet are saved in a folder beside it."""
    for name, data in carried_pictures(scenario).items():
        (path.parent / name).parent.mkdir(exist_ok=True)
        write_atomically(path.parent / name, data, make_folder=False)
    write_atomically(path, scenario_text(scenario, path.parent).encode(), make_folder=False)


def duration_text(duration_ms: int) -> str:
    if duration_ms % 1_000 and duration_ms > 1_000:
        return f"{duration_ms // 1_000}.{duration_ms % 1_000:03}".rstrip("0") + "s"
    unit = next((unit for unit, size in reversed(UNITS_MS.items()) if duration_ms and duration_ms % size == 0), "ms")
    return f"{duration_ms // UNITS_MS[unit]}{unit}"


class _Dumper(yaml.BaseDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def serialize(node: yaml.Node) -> str:
    return str(yaml.serialize(node, Dumper=_Dumper, allow_unicode=True, width=2**31))


def _text(text: str) -> yaml.ScalarNode:
    needs_escapes = text in ("", "<<") or any(character in text for character in _LINE_BREAKS)
    return yaml.ScalarNode(_TEXT, text, style='"' if needs_escapes else None)


def _is_duration(info: inspect.Type) -> bool:
    options = info.types if isinstance(info, inspect.UnionType) else (info,)
    return any(isinstance(option, inspect.Metadata) and "duration" in (option.extra or {}) for option in options)


class _Writer:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def document(self, scenario: Scenario) -> str:
        pairs = sorted(self.fields(scenario), key=lambda pair: pair[0].value == "steps")
        return serialize(yaml.MappingNode(_MAPPING, pairs, flow_style=False))

    def step(self, step: AnyStep) -> yaml.Node:
        pairs = self.fields(step)
        first = next(iter(fields_of(type(step))))
        lone = len(pairs) == 1 and pairs[0][0].value in (first, "until" if isinstance(step, Wait) else first)
        value = pairs[0][1] if lone else yaml.MappingNode(_MAPPING, pairs, flow_style=not isinstance(step, Repeat))
        return yaml.MappingNode(_MAPPING, [(_text(step.verb), value)], flow_style=False)

    def fields(self, struct: Struct) -> list[tuple[yaml.Node, yaml.Node]]:
        pairs: list[tuple[yaml.Node, yaml.Node]] = []
        for name, field in fields_of(type(struct)).items():
            value = getattr(struct, field.name)
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            if value != default or (isinstance(struct, Say) and name == "text" and not struct.attach):
                pairs.append((_text(name), self._node(duration_text(value) if _is_duration(field.type) else value)))
        return pairs

    def _node(self, value: Any) -> yaml.Node:
        match value:
            case Placed():
                return self.step(value.step)
            case Frame():
                return _text(msgspec.json.encode(value).decode())
            case PictureFile():
                return self._node(value.path) if value.path else _text(saved_name(value))
            case Content():
                pairs = self.fields(value)
                lone = isinstance(value, PictureItem) and not value.alt
                fields = pairs[0][1] if lone else yaml.MappingNode(_MAPPING, pairs, flow_style=True)
                return yaml.MappingNode(_MAPPING, [(_text(str(value.__struct_config__.tag)), fields)], flow_style=False)
            case Struct():
                pairs = self.fields(value)
                simple = all(isinstance(node, yaml.ScalarNode) for _, node in pairs)
                return yaml.MappingNode(_MAPPING, pairs, flow_style=simple)
            case tuple():
                simple = all(isinstance(item, str | PictureFile) for item in value)
                return yaml.SequenceNode(_LIST, [self._node(item) for item in value], flow_style=simple)
            case dict():
                return yaml.MappingNode(
                    _MAPPING, [(_text(k), self._node(v)) for k, v in value.items()], flow_style=True
                )
            case Path():
                return _text(Path(os.path.relpath(value, self._folder.resolve()) if self._folder else value).as_posix())
            case bool():
                return _text(str(value).lower())
            case float():
                return _text(repr(value).removesuffix(".0"))
        return _text(str(value))


class _PackingWriter(_Writer):
    """Names each file by its content, so that nothing of its owner's folders shows."""

    def __init__(self) -> None:
        super().__init__(None)
        self.files: dict[str, bytes] = {}

    def _node(self, value: Any) -> yaml.Node:
        if isinstance(value, PictureFile):
            name, data = saved_name(value), value.data
        elif isinstance(value, Path):
            data = value.read_bytes()
            name = f"{ART_PREFIX}{sha256(data).hexdigest()[:16]}{value.suffix.lower()}"
        else:
            return super()._node(value)
        self.files[name] = data
        return _text(name)
