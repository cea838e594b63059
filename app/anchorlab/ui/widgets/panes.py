"""A titled pane, and contents that scroll."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QLayout,
    QScrollArea,
    QWidget,
)

from anchorlab.ui.widgets.basic import Label, row

HEADER_PX = 36


def panel_header(title: str, *controls: QWidget | QLayout | None) -> QWidget:
    header = QWidget()
    header.setFixedHeight(HEADER_PX)
    header.setLayout(row(Label(title.upper(), "heading"), *controls, spacing=6, margins=(14, 4, 10, 0)))
    return header


def scrolling(contents: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    contents.setObjectName("contents")
    area.setWidget(contents)
    return area
