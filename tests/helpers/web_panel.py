"""The web surface's window, joined to one conversation, with ways to click it and ask its page."""

import json

from PySide6.QtCore import QCoreApplication, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from tests.helpers.surface_windows import Rig

from anchorlab.sim.actions import (
    Join,
    Launch,
    Start,
)
from anchorlab.ui.automation import web_input
from anchorlab.ui.automation.driver import read
from anchorlab.ui.surfaces.windows import keep_off_screen


def evaluate(browser, expression):
    answers = []
    browser.call("warn", "")  # any call makes the next picture wait for a new frame
    browser.page().runJavaScript(f"JSON.stringify([{expression}])", 0, answers.append)
    browser.wait_until(lambda: answers, "answer")
    return json.loads(answers[0])[0]


class Panel(Rig):
    def __init__(self, look=None, **setup):
        super().__init__(look, keep_off_screen, **setup)
        self.run(Launch("web"), (Join if "history" in setup else Start)("web", "trip"), 100)
        self.paint()

    @property
    def window(self):
        return self.surface_windows.windows["web"]

    @property
    def browser(self):
        return self.window.browser

    def paint(self):
        return self.surface_windows.pictures(["web"])["web"]

    def js(self, expression):
        self.paint()
        return evaluate(self.browser, expression)

    def read(self):
        self.run()
        return read(self.window)

    def click(self, test_id):
        self.paint()
        web_input.click(self.browser, test_id)

    def wheel_up(self, until):
        point, none = QPointF(150, 200), Qt.KeyboardModifier.NoModifier

        def turn():
            arguments = (QPoint(), QPoint(0, 1200), Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False)
            QCoreApplication.sendEvent(self.browser.focusProxy(), QWheelEvent(point, point, *arguments))
            self.paint()
            return until()

        self.browser.wait_until(turn, "scroll")
