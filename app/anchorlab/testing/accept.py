"""Adopts a report's pictures as baselines. The report may come from another machine, so nothing in it is trusted."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import msgspec

from anchorlab.fileio import write_atomically
from anchorlab.testing.files import ImageStore, image_name
from anchorlab.testing.results import Case

MANIFEST = "accept.json"
_PathPart = Annotated[str, msgspec.Meta(pattern=r"^(?!\.\.?$)[^/\\:\x00]+$")]


class AcceptError(Exception):
    pass


class Candidate(msgspec.Struct, frozen=True):
    """A picture that did not match its baseline. `variant` is its platform, theme and locale."""

    case: Case
    variant: _PathPart
    name: _PathPart
    window: _PathPart
    image: _PathPart

    @property
    def baseline(self) -> Path:
        return self.case.baselines / self.variant / f"{self.name}-{self.window}.png"

    def answers_to(self, pattern: str) -> bool:
        stem, file = self.case.baselines.name, self.baseline.stem
        names = (self.case.path, stem, self.name, file, f"{stem}/{self.name}", f"{stem}/{file}")
        pattern = pattern.removesuffix(".png")
        paths = (self.baseline.as_posix().removesuffix(".png"),)
        return any(name == pattern or fnmatchcase(name, pattern) for name in names + paths)


def _read_manifest(report_dir: Path) -> list[Candidate]:
    try:
        return msgspec.json.decode((report_dir / MANIFEST).read_bytes(), type=list[Candidate])
    except OSError as error:
        raise AcceptError(
            f"{report_dir}: not a folder written by `anchorlab test --report` ({error.strerror})"
        ) from None
    except msgspec.DecodeError as error:
        raise AcceptError(f"{report_dir / MANIFEST}: damaged: {error}") from None


def _read_image(candidate: Candidate, store: ImageStore) -> bytes:
    if not Path(candidate.case.path).is_file():
        raise AcceptError(f"{candidate.case.path}: no such scenario; run accept from the folder that the test ran in")
    path = store.path(candidate.image)
    if not path.is_file() or image_name(png := path.read_bytes()) != candidate.image:
        raise AcceptError(f"{path}: missing or damaged; fetch the whole report folder again")
    return png


def accept(report_dir: Path, patterns: list[str]) -> list[Path]:
    """Writes the named baselines, or all of them, and returns their paths. On any bad input it writes none."""
    candidates = _read_manifest(report_dir)
    for pattern in patterns:
        if not any(candidate.answers_to(pattern) for candidate in candidates):
            offered = sorted({f"{each.case.baselines.name}/{each.baseline.stem}" for each in candidates})
            raise AcceptError(
                f"no changed picture is named {pattern!r}; the report has: {', '.join(offered) or 'none'}"
            )
    chosen = [each for each in candidates if not patterns or any(map(each.answers_to, patterns))]
    images = {candidate.baseline: _read_image(candidate, ImageStore(report_dir)) for candidate in chosen}
    for path, png in images.items():
        write_atomically(path, png)
    return list(images)
