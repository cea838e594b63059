"""The process that runs Piper. It reads a `Line` from each line of its input, and writes a `RecordedLine` for it."""

import signal
import sys
from functools import cache

import msgspec
import numpy as np
from numpy.typing import NDArray
from piper import PiperVoice, SynthesisConfig

from anchorlab.voice.recordings import SAMPLE_RATE, Line, RecordedLine

_BREATH_MS = 120  # between two sentences
_FASTEST = 0.72  # of its natural length; a faster sentence sounds rushed, so it runs over instead
_SILENCE = 0.01
_load = cache(PiperVoice.load)


def _say(voice: PiperVoice, text: str, length: float) -> NDArray[np.float64]:
    chunks = [chunk.audio_float_array for chunk in voice.synthesize(text, SynthesisConfig(length_scale=length))]
    sound = np.concatenate([np.zeros(1), *chunks])
    heard = np.flatnonzero(np.abs(sound) > _SILENCE)
    sound = sound[heard[0] : heard[-1] + 1] if heard.size else sound[:1]
    times = np.arange(0, len(sound), voice.config.sample_rate / SAMPLE_RATE)
    return np.asarray(np.interp(times, np.arange(len(sound)), sound))


def record(line: Line) -> bytes:
    """Say a line within the time that it has, so that the voice keeps up with the captions."""
    voice, room = _load(line.model), max(1, line.duration_ms - _BREATH_MS) * SAMPLE_RATE / 1000
    sound = _say(voice, line.text, 1.0)
    if len(sound) > room * 1.06:
        sound = _say(voice, line.text, max(_FASTEST, room / len(sound)))
    breath = np.zeros(_BREATH_MS * SAMPLE_RATE // 1000)
    return (np.concatenate([sound, breath]) * 28_000).astype(np.int16).tobytes()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the lab's to handle
    for request in sys.stdin.buffer:
        line = msgspec.json.decode(request, type=Line)
        try:
            recording = RecordedLine(record(line))
        except Exception as error:  # the model runtime's errors share no base class
            recording = RecordedLine(problem=f"{line.model}: {' '.join(str(error).split())}")
        sys.stdout.buffer.write(msgspec.json.encode(recording) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
