"""The dialog that shows a run as a scenario, and saves it."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.format import Scenario
from anchorlab.scenario.save.recorder import record_scenario
from anchorlab.scenario.timetravel.run_snapshot import Progress, RunSnapshot
from anchorlab.scenario.yaml_io.writer import scenario_text, write_scenario
from anchorlab.ui.recording.saving_dialog import SavingDialog
from anchorlab.ui.widgets.basic import Button, Label, column
from anchorlab.ui.widgets.dialog import field, reading_box
from anchorlab.ui.widgets.file_dialogs import ask_where
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import CODE_FAMILIES
from anchorlab.viewmodel.view import Badge

_SHOWN_CHARACTERS = 100_000


class ScenarioDialog(SavingDialog):
    report_wanted = Signal()

    def __init__(self, look: Look, snapshot: RunSnapshot, folder: Path, parent: QWidget) -> None:
        _ = look.gettext
        about = _("A short file that plays this run again, as a demo, a test or a checklist case.")
        super().__init__(look, parent, "scenario-dialog", _("Save scenario"), about, folder)
        self._scenario: Scenario | None = None
        self.text, self.carried = reading_box(), Label(role="small", wrap=True, name="carried")
        self.text.setStyleSheet(f'font-family: "{CODE_FAMILIES[0]}"; font-size: 12px;')
        self.carried.hide()
        self.instead = Button(look, "report-instead", _("Save a bug report instead"), "flag")
        self.instead.clicked.connect(self.report_wanted)
        self.save.clicked.connect(self._ask_where)
        body = column(
            field(_("Title"), "scenario-title", self.title),
            field(_("Steps"), "scenario-text", self.text),
            self.carried,
            spacing=12,
        )
        self.lay_out(body, self.instead, 780, 560)
        self.instead.hide()
        self.work(_("Replaying the run…"), lambda progress: self._record(snapshot, progress), self._show)

    def _record(self, snapshot: RunSnapshot, progress: Progress) -> tuple[Scenario, str, int]:
        scenario = record_scenario(snapshot, progress)
        return scenario, scenario_text(scenario), len(scenario.history) - len(snapshot.setup.history)

    def _show(self, recorded: tuple[Scenario, str, int]) -> None:
        _ = self.look.gettext
        self._scenario, text, carried = recorded
        self.text.setPlainText(text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}\n…")
        self.verdict.draw(Badge(_("Replays to the same state"), "ok", "check"))
        titles = ", ".join(thread.title or thread.conversation for thread in self._scenario.history[:carried])
        self.carried.setText(_("The file holds the saved text of: {titles}").format(titles=titles))
        self.carried.setVisible(bool(titles))

    def fail(self, error: Exception) -> None:
        super().fail(error)
        self.instead.setVisible(self._scenario is None)

    def _ask_where(self) -> None:
        ask_where(self, self.windowTitle(), self.folder, self.title.text(), ".yaml", self._write)

    def _write(self, path: Path) -> None:
        assert self._scenario is not None
        scenario = replace(self._scenario, title=self.title.text().strip())
        doing = self.look.gettext("Saving…")
        self.work(doing, lambda progress: write_scenario(scenario, path), lambda nothing: self.finish_with(path))
