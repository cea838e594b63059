"""Finding a length of time in a message, in English or Chinese: "in 5 minutes", "半小时后"."""

import re
from typing import NamedTuple

_LONGEST_MS = 1_000 * 3_600_000
_UNITS_MS = {"s": 1_000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}  # by their first letters
_UNITS_MS |= {"秒": 1_000, "分": 60_000, "小": 3_600_000, "天": 86_400_000}
_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS: dict[str, float] = {word: value for value, word in enumerate(_WORDS.split(), 1)}
_NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "half an": 0.5, "half a": 0.5, "a couple of": 2, "a few": 3}
_NUMBERS |= {"an": 1, "a": 1, "半": 0.5, "两": 2, "几": 3}
_DIGITS = "一二三四五六七八九"
_DELAY = re.compile(
    rf"(?<![a-z\d.])(?P<count>\d{{1,6}}(?:\.\d{{1,3}})?|[{_DIGITS}]?十[{_DIGITS}]?|[{_DIGITS}]|"
    rf"(?:{'|'.join(_NUMBERS)})(?![a-z])) ?个?"
    r"(?P<unit>(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day)s?\b|[smh]\b|秒钟?|分钟|小时|天)",
    re.IGNORECASE | re.ASCII,
)


class Delay(NamedTuple):
    words: str
    ms: int


def delay_in(text: str) -> Delay | None:
    match = _DELAY.search(text)
    if match is None:
        return None
    return Delay(
        match[0], min(_LONGEST_MS, round(_count(match["count"].lower()) * _UNITS_MS[match["unit"][0].lower()]))
    )


def _count(written: str) -> float:
    if written in _NUMBERS:
        return _NUMBERS[written]
    if written[0].isascii():
        return float(written)
    tens, ten, ones = written.rpartition("十")
    return (10 * (_DIGITS.find(tens) + 1) if ten else 0) + (_DIGITS.find(ones) + 1 if ones else 0)
