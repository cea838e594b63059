"""The dialog that lists the recent runs, to reopen or remove one."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidgetItem, QWidget

from anchorlab.scenario.recent_runs.history import RunHistory
from anchorlab.scenario.recent_runs.store import KEPT_RUNS, HistoryError, ListedRun
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.ui.job import Job
from anchorlab.ui.theme import icon
from anchorlab.ui.widgets.basic import Label, column
from anchorlab.ui.widgets.dialog import Dialog, confirm, framed_list
from anchorlab.ui.widgets.notice import NoticeCard
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.times import duration_digits
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Notice

_ROW_PX = 52


class RecentRunsDialog(Dialog):
    reopened = Signal(object)  # a LiveRun

    def __init__(self, look: Look, parent: QWidget, history: RunHistory, current_id: str) -> None:
        _ = look.gettext
        about = _("The last {count} runs that you worked on are kept on this computer, scratch ones too.")
        super().__init__(look, parent, "recent-runs-dialog", _("Recent runs"), about.format(count=KEPT_RUNS))
        self._history, self._current_id = history, current_id
        self._runs: list[ListedRun] = []
        self._job: Job | None = None
        self._list = framed_list("runs", _("Recent runs"))
        self._list.setIconSize(QSize(24, 16))
        self._list.itemActivated.connect(self._reopen)
        self._empty = NoticeCard(look, Notice("clock", _("No runs yet"), _("Send a message or cause a fault first.")))
        self._remove = self.button("remove", _("Remove…"), self._confirm_removal, "quiet")
        self._clear = self.button("remove-all", _("Remove all…"), self._confirm_clearing, "quiet")
        self._open = self.button("reopen", _("Open the run"), self._reopen, "primary")
        body, leading = [self._list, self._empty], [self._remove, self._clear]
        self.fill(body, self.cancel_button(), self._open, leading=leading, width_px=640, height_px=500)
        self._load()

    def done(self, result: int) -> None:
        if self._job is not None:
            self._job.cancel()
        super().done(result)

    def _load(self) -> None:
        at, is_damaged = max(0, self._list.currentRow()), False
        try:
            self._runs = self._history.listed()
        except HistoryError as error:
            self._runs, is_damaged = [], True
            self._fail(error)
        self._list.clear()
        for run in self._runs:
            self._add_row(run)
        self._list.setCurrentRow(min(at, len(self._runs) - 1))
        self._list.setVisible(bool(self._runs) or is_damaged)
        self._empty.setVisible(not self._runs and not is_damaged)
        for button in (self._remove, self._open):
            button.setEnabled(bool(self._runs))
        self._clear.setEnabled(bool(self._runs) or is_damaged)
        self._list.setFocus()

    def _add_row(self, run: ListedRun) -> None:
        look, _, summary = self.look, self.look.gettext, run.summary
        quoted = f"“{one_line(run.first_message, 120)}”" if run.first_message.strip() else ""
        title = summary.title or quoted or _("A run with no message")
        seconds = (summary.end_ms - summary.start_ms) // 1000
        details = dotted(
            _("On screen")
            if summary.id == self._current_id
            else f"{datetime.fromtimestamp(run.saved_at_s):%m-%d %H:%M}",
            Path(summary.workspace).name if summary.is_saved else _("Scratch"),
            look.ngettext("{count} message sent", "{count} messages sent", run.messages).format(count=run.messages),
            duration_digits(seconds),
            _("{name} broke").format(name=summary.violation) if summary.violation else "",
            ", ".join(summary.flaws),
        )
        mark, tone = ("save", "ok") if summary.is_saved else ("edit", "pending")
        if summary.violation:
            mark, tone = "warning", "fault"
        item = QListWidgetItem(icon(mark, look.tokens.colour(tone), 16, 8), "", self._list)
        item.setData(Qt.ItemDataRole.AccessibleTextRole, dotted(title, details))
        item.setSizeHint(QSize(0, _ROW_PX))
        words = QWidget()
        words.setLayout(column(Label(title, "strong"), Label(details, "small"), spacing=1))
        self._list.setItemWidget(item, words)

    def _reopen(self) -> None:
        if self._job is None:
            self.set_busy(True)
            run_id = self._runs[self._list.currentRow()].summary.id
            self._job = Job(partial(self._history.reopen, run_id), self._finish, self._fail)

    def _finish(self, run: LiveRun) -> None:
        self.accept()
        self.reopened.emit(run)

    def _fail(self, error: Exception) -> None:
        self._job = None
        self.set_busy(False)
        self.refuse(f"{self._history.store.path}: {error}")

    def _confirm_removal(self) -> None:
        run_id = self._runs[self._list.currentRow()].summary.id
        self._confirm(self.look.gettext("Remove this run?"), partial(self._history.store.remove, run_id))

    def _confirm_clearing(self) -> None:
        self._confirm(self.look.gettext("Remove all recent runs?"), self._history.store.clear)

    def _confirm(self, title: str, change: Callable[[], object]) -> None:
        def apply() -> None:
            self.refuse("")
            try:
                change()
            except HistoryError as error:
                self._fail(error)
            self._load()

        _ = self.look.gettext
        confirm(
            self.look, self, title, _("This cannot be undone. Saved conversations stay."), _("Remove for good"), apply
        )
