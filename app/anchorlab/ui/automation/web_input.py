"""Sends mouse, key and input-method events to the page. The engine cannot tell them from a person's."""

from PySide6.QtCore import QCoreApplication, QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QMouseEvent

from anchorlab.ui.surfaces.web.browser import Browser
from anchorlab.ui.surfaces.window import Unreachable

_PLAIN = Qt.KeyboardModifier.NoModifier


def click(browser: Browser, test_id: str) -> None:
    """Click a control, first opening the panel that holds it or closing the one that covers it."""
    opened: set[str] = set()
    while "behind" in (target := browser.ask("aim", test_id)):
        if target["behind"] in opened:
            raise Unreachable(f'the control "{target["behind"]}" does not uncover "{test_id}"')
        opened.add(target["behind"])
        click(browser, target["behind"])
    point, left = QPointF(target["x"], target["y"]), Qt.MouseButton.LeftButton
    _send(
        browser,
        QFocusEvent(QEvent.Type.FocusIn),
        QMouseEvent(QEvent.Type.MouseButtonPress, point, point, left, left, _PLAIN),
        QMouseEvent(QEvent.Type.MouseButtonRelease, point, point, left, Qt.MouseButton.NoButton, _PLAIN),
    )


def type_text(browser: Browser, test_id: str, text: str) -> None:
    """Replace what a field holds. The text goes in as an input method commits it, so any character will do."""
    click(browser, test_id)
    commit = QInputMethodEvent()
    commit.setCommitString(text or " ")
    browser.ask("expect", "input")
    _send(browser, *_stroke(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier), commit)
    if not text:
        press_key(browser, Qt.Key.Key_Backspace)


def drop_file(browser: Browser, name: str, data: bytes) -> None:
    browser.handled = False
    browser.ask("drop", name, data)
    browser.wait_until(lambda: browser.handled, "take the file")


def press_key(browser: Browser, key: Qt.Key, modifiers: Qt.KeyboardModifier = _PLAIN, text: str = "") -> None:
    browser.ask("expect", "keyup")
    _send(browser, *_stroke(key, modifiers, text))


def _stroke(key: Qt.Key, modifiers: Qt.KeyboardModifier, text: str = "") -> list[QEvent]:
    return [QKeyEvent(kind, key, modifiers, text) for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease)]


def _send(browser: Browser, *events: QEvent) -> None:
    browser.handled = False
    for event in events:
        QCoreApplication.sendEvent(browser.focusProxy() or browser, event)
    browser.wait_until(lambda: browser.handled, "take the input")
