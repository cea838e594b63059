"""Who tested which build, and the export of the results."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from anchorlab.scenario.checklist.checklist import Checklist, ChecklistError
from anchorlab.ui.widgets.basic import row
from anchorlab.ui.widgets.dialog import Dialog, field
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.viewmodel.look import Look


class ResultsDialog(Dialog):
    export_asked = Signal(str)  # the format's suffix

    def __init__(self, look: Look, parent: QWidget, checklist: Checklist, *, exports: bool) -> None:
        _ = look.gettext
        title = _("Export results…") if exports else _("Tester and build…")
        about = _("The tester and the build are kept with the results, and go into every export.")
        super().__init__(look, parent, "results-dialog", title.rstrip("…"), about)
        self._checklist, self._format = checklist, None
        self._tester, self._build = (QLineEdit(text, maxLength=200) for text in (checklist.tester, checklist.build))
        body = [row(field(_("Tester"), "tester", self._tester), field(_("Build"), "build", self._build))]
        if exports:
            formats = {".html": _("A page with pictures (HTML)"), ".csv": _("A spreadsheet (CSV)"), ".xml": "JUnit XML"}
            self._format = DropDown(look, "results-format", _("Format"), formats)
            body.append(row(field(_("Format"), "results-format", self._format)))
        self.fill(
            body, self.cancel_button(), self.button("save", _("Save…") if exports else _("Save"), self._save, "primary")
        )
        self._tester.setFocus()

    def _save(self) -> None:
        checklist, signature = self._checklist, (self._tester.text().strip(), self._build.text().strip())
        try:
            if signature != (checklist.tester, checklist.build):
                checklist.sign(*signature)
        except ChecklistError as error:
            self.refuse(str(error))
            return
        self.accept()
        if self._format is not None:
            self.export_asked.emit(self._format.value)
