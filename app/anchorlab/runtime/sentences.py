"""Cuts a streamed Markdown reply into the sentences that are said aloud, and times them."""

import re
from functools import lru_cache

from anchorlab.protocol import limits
from anchorlab.protocol.values import HAN
from anchorlab.runtime.spoken_text import spoken_text

_LATIN_MS, _HAN_MS = 1000 / 14, 1000 / 5
_WORD_CHARACTERS = 24  # how much of the words around a full stop is looked at

_ENDING = re.compile(r"""[.!?…]["'”’)\]*_`]{0,4}(?=\s)|[。！？；]+[”’」』）*_]*|\n""")
_LIST_NUMBER = re.compile(r"[\s>#*]*\d+\.")
_LAST_WORD = re.compile(r"(?<![\w.'’])[^\W\d_][\w.]{0,9}\.\Z")
_NEXT_WORD = re.compile(rf"[^\S\n]{{0,8}}+(\S{{0,{_WORD_CHARACTERS}}}+)")
_MORE_ABBREVIATIONS = {"approx.", "est.", "excl.", "hrs.", "incl.", "max.", "mins.", "tel.", "vol."}
_FENCE = re.compile(r"[\s>]*(?:[-*+]\s+|\d+[.)]\s+)?(`{3,}(?![^`\n]*`)|~{3,})")
_INDENTED = re.compile(r"(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)])\s)")
_TABLE_ROW = re.compile(r"[\s>]*+(?:\||:?-++:?\s*+\|)")
# The rule under a table's header, or text that has not yet shown whether it is one.
_TABLE_RULE = re.compile(r"[ >|]{0,8}+:?-{1,200}+:? {0,8}+(?P<bar>\|)|[ >|]{0,8}+:?-{0,200}+:? {0,8}+\Z")
_LINE_MARKS = re.compile(r"^[\s>]*(?:#{1,6}\s|[-*+]\s(?:\[[ xX]\]\s)?|\d+[.)]\s)?")
_HAN = re.compile(f"[{HAN}]")
_OPENNESS = dict.fromkeys("mbp", "1") | dict.fromkeys("iuy", "5") | {"a": "9", "o": "8", "e": "6"}


class Sentences:
    """Takes a reply delta by delta, and gives each sentence as soon as it is whole. Code and tables are left out."""

    def __init__(self) -> None:
        self._text = ""
        self._search_from = 0
        self._fence = ""
        self._at_line_start = True
        self._after_blank = True
        self._in_table = False

    def feed(self, delta: str) -> list[str]:
        text = self._text + delta
        sentences: list[str] = []
        taken, start = 0, self._search_from
        resume = len(text) - 8  # an ending may straddle two deltas
        while ending := _ENDING.search(text, start):
            piece, ends_line = text[taken : ending.end()], ending.group() == "\n"
            ends = ends_line or (not self._is_silent(piece) and _ends_sentence(piece, text, ending.end()))
            if ends_line and "|" in piece and not self._is_silent(piece):  # it may head a table with no outer bars
                rule = _TABLE_RULE.match(text, ending.end())
                self._in_table = bool(rule and rule["bar"])
                ends = None if rule and not self._in_table else True
            if ends is None:
                resume = ending.start()
                break
            start = ending.end()
            if ends:
                if spoken := self._take(piece):
                    sentences.append(spoken)
                self._at_line_start, taken = ends_line, start
        self._text, self._search_from = text[taken:], max(start, resume) - taken
        return sentences

    def finish(self) -> list[str]:
        return self.feed("\n\n" if "|" in self._text else "\n")

    def _is_silent(self, piece: str) -> bool:
        return self._is_code(piece) or self._is_table_row(piece)

    def _is_code(self, piece: str) -> bool:
        if self._fence:
            return True
        return self._at_line_start and bool(_FENCE.match(piece) or (self._after_blank and _INDENTED.match(piece)))

    def _is_table_row(self, piece: str) -> bool:
        return self._at_line_start and bool(_TABLE_ROW.match(piece) or (self._in_table and "|" in piece))

    def _take(self, piece: str) -> str:
        if self._is_code(piece):
            if fence := _FENCE.match(piece):
                closes = self._fence and fence[1].startswith(self._fence)
                self._fence = "" if closes else self._fence or fence[1]
            return ""
        self._in_table = self._is_table_row(piece)
        if self._at_line_start:
            self._after_blank = piece.isspace()
            piece = _LINE_MARKS.sub("", piece)
        return "" if self._in_table else spoken_text(piece)


def _ends_sentence(piece: str, text: str, end: int) -> bool | None:
    """Tell whether `piece`, which ends at `end` in the text, is a sentence. None until the next word decides it."""
    if _LIST_NUMBER.fullmatch(piece):
        return False
    last = _LAST_WORD.search(piece, max(0, len(piece) - _WORD_CHARACTERS))
    if last is None or not _may_be_abbreviation(last[0]):
        return True
    following = _NEXT_WORD.match(text, end)
    if following is None or following.end() == len(text):
        return None
    word = following[1]
    return not (word[:1].islower() or any(map(str.isdigit, word[:2])) or _is_one_sentence(last[0], word))


def _may_be_abbreviation(word: str) -> bool:
    return word.lower() in _MORE_ABBREVIATIONS or _is_one_sentence(word, "then")


@lru_cache(maxsize=4_096)
def _is_one_sentence(word: str, following: str) -> bool:
    from sentencex import segment  # a run in which nothing is said does not load it

    return len(segment("en", f"see {word} {following} go")) == 1


@lru_cache(maxsize=256)
def voice(sentence: str) -> tuple[int, str]:
    """Return how many milliseconds a sentence takes, and its mouth frames."""
    syllables, han = _HAN.subn("nai", sentence.lower())  # a character opens and half closes the mouth
    duration_ms = round((len(sentence) - han) * _LATIN_MS + han * _HAN_MS)
    frames = max(1, duration_ms // limits.MOUTH_FRAME_MS)
    sounds = (syllables[frame * len(syllables) // frames] for frame in range(frames - 1))
    return duration_ms, "".join([_OPENNESS.get(sound, "3" if sound.isalnum() else "0") for sound in sounds]) + "0"
