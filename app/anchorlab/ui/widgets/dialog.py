"""A dialog in the lab's style, and the parts of its form."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QLayout,
    QListWidget,
    QPlainTextEdit,
    QProgressBar,
    QSpinBox,
    QWidget,
)

from anchorlab.ui.theme import apply_look
from anchorlab.ui.widgets.badge import Banner
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row, rule
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge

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


def reading_box() -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    box.setProperty("reading", True)
    flags = Qt.TextInteractionFlag
    box.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
    return box


def framed_list(name: str, title: str) -> QListWidget:
    view = named(QListWidget(), name, title)
    view.setProperty("framed", True)
    view.setUniformItemSizes(True)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setMinimumHeight(220)
    return view


def field(title: str, name: str, control: QWidget, *beside: QWidget) -> QLayout:
    named(control, name, control.accessibleName() or title)
    return column(Label(title, "small"), row(control, *beside) if beside else control, spacing=4)


class Dialog(QDialog):
    """A dialog in the lab's style. Fill it, then `open()` it; it deletes itself."""

    def __init__(self, look: Look, parent: QWidget | None, name: str, title: str, about: str = "") -> None:
        super().__init__(parent)
        self.look = look
        self.setObjectName(name)
        self.setWindowTitle(one_line(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        apply_look(self, look)
        self._failure = Banner(look, name="failure")
        self._progress_bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
        named(self._progress_bar, "working", title).hide()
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

    def fill(
        self,
        body: Iterable[QWidget | QLayout],
        *buttons: Button,
        leading: Iterable[QWidget] = (),
        width_px: int = 460,
        height_px: int | None = None,
    ) -> None:
        """Lay it out. Enter presses the last button, and `leading` goes at the other end of their row.

        With a height it can be resized, and the body takes the spare room.
        """
        contents = column(*body, spacing=14)
        line = column(self._progress_bar, rule(), spacing=0)
        foot = row(*leading, STRETCH, *buttons)
        layout = column(self._heading, contents, self._failure, line, foot, spacing=14, margins=(22, 20, 22, 16))
        self.setLayout(layout)
        buttons[-1].setDefault(True)
        if height_px is None:
            self.setFixedWidth(width_px)
            self.resize(width_px, layout.totalHeightForWidth(width_px) if layout.hasHeightForWidth() else 0)
        else:
            layout.setStretchFactor(contents, 1)
            self.resize(width_px, height_px)

    def refuse(self, cause: str, tone: str = "fault") -> None:
        """Say why it cannot go on. An empty cause takes the message away."""
        self._failure.draw(Badge(cause, tone, "warning") if cause else None)

    def set_busy(self, is_busy: bool) -> None:
        self._progress_bar.setVisible(is_busy)


def confirm(look: Look, parent: QWidget, title: str, about: str, label: str, proceed: Callable[[], object]) -> None:
    """Ask before something that cannot be undone. Enter cancels."""
    dialog = Dialog(look, parent, "confirmation", title, about)
    cancel = dialog.cancel_button()
    dialog.fill([], dialog.button("confirm", label, dialog.accept), cancel)
    dialog.accepted.connect(proceed)
    cancel.setFocus()
    dialog.open()
