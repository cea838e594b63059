"""Where two pictures of one size differ. Imported only on a mismatch, since numpy is slow to load."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter, QPen

_MARK = QColor("#FF2E88")
_FRAME_MARGIN = 8


@dataclass(frozen=True)
class Difference:
    mask: NDArray[np.bool_]

    @property
    def pixels(self) -> int:
        return int(self.mask.sum())

    @property
    def box(self) -> QRect:
        rows, columns = (np.flatnonzero(self.mask.any(axis=axis)) for axis in (1, 0))
        return QRect(int(columns[0]), int(rows[0]), int(columns[-1] - columns[0]) + 1, int(rows[-1] - rows[0]) + 1)

    def drawn_over(self, image: QImage) -> QImage:
        """A faint copy of `image` with the changed pixels marked, and framed so that a single one can be found."""
        grey = _channels(image)[:, :, 1]
        pale = (0.3 * grey + 0.7 * grey.mean()).astype(np.uint32)
        pixels = np.where(self.mask, np.uint32(_MARK.rgb()), pale * 0x010101 + 0xFF000000)
        marked = QImage(pixels.tobytes(), image.width(), image.height(), QImage.Format.Format_RGB32).copy()
        with QPainter(marked) as painter:
            painter.setPen(QPen(_MARK, 2))
            painter.drawRect(self.box.adjusted(-_FRAME_MARGIN, -_FRAME_MARGIN, _FRAME_MARGIN, _FRAME_MARGIN))
        return marked


def _channels(image: QImage) -> NDArray[np.int16]:
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return pixels[:, :, :3].astype(np.int16)


def compare(expected: QImage, actual: QImage, tolerance_levels: int) -> Difference:
    return Difference((np.abs(_channels(expected) - _channels(actual)) > tolerance_levels).any(axis=2))
