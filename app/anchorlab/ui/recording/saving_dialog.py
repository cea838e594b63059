"""What the dialogs that replay a run and then save it have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from anchorlab.scenario.save.recorder import CannotRecord, NeedsItsStart, TooLarge
from anchorlab.scenario.timetravel.run_snapshot import Progress
from anchorlab.ui.job import Job
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import Button
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge


class SavingDialog(Dialog):
    saved = Signal(Path)

    def __init__(self, look: Look, parent: QWidget, name: str, title: str, about: str, folder: Path) -> None:
        super().__init__(look, parent, name, title, about)
        self.folder = folder
        self._job: Job | None = None
        self._was_warned = False
        self.title = QLineEdit(maxLength=200)
        self.verdict = Pill(look, name="verdict")
        self.cancel = self.cancel_button()
        self.save = Button(look, "save", look.gettext("Save…"), "save", "primary")

    def lay_out(self, body: QLayout, other: Button, width_px: int, height_px: int) -> None:
        buttons = self.cancel, other, self.save
        self.fill([body], *buttons, leading=[self.verdict], width_px=width_px, height_px=height_px)
        self.title.setFocus()

    def work(self, doing: str, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        def finish(result: Any) -> None:
            self.set_busy(False)
            self.save.setEnabled(True)
            done(result)

        self.set_busy(True)
        self.save.setEnabled(False)
        self.refuse("")
        self.verdict.draw(Badge(doing, "muted", "clock"))
        self._job = Job(work, finish, self.fail)

    def fail(self, error: Exception) -> None:
        _ = self.look.gettext
        self.set_busy(False)
        self.verdict.draw(None)
        if isinstance(error, NeedsItsStart):
            cause = _(
                "This run began from saved state that a scenario cannot describe, such as an unanswered message "
                "or a conflict. Only a bug report can hold that start. Or choose New clean run, and do it again."
            )
        elif isinstance(error, TooLarge):
            cause = _("This run and its conversations are too large for the file. Repeat it in a new clean run.")
        elif isinstance(error, CannotRecord):
            cause = _("A replay does not come to the same state. A bug report keeps the run all the same.")
            cause = _("This run cannot be written down: {cause}").format(cause=error) if str(error) else cause
        elif isinstance(error, OSError):
            cause = _("It cannot be saved there: {cause}. Choose another place.").format(cause=error.strerror)
            self.save.setEnabled(True)
        else:
            cause = _("This run cannot be written down: {cause}").format(cause=repr(error))
        self.refuse(cause)

    def finish_with(self, path: Path) -> None:
        self.saved.emit(path)
        self.accept()

    def has_edits(self) -> bool:
        return self.title.isModified()

    def reject(self) -> None:
        _ = self.look.gettext
        if self.has_edits() and not self._was_warned:
            self._was_warned = True
            self.cancel.relabel(_("Discard"))
            self.refuse(_("What you wrote is not saved yet. Save it, or discard it."), "pending")
        else:
            super().reject()

    def done(self, result: int) -> None:
        if self._job is not None:
            self._job.cancel()
        super().done(result)
