"""A person at the tester's dialogs and its checklist."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from tests.helpers.control_room import Person

PATIENCE_MS = 60_000


class Tester(Person):
    __test__ = False

    def __init__(self, qtbot, *arguments):
        super().__init__(*arguments)
        self._qtbot = qtbot

    @property
    def sheet(self):
        return self.features.run_saver.dialog or super().sheet

    def wait_for(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def wait_for_replay(self):
        self.wait_for(lambda: self.find("working") is None)

    def text_of(self, name):
        return self.find(name).toPlainText()

    def save_as(self, path):
        self.wait_for_replay()
        self.click("save")
        self.give_file(path)
        self.wait_for(lambda: self.sheet is None or self.find("working") is None)

    def open_cases(self, folder):
        self.choose("menu", "checklist")
        self.give_file(folder)
        self.wait_for(lambda: self.find("checklist"))

    def wait_for_state(self, words):
        self.wait_for(lambda: words in self.reads("case-state") or self.wait(300))

    def press_alt(self, key):
        """In whichever window has the keyboard."""
        if QApplication.activeWindow() is None:
            self.lab.room.activateWindow()
            self.wait_for(QApplication.activeWindow)
        QTest.keyClick(QApplication.focusWidget() or QApplication.activeWindow(), key, Qt.AltModifier)

    @property
    def case(self):
        return self.find("case").currentText()
