"""Taking a designer's pictures and fonts into a story's folder, or saying plainly why not."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QImage, QPainter, QRawFont
from PySide6.QtSvg import QSvgRenderer

from anchorlab.pictures import BadPicture, PictureFile, picture_from
from anchorlab.protocol import limits, refusals
from anchorlab.scenario.story.library import store_file, store_picture
from anchorlab.ui.widgets.pictures import encoded
from anchorlab.viewmodel.look import Look

PICTURE_PATTERN = "*.png *.jpg *.jpeg *.webp *.svg"
FONT_PATTERN = "*.ttf *.otf"

_FONT_BYTES = 40_000_000
_DRAWING_PX = 1200  # an SVG's longer side, where a message needs pixels


class WrongFile(Exception):
    """A file cannot be used. The message is for the designer."""


def take_art(path: Path, folder: Path, look: Look) -> Path:
    """A logo, a backdrop or a character. A drawing stays a drawing. Raises `WrongFile`, as the others do."""
    with _explained(path, look):
        content = _read(path, limits.PICTURE_BYTES)
        if _drawing(path, content):
            return store_file(folder, path.name, content)
        picture = picture_from(content, path.name)
        return store_file(folder, path.with_suffix(Path(picture.stored_name).suffix).name, picture.data)


def take_picture(path: Path, folder: Path, look: Look) -> PictureFile:
    """A picture in a message."""
    with _explained(path, look):
        content = _read(path, limits.PICTURE_BYTES)
        drawing = _drawing(path, content)
        return store_picture(folder, picture_from(_as_png(drawing) if drawing else content, path.name))


def take_font(path: Path, folder: Path, look: Look) -> Path:
    with _explained(path, look):
        content = _read(path, _FONT_BYTES)
        if len(content) > _FONT_BYTES or not QRawFont(QByteArray(content), 12).isValid():
            _ = look.gettext
            raise WrongFile(_("“{name}” is not a font. Use a TTF or OTF file of up to 40 MB.").format(name=path.name))
        return store_file(folder, f"{path.stem}{'.otf' if content.startswith(b'OTTO') else '.ttf'}", content)


@contextmanager
def _explained(path: Path, look: Look) -> Iterator[None]:
    _ = look.gettext
    try:
        yield
    except BadPicture as error:
        causes = {
            refusals.NOT_A_PICTURE.reason: _("“{name}” is not a picture. Use a PNG, JPEG, WebP or SVG file."),
            refusals.PICTURE_DAMAGED.reason: _("“{name}” is damaged. Export the picture again."),
        }
        too_large = _("“{name}” is too large. Export it smaller, at up to 20 MB.")
        raise WrongFile(causes.get(error.refusal.reason, too_large).format(name=path.name)) from error
    except OSError as error:
        cause = _("“{name}” could not be added: {cause}")
        raise WrongFile(cause.format(name=path.name, cause=error.strerror)) from error


def _read(path: Path, limit: int) -> bytes:
    if path.exists() and not path.is_file():
        return b""  # a folder is simply not a picture
    with path.open("rb") as file:
        return file.read(limit + 1)


def _drawing(path: Path, content: bytes) -> QSvgRenderer | None:
    drawing = QSvgRenderer(QByteArray(content)) if path.suffix.lower() == ".svg" else None
    return drawing if drawing and drawing.isValid() and not drawing.defaultSize().isEmpty() else None


def _as_png(drawing: QSvgRenderer) -> bytes:
    size = drawing.defaultSize().scaled(_DRAWING_PX, _DRAWING_PX, Qt.AspectRatioMode.KeepAspectRatio)
    image = QImage(size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        drawing.render(painter)
    return encoded(image, "PNG")
