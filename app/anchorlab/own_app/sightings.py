"""Finding a turn's words in a page's text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from anchorlab.own_app.model.turns import Turn

_NUMBERED = re.compile(r"[a-z]+\d{5}")


def letters(text: str | Iterable[str]) -> str:
    """Reduce text to its letters and digits, because pages render Markdown and break lines."""
    joined = text if isinstance(text, str) else "".join(text)
    return re.sub(r"[\W_]+", "", joined) or "".join(joined.split())


class Sighting(NamedTuple):
    counts: tuple[int, ...]  # of each word of the reply
    is_in_order: bool = True

    @property
    def words(self) -> int:
        return sum(count > 0 for count in self.counts)

    @property
    def doubled(self) -> list[int]:
        """The places in the reply, from 1, of the words that are shown twice."""
        return [place for place, count in enumerate(self.counts, 1) if count > 1]

    @property
    def missing(self) -> list[int]:
        return [place for place, count in enumerate(self.counts, 1) if count == 0]

    @property
    def is_whole(self) -> bool:
        return self.is_in_order and all(count == 1 for count in self.counts)


def sighting(turn: Turn, text: str, earlier_copies: int = 0) -> Sighting:
    """Find how much of a turn's reply a page shows.

    `text` is the page's `letters`. `earlier_copies` of the reply were there before it was asked for.
    """
    words = turn.words
    if all(map(_NUMBERED.fullmatch, words)):
        places = [text.find(word) for word in words if word in text]
        return Sighting(tuple(max(0, text.count(word) - earlier_copies) for word in words), places == sorted(places))
    # A reply that the scenario wrote may share words with anything, so only an unbroken start of it counts.
    shown = 0
    while shown < len(words) and text.count(letters(words[: shown + 1])) > earlier_copies:
        shown += 1
    copies = text.count(letters(words)) - earlier_copies if shown == len(words) else 1
    return Sighting((copies,) * shown + (0,) * (len(words) - shown))
