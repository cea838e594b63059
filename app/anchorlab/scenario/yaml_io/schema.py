"""JSON Schemas of the files that people write, for completion in editors. They come from the reader's own types."""

from typing import Any

from msgspec import inspect

from anchorlab.agents.profile import AgentProfile, Brand
from anchorlab.agents.reply import ITEM_TYPES
from anchorlab.scenario.app_steps import APP_STEP_TYPES
from anchorlab.scenario.format import STEP_TYPES, Placed, Scenario, Wait
from anchorlab.scenario.yaml_io.conversion import fields_of
from anchorlab.scenario.yaml_io.scalars import DURATION_PATTERN, SURFACE_PATTERN
from anchorlab.sim.actions import Say, Step
from anchorlab.sim.surface_kinds import SURFACE_KINDS

Schema = dict[str, Any]

FILE_KINDS: dict[str, type] = {"scenario": Scenario, "agent": AgentProfile, "brand": Brand}
_TEXT: Schema = {
    "type": ["string", "number", "boolean", "null"]
}  # an editor's YAML types what the reader keeps as text
_STEP: Schema = {"$ref": "#/$defs/step"}


def schema_of(file_kind: str) -> Schema:
    schema: Schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"Anchor Lab {file_kind}"}
    schema |= _struct(FILE_KINDS[file_kind])
    if file_kind != "scenario":
        return schema
    on_app = {"steps": {"type": "array", "items": {"$ref": "#/$defs/app_step"}}}
    simulated = {"steps": schema["properties"]["steps"]}
    schema["properties"]["steps"] = True
    choice = {"if": {"required": ["app"]}, "then": {"properties": on_app}, "else": {"properties": simulated}}
    app_step = {"anyOf": [_one_verb(APP_STEP_TYPES), {"const": "release"}]}
    step = {"anyOf": [_one_verb(STEP_TYPES), {"type": "array", "items": _STEP}]}
    return schema | choice | {"$defs": {"step": step, "app_step": app_step}}


def _one_verb(kinds: dict[str, type[Step]]) -> Schema:
    verbs = {verb: _struct(kind) | {"description": kind.__doc__} for verb, kind in kinds.items()}
    return _object(verbs, []) | {"minProperties": 1, "maxProperties": 1}


def _object(properties: Schema, required: list[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _struct(kind: type) -> Schema:
    fields = fields_of(kind)
    properties = {name: _schema(field.type) for name, field in fields.items()}
    required = [name for name, field in fields.items() if field.required]
    lone = list(properties.values())[: 2 if kind is Wait else 1] if issubclass(kind, Step) and len(required) < 2 else []
    if kind is Say:
        return _object(properties, required) | {"anyOf": [{"required": ["text"]}, {"required": ["attach"]}]}
    return {"anyOf": [_object(properties, required), *lone]} if lone else _object(properties, required)


def _schema(info: inspect.Type) -> Schema:
    match info:
        case inspect.Metadata():
            return _annotated(info) | (info.extra_json_schema or {})
        case inspect.UnionType():
            options = [_schema(option) for option in info.types if not isinstance(option, inspect.NoneType)]
            return options[0] if len(options) == 1 else {"anyOf": [*options, _TEXT]}
        case inspect.VarTupleType(item_type=inspect.StructType(cls=kind)) if kind is AgentProfile:
            agent = {"anyOf": [_struct(kind), {"type": "string"}]}
            return {
                "anyOf": [{"type": "array", "items": agent}, agent, {"type": "object", "additionalProperties": agent}]
            }
        case inspect.VarTupleType():
            return {"anyOf": [{"type": "array", "items": _schema(info.item_type)}, _schema(info.item_type)]}
        case inspect.DictType():
            return {"type": "object", "additionalProperties": _schema(info.value_type)}
        case inspect.StructType(cls=kind):
            return _STEP if kind is Placed else {"anyOf": [_struct(kind), {"type": "string"}]}
        case inspect.LiteralType():
            return {"enum": list(info.values)}
        case inspect.BoolType():
            return {"type": "boolean"}
        case inspect.IntType() | inspect.FloatType():
            bounds = {name: bound for name, bound in (("minimum", info.ge), ("maximum", info.le)) if bound is not None}
            return {"type": "integer" if isinstance(info, inspect.IntType) else "number"} | bounds
        case inspect.StrType(pattern=str(pattern)):
            return {"type": "string", "pattern": pattern}
    return _TEXT


def _annotated(info: inspect.Metadata) -> Schema:
    extra = info.extra or {}
    if "reply" in extra:
        kinds = {
            name: {"anyOf": [_struct(kind), _TEXT], "description": kind.__doc__} for name, kind in ITEM_TYPES.items()
        }
        item = {"anyOf": [_TEXT, _object(kinds, []) | {"minProperties": 1, "maxProperties": 1}]}
        return {"anyOf": [item, {"type": "array", "items": item}]}
    if "duration" in extra:
        return {"type": "string", "pattern": f"^{DURATION_PATTERN}$", "examples": ["500ms", "2s", "3m", "4h"]}
    if "choices" in extra:
        return {"enum": list(extra["choices"])}
    if "names" in extra:
        return {
            "anyOf": [
                {"enum": [*SURFACE_KINDS, *extra["names"]]},
                {"type": "string", "pattern": f"^{SURFACE_PATTERN}$"},
            ]
        }
    return _schema(info.type)
