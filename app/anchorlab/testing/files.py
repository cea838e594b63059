"""Where baselines and a report's images live, and how they are written."""

import hashlib
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from anchorlab.fileio import discard_partials, write_atomically
from anchorlab.testing.results import Case


def baseline_folder(case: Case, theme: str, locale: str) -> Path:
    return case.baselines / f"{sys.platform}-{theme}-{locale}"


def unused_baselines(folder: Path, used: Iterable[str]) -> list[str]:
    return sorted({path.as_posix() for path in folder.glob("*.png")} - set(used))


def discard_partial_baselines(case: Case, process_id: int) -> None:
    """Remove what a killed worker left beside the baselines."""
    for folder in case.baselines.glob("*/"):
        discard_partials(folder, process_id)


def image_name(png: bytes) -> str:
    return f"{hashlib.sha256(png).hexdigest()[:24]}.png"


@dataclass(frozen=True)
class ImageStore:
    """A report's pictures, named by their content so that workers never clash and repeats are kept once."""

    report_dir: Path

    def path(self, name: str) -> Path:
        return self.report_dir / "images" / name

    def add(self, png: bytes) -> str:
        name = image_name(png)
        if not self.path(name).exists():
            write_atomically(self.path(name), png)
        return name

    def keep_only(self, names: set[str]) -> None:
        """Removes earlier runs' pictures, and nothing that the store did not name itself."""
        for path in self.report_dir.glob("images/" + "[0-9a-f]" * 24 + ".png"):
            if path.name not in names:
                path.unlink()
