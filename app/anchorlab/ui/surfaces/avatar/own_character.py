"""Draws an author's own character in place of the robot: its art, or an orb in its colour while it has none."""

from math import sin

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPainterPath, QPixmap, QRadialGradient, QTransform

from anchorlab.ui.surfaces.avatar.character import standing
from anchorlab.ui.surfaces.avatar.pen import WHITE, faded, fill, glow, mixed, oval, placed
from anchorlab.viewmodel.avatar.pose import Pose
from anchorlab.viewmodel.view import Portrait

_ART_BOX = QSizeF(212, 208)
_ART_FOOT_Y = 114
_ORB_RADIUS = 68
_NIGHT = QColor("#10152A")


def _faceless(pose: Pose) -> Pose:
    """Return the pose without the props that belong on the robot's face or hand."""
    return pose._replace(sweat=0, tear=0, waving=0)


def draw_art(painter: QPainter, area: QRectF, pose: Pose, accent: QColor, art: QPixmap, now_ms: float) -> None:
    """The whole picture. It leans with the pose, and swells a little with the voice."""
    size = QSizeF(art.size()).scaled(_ART_BOX, Qt.AspectRatioMode.KeepAspectRatio)
    box = QRectF(QPointF(-size.width() / 2, -(_ART_BOX.height() + size.height()) / 2), size)
    brush, shape = QBrush(art), QPainterPath()
    zoom = size.width() / art.width()
    brush.setTransform(QTransform.fromTranslate(box.x(), box.y()).scale(zoom, zoom))
    shape.addRoundedRect(box, 8, 8)
    with (
        standing(painter, area, _faceless(pose), accent, now_ms),
        placed(painter, 0, _ART_FOOT_Y, pose.head_tilt * 0.25, 1 + 0.02 * pose.mouth_open),
    ):
        painter.fillPath(shape, brush)


def draw_orb(painter: QPainter, area: QRectF, pose: Pose, portrait: Portrait, face: QFont, now_ms: float) -> None:
    """Draw the character as an orb. It has no mouth to move, so rings around it follow the voice."""
    accent, radius = QColor(portrait.colour), _ORB_RADIUS * (1 + 0.04 * pose.mouth_open)
    with standing(painter, area, _faceless(pose), accent, now_ms), placed(painter, 0, 12 + pose.head_drop):
        for reach, alpha in ((26, 0.1), (14, 0.2)):
            ring = radius + reach * (0.45 + 0.55 * pose.mouth_open)
            fill(painter, oval(0, 0, ring, ring), faded(accent, alpha))
        body = QRadialGradient(-22, -28, 112)
        for position, colour in ((0, mixed(accent, WHITE, 0.5)), (0.5, accent), (1, mixed(accent, _NIGHT, 0.4))):
            body.setColorAt(position, colour)
        fill(painter, oval(0, 0, radius, radius), body)
        glow(painter, 24 * sin(now_ms / 1700), 24 * sin(now_ms / 2300), 34, WHITE, 0.2 * pose.glow)
        painter.setFont(face)
        painter.setPen(faded(QColor(portrait.ink), 0.8))
        painter.drawText(
            QRectF(-radius, -radius, 2 * radius, 2 * radius), Qt.AlignmentFlag.AlignCenter, portrait.initial
        )
