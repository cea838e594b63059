"""What is asked of the voice's process, and what it answers: one line of JSON each."""

import sys
from array import array
from math import sqrt

from msgspec import Struct

SAMPLE_RATE = 22_050
COMMAND = [sys.executable, "-P", "-m", "anchorlab.voice.piper_process"]
_MOUTH_SAMPLES = SAMPLE_RATE // 20
_WIDE_OPEN = 7_000  # the loudness at which the mouth is fully open


class Line(Struct, frozen=True):
    model: str
    text: str
    duration_ms: int  # that the runtime's timeline gives it


class RecordedLine(Struct, frozen=True):
    sound: bytes = b""  # one channel of 16-bit samples
    problem: str = ""


def byte_at(time_ms: float) -> int:
    """Return the offset of that instant in a sound."""
    return 2 * round(time_ms * SAMPLE_RATE / 1000)


def mouth_at(sound: bytes | bytearray, time_ms: float) -> float:
    """How far the mouth is open, from 0 to 1: the loudness around that instant."""
    middle = byte_at(time_ms)
    samples = array("h", sound[max(0, middle - _MOUTH_SAMPLES // 2 * 2) : middle + _MOUTH_SAMPLES // 2 * 2])
    return min(1.0, sqrt(sum(sample * sample for sample in samples) / _MOUTH_SAMPLES) / _WIDE_OPEN)
