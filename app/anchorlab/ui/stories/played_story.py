"""The story, scenario or bug report that is being played. It follows its file."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from anchorlab.scenario.format import Expect, Pause, Placed, Scenario, ScenarioError, expand
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.save.bundle import Bundle, is_bundle, read_playable
from anchorlab.ui.stories.file_watcher import FileWatcher
from anchorlab.viewmodel.look import Look


def _to_watch(report: Bundle, title: str, look: Look) -> Scenario:
    """Make a bug report into a story to watch.

    It waits at its note, is stopped by no check or violation, and waits again before its faults are healed.
    """
    scenario, end = report.scenario, Pause(look.gettext("The report ends here. Go on heals every fault."))
    steps = (placed for placed in expand(scenario.steps) if not isinstance(placed.step, Expect))
    whole = Placed(Pause(scenario.about or title)), *steps, Placed(end)
    return replace(scenario, steps=whole, violates=report.manifest.violation or scenario.violates)


class PlayedStory(QObject):
    reloaded = Signal()
    troubled = Signal(str)  # the mistake in the file as it is now; the last good version stays open

    def __init__(self, path: Path, look: Look, *, as_case: bool = False) -> None:
        """A bug report is played to be watched, unless it is a case. Raises `ScenarioError`."""
        super().__init__()
        self.path, self._bundle, self._mistake = path, read_playable(path), ""
        self.report = self._bundle if is_bundle(path) and not as_case else None
        if self.report is not None:
            self._bundle = replace(self.report, scenario=_to_watch(self.report, self.title, look))
        self._watcher = FileWatcher(path, self)
        if not is_bundle(path):
            self._watcher.changed.connect(self._read_again)

    @property
    def title(self) -> str:
        return self._bundle.scenario.title or self.path.stem

    def new_runner(self) -> Runner:
        return Runner(self._bundle.scenario, self.path, self._bundle.world())

    def close(self) -> None:
        self._watcher.close()

    def _read_again(self) -> None:
        before = self._bundle, self._mistake
        try:
            self._bundle, self._mistake = read_playable(self.path), ""
        except ScenarioError as error:
            self._mistake = str(error)
        if (self._bundle, self._mistake) == before:
            return
        if self._mistake:
            self.troubled.emit(self._mistake)
        else:
            self.reloaded.emit()
