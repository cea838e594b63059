"""Marks the places where a reply uses a fact that was remembered before it."""

import re
from functools import lru_cache
from html import escape

from anchorlab.surface.thread import Thread

_SHORTEST, _LONGEST = 2, 80
_MOST_FACTS = 100
_NOT_PROSE = re.compile(r"(<(?:pre|code|a)\b.*?</(?:pre|code|a)>|<[^>]*>|&(?:lt|gt);)", re.DOTALL)

Facts = tuple[tuple[int, str], ...]  # each value, after the position of the reply that wrote it


def facts_of(thread: Thread) -> Facts:
    values = ((record.position, (record.value or "").strip()) for record in thread.facts.values() if record.recallable)
    return tuple(sorted(fact for fact in values if _SHORTEST <= len(fact[1]) <= _LONGEST)[-_MOST_FACTS:])


@lru_cache(maxsize=64)
def _pattern(values: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(values, key=len, reverse=True)
    choices = "|".join(re.escape(escape(value, quote=False)) for value in longest_first)
    return re.compile(f"(?<![a-z0-9&#])(?:{choices})(?![a-z0-9])", re.IGNORECASE)


def values_used(text: str, position: int, facts: Facts) -> tuple[str, ...]:
    """Return the remembered values, known before that position, that the text may hold."""
    folded = text.replace("\\", "").casefold() if facts else ""
    return tuple(value for written_at, value in facts if written_at < position and value.casefold() in folded)


@lru_cache(maxsize=512)
def _marked(block: str, values: tuple[str, ...]) -> str:
    pieces = _NOT_PROSE.split(block)
    pieces[::2] = [_pattern(values).sub(r'<span class="recalled">\g<0></span>', prose) for prose in pieces[::2]]
    return "".join(pieces)


def with_marks(blocks: tuple[str, ...], values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_marked(block, values) for block in blocks) if values else blocks
