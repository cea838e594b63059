"""A designer at the lab: real clicks and keys, and waits on what the windows show."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QWidget

from anchorlab.ui.application.appearance import Appearance
from anchorlab.ui.application.features import Features
from anchorlab.ui.application.workspaces import Workspaces
from anchorlab.ui.automation import qt_input
from anchorlab.ui.automation.driver import read

STORY = """\
title: Tea
steps:
  - launch: desktop  # stays through every save
  - launch: avatar
  - start: {surface: desktop, conversation: tea}
  - wait: settled
  - pause: First
  - say: {surface: desktop, text: Make some tea, reply: Tea is served}
  - wait: settled
  - focus: desktop
  - pause: Second
  - wait: 3h
  - expect: {conversation: tea, stored: [Make some tea, Tea is served]}
  - caption: Third
"""


class Designer:
    def __init__(self, lab, qtbot, folder):
        self.lab, self.story_controller, self.qtbot, self.folder = lab, Features(lab).stories, qtbot, folder
        self._other_features = Appearance(lab), Workspaces(lab)  # the menus list their commands
        self.path = folder / "tea story.yaml"

    def play(self, text=STORY):
        self.path.write_text(text, "utf-8")
        self.story_controller.play(self.path)
        self.until(lambda: self.story_controller.playback.is_waiting)
        return self

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def window(self, name):
        return next((w for w in QApplication.topLevelWidgets() if w.objectName() == name and w.isVisible()), None)

    def find(self, window, name):
        return next(w for w in self.window(window).findChildren(QWidget, name) if w.isVisible())

    def click(self, window, name):
        qt_input.click(self.find(window, name))

    def press(self, key):
        QTest.keyClick(self.story_controller.show.presenter.view, getattr(Qt.Key, f"Key_{key}"))

    def choose_row(self, view, words):
        model = view.model()
        index = next(i for i in (model.index(row, 0) for row in range(model.rowCount())) if words in i.data())
        view.scrollTo(index)
        qt_input.click(view.viewport(), view.visualRect(index).center())

    def name_file(self, path):
        dialog = self.window("file-dialog")
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        QFileDialog.accept(dialog)

    def shown(self, surface="desktop"):
        self.lab.surface_windows.draw()
        return read(self.lab.surface_windows.windows[surface])

    def shows(self, text, surface):
        return any(text in shown for shown in self.shown(surface).texts)

    @property
    def slide(self):
        return self.story_controller.show.presenter.view.slide
