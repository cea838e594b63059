"""Real mouse, key and drop events, sent only to controls that a person could reach."""

from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QInputMethodEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea, QWidget

from anchorlab.ui.surfaces.window import Unreachable, settle

NO_MODIFIER = Qt.KeyboardModifier.NoModifier


def _reach(widget: QWidget, at: QPoint | None = None) -> QPoint:
    settle()
    holder = widget.parentWidget()
    while holder is not None:
        if isinstance(holder, QScrollArea):
            holder.ensureWidgetVisible(widget)
        holder = holder.parentWidget()
    at = widget.rect().center() if at is None else at
    window = widget.window()
    hit = window.childAt(widget.mapTo(window, at))
    if not widget.isEnabled() or hit is None or not (hit is widget or widget.isAncestorOf(hit)):
        raise Unreachable(f'the control "{widget.objectName()}" cannot be reached')
    return at


def click(widget: QWidget, at: QPoint | None = None) -> None:
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, NO_MODIFIER, _reach(widget, at))


def press_key(widget: QWidget, key: Qt.Key, modifiers: Qt.KeyboardModifier = NO_MODIFIER, text: str = "") -> None:
    for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
        QCoreApplication.sendEvent(widget, QKeyEvent(kind, key, modifiers, text))


def type_text(field: QWidget, text: str) -> None:
    """Replace a field's text. It comes as one key event, or from an input method where no key gives it."""
    _reach(field)
    press_key(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    press_key(field, Qt.Key.Key_Backspace)
    if text[:1].isprintable():
        press_key(field, Qt.Key.Key_unknown, text=text)
    else:
        commit = QInputMethodEvent()
        commit.setCommitString(text)
        QCoreApplication.sendEvent(field, commit)


def drop(widget: QWidget, media_type: str, content: bytes) -> None:
    """Drag that content onto a widget, and let go."""
    data, point = QMimeData(), QPointF(widget.rect().center())
    data.setData(media_type, content)
    copy, left = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton
    QCoreApplication.sendEvent(widget, QDragEnterEvent(point, copy, data, left, NO_MODIFIER))
    QCoreApplication.sendEvent(widget, QDropEvent(point, copy, data, left, NO_MODIFIER))
