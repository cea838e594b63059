"""Turns one sentence of Markdown into what a person would read aloud."""

import re
from functools import lru_cache

_EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff\u20e3\ufe0f\U000e0020-\U000e007f"
_ADDRESS = r"(?:https?://(?:www\.)?|www\.)([\w-]++(?:\.[\w-]++)*+)(?:[:/?#][!-~]*(?<![.,;:!?)\]>*_]))?"
_REWRITES = [
    (re.compile(pattern), spoken)
    for pattern, spoken in (
        (r"!?\[([^][]*)\]\([^()]*\)", r"\1"),  # a link is its words
        (f"<?{_ADDRESS}>?", r"\1"),  # an address is its site
        (f"[{_EMOJI}][{_EMOJI}\u200d]*", " "),
        (r"<br ?/?>|(?<!\\)\||\\[()[\]]|\$\$", " "),
        (r"(?<=\d) ?\* ?(?=\d)|(?<=\w) \* (?=\w)", " × "),
        (r"\\([!-/:-@[-`{-~])|[*`]+|~~|(?<!\w)_+|(?<!_)_++(?!\w)|\\", r"\1"),  # marks go, unless they are escaped
        (r"\s++(?=[.,!?。，！？](?!\w))", ""),
    )
]
_WORDY = re.compile(r"[^\W_]")


@lru_cache(maxsize=256)
def spoken_text(sentence: str) -> str:
    """Return the words to say, which may be none."""
    sentence = " ".join(sentence.split())
    for pattern, spoken in _REWRITES:
        sentence = pattern.sub(spoken, sentence)
    return " ".join(sentence.split()) if _WORDY.search(sentence) else ""
