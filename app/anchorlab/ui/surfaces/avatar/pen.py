"""Small drawing helpers shared by the character and its props."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QGradient, QLinearGradient, QPainter, QPainterPath, QPen, QRadialGradient

WHITE = QColor("#FFFFFF")


def faded(colour: QColor, alpha: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * min(1.0, max(0.0, alpha))))


def mixed(start: QColor, end: QColor, share: float) -> QColor:
    channels = ((start.red(), end.red()), (start.green(), end.green()), (start.blue(), end.blue()))
    red, green, blue = (round(low + (high - low) * share) for low, high in channels)
    return QColor(red, green, blue)


def shading(top_y: float, bottom_y: float, top: QColor, bottom: QColor) -> QLinearGradient:
    gradient = QLinearGradient(0, top_y, 0, bottom_y)
    gradient.setColorAt(0, top)
    gradient.setColorAt(1, bottom)
    return gradient


def oval(x: float, y: float, radius_x: float, radius_y: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(x, y), radius_x, radius_y)
    return path


def rounded(x: float, y: float, half_width: float, half_height: float, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(x - half_width, y - half_height, 2 * half_width, 2 * half_height, radius, radius)
    return path


def curve(start: tuple[float, float], *segments: tuple[float, ...]) -> QPainterPath:
    """A path of lines (2 numbers), quadratic curves (4) and cubic curves (6)."""
    path = QPainterPath(QPointF(*start))
    for segment in segments:
        {2: path.lineTo, 4: path.quadTo, 6: path.cubicTo}[len(segment)](*segment)  # type: ignore[operator]
    return path


def fill(painter: QPainter, path: QPainterPath, paint: QColor | QGradient) -> None:
    painter.fillPath(path, QBrush(paint))


def stroke(painter: QPainter, path: QPainterPath, colour: QColor, width: float) -> None:
    pen = QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    painter.strokePath(path, pen)


def glow(painter: QPainter, x: float, y: float, radius: float, colour: QColor, alpha: float) -> None:
    gradient = QRadialGradient(x, y, radius)
    for position, share in ((0, 1), (0.45, 0.62), (0.75, 0.18), (1, 0)):
        gradient.setColorAt(position, faded(colour, alpha * share))
    fill(painter, oval(x, y, radius, radius), gradient)


@contextmanager
def placed(painter: QPainter, x: float, y: float, angle: float = 0, scale: float = 1) -> Iterator[None]:
    painter.save()
    painter.translate(x, y)
    painter.rotate(angle)
    painter.scale(scale, scale)
    try:
        yield
    finally:
        painter.restore()
