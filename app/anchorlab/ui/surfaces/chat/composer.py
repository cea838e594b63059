"""Where a person writes: the draft and its pictures, Send and Stop."""

from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QSignalBlocker, QSizeF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QSizePolicy, QTextEdit, QWidget

from anchorlab.pictures import BadPicture
from anchorlab.ui.surfaces.chat.attachments import (
    FILE_PATTERN,
    AttachmentTray,
    file_source,
    offers_pictures,
    sources_in,
)
from anchorlab.ui.surfaces.chat.blocks import wrap_mode
from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.picture_loader import PictureLoader, Source
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.badge import Banner
from anchorlab.ui.widgets.basic import Button, column, restyle, row
from anchorlab.ui.widgets.file_dialogs import ask_for_file
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted, labels, refusal_text
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge, ComposerView

MIN_HEIGHT_PX, MAX_HEIGHT_PX = 30, 116
WORDED_STOP_PX = 360


class DraftField(QTextEdit):
    entered = Signal()
    focused = Signal(bool)
    pictures_pasted = Signal(list)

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
        """Return the text as typed. `toPlainText` would turn a no-break space into a space."""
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
        else:
            self.entered.emit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return offers_pictures(source) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if offers_pictures(source):
            self.pictures_pasted.emit(sources_in(source))
        else:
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
    picture_added = Signal(object)

    def __init__(self, context: RowContext) -> None:
        super().__init__()
        look, words = context.look, labels(context.look)
        self._look, self._press = look, context.press
        self._view = ComposerView("", "", None)
        self._draft = ""
        self.field, self._tray = DraftField(look), AttachmentTray(context)
        self._refusal = Banner(look, name="picture-refused")
        self.picture_loader = PictureLoader(self)
        self.attach = Button(look, "attach", words["attach"], "plus", "quiet", icon_only=True)
        self.stop = Button(look, "stop", words["stop"], "stop")
        self.send = Button(look, "send", words["send"], "send", "primary", icon_only=True)
        self.attach.setFixedSize(28, MIN_HEIGHT_PX)
        self.send.setFixedSize(32, MIN_HEIGHT_PX)
        self.stop.setFixedHeight(MIN_HEIGHT_PX)
        self.stop.setStyleSheet("padding: 6px 7px 6px 9px;")
        set_ground(self, "field")
        line = row(self.attach, self.field, self.stop, self.send, spacing=4)
        for button in (self.attach, self.stop, self.send):
            line.setAlignment(button, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column(self._refusal, self._tray, line, spacing=4, margins=(6, 6, 6, 6)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.field.textChanged.connect(self._report)
        self.field.entered.connect(self.send.click)
        self.field.focused.connect(self._show_focus)
        self.field.pictures_pasted.connect(self.add_pictures)
        self.picture_loader.loaded.connect(self.picture_added)
        self.picture_loader.refused.connect(self._refuse_picture)
        self.attach.clicked.connect(self._choose_picture)
        self.send.clicked.connect(self._say)
        self.stop.clicked.connect(self._stop)

    def draw(self, view: ComposerView) -> None:
        """Show the view's draft, pictures and buttons.

        The field is touched only when the draft differs, so typing and input methods are left alone.
        """
        self._set_draft(view.draft)
        if view is self._view:
            return
        self._view = view
        self._tray.draw(view.pictures)
        self.stop.setVisible(view.stop is not None)
        if view.enabled == self.field.isReadOnly():
            self.field.setReadOnly(not view.enabled)  # unlike a disabled field, it keeps the focus for later
            for control in (self.attach, self.stop, self.send, self._tray):
                control.setEnabled(view.enabled)
        if view.placeholder != self.field.placeholderText():
            self.field.setPlaceholderText(view.placeholder)

    def add_pictures(self, sources: list[tuple[str, Source]]) -> None:
        """Attach each that is a good picture, and say why the first bad one is not. The typed text stays."""
        self._refusal.draw(None)
        for name, source in sources if self._view.enabled else ():
            self.picture_loader.load(name, source)

    def _refuse_picture(self, name: str, error: BadPicture | OSError) -> None:
        if self._refusal.badge is None:
            cause = refusal_text(error.refusal, self._look) if isinstance(error, BadPicture) else error.strerror
            self._refusal.draw(Badge(dotted(one_line(name, 40), cause or str(error)), "fault", "warning"))

    def _choose_picture(self) -> None:
        title = labels(self._look)["attach"]
        ask_for_file(self, title, FILE_PATTERN, lambda path: self.add_pictures([file_source(path)]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where Stop's word would cut the placeholder short, its icon stands alone."""
        self.stop.setText("" if self.width() < WORDED_STOP_PX else self.stop.accessibleName())

    def _set_draft(self, draft: str) -> None:
        if draft != self._draft:
            with QSignalBlocker(self.field):
                self.field.put(draft)
            self._draft = draft

    def _report(self) -> None:
        if (text := self.field.text()) != self._draft:
            self._draft = text
            self._refusal.draw(None)
            self.typed.emit(text)

    def _say(self) -> None:
        text, was_loading = self._draft, self.picture_loader.is_busy
        self.picture_loader.finish()
        if was_loading and self._refusal.badge is not None:
            return  # the person has yet to see that a picture is missing
        if text.strip() or self._view.pictures or was_loading:
            self._view = replace(self._view, pictures=())  # a second press before the next frame sends nothing
            self._set_draft("")
            self._refusal.draw(None)
            self.said.emit(text)

    def _stop(self) -> None:
        if self._view.stop:
            self._press(self._view.stop)

    def _show_focus(self, focused: bool) -> None:
        restyle(self, "focused", focused)
