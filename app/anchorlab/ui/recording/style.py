"""The tester's additions to the style sheet, and its small shared parts."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QPlainTextEdit,
    QProgressBar,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from anchorlab.ui.theme import apply_look, icon_pixmap
from anchorlab.ui.widgets.basic import Label, column, elide
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import CODE_FAMILIES

_BESIDE_TEXT_PX = 66  # a list's padding, icon and arrow


def style_dialog(widget: QWidget, look: Look) -> None:
    apply_look(widget, look)
    tokens, code = look.tokens, ", ".join(f'"{family}"' for family in CODE_FAMILIES)
    widget.setStyleSheet(
        f"""{widget.styleSheet()}
        QPlainTextEdit[readOnly="true"] {{ font-size: 13px; }}
        QPlainTextEdit#scenario-text {{ font-family: {code}; font-size: 12px; }}
        QPushButton[kind="tick"] {{ background: transparent; color: {tokens.text}; text-align: left;
          padding: 4px 6px; }}
        QPushButton[kind="tick"]:hover {{ background: {tokens.raised}; }}
        QPushButton#fail {{ background: {tokens.tint("fault")}; color: {tokens.colour("fault")}; }}
        QPushButton#pass {{ background: {tokens.tint("ok")}; color: {tokens.colour("ok")}; }}
        QPushButton#fail:hover, QPushButton#fail:checked {{ border-color: {tokens.colour("fault")}; }}
        QPushButton#pass:hover, QPushButton#pass:checked {{ border-color: {tokens.colour("ok")}; }}
        QComboBox {{ combobox-popup: 0; }}
        QComboBox QListView::item {{ padding: 4px; }}
        """
    )


def reading_box() -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    flags = Qt.TextInteractionFlag
    box.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
    return box


def busy_bar(title: str) -> QProgressBar:
    bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
    bar.setObjectName("busy")
    bar.setAccessibleName(title)
    policy = bar.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    bar.setSizePolicy(policy)
    return bar


class IconList(QComboBox):
    """A drop-down list whose items have icons. The style sheet hides Qt's own arrow."""

    def __init__(self, look: Look, name: str, title: str) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=12)
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setIconSize(QSize(17, 14))
        self.setItemDelegate(QStyledItemDelegate(self))  # the usual one ignores the style sheet
        self.setStyleSheet("QComboBox { padding-right: 28px; }")
        arrow = Label()
        arrow.setPixmap(icon_pixmap("chevron-down", look.tokens.colour("muted"), 14))
        arrow.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        arrow.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(arrow, margins=(0, 0, 10, 0)))

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = elide(self.fontMetrics(), self.currentText(), self.width() - _BESIDE_TEXT_PX)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
