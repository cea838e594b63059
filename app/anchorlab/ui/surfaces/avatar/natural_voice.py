"""Plays the natural voice live. Piper runs in a process of its own, so it never holds the windows up."""

import atexit
from collections import deque
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QBuffer, QCoreApplication, QLoggingCategory, QObject, QProcess, Qt, QTimer

from anchorlab.viewmodel.avatar.speech import Utterance
from anchorlab.voice.recordings import COMMAND, SAMPLE_RATE, Line, RecordedLine, mouth_at
from anchorlab.voice.voices import has_engine, installed_voices, voice_for

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioSink

_REMEMBERED = 64  # sentences, so that going back in a story costs nothing
_MOST_WAITING = 1  # a voice that falls further behind than this skips ahead


class NaturalVoice(QObject):
    """Speaks through Piper. One for the application. It does nothing unless the user has downloaded a voice."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.problem = ""
        self._voices: list[Path] = []
        self._process: QProcess | None = None
        self._sink: QAudioSink | None = None
        self._source = QBuffer(self)
        self._sounds: dict[Line, bytes] = {}
        self._asked: deque[Line] = deque()
        self._waiting: deque[Line] = deque(maxlen=_MOST_WAITING + 1)
        self._playing: tuple[bytes, float] | None = None  # a sound, and when it began
        self._ending = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._ending.timeout.connect(self._end_sentence)
        self.look_for_voices()

    @classmethod
    def shared(cls) -> "NaturalVoice":
        application = QCoreApplication.instance()
        assert application is not None
        return application.findChild(cls) or cls(application)

    @property
    def is_ready(self) -> bool:
        return bool(self._voices) and not self.problem

    @property
    def mouth(self) -> float | None:
        """How far the sound of this instant opens the mouth. None while nothing is to be said."""
        if self._playing is None:
            return 0.0 if self._waiting else None
        sound, began_s = self._playing
        return mouth_at(sound, (monotonic() - began_s) * 1000)

    def look_for_voices(self) -> None:
        self._voices = installed_voices() if has_engine() else []
        if self._voices and self._process is None:
            self._start()
            self._ask(Line(str(self._voices[0]), "Hi.", 1_000))  # loading the model takes a second

    def line_for(self, utterance: Utterance, voice_name: str) -> Line | None:
        """Choose a voice for a sentence. None if no voice can say it."""
        model = voice_for("zh" if utterance.chinese else "en", voice_name, self._voices) if self.is_ready else None
        return Line(str(model), utterance.rest, utterance.rest_ms) if model else None

    def prepare(self, line: Line) -> None:
        if line not in self._sounds and line not in self._asked:
            self._ask(line)

    def say(self, line: Line) -> None:
        """Say it after the sentence that is being said."""
        self.prepare(line)
        self._waiting.append(line)
        self._play_next()

    def hush(self) -> None:
        self._waiting.clear()
        self._ending.stop()
        self._playing = None
        if self._sink is not None:
            self._sink.reset()

    def close(self) -> None:
        atexit.unregister(self.close)
        self.hush()
        if self._process is not None:
            self._process.blockSignals(True)
            self._process.kill()
            self._process.waitForFinished()

    def _start(self) -> None:
        self._process = process = QProcess(self)
        process.setStandardErrorFile(QProcess.nullDevice())
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(lambda: self._fail("Piper stopped"))
        atexit.register(self.close)
        process.start(COMMAND[0], COMMAND[1:])
        self._open_speakers()

    def _open_speakers(self) -> None:
        QLoggingCategory.setFilterRules("qt.multimedia.*=false")  # it lists each sound library that it misses
        try:
            from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices
        except ImportError as error:  # it links to the system's sound libraries
            self._fail(str(error))
            return
        if QMediaDevices.defaultAudioOutput().isNull():
            self._fail("there is no sound output")
            return
        sound = QAudioFormat()
        sound.setSampleRate(SAMPLE_RATE)
        sound.setChannelCount(1)
        sound.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        self._sink = QAudioSink(sound, self)

    def _ask(self, line: Line) -> None:
        assert self._process is not None
        self._asked.append(line)
        self._process.write(msgspec.json.encode(line) + b"\n")

    def _read(self) -> None:
        while self._process is not None and self._process.canReadLine():
            recording = msgspec.json.decode(self._process.readLine().data(), type=RecordedLine)
            self._sounds[self._asked.popleft()] = recording.sound
            if len(self._sounds) > _REMEMBERED:
                del self._sounds[next(iter(self._sounds))]
            if recording.problem:
                self._fail(recording.problem)
        self._play_next()

    def _play_next(self) -> None:
        if self._playing is not None or self._sink is None or not self._waiting:
            return
        if (sound := self._sounds.get(self._waiting[0])) is not None:
            self._waiting.popleft()
            self._sink.reset()
            self._source.close()
            self._source.setData(sound)
            self._source.open(QBuffer.OpenModeFlag.ReadOnly)
            self._sink.start(self._source)
            self._playing = sound, monotonic()
            self._ending.start(len(sound) * 500 // SAMPLE_RATE)

    def _end_sentence(self) -> None:
        self._playing = None
        self._play_next()

    def _fail(self, problem: str) -> None:
        self.problem = problem
        self.hush()
