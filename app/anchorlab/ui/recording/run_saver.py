"""The tester's tools: what the room's menus call to add a check, save a run, or work through a checklist."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QFileDialog

from anchorlab.scenario.checklist.checklist import EXAMPLE, Checklist
from anchorlab.scenario.checks import subjects_in
from anchorlab.scenario.format import Expect
from anchorlab.scenario.timetravel.run_snapshot import snapshot_of
from anchorlab.ui.checklist.session import ChecklistSession
from anchorlab.ui.job import Job
from anchorlab.ui.recording.check_dialog import CheckDialog
from anchorlab.ui.recording.report_dialog import ReportDialog
from anchorlab.ui.recording.saving_dialog import SavingDialog
from anchorlab.ui.recording.scenario_dialog import ScenarioDialog
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import documents_folder, style_file_dialog
from anchorlab.viewmodel.truncation import breakable

if TYPE_CHECKING:
    from anchorlab.ui.application.lab import Lab


class RunSaver(QObject):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._folder = documents_folder()  # where the last file went
        self._opening: Job | None = None
        self.dialog: QDialog | None = None
        self.checklist_session: ChecklistSession | None = None
        lab.ask_before_leaving(self._guard)

    def add_check(self) -> None:
        lab, _ = self._lab, self._lab.look.gettext
        if self._is_busy():
            return
        if lab.surface_windows.session is not lab.session:
            lab.tell(_("A check goes at the end of the run. Return to the present, or continue from here."), "pending")
        elif subjects := subjects_in(lab.session.world):
            resume = self._hold()
            used = (getattr(timed.action, "surface", None) for timed in reversed(lab.recording.actions))
            dialog = CheckDialog(lab.look, lab.session.world, subjects, next(filter(None, used), ""), lab.room)
            dialog.chosen.connect(self._add)
            self._open(dialog, resume)
        else:
            lab.tell(_("There is nothing to check yet. Launch a surface first."), "pending")

    def save_scenario(self) -> None:
        lab = self._lab
        if not self._is_busy():
            resume = self._hold()
            dialog = ScenarioDialog(lab.look, snapshot_of(lab.recording), self._folder, lab.room)
            dialog.saved.connect(self._saved)
            dialog.report_wanted.connect(lambda: self._report_instead(dialog))
            self._open(dialog, resume)

    def save_bug_report(self, error: str = "") -> None:
        lab = self._lab
        if self._is_busy():
            return
        resume = self._hold()
        dialog = ReportDialog(lab.look, snapshot_of(lab.recording), error, lab.pictures, self._folder, lab.room)
        dialog.saved.connect(self._saved)
        if self.checklist_session is not None and self.checklist_session.phase != "done":
            dialog.title.setText(self.checklist_session.checklist.cases[self.checklist_session.index].title)
            dialog.note.setPlainText(
                "\n".join(filter(None, (self.checklist_session.panel.note.text(), self.checklist_session.finding)))
            )
            dialog.saved.connect(self.checklist_session.add_bug_report)
        self._open(dialog, resume)

    def open_checklist(self, folder: Path | None = None) -> None:
        lab, _ = self._lab, self._lab.look.gettext
        if folder is None:
            dialog = QFileDialog(lab.room, _("Open a folder as a checklist"), str(self._folder))
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.setFileMode(QFileDialog.FileMode.Directory)
            dialog.fileSelected.connect(lambda name: self.open_checklist(Path(name)))
            style_file_dialog(dialog, lab.room)
            dialog.open()
            return
        if self._opening is not None:
            self._opening.cancel()
        lab.tell(_("Reading the cases in {path}…").format(path=folder))
        self._opening = Job(lambda progress: Checklist(folder, progress), self._begin_checklist, self._refuse)

    def open_example_checklist(self) -> None:
        self.open_checklist(EXAMPLE)

    def close(self) -> None:
        if self._opening is not None:
            self._opening.cancel()
        if self.dialog is not None:
            self.dialog.done(QDialog.DialogCode.Rejected)
        self._end_checklist()

    def _is_busy(self) -> bool:
        if self.dialog is not None:
            self.dialog.raise_()
        return self.dialog is not None

    def _hold(self) -> Callable[[], None]:
        """The run stands still behind a dialog, and goes on afterwards if it was running."""
        lab, transport, session = self._lab, self._lab.transport, self._lab.session
        was_paused, transport.paused = transport.paused, True

        def resume() -> None:
            if not was_paused and lab.session is session:
                lab.transport.paused = False

        return resume

    def _open(self, dialog: QDialog, resume: Callable[[], None]) -> None:
        def closed() -> None:
            self.dialog = None
            dialog.deleteLater()
            resume()

        self.dialog = dialog
        dialog.finished.connect(closed)
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.show()

    def _add(self, expect: Expect) -> None:
        lab = self._lab
        lab.recording.add_check(expect)
        count = len(lab.recording.checks)
        added = lab.look.ngettext("This run has {count} check.", "This run has {count} checks.", count)
        lab.tell(added.format(count=count), "ok")

    def _saved(self, path: Path) -> None:
        self._folder = path.parent
        self._lab.tell(self._lab.look.gettext("Saved {path}").format(path=path), "ok")

    def _report_instead(self, dialog: ScenarioDialog) -> None:
        title = dialog.title.text()
        dialog.done(QDialog.DialogCode.Rejected)
        self.save_bug_report()
        if title and isinstance(self.dialog, ReportDialog):
            self.dialog.title.setText(title)

    def _refuse(self, error: Exception) -> None:
        lab, _ = self._lab, self._lab.look.gettext
        lab.tell("")
        sheet = Dialog(
            lab.look, lab.room, "checklist-refused", _("This folder cannot be a checklist"), breakable(str(error))
        )
        another = sheet.closing_button("open-another", _("Open another folder…"), self.open_checklist, "primary")
        sheet.fill((), sheet.cancel_button(), another, width_px=560)
        sheet.open()

    def _begin_checklist(self, checklist: Checklist) -> None:
        self._end_checklist()
        self._folder = checklist.own_folder or self._folder
        self.checklist_session = ChecklistSession(self._lab, checklist)
        self.checklist_session.ended.connect(self._end_checklist)
        self.checklist_session.another_wanted.connect(self.open_checklist)
        self.checklist_session.report_wanted.connect(self.save_bug_report)
        self._lab.tell(self._lab.look.gettext("Results are saved in {path}").format(path=checklist.results_path))

    def _end_checklist(self) -> None:
        if self.checklist_session is not None:
            self.checklist_session.close()
            self.checklist_session = None

    def _guard(self, proceed: Callable[[], None]) -> None:
        if self.checklist_session is not None and not self.checklist_session.may_end():
            return
        if isinstance(self.dialog, SavingDialog) and self.dialog.has_edits():
            self.dialog.reject()  # the first time, it only asks
            if self.dialog is not None:
                self.dialog.finished.connect(lambda: proceed())
                return
        proceed()
