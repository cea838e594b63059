"""Where two pictures of one size differ. Imported only on a mismatch, since numpy is slow to load."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter, QPen

_MARK = QColor("#FF2E88")
_FRAME_MARGIN = 8
_GAP_PX = 3 * _FRAME_MARGIN  # an unchanged band of this width parts two groups


@dataclass(frozen=True)
class Difference:
    mask: NDArray[np.bool_]

    @property
    def pixels(self) -> int:
        return int(self.mask.sum())

    @cached_property
    def boxes(self) -> list[QRect]:
        """A box around each group of changed pixels, from the top down."""
        return sorted(_boxes(self.mask, 0, 0), key=lambda box: (box.y(), box.x()))

    def drawn_over(self, image: QImage) -> QImage:
        """A faint copy of `image` with the changed pixels marked, and framed so that a single one can be found."""
        grey = _channels(image)[:, :, 1]
        pale = (0.3 * grey + 0.7 * grey.mean()).astype(np.uint32)
        pixels = np.where(self.mask, np.uint32(_MARK.rgb()), pale * 0x010101 + 0xFF000000)
        marked = QImage(pixels.tobytes(), image.width(), image.height(), QImage.Format.Format_RGB32).copy()
        with QPainter(marked) as painter:
            painter.setPen(QPen(_MARK, 2))
            for box in self.boxes:
                painter.drawRect(box.adjusted(-_FRAME_MARGIN, -_FRAME_MARGIN, _FRAME_MARGIN, _FRAME_MARGIN))
        return marked


def _boxes(mask: NDArray[np.bool_], left: int, top: int) -> list[QRect]:
    """Cut the mask along its unchanged bands, across and down in turn, until each piece has none."""
    rows, columns = (_runs(mask.any(axis=axis)) for axis in (1, 0))
    if len(rows) == len(columns) == 1:
        (y, bottom), (x, right) = rows[0], columns[0]
        return [QRect(left + x, top + y, right - x, bottom - y)]
    pieces = ((mask[y:bottom, x:right], left + x, top + y) for y, bottom in rows for x, right in columns)
    return [box for piece in pieces for box in _boxes(*piece)]


def _runs(changed: NDArray[np.bool_] | np.bool_) -> list[tuple[int, int]]:
    places = np.flatnonzero(changed)
    groups = np.split(places, np.flatnonzero(np.diff(places) > _GAP_PX) + 1)
    return [(int(group[0]), int(group[-1]) + 1) for group in groups if group.size]


def _channels(image: QImage) -> NDArray[np.int16]:
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return pixels[:, :, :3].astype(np.int16)


def compare(expected: QImage, actual: QImage, tolerance_levels: int) -> Difference:
    return Difference((np.abs(_channels(expected) - _channels(actual)) > tolerance_levels).any(axis=2))
