"""What covers a window for a moment: a control's prompt, and an enlarged picture."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.pictures import PictureTile, size_within
from anchorlab.ui.surfaces.chat.wrapped_text import WrappedText
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.basic import STRETCH, Button, column, row
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import ControlPrompt, PictureView

PROMPT_MAX_PX = 360
MARGIN_PX = 16


class Sheet(QWidget):
    """Dims the window under it."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(5, 7, 15, 170))


class PromptSheet(Sheet):
    def __init__(
        self, look: Look, prompt: ControlPrompt, accept: Callable[[str], None], cancel: Callable[[], None]
    ) -> None:
        super().__init__()
        self.setObjectName("prompt")
        self._field = QLineEdit(prompt.value or "", maxLength=2**24)  # the runtime says what is too long
        self._field.setObjectName("prompt-text")
        self._field.setAccessibleName(prompt.title)
        self._field.selectAll()
        yes = Button(look, "prompt-accept", prompt.accept, kind="primary")
        no = Button(look, "prompt-cancel", look.gettext("Cancel"))
        yes.clicked.connect(lambda: accept(self._field.text()))
        no.clicked.connect(cancel)
        self._field.returnPressed.connect(yes.click)
        self._field.textChanged.connect(lambda text: yes.setEnabled(bool(text.strip())))
        words = WrappedText(look, prompt.title, 16, bold=True, lines=3), WrappedText(look, prompt.body, 13, "muted")
        self._card = QWidget(self)
        set_ground(self._card, "card")
        self._layout = column(
            *words, self._field, row(STRETCH, no, yes, margins=(0, 6, 0, 0)), margins=(18, 16, 18, 14)
        )
        self._card.setLayout(self._layout)
        self._field.setHidden(prompt.value is None)
        self.setFocusProxy(no if prompt.value is None else self._field)  # a stray Enter destroys nothing

    def resizeEvent(self, event: QResizeEvent) -> None:
        width_px = min(PROMPT_MAX_PX, self.width() - 2 * MARGIN_PX)
        self._card.resize(width_px, self._layout.totalHeightForWidth(width_px))
        self._card.move(self.rect().center() - self._card.rect().center())


class PictureSheet(Sheet):
    def __init__(self, context: RowContext, picture: PictureView, close: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("enlarged-picture")
        self._tile = PictureTile(replace(context, show_picture=lambda _picture: close()), picture)
        self._close = Button(context.look, "close-picture", context.look.gettext("Close"), "close", icon_only=True)
        self._close.clicked.connect(close)
        self._tile.setParent(self)
        layout = row(STRETCH, margins=(8, 8, 8, 8))
        layout.addWidget(self._close, alignment=Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.setFocusProxy(self._close)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._tile.resize(size_within(self._tile.picture, self.size() - QSize(2 * MARGIN_PX, 2 * MARGIN_PX)))
        self._tile.move(self.rect().center() - self._tile.rect().center())
