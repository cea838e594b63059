"""Pictures that a page has handed over, kept until the message that carries them is sent."""

from collections.abc import Iterable

from anchorlab.pictures import PictureFile

KEPT = 64


class Uploads:
    def __init__(self) -> None:
        self._files: dict[str, PictureFile] = {}

    def add(self, file: PictureFile) -> str:
        """Keep a picture, and return the name by which a gesture refers to it."""
        self._files.pop(file.picture.id, None)
        self._files[file.picture.id] = file
        if len(self._files) > KEPT:
            del self._files[next(iter(self._files))]
        return file.picture.id

    def holds(self, names: Iterable[str]) -> bool:
        return all(name in self._files for name in names)

    def files(self, names: Iterable[str]) -> tuple[PictureFile, ...]:
        return tuple(self._files[name] for name in names)
