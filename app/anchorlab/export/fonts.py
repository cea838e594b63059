"""Cuts fonts down to the letters that a page needs, so that it reads the same on a computer that lacks them."""

import logging
from base64 import b64encode
from io import BytesIO

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import FONTS

_BUNDLED = ("Inter-SemiBold.otf", "wqy-microhei.ttf", "NotoSansArabic-Regular.ttf", "NotoSansHebrew-Regular.ttf")


def font_faces(look: Look, text: str) -> list[str]:
    """WOFF files as base64, in the order in which to try them."""
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it names each table that it leaves out
    missing, faces = {ord(letter) for letter in text + "0123456789 " if letter.isprintable()}, []
    branded = [look.brand.font] if look.brand and look.brand.font else []
    for path in [*branded, *(FONTS / name for name in _BUNDLED)]:
        if not missing:
            break
        with TTFont(path, fontNumber=0, recalcTimestamp=False) as font:
            if found := missing & (font.getBestCmap() or {}).keys():
                missing -= found
                subsetter, file = Subsetter(Options(hinting=False)), BytesIO()
                subsetter.populate(unicodes=found)
                subsetter.subset(font)
                font.flavor = "woff"
                font.save(file)
                faces.append(b64encode(file.getvalue()).decode())
    return faces
