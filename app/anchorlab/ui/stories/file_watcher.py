"""Tells when a file may have changed."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

_SETTLE_MS = 150  # an editor may save in several writes


class FileWatcher(QObject):
    changed = Signal()

    def __init__(self, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._path = path
        self._watcher = QFileSystemWatcher(self)
        self._settler = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settler.timeout.connect(self._watch)
        self._settler.timeout.connect(self.changed)
        self._watcher.fileChanged.connect(lambda: self._settler.start())
        self._watcher.directoryChanged.connect(lambda: self._settler.start())
        self._watch()

    def close(self) -> None:
        self._watcher.blockSignals(True)
        self._settler.stop()

    def _watch(self) -> None:
        """Watch the file and its folder.

        Editors replace a file rather than write to it, which ends a watch on the file but not on its folder.
        """
        wanted = {str(path) for path in (self._path.resolve(), self._path.resolve().parent) if path.exists()}
        for path in wanted - {*self._watcher.files(), *self._watcher.directories()}:
            self._watcher.addPath(path)
