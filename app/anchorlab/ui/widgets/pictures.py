"""Loads an author's pictures, paints an agent's portrait, and encodes a picture as a file."""

from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QImageReader, QPainter, QPixmap, QTransform

from anchorlab.agents.profile import AgentProfile
from anchorlab.ui.theme import font
from anchorlab.viewmodel.chat.portrait import portrait_of
from anchorlab.viewmodel.look import Look

RATIO = 2


@lru_cache(maxsize=32)
def picture(path: Path, width_px: int, height_px: int, *, cover: bool = False) -> QPixmap:
    """The file, scaled to fit the box or to cover it."""
    reader = QImageReader(str(path))
    mode = Qt.AspectRatioMode.KeepAspectRatioByExpanding if cover else Qt.AspectRatioMode.KeepAspectRatio
    reader.setScaledSize(reader.size().scaled(QSize(width_px, height_px) * RATIO, mode))
    pixmap = QPixmap.fromImage(reader.read())
    pixmap.setDevicePixelRatio(RATIO)
    return pixmap


def paint_portrait(painter: QPainter, area: QRectF, agent: AgentProfile, look: Look) -> None:
    """The agent's picture, or its initial on its colour, in a circle."""
    side_px, portrait = round(area.width()), portrait_of(agent, look)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    if agent.picture:
        image = picture(agent.picture, side_px, side_px, cover=True).toImage()
        image.setDevicePixelRatio(1)
        corner = area.center() - QRectF(image.rect()).center() / RATIO
        brush = QBrush(image)
        brush.setTransform(QTransform.fromTranslate(corner.x(), corner.y()).scale(1 / RATIO, 1 / RATIO))
        painter.setBrush(brush)
        painter.drawEllipse(area)
        return
    painter.setBrush(QColor(portrait.colour))
    painter.drawEllipse(area)
    painter.setPen(QColor(portrait.ink))
    painter.setFont(font(look, side_px // 2, bold=True))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, portrait.initial)


def encoded(image: QImage, file_format: str, quality: int = -1) -> bytes:
    """Return the picture as the bytes of a file. `quality` runs from 0 to 100; -1 is the format's default."""
    buffer = QBuffer()
    image.save(buffer, file_format, quality)  # type: ignore[call-overload]
    return bytes(buffer.data().data())
