"""Sorts what a real model streams into the reply, its reasoning and the facts to remember."""

import codecs

from anchorlab.protocol import limits
from anchorlab.protocol.agent import Chunk

NOTE_OPEN, NOTE_CLOSE = "<remember>", "</remember>"
_NOTE_CHARACTERS = 2_000
_THINK_OPEN, _THINK_CLOSE = "<think>", "</think>"
_CUT_OFF = "\n\n*(Cut off at the length limit.)*"
_REASONING_CHARACTERS = 4_000_000  # in all; only the start is kept
_NORMAL_ENDS = ("", "stop", "stop_sequence", "end_turn", "eos", "eos_token", "complete")
_LENGTH_ENDS = ("length", "max_tokens", "model_length")


class ModelFailure(Exception):
    """The turn fails, with these words as its cause."""


class Reply:
    """One answer, as its deltas arrive."""

    def __init__(self) -> None:
        self.has_begun = False
        self.refusal = ""
        self._text, self._reasoning = _WholeCharacters(), _WholeCharacters()
        self._think, self._notes = ThinkFilter(), NoteFilter()
        self._written = self._thought = 0

    @property
    def is_full(self) -> bool:
        return self._written >= limits.MESSAGE_CHARACTERS - len(_CUT_OFF)

    def feed(self, content: str, reasoning: str) -> Chunk | None:
        """Return what can be shown now, if anything."""
        thought, text = self._think.feed(self._text.feed(content))
        thought = self._reasoning.feed(reasoning) + thought
        kept = thought[: max(0, limits.MESSAGE_CHARACTERS - self._thought)]
        self._thought += len(thought)
        if self._thought > _REASONING_CHARACTERS:
            raise ModelFailure("The model went on reasoning, and never answered.")
        shown = self._notes.feed(self._fitted(text))
        self.has_begun |= bool(shown or kept)
        return Chunk(text=shown, reasoning=kept) if shown or kept else None

    def finish(self, reason: str, facts: dict[str, str]) -> Chunk:
        """Return the last chunk. Raises `ModelFailure` unless the model's reason for ending leaves a reply."""
        text = self._notes.feed(self._fitted(self._think.rest())) + self._notes.rest()
        was_cut = reason.lower() in _LENGTH_ENDS
        if self.refusal:
            raise ModelFailure(f"The model declined to answer: {self.refusal}")
        if reason == "content_filter":
            raise ModelFailure("The model's content filter stopped the reply.")
        if reason in ("tool_calls", "function_call"):
            raise ModelFailure(f"The model stopped to call a tool ({reason}), and it was offered none.")
        if not was_cut and reason.lower() not in _NORMAL_ENDS:
            raise ModelFailure(f"The model stopped before the end of its reply, giving the reason “{reason}”.")
        if not self._written:
            raise ModelFailure(
                "The model reached its length limit before it answered." if was_cut else "The model's reply was empty."
            )
        return Chunk(text=text + _CUT_OFF if was_cut else text, remember=self._notes.facts | facts, done=True)

    def _fitted(self, text: str) -> str:
        text = text[: limits.MESSAGE_CHARACTERS - len(_CUT_OFF) - self._written]
        self._written += len(text)
        return text


class _WholeCharacters:
    """Joins the halves of a character that JSON spelt in two deltas. A half that stays alone becomes U+FFFD."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-16-le")("replace")

    def feed(self, text: str) -> str:
        return self._decoder.decode(text.encode("utf-16-le", "surrogatepass"))


class ThinkFilter:
    """Takes a `<think>` block at the very start of a reply as reasoning, however the deltas cut it."""

    def __init__(self) -> None:
        self._held = ""
        self._state = "before"

    def feed(self, delta: str) -> tuple[str, str]:
        """Return the reasoning and the text that are now known."""
        thought, rest, self._held = "", self._held + delta, ""
        if self._state == "before":
            start = rest.lstrip()
            if start.startswith(_THINK_OPEN):
                self._state, rest = "inside", start.removeprefix(_THINK_OPEN)
            elif _THINK_OPEN.startswith(start) and len(rest) < _NOTE_CHARACTERS:
                self._held, rest = rest, ""
            else:
                self._state = "text"
        if self._state == "inside":
            thought, closed, rest = rest.partition(_THINK_CLOSE)
            if closed:
                self._state = "after"
            else:
                thought, self._held = _split_before(thought, _THINK_CLOSE)
        if self._state == "after" and (rest := rest.lstrip()):
            self._state = "text"
        return thought, rest

    def rest(self) -> str:
        """Return the text that was held back when the reply ended."""
        return self._held.strip() if self._state == "before" else ""


class NoteFilter:
    """Takes the model's notes out of its reply as that streams, however the deltas cut them."""

    def __init__(self) -> None:
        self.facts: dict[str, str] = {}
        self._held = ""

    def feed(self, text: str) -> str:
        """Return the text that is now known to be for the reader."""
        shown, rest = "", self._held + text
        while (start := rest.find(NOTE_OPEN)) >= 0:
            shown, rest = shown + rest[:start], rest[start:]
            end = rest.find(NOTE_CLOSE, 0, _NOTE_CHARACTERS)
            if end < 0 and len(rest) < _NOTE_CHARACTERS:
                self._held = rest
                return shown
            taken = len(NOTE_OPEN) if end < 0 else end + len(NOTE_CLOSE)
            if end < 0 or not self._note(rest[len(NOTE_OPEN) : end]):
                shown += rest[:taken]  # it was no note after all
            rest = rest[taken:]
        rest, self._held = _split_before(rest, NOTE_OPEN)
        return shown + rest

    def rest(self) -> str:
        """Return what was held back when the reply ended."""
        return self._held

    def _note(self, note: str) -> bool:
        colon = note.replace("：", ":").find(":")
        key, value = note[: max(colon, 0)].strip(), note[colon + 1 :].strip()
        is_fact = bool(key and value) and "\n" not in key and len(key) <= limits.NAME_CHARACTERS
        if is_fact:
            self.facts[key.lower()] = value
        return is_fact


def _split_before(text: str, tag: str) -> tuple[str, str]:
    """Split off the end of the text if it could be the start of the tag."""
    start = text.rfind("<")
    cut = start if start >= 0 and tag.startswith(text[start:]) else len(text)
    return text[:cut], text[cut:]
