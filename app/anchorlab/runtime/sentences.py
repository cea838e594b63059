"""From streamed Markdown to what is said aloud: whole sentences, how long they take, and how the mouth moves."""

import re
from functools import lru_cache

from anchorlab.protocol import limits
from anchorlab.protocol.values import HAN

_LATIN_MS, _HAN_MS = 1000 / 14, 1000 / 5
_LOOK_BACK = 8  # an ending may straddle two deltas

_ENDING = re.compile(r"""[.!?…]["'”’)\]*_`]{0,4}(?=\s)|[。！？；]+[”’」』）*_]*|\n""")
_NO_ENDING = re.compile(r"(?:^[\s>#*]*\d+|\b(?:Mrs?|Ms|Dr|St|vs|e\.g|i\.e))\.$")
_FENCE = re.compile(r"[\s>]*(?:[-*+]\s+|\d+[.)]\s+)?(`{3,}(?![^`\n]*`)|~{3,})")
_INDENTED = re.compile(r"(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)])\s)")
_LINE_MARKS = re.compile(r"^[\s>]*(?:#{1,6}\s|[-*+]\s(?:\[[ xX]\]\s)?|\d+[.)]\s)?")
_LINK = re.compile(r"!?\[([^][]*)\]\([^()]*\)")
_MARKS = re.compile(r"[*`~]+|(?<!\w)_+|(?<!_)_++(?!\w)")
_WORDY = re.compile(r"[^\W_]")
_HAN = re.compile(f"[{HAN}]")
_OPENNESS = dict.fromkeys("mbp", "1") | dict.fromkeys("iuy", "5") | {"a": "9", "o": "8", "e": "6"}


class Sentences:
    """Takes a reply delta by delta, and gives each sentence as soon as it is whole."""

    def __init__(self) -> None:
        self._text = ""
        self._fence = ""
        self._at_line_start = True
        self._after_blank = True

    def feed(self, delta: str) -> list[str]:
        start = max(0, len(self._text) - _LOOK_BACK)
        text = self._text = self._text + delta
        sentences: list[str] = []
        taken = 0
        while ending := _ENDING.search(text, start):
            start = ending.end()
            piece, ends_line = text[taken:start], ending.group() == "\n"
            if not ends_line and (self._is_code(piece) or _NO_ENDING.search(piece[-_LOOK_BACK:])):
                continue
            if spoken := self._take(piece):
                sentences.append(spoken)
            self._at_line_start, taken = ends_line, start
        if taken:
            self._text = text[taken:]
        return sentences

    def finish(self) -> list[str]:
        return self.feed("\n")

    def _is_code(self, piece: str) -> bool:
        if self._fence:
            return True
        return self._at_line_start and bool(_FENCE.match(piece) or (self._after_blank and _INDENTED.match(piece)))

    def _take(self, piece: str) -> str:
        if self._is_code(piece):
            if fence := _FENCE.match(piece):
                closes = self._fence and fence[1].startswith(self._fence)
                self._fence = "" if closes else self._fence or fence[1]
            return ""
        if self._at_line_start:
            self._after_blank = piece.isspace()
            piece = _LINE_MARKS.sub("", piece)
        spoken = " ".join(_MARKS.sub("", _LINK.sub(r"\1", piece)).replace("|", " ").split())
        return spoken if _WORDY.search(spoken) else ""


@lru_cache(maxsize=256)
def voice(sentence: str) -> tuple[int, str]:
    """How many milliseconds a sentence takes, and its mouth frames."""
    syllables, han = _HAN.subn("nai", sentence.lower())  # a character opens and half closes the mouth
    duration_ms = round((len(sentence) - han) * _LATIN_MS + han * _HAN_MS)
    frames = max(1, duration_ms // limits.MOUTH_FRAME_MS)
    sounds = (syllables[frame * len(syllables) // frames] for frame in range(frames - 1))
    return duration_ms, "".join([_OPENNESS.get(sound, "3" if sound.isalnum() else "0") for sound in sounds]) + "0"
