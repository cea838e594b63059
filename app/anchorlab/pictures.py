"""Reading a picture that a person gave: it is checked, scaled for display, turned upright and stripped of metadata."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from anchorlab.protocol import limits, refusals
from anchorlab.protocol.content import MediaType, Picture
from anchorlab.protocol.refusals import Refused

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "WEBP")
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"WEBP")
_LARGE_PNG_BYTES = 1_000_000  # an opaque picture that needs more is a photograph, which JPEG holds better
_JPEG_QUALITY = 88
# All that Pillow reports of a picture that `_encode` wrote.
_HARMLESS = {"jfif", "jfif_version", "jfif_unit", "jfif_density", "icc_profile"}


class BadPicture(Refused):
    """A file cannot be used as a picture. `refusal` says why."""


class PictureFile:
    """A picture that is ready to send. Two are equal if their bytes are."""

    def __init__(self, picture: Picture, data: bytes, name: str = "") -> None:
        self.picture, self.data, self.name = picture, data, name
        self.path: Path | None = None  # the file by which a scenario names it

    @property
    def stored_name(self) -> str:
        """The name to save `data` under. A file with this name is read back unchanged."""
        return self.picture.id + (".png" if self.picture.media_type == "image/png" else ".jpg")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PictureFile) and other.picture.id == self.picture.id

    def __hash__(self) -> int:
        return hash(self.picture.id)

    def __repr__(self) -> str:
        return f"PictureFile({self.name or self.picture.id!r})"


def load_picture(path: Path) -> PictureFile:
    """Read and prepare a picture file. Raises `BadPicture`, or `OSError` if the file cannot be read."""
    with path.open("rb") as file:
        return picture_from(file.read(limits.PICTURE_BYTES + 1), path.name)


def picture_from(data: bytes, name: str = "") -> PictureFile:
    """Check and prepare a picture's bytes.

    Raises `BadPicture`. A picture that is named by its digest, and needs no preparing, keeps its bytes.
    """
    if len(data) > limits.PICTURE_BYTES:
        raise BadPicture(refusals.PICTURE_TOO_LARGE)
    with _opened(data) as image:
        if _is_prepared(image) and PurePath(name).stem == sha256(data).hexdigest():
            image.load()
        else:
            image = _for_display(image)
            data = _encode(image)
        media_type: MediaType = "image/png" if data.startswith(_SIGNATURES[0]) else "image/jpeg"
        return PictureFile(Picture(sha256(data).hexdigest(), media_type, len(data), *image.size), data, name)


@contextmanager
def _opened(data: bytes) -> Iterator["Image"]:
    from PIL import Image  # slow to import, and most runs have no picture

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > limits.PICTURE_PIXELS:
                raise BadPicture(refusals.PICTURE_TOO_MANY_PIXELS)
            yield image
    except Image.DecompressionBombError:
        raise BadPicture(refusals.PICTURE_TOO_MANY_PIXELS) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        began_well = data.startswith(_SIGNATURES) or data.startswith(_SIGNATURES, len(b"RIFFsize"))
        raise BadPicture(refusals.PICTURE_DAMAGED if began_well else refusals.NOT_A_PICTURE) from None


def _is_prepared(image: "Image") -> bool:
    if image.format not in ("PNG", "JPEG") or max(image.size) > limits.PICTURE_SIDE:
        return False
    image.load()  # a PNG may keep metadata after its pixels
    return image.info.keys() <= _HARMLESS


def _for_display(image: "Image") -> "Image":
    from PIL import ImageOps

    source_format = image.format
    image.draft(None, _fitted(image.size))  # a JPEG is decoded at a fraction of its size
    image.load()
    with suppress(Exception):  # Pillow fails in many ways on damaged metadata, and the pixels are still good
        ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None
    if image.mode == "I;16":
        image = image.point(lambda value: value / 256)  # `convert` would clip
    mode = "RGBA" if image.has_transparency_data else "RGB"
    shown = image if image.mode == mode else image.convert(mode)
    shown = shown.resize(_fitted(shown.size), reducing_gap=2)  # always a copy, with no file behind it
    shown.format, shown.info = source_format, {"icc_profile": profile}
    return shown


def _fitted(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(1, limits.PICTURE_SIDE / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _encode(image: "Image") -> bytes:
    def saved(as_format: str, **options: int) -> bytes:
        file = io.BytesIO()
        image.save(file, as_format, icc_profile=image.info["icc_profile"], **options)
        return file.getvalue()

    if image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255):
        return saved("PNG", compress_level=3)
    if image.format == "PNG" and len(png := saved("PNG", compress_level=3)) <= _LARGE_PNG_BYTES:
        return png
    image = image.convert("RGB")
    return saved("JPEG", quality=_JPEG_QUALITY)
