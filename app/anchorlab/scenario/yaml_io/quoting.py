"""A line of YAML as its author meant it: with quotes around the copy that YAML would cut or reject."""

import json
import re

import yaml

_LINE = re.compile(r"(\s*(?:- +)?)(?:([\w-]+): +)?(.*?)\s*")
_FIELD = re.compile(r"\s*([\w-][\w -]*):(?: +(.*?))?\s*")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'""")
_RISKY = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@`]|: | #|:$""")
_RISKY_IN_BRACES = re.compile(r"[,\[\]{}]")
_TOKEN = re.compile(rf"(?<![^\s\[{{,])(?:{_QUOTED.pattern})|,(?!(?<=\d,)\d{{3}})|[][{{}}]")
_LONGEST_LINE = 2_000


def with_quotes(line: str, names: frozenset[str], whole_value: bool = False) -> str | None:
    """Return the line with quotes around its text.

    None if quotes would not help. `names` are the verbs and fields; `whole_value` says that a text is expected.
    """
    parts = _LINE.fullmatch(line) if len(line) <= _LONGEST_LINE else None
    if parts is None:
        return None
    lead, key, value = parts.groups()
    if key and "-" in lead and key.lower() not in names:  # an item of a list of texts
        key, value = None, line[len(lead) :].strip()
    head = lead + (f"{key}: " if key else "")
    for fixed in (_fix(value, False), _quote(value))[whole_value:]:
        if fixed != value and _parses(head + fixed):
            return (head + fixed).strip()
    return None


def _fix(value: str, in_braces: bool) -> str:
    if value.startswith("{") and value.endswith("}") and _FIELD.fullmatch(value[1:-1]):
        fields: list[list[str]] = []
        for piece in _split(value[1:-1]):
            field = _FIELD.fullmatch(piece)
            if field and (not fields or " " not in field[1] or " " in fields[-1][0]):
                fields.append([field[1], field[2] or ""])
            elif fields:
                fields[-1][1] += "," + piece.rstrip()
        return "{" + ", ".join(f"{name}: {_fix(text, True)}" for name, text in fields) + "}"
    if value.startswith("[") and value.endswith("]"):
        return "[" + ", ".join(_fix(piece.strip(), True) for piece in _split(value[1:-1])) + "]"
    risky = _RISKY.search(value) or (in_braces and _RISKY_IN_BRACES.search(value))
    return _quote(value) if risky else value


def _split(inside: str) -> list[str]:
    """Split at the commas that are outside quotes, brackets and numbers."""
    pieces, start, depth = [], 0, 0
    for token in _TOKEN.finditer(inside):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "," and depth == 0:
            pieces.append(inside[start : token.start()])
            start = token.end()
    return [*pieces, inside[start:]]


def _quote(text: str) -> str:
    return text if not text or _QUOTED.fullmatch(text) else json.dumps(text, ensure_ascii=False)


def _parses(line: str) -> bool:
    try:
        yaml.compose(line.strip(), yaml.CBaseLoader)
    except yaml.YAMLError:
        return False
    return True
