"""A look, as Qt takes it: the style sheet, fonts and icons."""

from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import RESOURCES, TEXT_FAMILIES, icon_svg, mix


@cache
def _families_in(font_file: str) -> tuple[str, ...]:
    return tuple(QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(font_file)))


def families(look: Look) -> tuple[str, ...]:
    branded = _families_in(str(look.brand.font)) if look.brand and look.brand.font else ()
    return (*branded, *TEXT_FAMILIES)


def font(look: Look, size_px: int = 14, *, bold: bool = False) -> QFont:
    made = QFont(list(families(look)))
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setPixelSize(size_px)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def selection_colour(look: Look) -> str:
    return mix(look.tokens.panel, look.tokens.colour("accent"), 0.35)


def style_sheet(look: Look, *extra: str) -> str:
    tokens = look.tokens
    accent = tokens.colour("accent")
    sheets = ((RESOURCES / "themes" / f"{name}.qss").read_text("utf-8") for name in ("widgets", *extra))
    return Template("".join(sheets)).substitute(
        {name.replace("-", "_"): colour for name, colour in tokens.variables().items()},
        families=", ".join(f'"{family}"' for family in families(look)),
        selection=selection_colour(look),
        focus=mix(tokens.line, accent, 0.6),
        accent_hover=mix(tokens.primary, tokens.text, 0.2),
    )


def apply_look(window: QWidget, look: Look, *extra: str) -> None:
    """Style a window and all that is in it, with any `extra` style sheets. One process can show several looks."""
    palette = QPalette(QColor(look.tokens.control), QColor(look.tokens.panel))
    palette.setColor(QPalette.ColorRole.Link, QColor(look.tokens.colour("accent")))
    window.setPalette(palette)
    window.setStyleSheet(style_sheet(look, *extra))


def set_ground(widget: QWidget, ground: str) -> None:
    """Give a container its background: backdrop, panel, sunken, line, card or field."""
    widget.setProperty("ground", ground)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)


@lru_cache(maxsize=512)
def icon_pixmap(name: str, colour: str, size_px: int, ratio: float = 2.0, gap_px: int = 0) -> QPixmap:
    side = round(size_px * ratio)
    pixmap = QPixmap(side + round(gap_px * ratio), side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(icon_svg(name, colour).encode()).render(painter, QRectF(0, 0, side, side))
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


def icon(name: str, colour: str, size_px: int = 16, gap_px: int = 0) -> QIcon:
    """Make an icon in that colour.

    Qt sets a button's words tight against its icon, so the gap is part of the picture.
    """
    made = QIcon(icon_pixmap(name, colour, size_px, 1.0, gap_px))
    made.addPixmap(icon_pixmap(name, colour, size_px, 2.0, gap_px))
    return made


def paint_icon(painter: QPainter, name: str, colour: str, left: float, top: float, size_px: int) -> None:
    pixmap = icon_pixmap(name, colour, size_px, painter.device().devicePixelRatioF())
    painter.drawPixmap(round(left), round(top), pixmap)
