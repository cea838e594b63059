"""Reading a zip file that came from someone else, in bounded time and memory."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from anchorlab.scenario.format import ScenarioError

_INDEX_BYTES = 100_000  # of the zip's list of members


class BundleError(ScenarioError):
    """A bug report or story file cannot be read. The message is `file: cause`."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, 0, cause)

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class _GuardedFile(io.BufferedReader):
    """A file that refuses large reads while the zip's index is read.

    `zipfile` takes the whole list of members in one read, and would spend minutes on a list of millions.
    """

    is_guarded = True

    def read(self, size: int | None = -1, /) -> bytes:
        if self.is_guarded and (size or 0) > _INDEX_BYTES:
            raise zipfile.BadZipFile("it holds far too many files")
        return super().read(size)


@contextmanager
def opened_zip(path: Path, content: bytes | None, what: str) -> Iterator[zipfile.ZipFile]:
    """Open the file, or `content` in its place. Damage that is met in the block raises `BundleError`."""
    try:
        file = _GuardedFile(io.FileIO(path) if content is None else io.BytesIO(content))
    except OSError as error:
        raise BundleError(path, f"cannot be read: {error.strerror}") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            file.is_guarded = False
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, RuntimeError) as error:
        raise BundleError(path, f"this {what} is damaged, or is not one ({str(error) or 'cut short'})") from error


def read_member(archive: zipfile.ZipFile, name: str, limit_bytes: int, path: Path) -> bytes:
    if name not in archive.namelist():
        raise zipfile.BadZipFile(f"{name} is missing")
    info = archive.getinfo(name)
    if info.file_size > limit_bytes:
        raise BundleError(path, f"its {name} is larger than the limit of {limit_bytes // 10**6} MB")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without bound
        raise zipfile.BadZipFile(f"{name} is packed in an unknown way")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)
