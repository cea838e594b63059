"""The speech engine, on a thread of its own: speech-dispatcher takes seconds to list its voices."""

import atexit
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QCoreApplication, QLocale, QLoggingCategory, QObject, Qt, QThread, Signal, Slot

if TYPE_CHECKING:
    from PySide6.QtTextToSpeech import QTextToSpeech, QVoice


class Phrase(NamedTuple):
    """`voice` is part of a voice's name; `rate` and `pitch` run from -1 to 1."""

    text: str
    chinese: bool
    voice: str
    rate: float
    pitch: float


class _Synthesiser(QObject):
    reported = Signal(str)

    def __init__(self, engine_name: str) -> None:
        super().__init__()
        self._engine_name = engine_name
        self._speech: QTextToSpeech | None = None
        self._has_queued = False
        self._voices: dict[tuple[str, bool], QVoice | None] = {}

    @Slot()
    def load(self) -> None:
        QLoggingCategory.setFilterRules("qt.multimedia.symbolsresolver=false")  # about sound systems that go unused
        try:
            from PySide6.QtTextToSpeech import QTextToSpeech
        except ImportError as error:  # it links to the system's sound libraries
            self.reported.emit(str(error))
            return
        speech = QTextToSpeech(self._engine_name, self)
        # Qt falls back on its silent test engine when there is no real one.
        if speech.state() == QTextToSpeech.State.Error or speech.engine() == "mock" != self._engine_name:
            self.reported.emit(speech.errorString() or "no engine is installed")
            return
        self._speech = speech
        speech.errorOccurred.connect(lambda _reason, text: self.reported.emit(text))
        speech.aboutToSynthesize.connect(self._take_from_queue)
        self.reported.emit("")

    @Slot()
    def _take_from_queue(self) -> None:
        self._has_queued = False

    @Slot(object)
    def say(self, phrase: Phrase | None) -> None:
        if self._speech is None:
            return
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
    named = [voice for voice in fitting if name.casefold() in voice.name().casefold()]
    return next(iter(named or fitting), None)


class SpeechEngine(QObject):
    """One for the application, shared by its avatars, so that relaunching one costs nothing."""

    changed = Signal()
    _requested = Signal(object)

    def __init__(self, parent: QObject, engine_name: str = "") -> None:
        super().__init__(parent)
        self.ready = False
        self.problem = ""
        self.last_speaker = ""
        self.muted: set[str] = set()  # by surface; kept here so that a relaunch does not turn the sound back on
        self._thread = QThread(self)
        self._synthesiser = _Synthesiser(engine_name)
        self._synthesiser.moveToThread(self._thread)
        self._synthesiser.reported.connect(self._on_report)
        self._requested.connect(self._synthesiser.say)
        self._thread.started.connect(self._synthesiser.load)
        self._thread.finished.connect(self._synthesiser.deleteLater, Qt.ConnectionType.DirectConnection)
        atexit.register(self.close)
        self._thread.start()

    @classmethod
    def shared(cls) -> "SpeechEngine":
        application = QCoreApplication.instance()
        assert application is not None
        return application.findChild(cls) or cls(application)

    def say(self, phrase: Phrase | None) -> None:
        """None silences the voice at once."""
        self._requested.emit(phrase)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._thread.quit()
        self._thread.wait()

    @Slot(str)
    def _on_report(self, problem: str) -> None:
        self.ready, self.problem = not problem, problem
        self.changed.emit()
