"""Labels, buttons and layouts. Whatever text they are given stays text."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QLayout, QPushButton, QVBoxLayout, QWidget

from anchorlab.ui.theme import icon, set_ground
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Control

Margins = tuple[int, int, int, int]
STRETCH = None


def set_tooltip(widget: QWidget, text: str) -> None:
    """Give a widget a plain-text tooltip.

    Qt reads a tooltip as HTML when it looks like HTML, so make it HTML on purpose.
    """
    widget.setToolTip(f"<qt>{escape(one_line(text))}</qt>" if text else "")


def elide(metrics: QFontMetrics, text: str, width_px: int) -> str:
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, width_px)


class Label(QLabel):
    """A plain-text label.

    Roles: headline, title, strong, muted, small, heading. Unless it wraps, it ends in "…" where room runs out.
    """

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False, name: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setObjectName(name)
        self.setWordWrap(wrap)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text if self.wordWrap() else one_line(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.wordWrap() or self.sizeHint().width() <= self.width():
            super().paintEvent(event)
            return
        area = self.contentsRect()
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), elide(self.fontMetrics(), self.text(), area.width()))


class Button(QPushButton):
    """A push button in the lab's style.

    Kinds: primary, quiet, small, or the plain default. With `icon_only` the label is the tooltip.

    Unless it `repeats`, it ignores the second click of a double click, even if the first was on another button.
    """

    def __init__(
        self,
        look: Look,
        name: str,
        label: str,
        icon: str = "",
        kind: str = "",
        *,
        icon_only: bool = False,
        repeats: bool = False,
    ) -> None:
        super().__init__()
        self._look, self._kind, self._icon_only, self._repeats = look, kind, icon_only, repeats
        self.setObjectName(name)
        self.setProperty("kind", kind)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the caret in the composer
        self.setAutoDefault(True)  # Enter presses it too
        self._icon_px, self._gap_px = (16, 0) if icon_only else (13, 3)
        self.setIconSize(QSize(self._icon_px + self._gap_px, self._icon_px))
        self.relabel(label, icon)

    def relabel(self, label: str, icon_name: str = "", tone: str = "") -> None:
        tokens = self._look.tokens
        usual = {"primary": tokens.on_primary, "quiet": tokens.colour("muted")}.get(self._kind, tokens.text)
        self.setAccessibleName(label)
        if icon_name:
            self.setIcon(icon(icon_name, tokens.colour(tone) if tone else usual, self._icon_px, self._gap_px))
        if self._icon_only:
            set_tooltip(self, label)
        else:
            self.setText(one_line(label).replace("&", "&&"))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._repeats:
            super().mouseDoubleClickEvent(event)


def control_button(look: Look, control: Control, press: Callable[[Control], None], kind: str = "") -> Button:
    button = Button(look, control.id, control.label, control.icon, kind)
    button.clicked.connect(lambda: press(control))
    return button


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects on."""
    widget.setProperty(name, value)
    widget.style().polish(widget)
    widget.update()


def _fill(box: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], spacing: int, margins: Margins) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def row(*items: QWidget | QLayout | None, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margins)


def column(*items: QWidget | QLayout | None, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margins)


def rule(*, upright: bool = False) -> QWidget:
    """A one-pixel dividing line."""
    line = QWidget()
    set_ground(line, "line")
    (line.setFixedWidth if upright else line.setFixedHeight)(1)
    return line


def discard(widget: QWidget) -> None:
    """Take a widget off the screen now, and delete it once the event that may be running in it is over."""
    widget.hide()
    widget.deleteLater()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)
        elif inner := item.layout():
            clear(inner)


def show_added(layout: QLayout) -> None:
    """Show a layout's widgets now.

    Qt shows what joins a visible layout only on a later event, which a screenshot would not wait for.
    """
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            widget.show()
        elif inner := item.layout():
            show_added(inner)
