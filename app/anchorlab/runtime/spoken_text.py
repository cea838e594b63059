"""Turns one sentence of Markdown into what a person would read aloud."""

import re
from functools import lru_cache
from html import unescape

_EMOJI = "\U0001f000-\U0001faff\u25aa-\u25fe\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff\u20e3\ufe0f\U000e0020-\U000e007f"
_ADDRESS = r"(?:https?://(?:www\.)?|www\.)([\w-]++(?:\.[\w-]++)*+)(?:[:/?#][!-~]*(?<![.,;:!?)\]>*_]))?"
_REWRITES = [
    (re.compile(pattern), spoken)
    for pattern, spoken in (
        (r"!?\[([^][]*)\]\((?:[^()]|\([^()]*\))*+\)", r"\1"),  # a link is its words
        (f"<?{_ADDRESS}>?", r"\1"),  # an address is its site
        (r"(?<=\w\.)(com|org|net|io|cn)/[!-~]*(?<![.,;:!?)\]>*_])", r"\1"),  # also with no https://
        (f"[{_EMOJI}][{_EMOJI}\u200d]*", " "),
        (r"<br ?/?>|(?<!\\)\||\\[()[\]]|\$\$", " "),
        (r"(?<=\d)\*\*(?=\d)", " ^ "),
        (r"(?<=[\d)])\*(?=[\d(])|(?<=[\w)]) \* (?=[\w(])|(?<=(?<![\w*])[0-9a-z])\*(?=[0-9a-z]\b)", " × "),
        (r"\\([!-/:-@[-`{-~])|[*`]+|~~|(?<!\w)_+|(?<!_)_++(?!\w)|\\", r"\1"),  # marks go, unless they are escaped
        (r"\s++(?=[.,!?。，！？](?!\w))", ""),
    )
]
_FORMULA = re.compile(
    r"\\\((.{1,300}?)\\\)|\\\[(.{1,300}?)\\\]|\$\$([^$]{1,300})\$\$|(?<![\w$\\])\$([^\s\d$][^$]{0,300})(?<!\s)\$(?!\w)"
)
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}")
_LATEX = re.compile(r"\\([a-zA-Z]+)|[{}_]")
_COMMANDS = {"times": "×", "cdot": "×", "div": "÷", "pm": "±", "left": "", "right": "", "text": "", "mathrm": ""}
_WORDY = re.compile(r"[^\W_]")


@lru_cache(maxsize=256)
def spoken_text(sentence: str) -> str:
    """Return the words to say, which may be none."""
    sentence = _FORMULA.sub(_spoken_formula, " ".join(sentence.split()))
    for pattern, spoken in _REWRITES:
        sentence = pattern.sub(spoken, sentence)
    return " ".join(unescape(sentence).split()) if _WORDY.search(sentence) else ""


def _spoken_formula(formula: re.Match[str]) -> str:
    latex = _FRACTION.sub(r"\1 / ", formula[formula.lastindex or 0])
    return _LATEX.sub(lambda mark: f" {_COMMANDS.get(mark[1], mark[1] or '')} ", latex).strip()
