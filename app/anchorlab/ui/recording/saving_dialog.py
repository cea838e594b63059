"""What the dialogs that replay a run and then save it have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QWidget

from anchorlab.scenario.save.recorder import CannotRecord, NeedsItsStart, TooLarge
from anchorlab.scenario.timetravel.run_snapshot import Progress
from anchorlab.ui.job import Job
from anchorlab.ui.recording.style import busy_bar, style_dialog
from anchorlab.ui.widgets.badge import Banner, Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row, rule
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge


class SavingDialog(QDialog):
    saved = Signal(Path)

    def __init__(self, look: Look, name: str, headline: str, folder: Path, parent: QWidget) -> None:
        super().__init__(parent)
        _ = look.gettext
        self.look, self.folder = look, folder
        self._job: Job | None = None
        self._was_warned = False
        self.setObjectName(name)
        self.setWindowTitle(headline)
        style_dialog(self, look)
        self.title = QLineEdit(maxLength=200)
        self.verdict, self.failure = Pill(look, name="verdict"), Banner(look, name="failure")
        self.busy = busy_bar(_("Replaying the run…"))
        self.cancel, self.save = (
            Button(look, "cancel", _("Cancel")),
            Button(look, "save", _("Save…"), "save", "primary"),
        )
        self.cancel.clicked.connect(self.reject)

    def lay_out(self, about: str, body: QLayout, *buttons: QWidget) -> None:
        head = column(Label(self.windowTitle(), "headline"), Label(about, "muted", wrap=True), spacing=4)
        foot = row(self.verdict, STRETCH, self.cancel, *buttons, self.save)
        dialog = column(head, body, self.failure, column(self.busy, rule(), spacing=0), foot, spacing=12)
        dialog.setContentsMargins(22, 20, 22, 16)
        dialog.setStretch(1, 1)
        self.setLayout(dialog)
        self.save.setDefault(True)
        self.title.setFocus()

    def work(self, doing: str, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        def finish(result: Any) -> None:
            self.busy.hide()
            self.save.setEnabled(True)
            done(result)

        self.busy.show()
        self.save.setEnabled(False)
        self.failure.draw(None)
        self.verdict.draw(Badge(doing, "muted", "clock"))
        self._job = Job(work, finish, self.fail)

    def fail(self, error: Exception) -> None:
        _ = self.look.gettext
        self.busy.hide()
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
        self.failure.draw(Badge(cause, "fault", "warning"))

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
            self.failure.draw(
                Badge(_("What you wrote is not saved yet. Save it, or discard it."), "pending", "warning")
            )
        else:
            super().reject()

    def done(self, result: int) -> None:
        if self._job is not None:
            self._job.cancel()
        super().done(result)
