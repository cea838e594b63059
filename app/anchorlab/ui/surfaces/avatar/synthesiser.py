"""The process that speaks. Qt's calls to a speech engine hold the GIL and can take for ever, so a thread will not do.

It reads a phrase a line, in JSON. It prints an empty line once it is ready, and a line for each problem.
"""

import ctypes
import os
import signal
import sys
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from PySide6.QtCore import QCoreApplication, QLocale, QObject, Signal

if TYPE_CHECKING:
    from PySide6.QtTextToSpeech import QTextToSpeech, QVoice

_PR_SET_PDEATHSIG = 1


class Phrase(NamedTuple):
    """A text to speak. `voice` is part of a voice's name; `rate` and `pitch` run from -1 to 1."""

    text: str
    chinese: bool
    voice: str
    rate: float
    pitch: float


class Synthesiser(QObject):
    asked = Signal(object)  # both from any thread
    ended = Signal()

    def __init__(self, speech: "QTextToSpeech") -> None:
        super().__init__()
        self._speech = speech
        self._has_queued = False
        self._voices: dict[tuple[str, bool], QVoice | None] = {}
        speech.aboutToSynthesize.connect(self._take_from_queue)
        self.asked.connect(self.say)
        self.ended.connect(self._end)

    def _end(self) -> None:
        QCoreApplication.quit()

    def _take_from_queue(self) -> None:
        self._has_queued = False

    def say(self, phrase: Phrase | None) -> None:
        # A voice that is slower than the timeline may finish its sentence, but never falls further behind than that.
        if phrase is None or self._has_queued:
            self._has_queued = False
            self._speech.stop()
        if phrase is not None:
            wanted = (phrase.voice, phrase.chinese)
            if wanted not in self._voices:
                self._voices[wanted] = _choose_voice(self._speech, *wanted)
            if (voice := self._voices[wanted]) is not None:
                self._speech.setVoice(voice)
            self._speech.setRate(phrase.rate)
            self._speech.setPitch(phrase.pitch)
            self._has_queued = True
            self._speech.enqueue(phrase.text)


def _choose_voice(speech: "QTextToSpeech", name: str, chinese: bool) -> "QVoice | None":
    """A voice of the sentence's language; among those, the first with `name` in its own."""
    locale = QLocale("zh_CN" if chinese else "en_US")
    fitting = []
    for offered in sorted(speech.availableLocales(), key=lambda each: each != locale):
        if offered.language() in (locale.language(), QLocale.Language.C):
            speech.setLocale(offered)
            # Qt does not know espeak-ng's code for Mandarin, and files it under no language.
            known = offered.language() == locale.language()
            fitting += [
                voice for voice in speech.availableVoices() if known or (chinese and "Mandarin" in voice.name())
            ]
    fitting.sort(key=lambda voice: "America" not in voice.name())  # Qt files espeak-ng's Caribbean under en_US too
    named = [voice for voice in fitting if name.casefold() in voice.name().casefold()]
    return next(iter(named or fitting), None)


def _report(problem: str) -> None:
    os.write(sys.stdout.fileno(), f"{' '.join(problem.split())}\n".encode())


def _listen(synthesiser: Synthesiser) -> None:
    for line in sys.stdin.buffer:
        synthesiser.asked.emit(msgspec.json.decode(line, type=Phrase | None))
    synthesiser.asked.emit(None)
    synthesiser.ended.emit()


def main(engine_name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the lab's to handle
    if sys.platform == "linux":  # stuck in the engine, it could not notice that a killed lab has gone
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    application = QCoreApplication(["anchorlab"])
    try:
        from PySide6.QtTextToSpeech import QTextToSpeech
    except ImportError as error:  # it links to the system's sound libraries
        return _report(str(error))
    speech = QTextToSpeech(engine_name)
    # Qt falls back on its silent test engine when there is no real one.
    if speech.state() == QTextToSpeech.State.Error or speech.engine() == "mock" != engine_name:
        return _report(speech.errorString() or "no engine is installed")
    speech.errorOccurred.connect(lambda _reason, text: _report(text or "the engine failed"))
    synthesiser = Synthesiser(speech)  # held here, or the listener's thread would destroy it while it speaks
    listener = Thread(target=_listen, args=[synthesiser], daemon=True)
    listener.start()
    _report("")
    application.exec()
    listener.join()
    return None


if __name__ == "__main__":
    main(sys.argv[1])
