"""The phone around the page: its bezel and its address bar."""

from PySide6.QtCore import QRectF, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from anchorlab.ui.theme import font, icon
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import load_theme

BEZEL_PX = 5
CORNER_PX = 26
BAR_PX = 34
CHIN_PX = 20


class Phone(QWidget):
    address_entered = Signal(str)
    reload_pressed = Signal()

    def __init__(self, look: Look, parent: QWidget) -> None:
        super().__init__(parent)
        _, tokens = look.gettext, look.tokens
        self._look = look
        self.is_bare = False  # the stage draws the phone, so this is only its screen
        self.glass = QWidget(self)  # clips the page, whose stamp lies below it
        self.address = QLineEdit(self)
        self.address.setObjectName("address")
        self.address.setAccessibleName(_("Address"))
        self.address.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.address.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.address.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.address.setFont(font(look, 12))
        self.address.returnPressed.connect(lambda: self.address_entered.emit(self.address.text().strip()))
        self.reload = QToolButton(self)
        self.reload.setObjectName("reload")
        self.reload.setAccessibleName(_("Reload"))
        self.reload.setToolTip(_("Reload"))
        self.reload.setIcon(icon("retry", tokens.colour("muted")))
        self.reload.clicked.connect(self.reload_pressed)
        self.setStyleSheet(
            f"#address, #reload {{ background: {tokens.raised}; color: {tokens.colour('muted')}; font-size: 12px;"
            f" border: 1px solid {tokens.raised}; border-radius: 11px; padding: 0 8px; min-height: 0; }}"
            f"#reload {{ padding: 4px; }} #reload:hover {{ background: {tokens.control}; }}"
            f"#address:focus, #reload:focus {{ border-color: {tokens.colour('accent')}; color: {tokens.text}; }}"
        )

    def show_address(self, address: str) -> None:
        self.address.setText(QUrl(address).toDisplayString())
        self.address.setCursorPosition(0)

    def fit(self, size: QSize) -> QSize:
        """Take this size, and say how much of it is the page's."""
        self.resize(size)
        for technical in (self.address, self.reload):
            technical.setHidden(self._look.audience or self.is_bare)
        if self.is_bare:
            self.glass.setGeometry(self.rect())
            return size
        width, top = self.width(), BEZEL_PX + BAR_PX
        self.glass.setGeometry(BEZEL_PX, top, width - 2 * BEZEL_PX, self.height() - top - BEZEL_PX - CHIN_PX)
        self.address.setGeometry(22, 14, width - 44 - 28, 23)
        self.reload.setGeometry(width - 22 - 23, 14, 23, 23)
        return self.glass.size()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.is_bare:
            return
        tokens, inset = self._look.tokens, BEZEL_PX / 2
        body = QColor(load_theme("dark").control)  # a phone is dark whatever its screen shows
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(event.rect(), QColor(tokens.backdrop))
            painter.setPen(QPen(body, BEZEL_PX))
            painter.setBrush(QColor(tokens.panel))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), CORNER_PX, CORNER_PX)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(body)
            middle = self.width() / 2
            painter.drawRoundedRect(QRectF(middle - 44, self.height() - BEZEL_PX - 12, 88, 4), 2, 2)
            if self._look.audience:
                painter.drawRoundedRect(QRectF(middle - 40, 15, 80, 20), 10, 10)
