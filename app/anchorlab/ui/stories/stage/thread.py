"""Paints the lines that join devices to their conversations, with the names and the messages on them."""

from functools import lru_cache
from math import copysign

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from anchorlab.ui.stories.stage.backdrop import Inks
from anchorlab.ui.stories.stage.brushes import faded, paint_light, paint_line, round_pen, text_width
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.slide import Hub, Point, Pulse, Slide, Strand
from anchorlab.viewmodel.theme import mix

_TAIL_PX, _BEND_PX, _GAP_PX = 170, 110, 46
_BREAK_AT_PX = 66  # from the device


@lru_cache(maxsize=32)
def _path(port: Point, hub: Point) -> QPainterPath:
    """Make a line that goes from the device straight to the lane, and then bends along it."""
    path, across = QPainterPath(QPointF(*port)), hub[0] - port[0]
    path.quadTo(QPointF(port[0], hub[1]), QPointF(port[0] + copysign(min(_BEND_PX, abs(across)), across), hub[1]))
    path.lineTo(QPointF(*hub))
    return path


def strand_area(strand: Strand) -> QRectF:
    reach = 150 if strand.broken else 30
    return _path(strand.port, strand.hub).boundingRect() + QMarginsF(reach, 30, reach, 30)


def hub_area(hub: Hub, slide: Slide, look: Look) -> QRectF:
    size = _text_px(slide)
    width = text_width(look, hub.text, size) + 2.2 * size
    left = max(16.0, min(hub.at[0] - width / 2, slide.canvas.width - width - 16))
    return QRectF(left, hub.at[1] - size, width, 2 * size)


def paint_threads(painter: QPainter, slide: Slide, look: Look, inks: Inks) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for strand in slide.strands.values():
        _paint_strand(painter, strand, inks)
    for pulse in slide.pulses:
        _paint_pulse(painter, pulse, slide.strands[pulse.surface], inks)
    for hub in slide.hubs:
        area, colour = hub_area(hub, slide, look), inks.colour(hub.tone)
        painter.setOpacity(hub.opacity)
        painter.setPen(QPen(QColor(colour), 2))
        painter.setBrush(QColor(mix(inks.ground, colour, 0.12) if inks.is_dark else "#FFFFFF"))
        painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
        paint_line(painter, look, area, hub.text, _text_px(slide), QColor(colour))
    painter.setOpacity(1)


def _text_px(slide: Slide) -> int:
    return 25 if slide.canvas.is_close else 21


def _stroke(painter: QPainter, path: QPainterPath, start: float, end: float, pen: QPen) -> None:
    """The part of a path between two distances along it."""
    length = path.length()
    if (start := max(0.0, start)) < (end := min(length, end)):
        painter.strokePath(path.trimmed(start / length, end / length), pen)


def _paint_strand(painter: QPainter, strand: Strand, inks: Inks) -> None:
    path = _path(strand.port, strand.hub)
    length, colour, fault = path.length(), inks.colour(strand.tone), inks.colour("fault")
    start = length * (1 - strand.grown)  # it grows from the conversation to the device
    middle = min(_BREAK_AT_PX, abs(strand.hub[1] - strand.port[1]) * 0.3 if length < 260 else _BREAK_AT_PX)
    half_gap = min(_GAP_PX / 2, middle * 0.7) * strand.broken
    pieces = [(start, length, colour)]
    if strand.broken:
        pieces = [(start, middle - half_gap, mix(colour, fault, strand.broken)), (middle + half_gap, length, colour)]
    for begins, ends, shade in pieces:
        _stroke(painter, path, begins, ends, round_pen(faded(shade, 0.1 * (1 - strand.broken)), 11))
        _stroke(
            painter, path, begins, ends, round_pen(QColor(mix(inks.ground, shade, 0.72 - 0.2 * strand.broken)), 3.2)
        )
    for at in (middle - half_gap, middle + half_gap) if strand.broken else ():
        _paint_spark(painter, path.pointAtPercent(path.percentAtLength(at)), fault, fault, 4.5, strand.broken)


def _paint_pulse(painter: QPainter, pulse: Pulse, strand: Strand, inks: Inks) -> None:
    path, colour = _path(strand.port, strand.hub), inks.colour(strand.tone)
    length, share = path.length(), pulse.share * pulse.share * (3 - 2 * pulse.share)
    head = length * (share if pulse.inwards else 1 - share)
    opacity = min(1.0, (1 - pulse.share) * 6)
    for tail, width, strength in ((1, 14, 0.12), (1, 4, 0.5), (0.55, 9, 0.25), (0.45, 5, 1)):
        ends = sorted((head, head + _TAIL_PX * tail * (-1 if pulse.inwards else 1)))
        _stroke(painter, path, ends[0], ends[1], round_pen(faded(colour, strength * opacity), width))
    at = path.pointAtPercent(path.percentAtLength(head))
    _paint_spark(painter, at, colour, "#FFFFFF" if inks.is_dark else colour, 8, opacity)


def _paint_spark(painter: QPainter, at: QPointF, light: str, core: str, radius: float, opacity: float) -> None:
    paint_light(painter, QRectF(at.x() - 28, at.y() - 28, 56, 56), light, 0.8 * opacity)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(core, opacity))
    painter.drawEllipse(at, radius, radius)
