"""A check box in the lab's style."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QStyle, QStyleOptionButton

from anchorlab.ui.theme import paint_icon
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line

_TICK_PX = 12


class CheckBox(QCheckBox):
    def __init__(self, look: Look, name: str, label: str, checked: bool) -> None:
        super().__init__(one_line(label).replace("&", "&&"))
        self._look = look
        self.setObjectName(name)
        self.setAccessibleName(label)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setChecked(checked)

    def hitButton(self, at: QPoint) -> bool:
        return self.rect().contains(at)  # all that lights up under the pointer

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the tick. A style sheet can take the tick only from a file, and its colour depends on the look."""
        super().paintEvent(event)
        if self.isChecked():
            option = QStyleOptionButton()
            self.initStyleOption(option)
            box = self.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, self)
            left, top = box.left() + (box.width() - _TICK_PX) / 2, box.top() + (box.height() - _TICK_PX) / 2
            with QPainter(self) as painter:
                paint_icon(painter, "check", self._look.tokens.on_primary, left, top, _TICK_PX)
