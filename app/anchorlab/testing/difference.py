"""Where two pictures of one size differ. Imported only on a mismatch, since Pillow is slow to load."""

import re
from dataclasses import dataclass
from functools import cached_property, reduce

from PIL import Image, ImageChops, ImageStat
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from anchorlab.testing.png import opaque

_MARK = QColor("#FF2E88")
_FRAME_MARGIN = 8
_GAP_PX = 3 * _FRAME_MARGIN  # an unchanged band of this width parts two groups
_RUN = re.compile(b"\x01(?:\x00{0,%d}\x01)*" % (_GAP_PX - 1))


@dataclass(frozen=True)
class Difference:
    mask: Image.Image  # white where a pixel changed

    @property
    def pixels(self) -> int:
        return self.mask.histogram()[255]

    @cached_property
    def boxes(self) -> list[QRect]:
        """A box around each group of changed pixels, from the top down."""
        return sorted(_boxes(self.mask, 0, 0), key=lambda box: (box.y(), box.x()))

    def drawn_over(self, image: QImage) -> QImage:
        """A faint copy of `image` with the changed pixels marked, and framed so that a single one can be found."""
        grey = _rgb(image).getchannel("G")
        mean = ImageStat.Stat(grey).mean[0]
        pale = grey.point(lambda level: int(0.3 * level + 0.7 * mean)).convert("RGB")
        pale.paste(_MARK.name(), mask=self.mask)
        marked = opaque(QImage(pale.tobytes(), *pale.size, 3 * pale.width, QImage.Format.Format_RGB888))
        with QPainter(marked) as painter:
            painter.setPen(QPen(_MARK, 2))
            for box in self.boxes:
                painter.drawRect(box.adjusted(-_FRAME_MARGIN, -_FRAME_MARGIN, _FRAME_MARGIN, _FRAME_MARGIN))
        return marked


def _boxes(mask: Image.Image, left: int, top: int) -> list[QRect]:
    """Cut the mask along its unchanged bands, across and down in turn, until each piece has none."""
    columns, rows = ([run.span() for run in _RUN.finditer(bytes(changed))] for changed in mask.getprojection())
    if len(rows) == len(columns) == 1:
        (y, bottom), (x, right) = rows[0], columns[0]
        return [QRect(left + x, top + y, right - x, bottom - y)]
    pieces = ((mask.crop((x, y, right, bottom)), left + x, top + y) for y, bottom in rows for x, right in columns)
    return [box for piece in pieces for box in _boxes(*piece)]


def _rgb(image: QImage) -> Image.Image:
    return Image.frombytes("RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "BGRX")


def compare(expected: QImage, actual: QImage, tolerance_levels: int) -> Difference:
    largest = reduce(ImageChops.lighter, ImageChops.difference(_rgb(expected), _rgb(actual)).split())
    return Difference(largest.point(lambda levels: 255 if levels > tolerance_levels else 0))
