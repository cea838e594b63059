"""The card or picture that the character holds up."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.parts import CARD_RADIUS_PX, card_words, paint_card_ground
from anchorlab.ui.surfaces.chat.pictures import PictureTile, size_within
from anchorlab.ui.widgets.basic import row
from anchorlab.viewmodel.view import CardView, PictureView

CARD_PX, CARD_PICTURE_PX = 244, 78
PICTURE_BOX = QSize(170, 96)


class HeldCard(QWidget):
    def __init__(self, context: RowContext, card: CardView) -> None:
        super().__init__()
        self._look = context.look
        self.setObjectName("card")
        words = card_words(context.look, card, lines=1)
        words.setContentsMargins(11, 7, 10, 8)
        layout = row(spacing=0, margins=(1, 1, 1, 1))
        if card.picture:
            tile = PictureTile(context, card.picture, (CARD_RADIUS_PX - 1, 0, 0, CARD_RADIUS_PX - 1))
            tile.setSizePolicy(self.sizePolicy())
            tile.setFixedWidth(CARD_PICTURE_PX)
            layout.addWidget(tile)
        layout.addLayout(words, 1)
        self.setLayout(layout)
        self.setFixedSize(CARD_PX, max(56, layout.totalHeightForWidth(CARD_PX)))

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_card_ground(self, self._look, waiting=False)


def held_widget(context: RowContext, held: CardView | PictureView) -> QWidget:
    if isinstance(held, CardView):
        return HeldCard(context, held)
    tile = PictureTile(context, held)
    tile.setFixedSize(size_within(held, PICTURE_BOX))
    return tile
