"""Paints the stage's words: the heading, the caption, "3 hours later", and the title and end cards."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from anchorlab.ui.stories.stage.backdrop import Inks
from anchorlab.ui.stories.stage.brushes import faded, paint_light, paint_line, paragraph, round_pen, text_width
from anchorlab.ui.theme import icon_pixmap
from anchorlab.ui.widgets.pictures import picture
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.layout import Canvas, eased
from anchorlab.viewmodel.stories.slide import Slide
from anchorlab.viewmodel.theme import mix

_MARGIN = 64
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


def heading_area(canvas: Canvas) -> QRectF:
    return QRectF(0, 0, canvas.width, canvas.top - 46)


def caption_area(canvas: Canvas) -> QRectF:
    return QRectF(0, canvas.caption_top, canvas.width, canvas.height - canvas.caption_top)


def paint_heading(painter: QPainter, slide: Slide, look: Look, inks: Inks) -> None:
    canvas = slide.canvas
    line = QRectF(_MARGIN, heading_area(canvas).bottom() - 62, canvas.width - 2 * _MARGIN, 44)
    paint_line(painter, look, line, slide.clock, 27, QColor(inks.colour("muted")), bold=False, align=_RIGHT)
    line.setRight(line.right() - text_width(look, slide.clock, 27, bold=False) - 28)
    for badge in slide.troubles:
        chip, colour = QRectF(line), inks.colour(badge.tone)
        chip.setLeft(max(line.left(), line.right() - text_width(look, badge.text, 21) - 40))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(colour, 0.14))
        painter.drawRoundedRect(chip, 22, 22)
        paint_line(painter, look, chip, badge.text, 21, QColor(colour))
        line.setRight(chip.left() - 12)
    if line.width() > 240:
        line.setLeft(line.left() + _paint_mark(painter, look, line.topLeft(), 44, centred=False) + 14)
        paint_line(painter, look, line, slide.title, 29, QColor(inks.colour("text")), align=_LEFT)


def paint_caption(painter: QPainter, slide: Slide, look: Look, inks: Inks) -> None:
    words, area = slide.caption, caption_area(slide.canvas).adjusted(_MARGIN, 4, -_MARGIN, -22)
    layout = paragraph(look, words.text, 60 if area.height() > 200 else 50, int(area.width()), int(area.height()))
    top = area.top() + max(0, area.height() - layout.boundingRect().height()) * 0.42
    painter.setPen(faded(inks.colour("text"), words.opacity))
    layout.draw(painter, QPointF(area.left(), top + 16 * (1 - eased(words.opacity))))


def paint_later(painter: QPainter, slide: Slide, look: Look, inks: Inks) -> None:
    """A clock face over the words. The caller has veiled the devices."""
    canvas, opacity = slide.canvas, slide.later.opacity
    middle = QPointF(canvas.width / 2, (canvas.top + canvas.caption_top) / 2 - 70)
    accent = inks.colour("accent")
    painter.setPen(round_pen(faded(accent, opacity), 7))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(middle, 50, 50)
    painter.drawPolyline([middle + QPointF(0, -28), middle, middle + QPointF(20, 13)])
    line = QRectF(_MARGIN, middle.y() + 80, canvas.width - 2 * _MARGIN, 110)
    paint_line(painter, look, line, slide.later.text, 88, faded(inks.colour("text"), opacity))


def paint_card(painter: QPainter, slide: Slide, look: Look, inks: Inks) -> None:
    """The brand's mark, a line of light, the text and its subtitle. The caller has covered the stage."""
    canvas, words = slide.canvas, slide.card
    width, accent = canvas.width - 3 * _MARGIN, inks.colour("accent")
    title = paragraph(look, words.text, 104, width, 390)
    subtitle = paragraph(look, words.detail, 42, width, 170, bold=False)
    title_px, subtitle_px = title.boundingRect().height(), subtitle.boundingRect().height() if words.detail else 0
    top = canvas.height * 0.47 - (270 + title_px + subtitle_px) / 2 + 30 * (1 - eased(words.opacity))
    middle = canvas.width / 2
    painter.setOpacity(max(0.0, words.opacity * 2 - 1))
    paint_light(painter, QRectF(middle - 520, top - 260, 1040, 680), accent, 0.2 if inks.is_dark else 0.08)
    _paint_mark(painter, look, QPointF(middle, top), 148, centred=True)
    painter.setPen(QColor(inks.colour("text")))
    title.draw(painter, QPointF(1.5 * _MARGIN, top + 200))
    y, reach = top + 236 + title_px, 150 * eased(words.opacity)
    paint_light(painter, QRectF(middle - 2.4 * reach, y - 3, 4.8 * reach, 6), accent, 1)
    painter.setPen(QColor(mix(inks.colour("muted"), inks.colour("text"), 0.3)))
    subtitle.draw(painter, QPointF(1.5 * _MARGIN, y + 40))
    painter.setOpacity(1)


def _paint_mark(painter: QPainter, look: Look, at: QPointF, side: int, *, centred: bool) -> float:
    """The brand's logo, or else its initial on a tile. Returns the width."""
    brand, tokens = look.brand, look.tokens
    logo = picture(brand.logo, 4 * side, side) if brand and brand.logo else None
    area = QRectF(at.x(), at.y(), side, side)
    if logo:
        size = logo.deviceIndependentSize()
        area = QRectF(at + QPointF(0, (side - size.height()) / 2), size)
    area.translate(-area.width() / 2 if centred else 0, 0)
    if logo:
        painter.drawPixmap(area, logo, QRectF(logo.rect()))
        return area.width()
    painter.setPen(QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor(tokens.primary))
    painter.drawRoundedRect(area, side * 0.28, side * 0.28)
    if brand and brand.name.strip():
        paint_line(painter, look, area, brand.name.strip()[0].upper(), side * 3 // 5, QColor(tokens.on_primary))
    else:
        glyph, inset = icon_pixmap("anchor", tokens.on_primary, side), side * 0.2
        painter.drawPixmap(area.adjusted(inset, inset, -inset, -inset), glyph, QRectF(glyph.rect()))
    return side
