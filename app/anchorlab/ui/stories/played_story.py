"""The story, scenario or bug report that is being played. It follows its file."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.save.bundle import is_bundle, read_playable
from anchorlab.ui.stories.file_watcher import FileWatcher


class PlayedStory(QObject):
    reloaded = Signal()
    troubled = Signal(str)  # the mistake in the file as it is now; the last good version stays open

    def __init__(self, path: Path) -> None:
        """Raises `ScenarioError`."""
        super().__init__()
        self.path, self._bundle, self._mistake = path, read_playable(path), ""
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
