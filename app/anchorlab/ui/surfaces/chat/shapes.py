"""The rounded outlines of bubbles, cards and pictures."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

Radii = tuple[float, float, float, float]  # top left, top right, bottom right, bottom left


def rounded_box(area: QRectF, radii: Radii) -> QPainterPath:
    top_left, top_right, bottom_right, bottom_left = radii
    corners = ((1, 0, top_right), (0, 0, top_left), (0, 1, bottom_left), (1, 1, bottom_right))
    path = QPainterPath(QPointF(area.right(), area.center().y()))
    for quarter, (right, lower, radius_px) in enumerate(corners):
        side_px = max(2 * radius_px, 0.01)  # Qt skips an arc of no size, and its corner with it
        left, top = area.x() + right * (area.width() - side_px), area.y() + lower * (area.height() - side_px)
        path.arcTo(left, top, side_px, side_px, 90 * quarter, 90)
    path.closeSubpath()
    return path
