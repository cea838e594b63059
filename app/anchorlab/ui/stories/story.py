"""A story that is open. It follows its file, and keeps unsaved edits when the file changes."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from anchorlab.scenario.builtin_stories import is_built_in
from anchorlab.scenario.format import Scenario, ScenarioError
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.save.bundle import is_bundle, read_bundle
from anchorlab.scenario.yaml_io.document import Copy, ScenarioDocument

_SETTLE_MS = 150  # an editor may save in several writes


class Story(QObject):
    reloaded = Signal()
    troubled = Signal()

    def __init__(self, path: Path) -> None:
        """Raises `ScenarioError`."""
        super().__init__()
        self.path = path
        self._bundle = read_bundle(path) if is_bundle(path) else None
        self.document = None if self._bundle else ScenarioDocument(path)
        self.mistake = ""  # in the file as it is on disk now; the last good version stays open
        self.clashes = False  # the file has changed a text that is being edited here
        self._watcher = QFileSystemWatcher(self)
        self._settler = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settler.timeout.connect(self._look_again)
        self._watcher.fileChanged.connect(lambda: self._settler.start())
        self._watcher.directoryChanged.connect(lambda: self._settler.start())
        self._watch()

    @property
    def scenario(self) -> Scenario:
        source = self.document or self._bundle
        assert source is not None
        return source.scenario

    @property
    def title(self) -> str:
        return self.scenario.title or self.path.stem

    @property
    def edits(self) -> dict[Copy, str]:
        return self.document.edits if self.document else {}

    @property
    def saves_in_place(self) -> bool:
        """Not into the lab's own files, nor over someone else's changes."""
        return self.document is not None and not is_built_in(self.path) and not self.document.is_stale

    def new_runner(self) -> Runner:
        return Runner(self.scenario, self.path, self._bundle.world() if self._bundle else None)

    def save(self, path: Path) -> None:
        """From then on, that file is the story. Raises `ScenarioError`."""
        assert self.document is not None
        self.document.save(path)
        self._take(ScenarioDocument(path))

    def discard_edits(self) -> None:
        self.edits.clear()
        self._look_again()

    def close(self) -> None:
        self._watcher.blockSignals(True)
        self._settler.stop()

    def _watch(self) -> None:
        """Editors replace a file rather than write to it, which ends a watch on the file but not on its folder."""
        if self.document is not None:
            wanted = {str(path) for path in (self.path.resolve(), self.path.resolve().parent) if path.exists()}
            for path in wanted - {*self._watcher.files(), *self._watcher.directories()}:
                self._watcher.addPath(path)

    def _look_again(self) -> None:
        self._watch()
        before, self.mistake, self.clashes = (self.mistake, self.clashes), "", False
        if self.document is not None and self.document.is_stale:
            try:
                fresh = ScenarioDocument(self.path)
            except ScenarioError as error:
                self.mistake = str(error)
            else:
                if fresh.adopt(self.edits):
                    self._take(fresh)
                    return
                self.clashes = True
        if (self.mistake, self.clashes) != before:
            self.troubled.emit()

    def _take(self, document: ScenarioDocument) -> None:
        self.document, self.path, self.mistake, self.clashes = document, document.path, "", False
        self._watch()
        self.reloaded.emit()
