"""What must be spoken as a reply streams, when, for how long, and how the mouth moves."""

import re
from functools import lru_cache

from anchorlab.protocol import limits
from anchorlab.protocol.events import VoiceRequested
from anchorlab.protocol.values import HAN, Speech
from anchorlab.sim.audits.mismatch import Mismatch, require_equal, shown
from anchorlab.sim.audits.samples import sentences_due

LATIN_PER_S, HAN_PER_S = 14, 5
_HAN = re.compile(f"[{HAN}]")
_MOUTH = {"a": 9, "o": 8, "e": 6, "i": 5, "u": 5, "y": 5, "m": 1, "b": 1, "p": 1}


class SpeechRules:
    """Works out what must be spoken, and when.

    The words of a text that is no sample are not judged. Their timing is.
    """

    def __init__(self) -> None:
        self._text = ""  # since the turn began, or since its last part
        self._counted = 0
        self._due: list[str] = []
        self._is_unknown = False

    def hear(self, text: str, ends: bool) -> None:
        self._text += text
        due = sentences_due(self._text.lstrip("\n"), ends)
        if due is None:
            self._is_unknown = True
        else:
            self._due += due[self._counted :]
            self._counted = len(due)
        if ends:
            self._text, self._counted = "", 0

    def take(self, event: VoiceRequested, speech: Speech | None, now_ms: int) -> None:
        """Check a speech event. `speech` is what was being said before the event."""
        if self._due[:1] == [event.text] or not self._is_unknown:
            require_equal("speech", "runtime", "the next sentence", event.text, self._due.pop(0) if self._due else None)
        start_ms = max(now_ms, speech.end_ms) if speech and speech.turn.turn_id == event.turn_id else now_ms
        timing = {"start_ms": event.start_ms, "duration_ms": event.duration_ms}
        expected = {"start_ms": start_ms, "duration_ms": duration_ms(event.text)}
        require_equal("speech", "runtime", shown(event.text), timing, expected)

    def check_all_spoken(self) -> None:
        if self._due:
            raise Mismatch("speech", "runtime", f"{shown(self._due[0])} was not spoken", "that sentence is whole")
        self._is_unknown = False


def duration_ms(sentence: str) -> int:
    han = len(_HAN.findall(sentence))
    return round((len(sentence) - han) * 1000 / LATIN_PER_S + han * 1000 / HAN_PER_S)


@lru_cache(maxsize=256)
def mouth_of(sentence: str) -> str:
    """Work out a sentence's mouth frames.

    Each frame shows the sound that is due at its time, and the last one is closed. A Chinese character is "nai".
    """
    sounds = _HAN.sub("nai", sentence.lower())
    shapes = [_MOUTH.get(sound, 3 if sound.isalnum() else 0) for sound in sounds]
    frames = duration_ms(sentence) // limits.MOUTH_FRAME_MS
    return "".join(str(shapes[frame * len(shapes) // frames]) for frame in range(frames - 1)) + "0"
