"""Pictures on their way into a message: reading them from a paste or a drop, and the tray that shows them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QWidget

from anchorlab.pictures import PictureFile, load_picture, picture_from
from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.pictures import PictureTile
from anchorlab.ui.surfaces.picture_loader import Source
from anchorlab.ui.widgets.basic import Button, discard
from anchorlab.ui.widgets.pictures import encoded
from anchorlab.viewmodel.view import AttachmentView

TILE_PX, GAP_PX = 52, 8
FILE_PATTERN = "*.png *.jpg *.jpeg *.webp"
_MEDIA_TYPES = ("image/png", "image/jpeg", "image/webp")


def file_source(path: Path) -> tuple[str, Source]:
    return path.name, partial(load_picture, path)


def offers_pictures(data: QMimeData) -> bool:
    """Cells copied from a spreadsheet come as text and as an image of that text. The text is what was meant."""
    if any(url.isLocalFile() for url in data.urls()):
        return True
    has_image = data.hasImage() or any(map(data.hasFormat, _MEDIA_TYPES))
    return has_image and (data.hasUrls() or not data.hasText())


def sources_in(data: QMimeData) -> list[tuple[str, Source]]:
    """What was pasted or dropped, each with its file's name if it has one."""
    if paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
        return list(map(file_source, paths))
    if media_type := next(filter(data.hasFormat, _MEDIA_TYPES), None):
        return [("", partial(picture_from, bytes(data.data(media_type).data())))]
    return [("", partial(_picture_of, QImage(data.imageData())))]


def _picture_of(image: QImage) -> PictureFile:
    return picture_from(encoded(image, "PNG"))


class AttachmentTray(QWidget):
    """Thumbnails of the draft's pictures, each with a button that removes it. They overlap where room runs out."""

    def __init__(self, context: RowContext) -> None:
        super().__init__()
        self._context = context
        self._attachments: tuple[AttachmentView, ...] = ()
        self._tiles: list[PictureTile] = []
        self.setObjectName("attachments")
        self.setFixedHeight(TILE_PX + 4)
        self.hide()

    def draw(self, attachments: tuple[AttachmentView, ...]) -> None:
        if attachments == self._attachments:
            return
        self._attachments = attachments
        for tile in self._tiles:
            discard(tile)
        self._tiles = list(map(self._tile, attachments))
        self.setVisible(bool(attachments))
        self._arrange()

    def _tile(self, attachment: AttachmentView) -> PictureTile:
        tile, control = PictureTile(self._context, attachment.picture), attachment.remove
        tile.setParent(self)
        remove = Button(self._context.look, control.id, control.label, control.icon, icon_only=True)
        remove.clicked.connect(partial(self._context.press, control))
        remove.setParent(tile)
        remove.setStyleSheet("padding: 0; border-radius: 10px;")
        remove.setGeometry(2, 2, 20, 20)
        tile.show()
        return tile

    def _arrange(self) -> None:
        step_px = min(TILE_PX + GAP_PX, (self.width() - TILE_PX) // max(1, len(self._tiles) - 1))
        for at, tile in enumerate(self._tiles):
            tile.setGeometry(at * step_px, 2, TILE_PX, TILE_PX)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
