"""Writing a file so that nobody ever meets half of it."""

import os
from pathlib import Path


def write_atomically(path: Path, content: bytes, *, make_folder: bool = True) -> None:
    """However the process ends, `path` holds either what it held before or all of `content`."""
    if make_folder:
        path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
