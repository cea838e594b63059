"""An export in a process of its own, so that the windows stay responsive."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Signal

from anchorlab.fileio import partial_of
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.formats import ExportOptions

LAB_COMMAND = [sys.executable, "-P", "-m", "anchorlab"]
_CAUSE_CHARACTERS = 600
_NICENESS = 10  # a demo that goes on meanwhile comes first


class Exporting(QObject):
    progressed = Signal(int)  # per cent
    ended = Signal(str)  # why it failed; empty if the file is written

    def __init__(self, story: Path, output: Path, look: Look, brand_file: str, choices: ExportOptions) -> None:
        super().__init__()
        self._output, self._look, self._process_id = output, look, 0
        self._process = process = QProcess(self)
        process.started.connect(self._note_process)
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._end)
        process.errorOccurred.connect(self._fail_to_start)
        options = ["--percent", "--theme", look.theme, "--locale", look.locale, "-o", str(output.absolute())]
        if look.audience:
            options.append("--audience")
        if brand_file and look.brand:
            options += ["--brand", brand_file]
        process.start(
            LAB_COMMAND[0], [*LAB_COMMAND[1:], "export", *options, *choices.arguments(), str(story.absolute())]
        )

    def cancel(self) -> None:
        """Kill the process. No signal follows."""
        self.blockSignals(True)
        self._process.waitForStarted()
        self._process.kill()
        self._process.waitForFinished()

    def _note_process(self) -> None:
        self._process_id = self._process.processId()
        if sys.platform != "win32" and self._process_id:
            with suppress(OSError):  # it may have ended already
                os.setpriority(os.PRIO_PROCESS, self._process_id, _NICENESS)

    def _read(self) -> None:
        while self._process.canReadLine():
            if (line := bytes(self._process.readLine().data()).strip()).isdigit():
                self.progressed.emit(int(line))

    def _fail_to_start(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.ended.emit(self._process.errorString())

    def _end(self, code: int, status: QProcess.ExitStatus) -> None:
        if (partial := partial_of(self._output, self._process_id)).exists():
            partial.unlink()
        if status == QProcess.ExitStatus.NormalExit and code == 0:
            self.ended.emit("")
            return
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip()
        self.ended.emit(said[-_CAUSE_CHARACTERS:] or self._look.gettext("The export stopped unexpectedly."))
