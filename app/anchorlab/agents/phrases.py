"""Finds a rule's phrases in a message, and fills `{slots}` into its reply."""

import re
from functools import cache, lru_cache
from string import ascii_letters, digits
from unicodedata import normalize

from anchorlab.protocol.values import HAN

Slots = dict[str, str]

# A Chinese or Japanese keyboard may give letters and digits at full width.
_PLAIN_FORMS = {ord(plain) + 0xFEE0: plain for plain in ascii_letters + digits} | {ord("’"): "'"}
_SLOT = re.compile(r"\{(\w[\w -]*)\}")
_UNSPACED = rf"{HAN}\u0e00-\u0eff\uac00-\ud7af"  # scripts in which a word may touch the next
_VOWEL_SIGNS = r"\u0900-\u0963\u0980-\u0dff"  # the Indic scripts, since `\w` leaves out their vowel signs
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[{_VOWEL_SIGNS}])"
_TITLE = r"\b(?:Mrs?|Ms|Dr|Prof|St|Mt)\. (?=(?-i:[A-Z]))"
_HAS_EDGE = re.compile(rf"[!-~]|{_LETTER}")
# Within a clause. The marks inside 1,200.50, example.com or Dr. Lee end none.
_INNER_SLOT = rf"(?=\S)(?>{_TITLE}|[^\n.,!?。，！？]|\.(?=\w)|,(?=\d)){{1,60}}?"
# To the end of the sentence, or to the next "and my ...".
_LAST_SLOT = rf"(?=\S)(?>{_TITLE}|[^\n。！？]){{1,500}}?(?=[.!?]{{1,9}}(?:\s|$)|[\n。！？]|,? and my |, my |，我的|$)"


def find_phrase(phrase: str, text: str) -> list[Slots]:
    """Return the slots of each place where the phrase occurs, in any letter case."""
    folded = _folded(text)
    if not all(word in folded for word in _words_of(phrase)):  # compiling a pattern takes milliseconds
        return []
    pattern, names = _compile(phrase)
    # Reversed, so that the first of two slots with one name wins.
    return [
        {name: value.strip() for name, value in reversed([*zip(names, match.groups(), strict=True)])}
        for match in pattern.finditer(_normalised(text))
    ]


def fill(template: str, values: Slots) -> str:
    """Put values in place of the slots that they are named for. Other braces stay."""
    return _SLOT.sub(lambda slot: values.get(_slot_name(slot[1]), slot[0]), normalize("NFC", template))


def _normalised(text: str) -> str:
    return normalize("NFC", text).translate(_PLAIN_FORMS)


def _slot_name(written: str) -> str:
    return " ".join(written.casefold().split())


@lru_cache(maxsize=1)
def _folded(text: str) -> str:
    return _normalised(text).casefold()


@cache
def _words_of(phrase: str) -> list[str]:
    return " ".join(_SLOT.split(_normalised(phrase))[::2]).casefold().split()


@cache
def _compile(phrase: str) -> tuple[re.Pattern[str], list[str]]:
    phrase = _normalised(phrase).strip()
    pieces = _SLOT.split(phrase)
    first, *literals = (r"\s++".join(map(re.escape, re.split(r"\s+", piece))) for piece in pieces[::2])
    ending = f"(?!{_LETTER})" if _HAS_EDGE.match(phrase[-1:]) else ""
    pattern = (f"(?<!{_LETTER})" if _HAS_EDGE.match(phrase) else "") + first
    for number, literal in enumerate(literals, 1):
        is_last = number == len(literals)
        slot = _LAST_SLOT if is_last and not literal else _INNER_SLOT
        # Atomic: a slot ends at the first place where the next words fit. Trying every split takes exponential time.
        pattern += f"(?>({slot}){literal}{ending if is_last else ''})"
    return re.compile(pattern + ending, re.IGNORECASE), [_slot_name(name) for name in pieces[1::2]]
