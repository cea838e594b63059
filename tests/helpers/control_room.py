"""Someone at the lab, who can only click, type and look."""

from PySide6.QtCore import QDeadlineTimer, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QWidget

from anchorlab.ui.application.appearance import Appearance
from anchorlab.ui.application.features import Features
from anchorlab.ui.application.lab import Lab
from anchorlab.ui.application.workspaces import Workspaces
from anchorlab.ui.automation.driver import read
from anchorlab.ui.automation.painted_text import texts_in
from anchorlab.ui.automation.qt_input import click, type_text
from anchorlab.ui.control_room.window import SIZE
from anchorlab.ui.surfaces.window import settle
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.viewmodel.look import Look


def double_click(widget, at=None):
    """Through the window, as a mouse does, so the second click goes to whatever is there by then."""
    window = widget.window()
    QTest.mouseDClick(window.windowHandle(), Qt.LeftButton, pos=widget.mapTo(window, at or widget.rect().center()))


def table_rows(table):
    model = table.model()
    return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]


class Person:
    def __init__(self, wall=None, surfaces=None):
        """A new lab with all its features. With a `WallClock`, time passes only when the person waits."""
        self.lab = lab = Lab(Look())
        self.wall, lab.opens_with = wall, surfaces or lab.opens_with
        self.has_left = False
        self.appearance, self.workspaces, self.features = Appearance(lab), Workspaces(lab), Features(lab)

    def arrive(self, path=None):
        """On that workspace, or else in a clean run."""
        self.workspaces.open(path) if path else self.lab.begin_clean()
        self.lab.show()
        self.lab.room.resize(SIZE)
        return self

    async def leave(self):
        if not self.has_left:
            self.has_left = True
            await self.lab.close()

    @property
    def world(self):
        return self.lab.session.world

    @property
    def sheet(self):
        return next((sheet for sheet in reversed(self.lab.room.findChildren(Dialog)) if sheet.isVisible()), None)

    def look(self):
        self.lab.surface_windows.draw()
        self.lab.room.draw()
        settle()

    def wait(self, duration_ms):
        """That much wall time passes, and the lab's pacer spends it. A paused run stays where it is."""
        for slice_ms in [100] * (duration_ms // 100) + [duration_ms % 100]:
            self.wall.now_s += (slice_ms + 1e-6) / 1000
            self.lab.run.shown.wake_pacer()
            QApplication.processEvents()
        self.look()

    def find(self, name, inside=None):
        self.look()
        found = (inside or self.sheet or self.lab.room).findChildren(QWidget, name)
        return next((widget for widget in found if widget.isVisible()), None)

    def click(self, *names):
        for name in names:
            click(self.find(name), QPoint(20, 14) if name == "node-runtime" else None)  # its middle holds anchors
        self.look()

    def double_click(self, name, inside=None):
        double_click(self.find(name, inside))
        self.look()

    def choose(self, button, item):
        """An item of a menu by its name, or of a drop-down list by its value."""
        control = self.find(button)
        if not isinstance(control, DropDown):
            self.click(button)
            self.pick(item)
            return
        click(control)
        view, row = control.view(), [str(value) for value in control._values].index(item)
        view.setCurrentIndex(view.model().index(row, 0))
        QTest.keyClick(view, Qt.Key_Return)
        self.look()

    def pick(self, item):
        menu = QApplication.activePopupWidget()
        holder, action = next(
            (holder, action)
            for holder in (menu, *menu.findChildren(QMenu))
            for action in holder.actions()
            if action.objectName() == item
        )
        assert action.isEnabled()
        if holder is not menu:
            menu.setActiveAction(holder.menuAction())
        holder.setActiveAction(action)
        QTest.keyClick(holder, Qt.Key_Return)
        self.look()

    def fill(self, name, text):
        type_text(self.find(name), text)

    def give_file(self, path):
        dialog = next(dialog for dialog in self.lab.room.findChildren(QFileDialog) if dialog.isVisible())
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.look()

    def composer(self, surface="desktop"):
        return self.find("composer", self.lab.surface_windows.windows[surface])

    def fill_composer(self, text):
        type_text(self.composer(), text)

    def type_on(self, text, surface="desktop"):
        QTest.keyClicks(self.composer(surface), text)

    def say(self, text, surface="desktop"):
        self.type_on(text, surface)
        QTest.keyClick(self.composer(surface), Qt.Key_Return)

    def sees(self, surface):
        self.look()
        return read(self.lab.surface_windows.windows[surface])

    def reads(self, name=None):
        """The words in a part of the control room, or in its open dialog."""
        self.look()
        part = self.find(name) if name else self.sheet or self.lab.room
        return " | ".join(filter(None, (part.accessibleName(), *texts_in(part))))

    def point_on_timeline(self, at_ms, lane):
        canvas = self.find("timeline")
        canvas.grab()
        lanes = canvas.lanes()
        y = (lanes.index(lane) + 0.5) * (canvas.height() - 22) / len(lanes)
        return QPoint(round(canvas.painter.x_of(at_ms)), int(y))

    def drag_timeline_to(self, at_ms):
        canvas, end = self.find("timeline"), self.point_on_timeline(at_ms, "runtime")
        QTest.mousePress(canvas, Qt.LeftButton, pos=end + QPoint(60, 0))
        QTest.mouseMove(canvas, end)
        QTest.mouseRelease(canvas, Qt.LeftButton, pos=end)
        QApplication.processEvents()
        self.look()

    def until(self, condition):
        """On a live lab. It is asked each time that the windows have been drawn."""
        patience = QDeadlineTimer(30_000)
        while not condition():
            assert not patience.hasExpired()
            waiting = QEventLoop()
            self.lab.surface_windows.drawn.connect(waiting.quit)
            QTimer.singleShot(patience.remainingTime(), waiting, waiting.quit)
            waiting.exec()
