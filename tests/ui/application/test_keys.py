"""The lab's shortcuts, from whichever window has the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from anchorlab.ui.stories.browser import StoryBrowser


def press_in(window, key, qtbot):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    QTest.keyClick(window.windowHandle(), key)


def test_no_two_commands_share_their_keys(person):
    keys = [action.shortcut().toString() for action in person.lab.commands.actions if not action.shortcut().isEmpty()]
    assert len(keys) == len(set(keys)) > 5


def test_f5_reloads_the_web_window_and_presents_from_the_others(open_lab, qtbot):
    person = open_lab(surfaces=("desktop", "web"))
    windows = person.lab.surface_windows.windows
    qtbot.waitUntil(lambda: windows["web"].browser.ready, timeout=60_000)
    windows["web"].browser.setFocus()
    with qtbot.waitSignal(windows["web"].browser.started, timeout=20_000):
        press_in(windows["web"], Qt.Key_F5, qtbot)
    assert not person.features.stories.show.is_presenting
    press_in(windows["desktop"], Qt.Key_F5, qtbot)
    assert person.features.stories.show.is_presenting


def test_the_keyboard_goes_back_to_its_window_when_the_story_browser_is_dismissed(open_lab, qtbot):
    person = open_lab(surfaces=("desktop", "avatar"))
    desktop = person.lab.surface_windows.windows["desktop"]
    press_in(desktop, Qt.Key_F2, qtbot)
    press_in(person.lab.window.findChild(StoryBrowser), Qt.Key_Escape, qtbot)
    qtbot.waitUntil(desktop.isActiveWindow)
