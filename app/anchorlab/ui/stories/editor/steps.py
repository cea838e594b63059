"""The step list: where the story is, and its copy to edit."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent, QTextCursor
from PySide6.QtWidgets import QListView, QPlainTextEdit, QWidget

from anchorlab.scenario.builtin_stories import is_built_in
from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.yaml_io.document import Copy
from anchorlab.ui.stories.controls import StoryCommand, command_button, style_list
from anchorlab.ui.stories.editor.step_model import StepModel
from anchorlab.ui.stories.story import Story
from anchorlab.ui.theme import apply_look, set_ground
from anchorlab.ui.widgets.badge import Banner, Pill
from anchorlab.ui.widgets.basic import STRETCH, Label, clear, column, row, rule, show_added
from anchorlab.ui.widgets.dialog import field
from anchorlab.ui.widgets.file_dialogs import ask_for_file, documents_folder, unused_path
from anchorlab.viewmodel.view import Badge

if TYPE_CHECKING:
    from anchorlab.ui.stories.controller import StoryController


class StepList(QWidget):
    """A window of its own, so that it stays out of a shared screen. Closing it keeps the edits."""

    def __init__(self, story_controller: StoryController, story: Story) -> None:
        super().__init__()
        self._controller, self.story, self.look = story_controller, story, story_controller.host.look
        look, _ = self.look, self.look.gettext
        self.setObjectName("step-list")
        self.setWindowTitle(f"{_('Steps')} · Anchor Lab")
        set_ground(self, "panel")
        apply_look(self, look)
        self.file = Label(role="small", name="file")
        self.state, self.trouble = Pill(look, name="state"), Banner(look, name="trouble")
        self.list = QListView(uniformItemSizes=True)
        style_list(self.list, look, "steps", _("Steps"))
        self.list.activated.connect(self._play_from_here)
        self.editors = column(spacing=8, margins=(16, 10, 16, 4))
        self.from_here = command_button(
            look, StoryCommand("play-from", _("Play from here"), "play", self._play_from_here)
        )
        self.discard = command_button(
            look, StoryCommand("discard", _("Discard edits"), "", self._ask_to_discard), "quiet"
        )
        self.save_button = command_button(look, StoryCommand("save-copy", _("Save"), "save", self.save), "primary")
        head = row(column(Label(_("Steps"), "headline"), self.file, spacing=2), self.state, margins=(16, 14, 16, 10))
        foot = row(self.from_here, STRETCH, self.discard, self.save_button, margins=(16, 10, 16, 14))
        layout = column(head, self.trouble, self.list, rule(), self.editors, foot, spacing=0)
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        self.resize(460, 680)
        story_controller.moved.connect(self._follow)
        story.reloaded.connect(self._fill)
        story.troubled.connect(self._draw_state)
        self._fill()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        story = self.story

        def write(path: Path) -> None:
            try:
                story.save(path)
            except ScenarioError as error:
                self.show()
                self.trouble.draw(Badge(str(error), "fault", "warning"))
            else:
                then()

        if story.saves_in_place:
            write(story.path)
            return
        folder = documents_folder() if is_built_in(story.path) else story.path.parent
        suggested = unused_path(folder, story.title, "story", ".yaml")
        self.show()
        ask_for_file(self, self.look.gettext("Save a copy…"), "*.yaml *.yml", write, str(suggested))

    def event(self, event: QEvent) -> bool:
        """In this window the key that saves is the story's, and not the lab's "Save scenario"."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Save):
            if event.type() == QEvent.Type.KeyPress:
                self.save_button.click()
            event.accept()
            return True
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.list.scrollTo(self.list.currentIndex(), QListView.ScrollHint.PositionAtCenter)

    def _fill(self) -> None:
        chosen = self.list.currentIndex().row()
        self.model = StepModel(self.story, self.look)
        self.list.setModel(self.model)
        self.list.selectionModel().currentChanged.connect(self._show_editors)
        self._follow()
        chosen = min(chosen, len(self.model.rows) - 1) if chosen >= 0 else self.model.current or 0
        self.list.setCurrentIndex(self.model.index(chosen))
        self._draw_state()

    def _follow(self) -> None:
        playback = self._controller.playback
        has_moved = self.model.mark(playback.player.showing if playback else None)
        if has_moved and self.model.current is not None and not self.list.underMouse():
            self.list.scrollTo(self.model.index(self.model.current))

    def _show_editors(self) -> None:
        _ = self.look.gettext
        clear(self.editors)
        number = self.list.currentIndex().row()
        titles = {"title": _("Title"), "about": _("About"), "reply": _("Reply"), "think": _("Reasoning")}
        for copy in self.model.copy_at(number):
            title = titles.get(copy.field, _("Message") if copy.verb in ("say", "type") else _("Caption"))
            self.editors.addLayout(field(title, f"copy-{copy.field}", self._editor(copy, number)))
        if self.editors.count() == 0:
            editable = _("Choose a caption or a message to edit its words.")
            fixed = _("A bug report cannot be edited.")
            self.editors.addWidget(Label(editable if self.story.document else fixed, "muted", wrap=True))
        show_added(self.editors)
        last: QWidget = self.list
        for editor in filter(lambda editor: not editor.isHidden(), self.findChildren(QPlainTextEdit)):
            self.setTabOrder(last, last := editor)

    def _editor(self, copy: Copy, number: int) -> QPlainTextEdit:
        editor = QPlainTextEdit(self.story.edits.get(copy, copy.text), tabChangesFocus=True)
        editor.setFixedHeight(68)
        editor.moveCursor(QTextCursor.MoveOperation.End)

        def keep() -> None:
            assert self.story.document is not None
            self.story.document.edit(copy, editor.toPlainText())
            self.model.refresh(number)
            self._draw_state()

        editor.textChanged.connect(keep)
        return editor

    def _draw_state(self) -> None:
        story, _ = self.story, self.look.gettext
        self.file.setText(_("A built-in story") if is_built_in(story.path) else story.path.name)
        self.state.draw(Badge(_("Unsaved edits"), "pending", "edit") if story.edits else None)
        trouble = trouble_of(story, _)
        self.trouble.draw(Badge(trouble, "fault", "warning") if trouble else None)
        self.save_button.relabel(_("Save") if story.saves_in_place else _("Save a copy…"), "save")
        self.save_button.setEnabled(story.document is not None and (bool(story.edits) or not story.saves_in_place))
        self.discard.setVisible(bool(story.edits))

    def _ask_to_discard(self) -> None:
        self._controller.ask_about_edits(lambda: None, self)  # discarding renews this window

    def _play_from_here(self) -> None:
        self._controller.play_from(self.model.rows[self.list.currentIndex().row()].placed)


def trouble_of(story: Story, _: Callable[[str], str]) -> str:
    if story.clashes:
        return _("The file has changed a text that you are editing. Save a copy, or discard your edits to reload it.")
    return story.mistake and _("The last good version stays open. {mistake}").format(mistake=story.mistake)
