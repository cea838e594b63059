"""The speech engine, as the windows see it. It runs in a process of its own, so it can never hold them up."""

import atexit
import sys

import msgspec
from PySide6.QtCore import QCoreApplication, QObject, QProcess, QTimer, Signal

from anchorlab.ui.surfaces.avatar import synthesiser
from anchorlab.ui.surfaces.avatar.synthesiser import Phrase

_PATIENCE_MS = 20_000  # speech-dispatcher takes seconds to list its voices
_PARTING_MS = 200


class SpeechEngine(QObject):
    """Talks to the speech process.

    One for the application, shared by its avatars, so that relaunching one costs nothing.
    """

    changed = Signal()

    def __init__(self, parent: QObject, engine_name: str = "") -> None:
        super().__init__(parent)
        self.ready = False
        self.problem = ""
        self.last_speaker = ""
        self.muted: set[str] = set()  # by surface; kept here so that a relaunch does not turn the sound back on
        self.process = QProcess(self)
        self.process.setStandardErrorFile(QProcess.nullDevice())  # sound libraries list each device that they miss
        self.process.readyReadStandardOutput.connect(self._read)
        self.process.errorOccurred.connect(self._lose)
        self.process.finished.connect(self._lose)
        self._deadline = QTimer(self, singleShot=True)
        self._deadline.timeout.connect(self._give_up)
        self._deadline.start(_PATIENCE_MS)
        atexit.register(self.close)
        self.process.start(sys.executable, ["-P", "-m", synthesiser.__name__, engine_name])

    @classmethod
    def shared(cls) -> "SpeechEngine":
        application = QCoreApplication.instance()
        assert application is not None
        return application.findChild(cls) or cls(application)

    def say(self, phrase: Phrase | None) -> None:
        """Speak a phrase. None silences the voice at once."""
        if self.process.state() == QProcess.ProcessState.Running:
            self.process.write(msgspec.json.encode(phrase) + b"\n")

    def close(self) -> None:
        atexit.unregister(self.close)
        self.process.closeWriteChannel()  # at which it silences the voice, and ends
        if not (self.ready and self.process.waitForFinished(_PARTING_MS)):
            self.process.kill()
            self.process.waitForFinished()

    def _read(self) -> None:
        while self.process.canReadLine():
            self._report(bytes(self.process.readLine().data()).decode(errors="replace").strip())

    def _give_up(self) -> None:
        self._report("the engine does not answer")
        self.process.kill()

    def _lose(self) -> None:
        self._report(self.problem or "the engine stopped")

    def _report(self, problem: str) -> None:
        self._deadline.stop()
        self.ready, self.problem = not problem, problem
        self.changed.emit()
