"""A message's HTML as the words that a person reads."""

import re
from html import unescape

_BREAKS = re.compile(r"</?(?:p|li|ul|ol|pre|t[dh]|h\d|blockquote)\b[^>]*>|<br\s*/?>")
_TAGS = re.compile(r"<[^>]*>")


def plain_text(html: str) -> str:
    """Return the words on one line, with one space wherever a line, an item or a cell ends."""
    return " ".join(unescape(_TAGS.sub("", _BREAKS.sub(" ", html))).split())
