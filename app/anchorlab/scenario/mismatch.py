"""Words a failed check so that the difference is always in view."""

import json
import re
from collections.abc import Sequence
from typing import Any

_WHOLE_CHARACTERS = 160  # a longer value is narrowed down to where it differs
_CONTEXT_CHARACTERS = 60
_PAIR = re.compile(r"(?m)^( *expected: )(.*)(\n *found: +)(.*)$")


def mismatch(wanted: Any, found: Any) -> str:
    """Return indented `expected` and `found` lines for two values that differ, after the place if they are long."""
    place = ""
    if max(len(_json(wanted)), len(_json(found))) > _WHOLE_CHARACTERS:
        place, wanted, found = _first_difference(wanted, found)
    texts = ["nothing" if value is None else _json(value) for value in (wanted, found)]
    start = max(0, shared_start(*texts) - _CONTEXT_CHARACTERS)
    expected, actual = (_excerpt(text, start if max(map(len, texts)) > _WHOLE_CHARACTERS else 0) for text in texts)
    return f"{place}  expected: {expected}\n  found:    {actual}"


def marked(message: str) -> list[tuple[str, bool]]:
    """Split a message into runs, each with whether it is where an `expected` and a `found` line differ."""
    runs, taken = [], 0
    for pair in _PAIR.finditer(message):
        words = [re.findall(r"[0-9A-Za-z]+|.", pair[group]) for group in (2, 4)]
        same = shared_start(*words)
        rests = [each[same:][::-1] for each in words]
        head, tail = len("".join(words[0][:same])), len("".join(rests[0][: shared_start(*rests)]))
        for group in (2, 4):
            start, end = pair.start(group) + head, pair.end(group) - tail
            runs += [(message[taken:start], False), (message[start:end], True)]
            taken = end
    return [run for run in (*runs, (message[taken:], False)) if run[0]]


def _first_difference(wanted: Any, found: Any) -> tuple[str, Any, Any]:
    if isinstance(wanted, list) and isinstance(found, list):
        at = shared_start(wanted, found)
        counts = f"of {len(found)}" if len(wanted) == len(found) else f"({len(wanted)} expected, {len(found)} found)"
        return f"  item {at + 1} {counts}\n", next(iter(wanted[at:]), None), next(iter(found[at:]), None)
    if isinstance(wanted, dict) and isinstance(found, dict):
        key = next(key for key in (*wanted, *found) if wanted.get(key) != found.get(key))
        return f"  at {_json(key)}\n", wanted.get(key), found.get(key)
    return "", wanted, found


def shared_start(one: Sequence[object], other: Sequence[object]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _excerpt(text: str, start: int) -> str:
    end = start + _WHOLE_CHARACTERS
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
