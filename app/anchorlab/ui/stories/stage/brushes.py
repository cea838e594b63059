"""Colours, lights and text, as the parts of the stage share them."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QRadialGradient, QTextLayout, QTextOption

from anchorlab.ui.theme import font
from anchorlab.viewmodel.look import Look

HINTS = (
    QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing | QPainter.RenderHint.SmoothPixmapTransform
)


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(max(0.0, min(1.0, opacity)))
    return made


def round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def paint_light(painter: QPainter, area: QRectF, colour: str, strength: float) -> None:
    """An oval of light that fades to nothing at the edge of the area."""
    light = QRadialGradient(QPointF(0.5, 0.5), 0.5)
    light.setCoordinateMode(QRadialGradient.CoordinateMode.ObjectMode)
    for step in range(9):
        light.setColorAt(step / 8, faded(colour, strength * (1 - (step / 8) ** 2) ** 3))
    painter.fillRect(area, light)


@lru_cache(maxsize=256)
def text_width(look: Look, text: str, size_px: int, *, bold: bool = True) -> float:
    return QFontMetricsF(font(look, size_px, bold=bold)).horizontalAdvance(text)


def paint_line(
    painter: QPainter,
    look: Look,
    area: QRectF,
    text: str,
    size_px: int,
    colour: QColor,
    *,
    bold: bool = True,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
) -> None:
    """Paint one line, which is made smaller before it is shortened."""
    if (width := text_width(look, text, size_px, bold=bold)) > area.width():
        size_px = max(size_px * 3 // 5, int(size_px * area.width() / width))
    painter.setFont(chosen := font(look, size_px, bold=bold))
    painter.setPen(colour)
    shown = QFontMetricsF(chosen).elidedText(text, Qt.TextElideMode.ElideRight, area.width() + 2)
    painter.drawText(area, int(align | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextDontClip), shown)


@lru_cache(maxsize=16)
def paragraph(look: Look, text: str, size_px: int, width: int, height: int, *, bold: bool = True) -> QTextLayout:
    """Centred text at the largest size that fits, in lines of about equal length."""
    while (layout := _wrapped(look, text, size_px, bold, width, width)).boundingRect().height() > height:
        if size_px <= 14:
            return layout
        size_px = size_px * 9 // 10
    if (lines := layout.lineCount()) > 1:
        for line_width in range(width // 2, width, 40):
            if (balanced := _wrapped(look, text, size_px, bold, width, line_width)).lineCount() == lines:
                return balanced
    return layout


def _wrapped(look: Look, text: str, size_px: int, bold: bool, width: int, line_width: int) -> QTextLayout:
    layout = QTextLayout(text.replace("\n", "\N{LINE SEPARATOR}"), font(look, size_px, bold=bold))
    option = QTextOption(Qt.AlignmentFlag.AlignHCenter)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(line_width)
        line.setPosition(QPointF((width - line_width) / 2, line.lineNumber() * size_px * 1.24))
    layout.endLayout()
    return layout
