"""Paints the background behind the devices: the brand's picture or colour, with a glow in its accent."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from anchorlab.ui.stories.stage.brushes import HINTS, faded, paint_light
from anchorlab.ui.widgets.pictures import picture
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import MIN_CONTRAST, Theme, contrast, ink_on, load_theme, mix

_SECOND_LIGHT_DEGREES = 80  # round the colour wheel from the accent
_PICTURE_VEIL = 0.62  # so that captions can be read on any picture


class Inks(NamedTuple):
    """The colours of what is drawn straight on the backdrop, whose brightness need not be the windows'."""

    ground: str
    theme: Theme
    is_dark: bool

    def colour(self, tone: str) -> str:
        return _legible(self.theme.colour(tone), self.ground)


@lru_cache(maxsize=256)
def _legible(colour: str, ground: str) -> str:
    shades = (mix(colour, ink_on(ground), step / 10) for step in range(10))
    return next((shade for shade in shades if contrast(shade, ground) >= MIN_CONTRAST), ink_on(ground))


@lru_cache(maxsize=8)
def inks_of(look: Look) -> Inks:
    brand = look.brand
    ground = brand.backdrop if brand and brand.backdrop else look.tokens.backdrop
    is_dark = ink_on(ground) == "#FFFFFF"
    theme = load_theme("dark" if is_dark else "light")
    if not is_dark and not (brand and brand.backdrop):
        ground = mix(ground, "#FFFFFF", 0.55)
    return Inks(ground, theme.with_accent(brand.accent) if brand and brand.accent else theme, is_dark)


@lru_cache(maxsize=4)
def backdrop(look: Look, width_px: int, height_px: int) -> QImage:
    inks, image = inks_of(look), QImage(width_px, height_px, QImage.Format.Format_RGB32)
    image.fill(inks.ground)
    whole, reach = QRectF(image.rect()), max(width_px, height_px)
    with QPainter(image) as painter:
        painter.setRenderHints(HINTS)
        if look.brand and look.brand.backdrop_picture:
            wall = picture(look.brand.backdrop_picture, width_px // 2 + 1, height_px // 2 + 1, cover=True)
            source = QRectF(whole)
            source.moveCenter(QRectF(wall.rect()).center())
            painter.drawPixmap(whole, wall, source)
            painter.fillRect(whole, faded(inks.ground, _PICTURE_VEIL))
            return image
        accent = QColor(look.brand.accent if look.brand and look.brand.accent else load_theme("dark").primary)
        hue = (max(0, accent.hslHue()) + _SECOND_LIGHT_DEGREES * (1 if 90 < accent.hslHue() < 260 else -0.6)) % 360
        second = QColor.fromHsl(int(hue), min(190, accent.hslSaturation()), 150)
        for x, y, size, colour, strength in ((0.08, 1.04, 1.05, second, 0.34), (0.86, 0.3, 1.0, accent, 0.13)):
            area = QRectF(0, 0, reach * size, reach * size * 0.8)
            area.moveCenter(QPointF(width_px * x, height_px * y))
            paint_light(painter, area, colour.name(), strength if inks.is_dark else strength * 0.4 + 0.1)
    return image
