"""Where a person writes: the draft, Send and Stop."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData, QSignalBlocker, QSizeF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QSizePolicy, QTextEdit, QWidget

from anchorlab.ui.surfaces.chat.blocks import wrap_mode
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.basic import Button, restyle, row
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import labels
from anchorlab.viewmodel.view import ComposerView, Control

MIN_HEIGHT_PX, MAX_HEIGHT_PX = 30, 116


class DraftField(QTextEdit):
    entered = Signal()
    focused = Signal(bool)

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._composing = False
        self.setObjectName("composer")
        self.setAccessibleName(labels(look)["composer"])
        self.setProperty("bare", True)
        self.setTabChangesFocus(True)
        self.setAcceptRichText(False)
        self.setCursorWidth(0)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(MIN_HEIGHT_PX)
        self.document().setDocumentMargin(6)
        self.document().documentLayout().documentSizeChanged.connect(self._grow)

    def text(self) -> str:
        """As typed: `toPlainText` would turn a no-break space into a space."""
        return self.document().toRawText().replace("\u2029", "\n")

    def put(self, text: str) -> None:
        self.clear()  # or the old text would be wrapped the new way first
        self.setWordWrapMode(wrap_mode(text))
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def painted_texts(self) -> list[str]:
        return [self.text() or self.placeholderText()]

    def _grow(self, size: QSizeF) -> None:
        is_empty = self.document().isEmpty()
        self.setFixedHeight(MIN_HEIGHT_PX if is_empty else max(MIN_HEIGHT_PX, min(MAX_HEIGHT_PX, round(size.height()))))

    def _make_room_for(self, text: str) -> None:
        if len(text) > 1:
            self.setWordWrapMode(wrap_mode(self.text() + text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._make_room_for(event.text())
            super().keyPressEvent(event)
        elif self._composing:
            return
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
            self.ensureCursorVisible()
        elif self.text().strip():
            self.entered.emit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self._make_room_for(source.text())
        super().insertFromMimeData(source)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.setCursorWidth(1)  # Qt would leave a caret in a field that was typed into without the focus
        self.focused.emit(True)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setCursorWidth(0)
        self.focused.emit(False)
        super().focusOutEvent(event)


class Composer(QWidget):
    typed = Signal(str)
    said = Signal(str)

    def __init__(self, look: Look, press: Callable[[Control], None]) -> None:
        super().__init__()
        words = labels(look)
        self._press = press
        self._stop_control: Control | None = None
        self._draft = ""
        self.field = DraftField(look)
        self.stop = Button(look, "stop", words["stop"], "stop")
        self.send = Button(look, "send", words["send"], "send", "primary", icon_only=True)
        self.send.setFixedSize(32, MIN_HEIGHT_PX)
        self.stop.setFixedHeight(MIN_HEIGHT_PX)
        set_ground(self, "field")
        layout = row(self.field, spacing=6, margins=(8, 6, 6, 6))
        for button in (self.stop, self.send):
            layout.addWidget(button, alignment=Qt.AlignmentFlag.AlignBottom)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.field.textChanged.connect(self._report)
        self.field.entered.connect(self.send.click)
        self.field.focused.connect(self._show_focus)
        self.send.clicked.connect(self._say)
        self.stop.clicked.connect(self._stop)

    def draw(self, view: ComposerView) -> None:
        """The field is touched only when the draft differs, so typing and input methods are left alone."""
        self._set_draft(view.draft)
        self._stop_control = view.stop
        self.stop.setVisible(view.stop is not None)
        if view.placeholder != self.field.placeholderText():
            self.field.setPlaceholderText(view.placeholder)

    def _set_draft(self, draft: str) -> None:
        if draft != self._draft:
            with QSignalBlocker(self.field):
                self.field.put(draft)
            self._draft = draft

    def _report(self) -> None:
        if (text := self.field.text()) != self._draft:
            self._draft = text
            self.typed.emit(text)

    def _say(self) -> None:
        text = self._draft
        self._set_draft("")
        self.said.emit(text)

    def _stop(self) -> None:
        if self._stop_control:
            self._press(self._stop_control)

    def _show_focus(self, focused: bool) -> None:
        restyle(self, "focused", focused)
