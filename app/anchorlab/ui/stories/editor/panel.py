"""A panel of bound controls at the editor's right."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.form import Form, Tell
from anchorlab.ui.stories.editor.inputs import TextBox
from anchorlab.ui.widgets.basic import STRETCH, column, discard
from anchorlab.viewmodel.look import Look


class Panel(QScrollArea):
    """The base of the editor's panels.

    An edit refreshes its controls. They are made again only when its `shape` changes, so typing goes on.
    """

    width_px = 372

    def __init__(self, look: Look, edited: EditedStory, refuse: Tell, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.look, self.edited, self._refuse = look, edited, refuse
        self.form = Form(look, edited, refuse)
        self._shape: object = None
        self._beat = 0  # the key of the chosen one
        self.setObjectName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # it is clear until needed
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(self.width_px)
        edited.changed.connect(self.refresh)

    def stop(self) -> None:
        """Stop following the story, before it is deleted."""
        self.edited.changed.disconnect(self.refresh)

    def shape(self) -> object:
        """All that decides which controls there are."""
        raise NotImplementedError

    def controls(self) -> Iterable[QWidget | QLayout]:
        raise NotImplementedError

    def refresh(self) -> None:
        shape = self.shape()
        is_same_beat, self._beat = self._beat == self.edited.chosen.key, self.edited.chosen.key
        if shape == self._shape:
            self.form.refresh()
            return
        self._shape, self.form = shape, Form(self.look, self.edited, self._refuse)
        position, focused = self.verticalScrollBar().value() if is_same_beat else 0, self.window().focusWidget()
        had_focus = focused is not None and focused is not self and self.isAncestorOf(focused)
        name = focused.objectName() if focused else ""
        nth = next((nth for nth, each in enumerate(self._controls_named(name)) if each is focused), 0)
        if had_focus:
            self.setFocus()  # or Qt would hand it to the next control in the window
        if (old := self.takeWidget()) is not None:
            old.setParent(self)  # the control that made this edit may still be running
            discard(old)
        contents = QWidget(self)
        contents.setObjectName("contents")
        contents.setLayout(column(*self.controls(), STRETCH, margins=(16, 14, 4, 16)))
        self.setWidget(contents)
        contents.setAutoFillBackground(False)
        contents.show()
        if had_focus and name and (same := self._controls_named(name)[nth:]):
            same[0].setFocus()
        QTimer.singleShot(0, contents, lambda: self.verticalScrollBar().setValue(position))

    def _controls_named(self, name: str) -> list[QWidget]:
        contents = self.widget()
        return contents.findChildren(QWidget, name) if contents else []

    def focus_on(self, holder: QWidget) -> None:
        """Bring a widget into view, with its first text selected."""
        box = holder if isinstance(holder, TextBox) else holder.findChild(TextBox)
        if box is not None:
            box.setFocus()
            box.selectAll()
        QTimer.singleShot(0, holder, lambda: self.ensureWidgetVisible(holder, 0, 12))
