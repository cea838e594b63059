"""The pictures of a message. Each is decoded at the size that it is shown, when it is first painted."""

from functools import partial

from PySide6.QtCore import QBuffer, QByteArray, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImageReader, QPainter, QPaintEvent, QPen, QPixmap, QPixmapCache, QTransform
from PySide6.QtWidgets import QAbstractButton, QWidget

from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.shapes import Radii, rounded_box
from anchorlab.ui.theme import paint_icon
from anchorlab.ui.widgets.basic import set_tooltip
from anchorlab.ui.widgets.pictures import RATIO
from anchorlab.viewmodel.surface_labels import labels
from anchorlab.viewmodel.view import PictureView

GAP_PX = 4
SMALLEST_PX = 48
ALONE, THUMBNAIL, ONE_OF_MANY = QSize(300, 190), QSize(112, 84), QSize(104, 78)


def _decode(data: bytes, size: QSize) -> QPixmap:
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    reader = QImageReader(buffer)
    reader.setScaledSize(size)
    return QPixmap.fromImage(reader.read())


def size_within(picture: PictureView, box: QSize) -> QSize:
    """The picture's own shape inside the box, but never a sliver."""
    own = QSize(picture.width, picture.height)
    fitted = own.scaled(box.boundedTo(own), Qt.AspectRatioMode.KeepAspectRatio)
    return fitted.expandedTo(QSize(SMALLEST_PX, SMALLEST_PX))


class PictureTile(QAbstractButton):
    """Fills its area with the picture, or with a placeholder until the bytes are here."""

    def __init__(self, context: RowContext, picture: PictureView, radii: Radii = (10, 10, 10, 10)) -> None:
        super().__init__()
        self.picture, self._context, self._radii = picture, context, radii
        self._pixmap: tuple[QSize, QPixmap] | None = None
        self.setObjectName("picture")
        self.setAccessibleName(picture.alt or labels(context.look)["picture"])
        set_tooltip(self, picture.alt)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(partial(context.show_picture, picture))

    def _covering_pixmap(self) -> QPixmap | None:
        own = QSize(self.picture.width, self.picture.height)
        size = own.scaled(self.size() * RATIO, Qt.AspectRatioMode.KeepAspectRatioByExpanding).boundedTo(own)
        if self._pixmap is None or self._pixmap[0] != size:
            key, pixmap = f"{self.picture.id} {size.width()}", QPixmap()
            if not QPixmapCache.find(key, pixmap):  # Qt's cache is bounded, and shared by all the windows
                if (data := self._context.picture_bytes(self.picture.id)) is None:
                    return None
                pixmap = _decode(data, size)
                QPixmapCache.insert(key, pixmap)
            self._pixmap = size, pixmap
        return self._pixmap[1]

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, area = self._context.look.tokens, QRectF(self.rect())
        pixmap = self._covering_pixmap() if self.picture.ready else None
        shape = rounded_box(area, self._radii)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            if pixmap:
                zoom = max(area.width() / pixmap.width(), area.height() / pixmap.height())
                centred = QTransform.fromTranslate(area.center().x(), area.center().y()).scale(zoom, zoom)
                brush = QBrush(pixmap)
                brush.setTransform(centred.translate(-pixmap.width() / 2, -pixmap.height() / 2))
                painter.fillPath(shape, brush)
            else:
                painter.fillPath(shape, QColor(tokens.control))
                paint_icon(
                    painter, "picture", tokens.colour("muted"), area.center().x() - 11, area.center().y() - 11, 22
                )
            if self.hasFocus():
                painter.strokePath(shape, QPen(QColor(tokens.text), 3))


class Gallery(QWidget):
    """Pictures that follow one another. One keeps its shape, and several make a grid."""

    def __init__(self, context: RowContext, pictures: list[PictureView], *, small: bool = False) -> None:
        super().__init__()
        self._box = THUMBNAIL if small else ALONE
        self._tiles = [PictureTile(context, picture) for picture in pictures]
        for tile in self._tiles:
            tile.setParent(self)

    def fit(self, room_px: int) -> None:
        size = ONE_OF_MANY
        if len(self._tiles) == 1:
            size = size_within(self._tiles[0].picture, self._box.boundedTo(QSize(room_px, self._box.height())))
        across = max(1, (room_px + GAP_PX) // (size.width() + GAP_PX))
        for at, tile in enumerate(self._tiles):
            tile.resize(size)
            tile.move(at % across * (size.width() + GAP_PX), at // across * (size.height() + GAP_PX))
        self.resize(self.childrenRect().size())
