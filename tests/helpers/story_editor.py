"""A designer at the story editor: real clicks, keys and dropped files."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.save.bundle import read_playable
from anchorlab.ui.automation import qt_input
from anchorlab.ui.surfaces.window import settle

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class EditorUser:
    def __init__(self, designer):
        self.designer, self.until, self.editing = designer, designer.until, designer.story_controller.editing

    @property
    def editor(self):
        return self.editing.editor

    @property
    def story(self):
        return self.editor.edited.story

    @property
    def captions(self):
        return [beat.caption.text for beat in self.story.beats]

    def new(self, choice="blank"):
        self.designer.lab.commands.trigger("stories")
        self.designer.click("story-browser", "new-story")
        self.designer.click("new-story", choice)
        return self._activate()

    def open(self, text):
        self.designer.path.write_text(text, "utf-8")
        self.editing.edit(self.designer.path)
        return self._activate()

    def _activate(self):
        self.editor.showNormal()
        self.editor.resize(1366, 740)
        self.editor.activateWindow()
        self.until(self.editor.isActiveWindow)
        return self

    def find(self, name, nth=-1):
        """The last of that name, which is on the newest card."""
        settle()
        return [widget for widget in self.editor.findChildren(QWidget, name) if widget.isVisible()][nth]

    def click(self, name, nth=-1):
        qt_input.click(self.find(name, nth))

    def write(self, name, text, nth=-1):
        qt_input.type_text(self.find(name, nth), text)

    def type(self, text):
        """Into whatever has the caret."""
        QTest.keyClicks(QApplication.focusWidget(), text)

    def press(self, key, modifiers=NO_KEYS):
        QTest.keyClick(QApplication.focusWidget() or self.editor, getattr(Qt.Key, f"Key_{key}"), modifiers)

    def choose(self, name, label, nth=-1):
        drop_down = self.find(name, nth)
        qt_input.click(drop_down)
        view = drop_down.view()
        index = view.model().index(drop_down.findText(label), 0)
        assert index.isValid(), label
        view.setCurrentIndex(index)
        QTest.keyClick(view, Qt.Key.Key_Return)

    def pick(self, item):
        """From the menu that is open."""
        menu = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMenu) and w.isVisible())
        action = next(action for action in menu.actions() if action.objectName() == item)
        QTest.mouseClick(menu, LEFT, NO_KEYS, menu.actionGeometry(action).center())

    def drop(self, name, path):
        widget = self.editor if name is None else self.find(name)
        data, at, copy = QMimeData(), widget.rect().center(), Qt.DropAction.CopyAction
        data.setUrls([QUrl.fromLocalFile(str(path))])
        QApplication.sendEvent(widget, QDragEnterEvent(QPointF(at), copy, data, LEFT, NO_KEYS))
        QApplication.sendEvent(widget, QDropEvent(QPointF(at), copy, data, LEFT, NO_KEYS))

    def _row(self, beat):
        view = self.editor.beats.list
        view.scrollTo(view.model().index(beat))
        return view.viewport(), view.visualRect(view.model().index(beat)).center()

    def select(self, beat):
        qt_input.click(*self._row(beat))

    def drag(self, beat, before):
        (viewport, start), (_, end) = self._row(beat), self._row(before)
        QTest.mousePress(viewport, LEFT, NO_KEYS, start)
        QTest.mouseMove(viewport, end - QPoint(0, 35))
        QTest.mouseRelease(viewport, LEFT, NO_KEYS, end - QPoint(0, 35))

    def add_beat(self, caption, *happenings):
        self.click("add-beat")
        self.type(caption)
        for kind in happenings:
            self.click(f"add-{kind}")

    def saved(self):
        """The file's text, once the editor has saved it by itself."""
        self.until(lambda: self.find("status").text() == "Saved")
        return self.editor.edited.path.read_text("utf-8")

    def failure(self):
        self.saved()
        return run_scenario(read_playable(self.editor.edited.path, as_test=True).scenario).message

    def previewed(self, surface):
        """The messages on a device in the preview."""
        surfaces = self.editor.pane.preview.session.world.surfaces
        thread = surfaces[surface].client.thread if surface in surfaces and surfaces[surface].client else None
        return [message.text for message in thread.messages] if thread else []

    def notice(self):
        return self.editor.findChild(QWidget, "notice").accessibleName()
