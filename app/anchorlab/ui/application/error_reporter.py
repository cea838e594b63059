"""An exception that nothing expected is logged and shown, with the offer of a bug report."""

from __future__ import annotations

import logging
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_log_path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit

from anchorlab.sim.actions import CannotApply
from anchorlab.ui.widgets.dialog import Dialog, named
from anchorlab.viewmodel.truncation import breakable

if TYPE_CHECKING:
    from anchorlab.ui.application.lab import Lab

_log = logging.getLogger(__name__)


def log_path() -> Path:
    return user_log_path("anchorlab", appauthor=False) / "anchorlab.log"


class ErrorReporter:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._seen: set[str] = set()  # one that comes at every frame is told once

    def report(self, error: BaseException) -> None:
        if isinstance(error, CannotApply):
            self._lab.tell(str(error), "fault")
            return
        details = "".join(traceback.format_exception(error))
        if details not in self._seen:
            self._seen.add(details)
            _log.error("Unexpected error\n%s", details)
            QTimer.singleShot(0, self._lab, lambda: self._show(details))

    def _show(self, details: str) -> None:
        lab, _ = self._lab, self._lab.look.gettext
        if lab.room.findChild(Dialog, "mishap"):
            return
        about = _("Your saved conversations are safe. This is also in {path}").format(path=log_path())
        dialog = Dialog(lab.look, lab.room, "mishap", _("Anchor Lab hit an unexpected error"), breakable(about))
        text = named(QPlainTextEdit(details, readOnly=True), "details", _("Details"))
        text.setStyleSheet("font-size: 12px;")
        dialog.accepted.connect(lambda: lab.run_saver.save_bug_report(details))
        report = dialog.button("save-bug-report", _("Save bug report…"), dialog.accept, "primary")
        dialog.fill([text], dialog.button("go-on", _("Go on"), dialog.reject), report, width_px=680)
        dialog.open()
