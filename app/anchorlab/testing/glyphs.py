"""Finds characters that no available font can draw, which would be captured as empty boxes."""

import unicodedata
from collections.abc import Iterable

from PySide6.QtGui import QFont, QTextLayout

from anchorlab.ui.theme import font
from anchorlab.viewmodel.look import Look

_INKLESS = ("Cc", "Cf", "Zs", "Zl", "Zp", "Cs")


def _is_drawn(character: str, face: QFont) -> bool:
    layout = QTextLayout(character, face)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


def missing_glyphs(characters: Iterable[str], look: Look) -> list[str]:
    face = font(look)
    unusual = (each for each in sorted(characters) if not each.isascii() and unicodedata.category(each) not in _INKLESS)
    return [f"U+{ord(each):04X} {unicodedata.name(each, '')}".strip() for each in unusual if not _is_drawn(each, face)]
