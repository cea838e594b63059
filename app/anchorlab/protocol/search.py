"""What a search matches: a text that holds each of its words, whatever the case and accents."""

import re
import unicodedata
from collections.abc import Iterable

from anchorlab.protocol.content import words_in
from anchorlab.protocol.values import Hit, Key, Message

_TERMS = 8
_ACCENTS = re.compile("[\u0300-\u036f]")
_BEFORE, _SNIPPET = 24, 120  # characters


def folded(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return text.casefold().replace("\0", " ")


def terms_of(query: str) -> list[str]:
    return list(dict.fromkeys(folded(query).split()))[:_TERMS]


def matches(terms: Iterable[str], text: str) -> bool:
    text = folded(text)
    return all(term in text for term in terms)


def searchable(message: Message) -> str:
    return "\n".join((message.text, *words_in(message.parts))) if message.parts else message.text


def hit_in(conversation: Key, message: Message, terms: list[str]) -> Hit:
    """A matching message, with the words around its first term."""
    text = " ".join(searchable(message).split())
    start = max(0, folded(text).find(terms[0]) - _BEFORE)
    return Hit(*conversation, message.position, ("…" if start else "") + text[start : start + _SNIPPET])
