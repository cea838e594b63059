"""Opens a folder of cases as a checklist, and closes it again."""

from collections.abc import Callable
from pathlib import Path

from anchorlab.scenario.checklist.checklist import EXAMPLE, Checklist
from anchorlab.ui.checklist.session import ChecklistSession
from anchorlab.ui.commands import Command
from anchorlab.ui.host import Host
from anchorlab.ui.job import Job
from anchorlab.ui.recording.report_dialog import ReportDialog
from anchorlab.ui.recording.run_saver import RunSaver
from anchorlab.ui.stories.controller import StoryController
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import ask_for_folder
from anchorlab.viewmodel.truncation import breakable


class ChecklistController:
    def __init__(self, host: Host, stories: StoryController, run_saver: RunSaver) -> None:
        self._host, self._stories, self._run_saver = host, stories, run_saver
        self._opening: Job | None = None
        self.session: ChecklistSession | None = None
        run_saver.report_opened.connect(self._fill_report)
        host.commands.add(self._commands)
        host.ask_before_leaving(self._guard)
        host.on_close(self.close)

    def _commands(self) -> list[Command]:
        _ = self._host.look.gettext
        return [
            Command("checklist", _("Open a folder of cases…"), self._ask_for_folder),
            Command("example-checklist", _("Try the example cases"), lambda: self.open(EXAMPLE)),
        ]

    def open(self, folder: Path) -> None:
        host = self._host
        if self._opening is not None:
            self._opening.cancel()
        host.tell(host.look.gettext("Reading the cases in {path}…").format(path=folder))
        self._opening = Job(lambda progress: Checklist(folder, progress), self._begin, self._refuse)

    def close(self) -> None:
        if self._opening is not None:
            self._opening.cancel()
        self._end()

    def _ask_for_folder(self) -> None:
        host = self._host
        ask_for_folder(
            host.window, host.look.gettext("Open a folder as a checklist"), self._run_saver.folder, self.open
        )

    def _begin(self, checklist: Checklist) -> None:
        host = self._host
        self._end()
        self._run_saver.folder = checklist.own_folder or self._run_saver.folder
        self.session = ChecklistSession(host, self._stories, checklist)
        self.session.ended.connect(self._end)
        self.session.another_wanted.connect(self._ask_for_folder)
        self.session.report_wanted.connect(self._run_saver.save_bug_report)
        host.tell(host.look.gettext("Results are saved in {path}").format(path=checklist.results_path))

    def _end(self) -> None:
        if self.session is not None:
            self.session.close()
            self.session = None

    def _refuse(self, error: Exception) -> None:
        host, _ = self._host, self._host.look.gettext
        host.tell("")
        title = _("This folder cannot be a checklist")
        dialog = Dialog(host.look, host.window, "checklist-refused", title, breakable(str(error)))
        another = dialog.closing_button("open-another", _("Open another folder…"), self._ask_for_folder, "primary")
        dialog.fill((), dialog.cancel_button(), another, width_px=560)
        dialog.open()

    def _fill_report(self, dialog: ReportDialog) -> None:
        """Fill in a bug report from the present case.

        A report that is made during a case begins with its title and notes, and is listed in its result.
        """
        if self.session is not None and self.session.phase != "done":
            dialog.prefill(self.session.title, self.session.notes)
            dialog.saved.connect(self.session.add_bug_report)

    def _guard(self, proceed: Callable[[], None]) -> None:
        if self.session is None or self.session.may_end():
            proceed()
