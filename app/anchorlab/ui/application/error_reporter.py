"""An exception that nothing expected is logged and shown, with the offer of a bug report."""

import logging
import traceback
from pathlib import Path

from platformdirs import user_log_path
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QPlainTextEdit

from anchorlab.sim.actions import CannotApply
from anchorlab.ui.host import Host
from anchorlab.ui.widgets.dialog import Dialog, named
from anchorlab.viewmodel.truncation import breakable

_log = logging.getLogger(__name__)


def log_path() -> Path:
    return user_log_path("anchorlab", appauthor=False) / "anchorlab.log"


class ErrorReporter(QObject):
    report_wanted = Signal(str)  # the traceback

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._seen: set[str] = set()  # one that comes at every frame is told once

    def report(self, error: BaseException) -> None:
        if isinstance(error, CannotApply):
            self._host.tell(str(error), "fault")
            return
        details = "".join(traceback.format_exception(error))
        if details not in self._seen:
            self._seen.add(details)
            _log.error("Unexpected error\n%s", details)
            QTimer.singleShot(0, self, lambda: self._show(details))

    def _show(self, details: str) -> None:
        host, _ = self._host, self._host.look.gettext
        if host.window.findChild(Dialog, "mishap"):
            return
        about = _("Your saved conversations are safe. This is also in {path}").format(path=log_path())
        dialog = Dialog(host.look, host.window, "mishap", _("Anchor Lab hit an unexpected error"), breakable(about))
        text = named(QPlainTextEdit(details, readOnly=True), "details", _("Details"))
        text.setStyleSheet("font-size: 12px;")
        dialog.accepted.connect(lambda: self.report_wanted.emit(details))
        report = dialog.button("save-bug-report", _("Save bug report…"), dialog.accept, "primary")
        dialog.fill([text], dialog.button("go-on", _("Go on"), dialog.reject), report, width_px=680)
        dialog.open()
