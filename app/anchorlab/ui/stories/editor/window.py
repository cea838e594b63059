"""The story editor's window: the beats, a live preview of the chosen one, and a panel to change it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QImage, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from anchorlab.scenario.story import edits, library
from anchorlab.scenario.story.beats import Story
from anchorlab.ui.stories.editor.beat_column import BeatColumn
from anchorlab.ui.stories.editor.beat_list import THUMBNAIL
from anchorlab.ui.stories.editor.beat_panel import BeatPanel
from anchorlab.ui.stories.editor.brand_panel import BrandPanel, agent_field, brand_field
from anchorlab.ui.stories.editor.dropped_files import WrongFile, take_art, take_font
from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.form import Form
from anchorlab.ui.stories.editor.inputs import files_in
from anchorlab.ui.stories.editor.panel import Panel
from anchorlab.ui.stories.editor.preview_pane import PreviewPane
from anchorlab.ui.stories.editor.translation_panel import TranslationPanel
from anchorlab.ui.stories.stage.thumbnails import BeatThumbnails
from anchorlab.ui.theme import apply_look, set_ground
from anchorlab.ui.widgets.badge import Banner
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, discard, row, rule
from anchorlab.ui.widgets.dialog import named
from anchorlab.ui.widgets.menus import MenuButton, add_item, new_menu
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge

_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
_NOTICE_MS = 12_000


class EditorCallbacks(NamedTuple):
    """Where the editor's buttons lead. The story is saved before any of them is called."""

    browse: Callable[[], object]
    present: Callable[[int], object]  # from that beat
    export: Callable[[str], object]  # in that shape
    share: Callable[[], object]
    translate: Callable[[], object]
    save_copy: Callable[[], object]


class StoryEditor(QWidget):
    closed = Signal()

    def __init__(self, look: Look, edited: EditedStory, callbacks: EditorCallbacks) -> None:
        super().__init__()
        self.look, self.edited, self._callbacks = look, edited, callbacks
        self._form, self._notice = Form(look, edited, self.refuse), ""
        self.setObjectName("story-editor")
        self.setAcceptDrops(True)
        apply_look(self, look, "editor")
        set_ground(self, "panel")
        self.beats, self.pane = BeatColumn(look, edited), PreviewPane(look, edited, self.refuse)
        self.panel: Panel = BeatPanel(look, edited, self.refuse)
        self._thumbnails = BeatThumbnails(2 * THUMBNAIL.width())
        self._banner = Banner(look, name="notice")
        self._banner.clicked.connect(lambda: self.refuse(""))
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(lambda: self.refuse(""))
        self._toolbar = self._make_toolbar()
        self._columns = row(self.beats, rule(upright=True), self.pane, rule(upright=True), self.panel, spacing=0)
        self.setLayout(column(self._toolbar, rule(), self._banner, self._columns, spacing=0))
        self.beats.added.connect(self.write_caption)
        self.beats.present_wanted.connect(lambda: self._leave_by(callbacks.present, edited.played_beat))
        self.pane.aspect_changed.connect(self._request_thumbnails)
        self.pane.acting_changed.connect(self._show_acting)
        self._thumbnails.ready.connect(self._show_thumbnail)
        edited.changed.connect(self._form.refresh)
        edited.changed.connect(self._request_thumbnails)
        edited.file_changed.connect(self._show_file)
        self._show_file()
        self.beats.list.setFocus()

    def refuse(self, cause: str) -> None:
        """Say for a while why something could not be done. An empty cause takes the message away."""
        self._notice = cause
        if cause:
            self._notice_timer.start()
        self._show_file()

    def present(self) -> None:
        self._leave_by(self._callbacks.present, 0)

    def show_panel(self, kind: Callable[..., Panel]) -> None:
        if type(self.panel) is not kind:
            old, self.panel = self.panel, kind(self.look, self.edited, self.refuse)
            self._columns.replaceWidget(old, self.panel)
            old.stop()
            discard(old)
            self.panel.show()
        self._brand.setChecked(kind is BrandPanel)
        self._translate.setChecked(kind is TranslationPanel)

    def release(self) -> None:
        """Close the devices' windows, before this one is deleted."""
        self.pane.end_acting(keep=True)
        self.edited.blockSignals(True)
        self._thumbnails.close()
        self.pane.preview.close_windows()

    def event(self, event: QEvent) -> bool:
        """Ctrl+S is pressed out of habit. Here it saves this story, not the lab's run."""
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Save):
            self.edited.flush()
            event.accept()
            return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # its owner closes it, once the story is safe
        self.closed.emit()

    def changeEvent(self, event: QEvent) -> None:
        """Go on drawing thumbnails when the window is active again.

        Thumbnails wait while a presentation or an export has the person's attention.
        """
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._request_thumbnails()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(files_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        """Take a dropped file.

        A font is the brand's. A picture could be one of several things, so a menu asks which.
        """
        event.acceptProposedAction()
        path, form, _ = files_in(event.mimeData())[0], self._form, self.look.gettext
        if path.suffix.lower() in _FONT_SUFFIXES:
            form.take(path, take_font, brand_field("font"))
            return
        try:
            picture = take_art(path, self.edited.path.parent, self.look)
        except WrongFile as error:
            self.refuse(str(error))
            return
        menu = new_menu(self)
        for name, label, field in (
            ("use-as-logo", _("Use as the logo"), brand_field("logo")),
            ("use-as-art", _("Use as the character"), agent_field("picture")),
            ("use-as-backdrop", _("Use as the backdrop"), brand_field("backdrop_picture")),
        ):
            add_item(menu, name, label, partial(form.put, field, picture))
        menu.popup(self.mapToGlobal(event.position().toPoint()))

    def _make_toolbar(self) -> QWidget:
        form, callbacks, history, _ = self._form, self._callbacks, self.edited.history, self.look.gettext
        back = form.button("stories", _("Stories"), partial(self._leave_by, callbacks.browse), kind="")
        back.relabel(_("Stories"), "chevron-left")
        self._status = Label(role="muted", name="status")
        self._save_copy = form.button("save-copy", _("Save to My stories"), callbacks.save_copy, kind="small")
        undo = self._history_button("undo", _("Undo"), history.createUndoAction(self), ["Ctrl+Z"])
        redo = self._history_button("redo", _("Redo"), history.createRedoAction(self), ["Ctrl+Shift+Z", "Ctrl+Y"])
        self._translate = form.button("translate", _("Translate"), self._press_translate, kind="")
        self._brand = form.button("brand", _("Brand and character"), partial(self._toggle, BrandPanel), kind="")
        for button in (self._translate, self._brand):
            button.setCheckable(True)
        export = MenuButton(self.look, "export", _("Export"), self._offer_exports)
        present = form.button("present", _("Present"), self.present, kind="primary")
        toolbar = QWidget()
        left = (back, self._title_field(), self._status, self._save_copy)
        right = (undo, redo, self._translate, self._brand, export, present)
        toolbar.setLayout(row(*left, STRETCH, *right, margins=(16, 11, 16, 11)))
        return toolbar

    def _title_field(self) -> QLineEdit:
        edited, _ = self.edited, self.look.gettext
        title = named(QLineEdit(placeholderText=_("Untitled story")), "story-title", _("Title"))
        title.setAcceptDrops(False)
        title.textEdited.connect(lambda text: edited.edit(edits.retitle(edited.story, text), field="title"))
        title.returnPressed.connect(self.beats.list.setFocus)

        def show(story: Story) -> None:
            text = story.header.title
            if title.text() != text:
                title.setText(text)
                title.setCursorPosition(0)
            title.ensurePolished()
            title.setFixedWidth(min(380, title.fontMetrics().horizontalAdvance(text or title.placeholderText()) + 26))
            self.setWindowTitle(text or title.placeholderText())

        self._form.follow(show)
        QTimer.singleShot(0, self, self._form.refresh)  # its font is known once it is in the window
        return title

    def _history_button(self, name: str, label: str, action: QAction, keys: list[str]) -> Button:
        action.setShortcuts([QKeySequence(each) for each in keys])
        button = Button(self.look, name, label, repeats=True)
        button.addAction(action)
        button.clicked.connect(action.trigger)
        button.setEnabled(action.isEnabled())
        action.enabledChanged.connect(button.setEnabled)
        return button

    def _offer_exports(self, menu: QMenu) -> None:
        callbacks, _ = self._callbacks, self.look.gettext
        add_item(
            menu, "export-clip", _("A clip or a page…"), lambda: self._leave_by(callbacks.export, self.pane.aspect)
        )
        add_item(menu, "export-story", _("One file for a colleague to edit…"), partial(self._leave_by, callbacks.share))

    def _leave_by(self, way: Callable[..., object], *arguments: object) -> None:
        self.pane.end_acting(keep=True)
        self.pane.preview.stop()
        if self.edited.flush():
            self._thumbnails.cancel()
            way(*arguments)

    def _toggle(self, kind: Callable[..., Panel]) -> None:
        self.show_panel(BeatPanel if type(self.panel) is kind else kind)

    def _press_translate(self) -> None:
        """Show the translation panel, or begin a translation. A translation is a copy, so that the original stays."""
        if library.original_of(self.edited.path).exists():
            self._toggle(TranslationPanel)
        else:
            self._translate.setChecked(False)
            self._leave_by(self._callbacks.translate)

    def write_caption(self) -> None:
        self.show_panel(BeatPanel)
        assert isinstance(self.panel, BeatPanel)
        self.panel.focus_on_caption()

    def _request_thumbnails(self) -> None:
        edited = self.edited
        if edited.is_complete and not edited.signalsBlocked() and not self.pane.is_acting:
            first = edited.played_beat
            self._thumbnails.request(edited.scenario, edited.path, self.pane.story_look, self.pane.aspect, first)
        else:
            self._thumbnails.cancel()

    def _show_thumbnail(self, played: int, image: QImage) -> None:
        if played in (numbers := self.edited.story.played_beats()):
            self.beats.list.show_thumbnail(numbers.index(played), image)

    def _show_acting(self, is_acting: bool) -> None:
        for widget in (self._toolbar, self.beats, self.panel):
            widget.setEnabled(not is_acting)
        self._request_thumbnails()

    def _show_file(self) -> None:
        edited, _ = self.edited, self.look.gettext
        self._status.setText(_("Not saved") if edited.save_error else _("Saved") if edited.is_saved else _("Saving…"))
        self._save_copy.setVisible(bool(edited.save_error))
        badge = None
        if self._notice:
            badge = Badge(self._notice, "fault", "warning")
        elif edited.save_error:
            badge = Badge(
                _("The story could not be saved: {cause}").format(cause=edited.save_error), "fault", "warning"
            )
        elif edited.file_mistake:
            words = _("The file was changed elsewhere, and has a mistake. This is its last good version. {mistake}")
            badge = Badge(words.format(mistake=edited.file_mistake), "pending", "warning")
        elif edited.other_copy:
            words = _("The file was changed elsewhere too. That version is kept beside it, as {name}.")
            badge = Badge(words.format(name=edited.other_copy.name), "pending", "info")
        self._banner.draw(badge)
