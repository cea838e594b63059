"""Adding a check to the run, and saving the run as a scenario or a bug report."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog

from anchorlab.scenario.checks import subjects_in
from anchorlab.scenario.format import Expect
from anchorlab.scenario.timetravel.run_snapshot import snapshot_of
from anchorlab.ui.commands import Command
from anchorlab.ui.host import Host
from anchorlab.ui.recording.check_dialog import CheckDialog
from anchorlab.ui.recording.report_dialog import ReportDialog
from anchorlab.ui.recording.saving_dialog import SavingDialog
from anchorlab.ui.recording.scenario_dialog import ScenarioDialog
from anchorlab.ui.widgets.file_dialogs import documents_folder


class RunSaver(QObject):
    report_opened = Signal(ReportDialog)

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.folder = documents_folder()  # where the last file went
        self.dialog: QDialog | None = None
        host.commands.add(self._commands)
        host.ask_before_leaving(self._guard)
        host.on_close(self.close)

    def _commands(self) -> list[Command]:
        _ = self._host.look.gettext
        return [
            Command("add-check", _("Add check"), self.add_check, "F9"),
            Command("save-scenario", _("Save scenario…"), self.save_scenario, "Ctrl+S"),
            Command("save-bug-report", _("Save bug report…"), self.save_bug_report, "Ctrl+Shift+S"),
        ]

    def add_check(self) -> None:
        host, _ = self._host, self._host.look.gettext
        if self._is_busy():
            return
        world = host.run.shown.world
        if subjects := subjects_in(world):
            resume = self._hold()
            used = (getattr(timed.action, "surface", None) for timed in reversed(host.run.recording.actions))
            dialog = CheckDialog(host.look, world, subjects, next(filter(None, used), ""), host.window)
            dialog.chosen.connect(self._add)
            self._open(dialog, resume)
        else:
            host.tell(_("There is nothing to check yet. Launch a surface first."), "pending")

    def save_scenario(self) -> None:
        host = self._host
        if not self._is_busy():
            resume = self._hold()
            dialog = ScenarioDialog(host.look, snapshot_of(host.run.recording, host.look), self.folder, host.window)
            dialog.saved.connect(self._saved)
            dialog.report_wanted.connect(lambda: self._report_instead(dialog))
            self._open(dialog, resume)

    def save_bug_report(self, error: str = "") -> None:
        host = self._host
        if self._is_busy():
            return
        resume = self._hold()
        dialog = ReportDialog(host.look, host.run, error, host.pictures, self.folder, host.window)
        dialog.saved.connect(self._saved)
        self.report_opened.emit(dialog)
        self._open(dialog, resume)

    def close(self) -> None:
        if self.dialog is not None:
            self.dialog.done(QDialog.DialogCode.Rejected)

    def _is_busy(self) -> bool:
        if self.dialog is not None:
            self.dialog.raise_()
        return self.dialog is not None

    def _hold(self) -> Callable[[], None]:
        """Pause the run behind a dialog, and go on afterwards if it was running."""
        session = self._host.run.shown
        was_paused, session.paused = session.paused, True

        def resume() -> None:
            if not was_paused and self._host.run.shown is session:
                session.paused = False

        return resume

    def _open(self, dialog: QDialog, resume: Callable[[], None]) -> None:
        def closed() -> None:
            self.dialog = None
            resume()

        self.dialog = dialog
        dialog.finished.connect(closed)
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.show()

    def _add(self, expect: Expect) -> None:
        host = self._host
        count = host.run.add_check(expect)
        added = host.look.ngettext("This run has {count} check.", "This run has {count} checks.", count)
        host.tell(added.format(count=count), "ok")

    def _saved(self, path: Path) -> None:
        self.folder = path.parent
        self._host.tell(self._host.look.gettext("Saved {path}").format(path=path), "ok")

    def _report_instead(self, dialog: ScenarioDialog) -> None:
        title = dialog.title.text()
        dialog.done(QDialog.DialogCode.Rejected)
        self.save_bug_report()
        if title and isinstance(self.dialog, ReportDialog):
            self.dialog.title.setText(title)

    def _guard(self, proceed: Callable[[], None]) -> None:
        if isinstance(self.dialog, SavingDialog) and self.dialog.has_edits():
            self.dialog.reject()  # the first time, it only asks
            if self.dialog is not None:
                self.dialog.finished.connect(lambda: proceed())
                return
        proceed()
