"""Seeded random clicks, double clicks, drags and keys, sent through windows as a mouse and a keyboard send them."""

import sys
import traceback
from random import Random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QScrollBar,
    QWidget,
)

from anchorlab.ui.surfaces.window import settle

# These end the lab, listen, connect or start another program.
NEVER = {
    "quit",
    "phone",
    "model",
    "open-link",
    "own-app",
    "start-export",
    "get-voice",
    "download-voice",
    "voice-licence",
}
KEYS = (
    *("Return", "Escape", "Space", "Tab", "Tab", "Backtab", "Left", "Right", "Up", "Down", "Home", "End"),
    *("Backspace", "Delete", "Plus", "Minus", "A", "7"),
)


class RandomInput:
    """`windows` gives the windows to aim at; their dialogs and menus are found by themselves.

    Controls and menu items named in `avoid` are left alone, and a file dialog is always cancelled.
    `keys` are more keys to press, such as "F6" or "Alt+P".
    """

    def __init__(self, seed, windows, avoid=(), keys=()):
        self.random, self.done = Random(seed), []
        self._seed, self._windows, self._avoid, self._keys = seed, windows, NEVER | set(avoid), (*KEYS, *keys)

    def run(self, steps, after_each=lambda: None):
        """Fails at the first exception in a slot, or error dialog, with the last things that were done."""
        raised, usual_hook = [], sys.excepthook
        sys.excepthook = lambda _kind, error, _trace: raised.append("".join(traceback.format_exception(error)))
        try:
            for _ in range(steps):
                self._step()
                QApplication.processEvents()
                after_each()
                settle()
                raised += [w.findChild(QWidget, "details").toPlainText() for w in _open() if w.objectName() == "mishap"]
                assert not raised, f"seed {self._seed}, step {len(self.done)}, after {self.done[-12:]}\n{raised[0]}"
        finally:
            sys.excepthook = usual_hook
            self.close_dialogs()

    def close_dialogs(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in _open():
            if isinstance(dialog, QDialog):
                dialog.done(QDialog.DialogCode.Rejected)
        settle()

    def _step(self):
        window = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if window is None:
            dialogs = sorted((other for other in _open() if isinstance(other, QDialog)), key=QWidget.objectName)
            window = self.random.choice([other for other in (*self._windows(), *dialogs) if other.isVisible()])
        if isinstance(window, QFileDialog):
            self.done.append("cancel the file dialog")
            window.reject()
        elif isinstance(window, QMenu):
            self._use_menu(window)
        elif self.random.random() < 0.3:
            self._press_key(window)
        else:
            self._use_mouse(window)

    def _use_menu(self, menu):
        action = self.random.choice([a for a in menu.actions() if a.objectName() not in self._avoid] + [None])
        self.done.append(f"choose {action and (action.objectName() or action.text())}")
        if action is None or action.isSeparator() or not action.isEnabled():
            QTest.keyClick(menu, Qt.Key_Escape)
        else:
            menu.setActiveAction(action)
            if QApplication.activePopupWidget() is menu:  # or it has opened a submenu
                QTest.keyClick(menu, Qt.Key_Return)

    def _press_key(self, window):
        *held, name = self.random.choice(self._keys).split("+")
        if (focused := window.focusWidget()) is not None and focused.objectName() in self._avoid:
            return
        modifiers = Qt.NoModifier
        for modifier in held:
            modifiers |= {"Ctrl": Qt.ControlModifier, "Shift": Qt.ShiftModifier, "Alt": Qt.AltModifier}[modifier]
        self.done.append(f"press {'+'.join((*held, name))} in {window.objectName()}")
        if not window.isActiveWindow():
            window.activateWindow()
            QApplication.processEvents()
        QTest.keyClick(window.windowHandle(), getattr(Qt, f"Key_{name}"), modifiers)

    def _use_mouse(self, window):
        targets = [widget for widget in window.findChildren(QWidget) if _takes_input(widget, window)] or [window]
        target, handle = self.random.choice(targets), window.windowHandle()
        at, to = self._point_in(target), self._point_in(target)
        if (under := window.childAt(at)) is not None and under.objectName() in self._avoid:
            return
        (gesture,) = self.random.choices(("click", "double-click", "right-click", "drag"), (12, 5, 1, 2))
        if gesture == "right-click" and isinstance(under, QScrollBar | QLineEdit | QAbstractSpinBox):
            return  # Qt's own menu there would not return until somebody closed it
        self.done.append(f"{gesture} {target.objectName() or type(target).__name__}")
        if gesture == "drag":
            QTest.mousePress(handle, Qt.LeftButton, pos=at)
            if QApplication.activePopupWidget() is None:
                QTest.mouseMove(handle, to)
            QTest.mouseRelease(handle, Qt.LeftButton, pos=to)
        elif gesture == "double-click":
            QTest.mouseDClick(handle, Qt.LeftButton, pos=at)
        else:
            QTest.mouseClick(handle, Qt.LeftButton if gesture == "click" else Qt.RightButton, pos=at)

    def _point_in(self, widget):
        area = widget.visibleRegion().boundingRect()
        at = QPoint(self.random.randrange(max(1, area.width())), self.random.randrange(max(1, area.height())))
        return widget.mapTo(widget.window(), area.topLeft() + at)


def _open():
    return [window for window in QApplication.topLevelWidgets() if window.isVisible()]


def _takes_input(widget, window):
    is_control = isinstance(widget, QAbstractButton) or widget.focusPolicy() != Qt.NoFocus
    is_pointed_at = widget.testAttribute(Qt.WA_SetCursor)
    return (is_control or is_pointed_at) and widget.window() is window and not widget.visibleRegion().isEmpty()
