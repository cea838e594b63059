"""A drop-down list in the lab's style."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate, QStyleOptionComboBox, QStylePainter

from anchorlab.ui.theme import paint_icon
from anchorlab.ui.widgets.basic import elide
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line

_CHEVRON_PX = 13
_ICON_PX = 21  # with its gap
_LIST_PADDING_PX = 48
_WIDEST_LIST_PX = 560


class DropDown(QComboBox):
    """A combo box that holds values. Each option is a value and its label. Kinds: quiet, or the plain default."""

    chosen = Signal()  # by the person

    def __init__(self, look: Look, name: str, title: str, options: Mapping[Any, str], kind: str = "") -> None:
        super().__init__(maxVisibleItems=16)
        self._look, self._padding_px = look, 6 if kind == "quiet" else 12
        self._values: list[Any] = []
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setProperty("kind", kind)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(17, 14))
        self.setItemDelegate(QStyledItemDelegate(self))  # the usual one ignores the style sheet
        self.activated.connect(self.chosen)
        self.currentIndexChanged.connect(self.updateGeometry)
        self.set_options(options)

    @property
    def value(self) -> Any:
        """The chosen value, or None if there are no options."""
        return self._values[self.currentIndex()] if self.count() else None

    def show_value(self, value: Any) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def set_options(self, options: Mapping[Any, str]) -> None:
        """Replace the options. The value stays if it is still offered."""
        before = self.value
        self.clear()
        self._values = list(options)
        self.addItems([one_line(label, 120) for label in options.values()])
        self.show_value(before)

    def showPopup(self) -> None:
        wanted_px = self.view().sizeHintForColumn(0) + _LIST_PADDING_PX
        self.view().setMinimumWidth(min(wanted_px, _WIDEST_LIST_PX))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not choose anything

    def sizeHint(self) -> QSize:
        """As wide as the chosen option, where Qt would make room for the longest."""
        text_px = self.fontMetrics().horizontalAdvance(self.currentText())
        return QSize(text_px + self._beside_text_px(), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(120, 100))

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = elide(self.fontMetrics(), self.currentText(), self.width() - self._beside_text_px() + 1)
        left, top = self.width() - _CHEVRON_PX - self._padding_px + 2, (self.height() - _CHEVRON_PX) / 2
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
            paint_icon(painter, "chevron-down", self._look.tokens.colour("muted"), left, top, _CHEVRON_PX)

    def _beside_text_px(self) -> int:
        icon_px = 0 if self.itemIcon(self.currentIndex()).isNull() else _ICON_PX
        return 2 * self._padding_px + icon_px + _CHEVRON_PX + 5
