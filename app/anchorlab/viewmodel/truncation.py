"""Shortens users' text and lists, for places with little room."""

import re
from collections.abc import Sequence

LINE_CHARACTERS = 200


def one_line(text: str, limit: int = LINE_CHARACTERS) -> str:
    line = " ".join(text[: limit * 2].split())
    return line if len(line) <= limit and len(text) <= limit * 2 else line[: limit - 1] + "…"


def first_few(items: Sequence[str], most: int) -> list[str]:
    """Return the first `most` items, and then "…" if there are more."""
    return [*items[:most], "…"] if len(items) > most else list(items)


def breakable(text: str, limit: int = 600) -> str:
    """Give long runs of characters places to break, for a label that wraps only between words."""
    return re.sub(r"[!-~]{18}(?=[!-~])", "\\g<0>\u200b", one_line(text, limit))
