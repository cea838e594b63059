"""Saves the lab's run to the history as it goes, and reopens a run from there."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from anchorlab.protocol.values import Key
from anchorlab.scenario.recent_runs.history import RunHistory
from anchorlab.scenario.recent_runs.store import HistoryError
from anchorlab.scenario.timetravel.live_run import LiveRun, Origin
from anchorlab.ui.commands import Command
from anchorlab.ui.host import Host
from anchorlab.ui.recent_runs.dialog import RecentRunsDialog

_SAVE_EVERY_MS = 200


class RecentRuns(QObject):
    _failed = Signal(str)  # from the history's thread

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._run = host, host.run
        self._unsubscribe: Callable[[], object] = lambda: None
        self.history = RunHistory(self._failed.emit)
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_EVERY_MS)
        self._timer.timeout.connect(self._save)
        self._failed.connect(self._tell_failure)
        self.history.watch(self._run)
        self._follow_run()
        host.run_changed.connect(self._follow_run)
        host.commands.add(self._commands)
        host.on_close(self._close)

    def _commands(self) -> list[Command]:
        return [Command("recent-runs", self._host.look.gettext("Recent runs…"), self.show, "F3")]

    def show(self) -> None:
        host = self._host
        self._save()
        dialog = RecentRunsDialog(host.look, host.window, self.history, self.history.id_of(self._run))
        dialog.reopened.connect(self._take_up)
        dialog.open()

    def mention_last_run(self) -> None:
        """At start-up, say where the scratch run went that the lab was last closed on."""
        host = self._host
        with suppress(HistoryError):  # the next save, or the dialog, gives the cause
            if (runs := self.history.listed()) and not runs[0].summary.is_saved:
                host.tell(host.look.gettext("Your last scratch run is kept in Recent runs (F3)."))

    def erase(self, conversation: Key, workspace_id: str) -> None:
        self.history.erase(conversation, Origin(workspace_id, family=""))

    def _take_up(self, run: LiveRun) -> None:
        host = self._host
        host.take_up(run)
        host.tell(host.look.gettext("Reopened as scratch, paused at its end. Rewind it, or press Play."), "pending")

    def _follow_run(self) -> None:
        self._save()
        self._unsubscribe()
        self._run = self._host.run
        self.history.watch(self._run)
        self._unsubscribe = self._run.session.subscribe(self._save_soon)

    def _save_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _save(self) -> None:
        self.history.save(self._run)

    def _tell_failure(self, cause: str) -> None:
        host = self._host
        host.tell(host.look.gettext("Recent runs cannot be written: {cause}").format(cause=cause), "fault")

    def _close(self) -> None:
        self._unsubscribe()
        self._timer.stop()
        self._save()
        self.history.close()
