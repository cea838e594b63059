"""Paints a laptop, a table display and a phone around their windows."""

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPen, QPolygonF

from anchorlab.ui.stories.stage.backdrop import Inks
from anchorlab.ui.stories.stage.brushes import faded, paint_light, round_pen
from anchorlab.viewmodel.stories.layout import SHAPES, UNLIT, Shape, outline_of, shape_name
from anchorlab.viewmodel.stories.slide import Device
from anchorlab.viewmodel.theme import mix

HALO_PX = 44  # how far a device's light and shadow reach
_GLASS, _RIM = "#05060B", "#566081"
_METAL = ("#9AA3C0", "#5B6485", "#2E3550")
_BRIGHT_METAL = ("#F3F5FA", "#C3C9DA", "#8E96AE")
_HALO_RINGS = 9


def outline(name: str, device: Device) -> QRectF:
    left, top, right, bottom = outline_of(name, device.slot)
    return QRectF(QPointF(left, top), QPointF(right, bottom))


def paint_body(painter: QPainter, name: str, device: Device, screen: QRectF, inks: Inks) -> None:
    """Paint all that lies behind the window."""
    kind, scale = shape_name(name), device.slot.scale
    shape, whole = SHAPES[kind], outline(name, device)
    body, radius = screen + QMarginsF(*[shape.bezel * scale] * 4), (shape.corner + shape.bezel) * scale
    painter.setOpacity(min(1.0, device.slot.presence / UNLIT))
    if kind != "pane":
        shadow = QRectF(whole.left() - 30, whole.bottom() - 22, whole.width() + 60, 50)
        paint_light(painter, shadow, "#000000", 0.6 if inks.is_dark else 0.3)
    tone = inks.theme.colour(device.tone)
    if device.glow:
        _paint_halo(painter, body, radius, tone, device.glow * (1 if inks.is_dark else 0.7))
    metal = _METAL if inks.is_dark else _BRIGHT_METAL
    if kind == "display":
        _paint_stand(painter, body, whole, metal)
    painter.setPen(QPen(QColor(mix(_RIM, tone, device.glow)), 1.6 + 0.9 * device.glow))
    painter.setBrush(QColor(_GLASS))
    if kind == "phone":
        for x, share, length in ((body.left() - 2, 0.2, 30), (body.left() - 2, 0.28, 30), (body.right(), 0.25, 52)):
            painter.drawRoundedRect(QRectF(x, body.top() + body.height() * share, 2, length * scale), 1, 1)
    painter.drawRoundedRect(body.adjusted(0, 0, 0, radius / 2 if kind == "laptop" else 0), radius, radius)
    if kind == "laptop":
        _paint_base(painter, QRectF(QPointF(whole.left(), body.bottom()), whole.bottomRight()), metal)
    if kind in ("laptop", "display"):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#232A40"))
        painter.drawEllipse(QPointF(body.center().x(), (body.top() + screen.top()) / 2), 2 * scale, 2 * scale)
    painter.setOpacity(1)


def paint_glass(painter: QPainter, name: str, device: Device, screen: QRectF, inks: Inks, ink: str) -> None:
    """All that lies over the window: its round corners, a phone's island and home bar, and the dark of a dim one."""
    kind, slot = shape_name(name), device.slot
    if is_dark_screen(device):
        return
    if kind == "phone":
        painter.setPen(Qt.PenStyle.NoPen)
        for width, y, height, colour in (
            (78, screen.top() + 9 * slot.scale, 22, QColor(_GLASS)),
            (96, screen.bottom() - 10 * slot.scale, 4, faded(ink, 0.8)),
        ):
            painter.setBrush(colour)
            bar = QRectF(screen.center().x() - width * slot.scale / 2, y, width * slot.scale, height * slot.scale)
            painter.drawRoundedRect(bar, bar.height() / 2, bar.height() / 2)
    if dark := max(slot.dim * (1 if inks.is_dark else 0.3), (1 - slot.presence) / (1 - UNLIT)):
        painter.fillPath(_rounded(screen, SHAPES[kind], slot.scale), faded(_GLASS, dark))
    _paint_corners(painter, screen, SHAPES[kind].corner * slot.scale, inks.ground if kind == "pane" else _GLASS)


def is_dark_screen(device: Device) -> bool:
    """Whether a device's screen is still off. An arriving device's screen lights up only once its body is there."""
    return device.slot.presence <= UNLIT


def _rounded(screen: QRectF, shape: Shape, scale: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(screen + QMarginsF(0.5, 0.5, 0.5, 0.5), shape.corner * scale, shape.corner * scale)
    return path


def _paint_corners(painter: QPainter, screen: QRectF, radius: float, colour: str) -> None:
    painter.setPen(QPen(QColor(colour), 4, c=Qt.PenCapStyle.FlatCap))
    side = 2 * radius + 4
    left, top, right, bottom = screen.left() - 2, screen.top() - 2, screen.right() + 2, screen.bottom() + 2
    corners = ((right - side, top), (left, top), (left, bottom - side), (right - side, bottom - side))
    for quarter, (x, y) in enumerate(corners):
        painter.drawArc(QRectF(x, y, side, side), quarter * 90 * 16, 90 * 16)


def _paint_halo(painter: QPainter, body: QRectF, radius: float, colour: str, strength: float) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    width = HALO_PX / _HALO_RINGS
    for ring in range(_HALO_RINGS):
        out = (ring + 0.5) * width
        painter.setPen(QPen(faded(colour, strength * 0.26 * (1 - ring / _HALO_RINGS) ** 2.6), width))
        painter.drawRoundedRect(body + QMarginsF(out, out, out, out), radius + out, radius + out)


def _shaded(area: QRectF, colours: tuple[str, ...]) -> QLinearGradient:
    gradient = QLinearGradient(area.topLeft(), area.bottomLeft())
    for index, colour in enumerate(colours):
        gradient.setColorAt(index / (len(colours) - 1), QColor(colour))
    return gradient


def _paint_base(painter: QPainter, area: QRectF, metal: tuple[str, ...]) -> None:
    path, bend = QPainterPath(area.topLeft()), QPointF(area.height() * 1.6, 0)
    path.lineTo(area.topRight())
    path.quadTo(area.bottomRight(), area.bottomRight() - bend)
    path.lineTo(area.bottomLeft() + bend)
    path.quadTo(area.bottomLeft(), area.topLeft())
    painter.fillPath(path, _shaded(area, metal))
    half = QPointF(area.width() * 0.06, 0)
    middle = QPointF(area.center().x(), area.top() + area.height() * 0.2)
    painter.setPen(round_pen(faded(metal[-1], 0.55), area.height() * 0.3))
    painter.drawLine(middle - half, middle + half)


def _paint_stand(painter: QPainter, body: QRectF, whole: QRectF, metal: tuple[str, ...]) -> None:
    x, top, bottom = body.center().x(), body.bottom(), whole.bottom() - 3
    neck, foot = body.width() * 0.12, body.width() * 0.19
    shade = _shaded(QRectF(0, top, 1, bottom - top), (mix(metal[2], _GLASS, 0.55), metal[2], metal[1]))
    painter.setPen(QPen(shade, 6, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(shade)
    corners = ((x - neck, top), (x + neck, top), (x + foot, bottom), (x - foot, bottom))
    painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
