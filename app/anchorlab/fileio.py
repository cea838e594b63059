"""The one way to write a file, so that it is never seen half written."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32


def write_atomically(path: Path, content: bytes, *, make_folder: bool = True, private: bool = False) -> None:
    """Replace the file's content. However the process ends, it holds all of the old or all of the new."""
    if make_folder:
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, private=private) as partial:
        partial.write_bytes(content)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Give a temporary file that takes the place of `path` if the block ends without an error.

    A link stays a link, and the file keeps its mode. Only its owner can read a new file that is `private`.
    """
    exists = path.exists()
    if exists and not (path.is_file() or path.is_dir()):  # a device or a pipe, such as /dev/stdout
        yield path
        return
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    partial = partial_of(path, os.getpid())
    try:
        partial.touch(0o600 if private or exists else 0o666)
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        if exists:
            shutil.copymode(path, partial)
        partial.replace(os.path.realpath(path))
    finally:
        with suppress(OSError):  # it has taken the file's place, or could not be made
            partial.unlink()


def partial_of(path: Path, process_id: int) -> Path:
    """Name the temporary file in which that process writes `path`."""
    target = Path(os.path.realpath(path))
    return target.parent / f".{process_id}-{crc32(os.fsencode(target.name)):08x}.partial"


def discard_partials(folder: Path, process_id: int) -> None:
    """Remove the temporary files that a killed process left in a folder."""
    for partial in folder.glob(f".{process_id}-*.partial"):
        partial.unlink()
