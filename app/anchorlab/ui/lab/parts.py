"""Small pieces that the control room's panels and dialogs share."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QGridLayout,
    QLayout,
    QMenu,
    QScrollArea,
    QSpinBox,
    QToolButton,
    QWidget,
)

from anchorlab.ui.theme import dress, icon
from anchorlab.ui.widgets.badge import Banner
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row, rule
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.text import one_line
from anchorlab.viewmodel.view import Badge

HEADER_PX = 36
_FILE_DIALOG_STYLE = """QHeaderView, QHeaderView::section { background: transparent; border: none; padding: 2px 4px; }
QToolButton { padding: 5px; }"""
_FILE_DIALOG_ICONS = {
    "backButton": "chevron-left",
    "forwardButton": "chevron-right",
    "toParentButton": "chevron-up",
    "newFolderButton": "plus",
    "listModeButton": "more",
    "detailModeButton": "list",
}
W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str, title: str) -> W:
    widget.setObjectName(name)
    widget.setAccessibleName(title)
    return widget


def spaced_grid(across_px: int, down_px: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(across_px)
    grid.setVerticalSpacing(down_px)
    return grid


def number_box(least: int, most: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setFixedSize(104, 31)
    return box


def new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def add_item(
    menu: QMenu, name: str, label: str, run: Callable[[], object], *, checked: bool = False, look: Look | None = None
) -> QAction:
    """A checked item needs the look, for its tick."""
    action = menu.addAction(one_line(label, 60).replace("&", "&&"))
    action.setObjectName(name)
    action.triggered.connect(lambda: run())
    if checked and look:
        action.setIcon(icon("check", look.tokens.colour("accent"), 14))
    return action


def open_menu(under: QWidget, fill: Callable[[QMenu], object]) -> None:
    menu = new_menu(under.window())
    fill(menu)
    menu.popup(under.mapToGlobal(QPoint(0, under.height() + 4)))


class MenuButton(Button):
    """Its menu is filled as it opens, so it is never out of date."""

    def __init__(self, look: Look, name: str, label: str, fill: Callable[[QMenu], object], kind: str = "") -> None:
        super().__init__(look, name, label, "chevron-down", kind)
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the chevron goes after the words
        self._fill = fill
        self.clicked.connect(self._open)

    def _open(self) -> None:
        open_menu(self, self._fill)


class Chooser(MenuButton):
    chosen = Signal()

    def __init__(self, look: Look, name: str, about: str, options: Mapping[Any, str], kind: str = "") -> None:
        super().__init__(look, name, "", self._offer, kind)
        self.value: Any = next(iter(options))
        self._about, self._options = about, options
        self.show_value(self.value)

    def show_value(self, value: Any) -> None:
        self.value = value
        self.relabel(f"\u200e{self._options.get(value, value)}\u200e")  # the marks keep "2×" from turning round
        self.setAccessibleName(f"{self._about}: {self._options.get(value, value)}")

    def set_options(self, options: Mapping[Any, str]) -> None:
        self._options = options
        self.show_value(self.value if self.value in options else next(iter(options)))

    def _offer(self, menu: QMenu) -> None:
        for value, label in self._options.items():
            add_item(
                menu, str(value), label, partial(self._choose, value), checked=value == self.value, look=self._look
            )

    def _choose(self, value: Any) -> None:
        self.show_value(value)
        self.chosen.emit()


def panel_header(title: str, *controls: QWidget | None) -> QWidget:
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


def field(title: str, name: str, control: QWidget) -> QLayout:
    return column(Label(title, "small"), named(control, name, control.accessibleName() or title), spacing=4)


class Sheet(QDialog):
    """A dialog in the lab's style. Fill it, then `open()` it; it deletes itself."""

    def __init__(self, look: Look, parent: QWidget | None, name: str, title: str, about: str = "") -> None:
        super().__init__(parent)
        self.look = look
        self.setObjectName(name)
        self.setWindowTitle(one_line(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dress(self, look)
        self._failure = Banner(look, name="failure")
        self._heading = column(Label(title, "headline"), spacing=4)
        if about:
            self._heading.addWidget(Label(about, "muted", wrap=True, name="about"))

    def button(self, name: str, label: str, run: Callable[[], object], kind: str = "") -> Button:
        button = Button(self.look, name, label, kind=kind)
        button.clicked.connect(lambda: run())
        return button

    def closing_button(self, name: str, label: str, run: Callable[[], object], kind: str = "") -> Button:
        button = self.button(name, label, self.accept, kind)
        button.clicked.connect(lambda: run())
        return button

    def cancel_button(self) -> Button:
        return self.button("cancel", self.look.gettext("Cancel"), self.reject)

    def fill(self, body: Iterable[QWidget | QLayout], *buttons: Button, width_px: int = 460) -> None:
        """The last button is the one that Enter presses."""
        parts = (self._heading, *body, self._failure, rule(), row(STRETCH, *buttons))
        layout = column(*parts, spacing=14, margins=(22, 20, 22, 16))
        self.setLayout(layout)
        buttons[-1].setDefault(True)
        self.setFixedWidth(width_px)
        self.resize(width_px, layout.totalHeightForWidth(width_px) if layout.hasHeightForWidth() else 0)

    def refuse(self, cause: str) -> None:
        self._failure.draw(Badge(cause, "fault", "warning"))


def dress_file_dialog(dialog: QFileDialog, parent: QWidget) -> None:
    """Qt draws its own dialog where the desktop offers none, with black icons."""
    dialog.setObjectName("file-dialog")
    dialog.setPalette(parent.window().palette())
    dialog.setStyleSheet(_FILE_DIALOG_STYLE)
    dialog.resize(720, 460)
    for button in dialog.findChildren(QToolButton):
        if name := _FILE_DIALOG_ICONS.get(button.objectName()):
            button.setIcon(icon(name, dialog.palette().windowText().color().name()))


def ask_for_file(
    parent: QWidget, title: str, pattern: str, then: Callable[[Path], object], save_as: str = "", replaces: bool = True
) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=pattern)
    dress_file_dialog(dialog, parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()
    return dialog
