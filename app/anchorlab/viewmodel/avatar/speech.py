"""Where speech has got to at an instant: the sentence, the word and the mouth."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from anchorlab.protocol.limits import MOUTH_FRAME_MS
from anchorlab.protocol.values import HAN, Sentence, Speech

_IS_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(f"[{HAN}][，。、！？；：…”’」』）]{{0,4}}|[^\\s{HAN}]{{1,40}}")
_HAN_WEIGHT = 14 / 5  # a Chinese character takes as long to say as this many letters


class Utterance(NamedTuple):
    """A sentence, and the span of its word of the moment: an empty one at its end, once it is over."""

    start_ms: int
    end_ms: int
    text: str
    word: tuple[int, int]
    mouth: float

    @property
    def rest(self) -> str:
        return self.text[self.word[0] :]

    @property
    def rest_ms(self) -> int:
        """About how long the rest takes."""
        return (self.end_ms - self.start_ms) * len(self.rest) // max(1, len(self.text))

    @property
    def chinese(self) -> bool:
        return _IS_HAN.search(self.text) is not None


@lru_cache(maxsize=16)
def _words(text: str) -> tuple[list[tuple[int, int]], list[float]]:
    """Each word's span, and the weight of the sentence up to its end."""
    words = list(_WORD.finditer(text))
    weights = (len(word[0]) + (_HAN_WEIGHT - 1 if _IS_HAN.match(word[0]) else 1) for word in words)
    return [word.span() for word in words], list(accumulate(weights))


def _mouth(sentence: Sentence, elapsed_ms: int) -> float:
    frame, into_ms = divmod(elapsed_ms, MOUTH_FRAME_MS)
    now, following = map(int, sentence.mouth[frame : frame + 2].ljust(2, "0"))
    return (now + (following - now) * into_ms / MOUTH_FRAME_MS) / 9


def utterance_at(speech: Speech, now_ms: int) -> Utterance | None:
    """Find the sentence and the word that are being spoken. None until the first sentence begins."""
    begun = bisect_right(speech.sentences, now_ms, key=attrgetter("start_ms"))
    if not begun:
        return None
    sentence = speech.sentences[begun - 1]
    spans, weights = _words(sentence.text)
    if now_ms >= sentence.end_ms or not spans:
        return Utterance(sentence.start_ms, sentence.end_ms, sentence.text, (len(sentence.text),) * 2, 0.0)
    elapsed_ms = now_ms - sentence.start_ms
    word = spans[bisect_right(weights, weights[-1] * elapsed_ms / sentence.duration_ms)]
    return Utterance(sentence.start_ms, sentence.end_ms, sentence.text, word, _mouth(sentence, elapsed_ms))
