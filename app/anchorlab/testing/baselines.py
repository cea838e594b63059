"""Compares one scenario's pictures with its baselines, or updates them."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QImage

from anchorlab.fileio import write_atomically
from anchorlab.sim.actions import CannotApply
from anchorlab.testing import png
from anchorlab.testing.files import ImageStore
from anchorlab.testing.results import Settings, Shot, Verdict

_BOXES_NAMED = 3


class _Finding(NamedTuple):
    verdict: Verdict
    message: str = ""
    difference: QImage | None = None


class Baselines:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder = folder
        self._settings = settings
        self._taken: set[str] = set()
        self._store = ImageStore(settings.report_dir) if settings.report_dir else None

    def check(self, name: str, window: str, line: int, image: QImage) -> Shot:
        path, image = self.folder / f"{name}-{window}.png", png.opaque(image)
        if path.name.casefold() in self._taken:
            raise CannotApply(f"{path.name} was taken already; give this screenshot another name")
        self._taken.add(path.name.casefold())
        try:
            return self._check(Shot(name, window, line, path.as_posix(), "same"), path, image)
        except OSError as error:
            raise CannotApply(f"{error.filename or path}: {error.strerror}") from error

    def _check(self, shot: Shot, path: Path, image: QImage) -> Shot:
        stored = path.read_bytes() if path.exists() else None
        finding = self._judge(stored, image)
        shot.verdict, shot.message = finding.verdict, finding.message
        if shot.failed and self._settings.update:
            stored = png.encode(image)
            write_atomically(path, stored)
            shot.verdict, shot.message = "written", ""
        if self._store and stored and shot.verdict != "corrupt":
            shot.expected = self._store.add(stored)
        if self._store and shot.failed:
            shot.actual = self.keep(image)
            shot.difference = self.keep(finding.difference) if finding.difference else None
        return shot

    def keep(self, image: QImage) -> str:
        """Put a picture in the report."""
        assert self._store is not None
        return self._store.add(png.encode(png.opaque(image)))

    def _judge(self, stored: bytes | None, actual: QImage) -> _Finding:
        if stored is None:
            return _Finding("missing", "there is no baseline yet; --update writes it")
        if png.holds(stored, actual):
            return _Finding("same")
        expected = png.decode(stored)
        if expected is None:
            return _Finding("corrupt", "the baseline is not a readable PNG; restore it, or --update replaces it")
        if expected.size() != actual.size():
            sizes = f"the baseline is {_size(expected)} but the window is {_size(actual)}"
            return _Finding("resized", sizes + _likely_cause(expected))
        return _Finding("same") if expected == actual else self._measure(expected, actual)

    def _measure(self, expected: QImage, actual: QImage) -> _Finding:
        from anchorlab.testing.difference import compare

        difference = compare(expected, actual, self._settings.tolerance_levels)
        count = difference.pixels
        if count <= self._settings.tolerance_pixels:
            return _Finding("tolerated", "differs within the tolerance")
        boxes = [f"{box.width()}x{box.height()} at ({box.x()}, {box.y()})" for box in difference.boxes]
        more = f" and {len(boxes) - _BOXES_NAMED} more places" if len(boxes) > _BOXES_NAMED else ""
        place = f"within {' and '.join(boxes[:_BOXES_NAMED])}{more}"
        message = f"{count:,} {'pixel differs' if count == 1 else 'pixels differ'}, {place}{_likely_cause(expected)}"
        return _Finding("changed", message, difference.drawn_over(actual) if self._store else None)


def _size(image: QImage) -> str:
    return f"{image.width()}x{image.height()}"


def _likely_cause(baseline: QImage) -> str:
    then, now = png.renderer_of(baseline), png.this_renderer()
    if then == now:
        return ""
    if not then:
        return ". Likely cause: the baseline was written or edited by another program"
    return f". Likely cause: the baseline was drawn by {then}, and this is {now}"
