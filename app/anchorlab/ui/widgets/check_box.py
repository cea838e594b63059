"""A check box in the lab's style."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from anchorlab.ui.theme import paint_icon
from anchorlab.ui.widgets.basic import Button
from anchorlab.viewmodel.look import Look

_SIZE = QSize(22, 16)  # with the gap before the words


class CheckBox(Button):
    def __init__(self, look: Look, name: str, label: str, checked: bool) -> None:
        super().__init__(look, name, label, kind="tick")
        box = QIcon(_box(look, checked=False))
        box.addPixmap(_box(look, checked=True), QIcon.Mode.Normal, QIcon.State.On)
        self.setIcon(box)
        self.setIconSize(_SIZE)
        self.setAutoDefault(False)  # Space ticks it, and Enter is left to the dialog
        self.setCheckable(True)
        self.setChecked(checked)


def _box(look: Look, *, checked: bool) -> QPixmap:
    tokens, pixmap = look.tokens, QPixmap(_SIZE * 2)
    pixmap.setDevicePixelRatio(2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(tokens.primary if checked else tokens.colour("muted")), 1.2))
        painter.setBrush(QColor(tokens.primary if checked else tokens.sunken))
        painter.drawRoundedRect(QRectF(0.75, 0.75, 14.5, 14.5), 4, 4)
        if checked:
            paint_icon(painter, "check", tokens.on_primary, 2, 2, 12)
    return pixmap
