"""The story browser: the designer's own stories, and those that come with the lab."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QFontMetrics, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from anchorlab.scenario.builtin_stories import is_built_in, stories_in
from anchorlab.scenario.format import Caption, Scenario, ScenarioError, expand
from anchorlab.scenario.story import library
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.ui.stories.controls import StoryCommand, command_button, style_list
from anchorlab.ui.stories.editor.inputs import files_in
from anchorlab.ui.stories.posters import Posters, PosterView, paint_poster
from anchorlab.ui.theme import font, icon, set_ground
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, clear, column, row, rule, show_added
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import ask_for_file
from anchorlab.ui.widgets.menus import add_item, open_menu
from anchorlab.ui.widgets.panes import scrolling
from anchorlab.viewmodel.truncation import one_line

if TYPE_CHECKING:
    from anchorlab.ui.stories.controller import StoryController

_PATH = Qt.ItemDataRole.UserRole
_MARKS = {"naive": ("warning", "fault"), "flaw": ("warning", "fault"), "anchored": ("anchor", "accent")}
_SMALL_POSTER = QSize(80, 45)
_TITLE_PX = 260
_MOST_CAPTIONS = 100


class StoryBrowser(Dialog):
    def __init__(self, controller: StoryController, parent: QWidget) -> None:
        look = controller.host.own_look
        super().__init__(look, parent, "story-browser", look.gettext("Stories"))
        self._controller, self._posters = controller, Posters(look, self)
        self._scenarios: dict[Path, Scenario] = {}
        self.list = QListWidget()
        style_list(self.list, look, "stories", look.gettext("Stories"))
        self.list.setWordWrap(True)
        self.list.setIconSize(_SMALL_POSTER + QSize(6, 0))
        self.thumbnail = PosterView(look, 324)
        self.title, self.about = Label(role="headline", wrap=True, name="title"), Label(role="muted", wrap=True)
        self.outline = column(spacing=7, margins=(0, 6, 0, 0))
        self.setLayout(row(self._story_list(), rule(upright=True), self._details(), spacing=0))
        self.setAcceptDrops(True)
        self.resize(980, 680)
        self.move(parent.screen().availableGeometry().center() - self.rect().center())
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(self._open_chosen)
        self.finished.connect(self._posters.close)
        self._fill()
        self.list.setFocus()

    @property
    def chosen(self) -> Path:
        return Path(self.list.currentItem().data(_PATH))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(files_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self._edit(files_in(event.mimeData())[0])

    def _story_list(self) -> QWidget:
        look, _ = self.look, self.look.gettext
        new = command_button(look, StoryCommand("new-story", _("New story"), "plus", self._new))
        play = command_button(look, StoryCommand("open-story", _("Open a file…"), "folder", self._play_file), "quiet")
        edit = command_button(look, StoryCommand("edit-file", _("Edit a file…"), "edit", self._edit_file), "quiet")
        head = row(Label(_("Stories"), "headline"), STRETCH, new, margins=(20, 16, 16, 0))
        story_list = QWidget()
        set_ground(story_list, "sunken")
        story_list.setFixedWidth(360)
        story_list.setLayout(column(head, self.list, row(play, edit, STRETCH, margins=(12, 4, 12, 16)), spacing=4))
        return story_list

    def _details(self) -> QWidget:
        controller, look, _ = self._controller, self.look, self.look.gettext
        words = QWidget()
        words.setLayout(column(self.title, self.about, self.outline, STRETCH, spacing=6))
        self._edit_button = self.button("edit-story", _("Edit"), lambda: self._edit(self.chosen))
        more = Button(look, "story-menu", _("More"), "more", "quiet", icon_only=True)
        more.clicked.connect(lambda: open_menu(more, self._offer))
        export, play, present = (
            command_button(look, StoryCommand(name, label, icon_name, partial(self._play, then)), kind)
            for name, label, icon_name, then, kind in (
                ("export-story", _("Export"), "save", controller.export, "quiet"),
                ("play-story", _("Play in the lab"), "play", controller.leave_presenter, ""),
                ("present-story", _("Present"), "desktop", controller.present, "primary"),
            )
        )
        close = self.button("close", _("Close"), self.reject, "quiet")
        foot = row(self._edit_button, export, more, STRETCH, close, play, present, spacing=6)
        details = QWidget()
        poster = row(STRETCH, self.thumbnail, STRETCH, spacing=0)
        details.setLayout(column(poster, scrolling(words), foot, spacing=14, margins=(21, 20, 21, 16)))
        self._default = present
        return details

    def open(self) -> None:
        self._default.setDefault(True)
        super().open()

    def _fill(self, chosen: Path | None = None) -> None:
        _ = self.look.gettext
        self.list.blockSignals(True)
        self.list.clear()
        self.list.blockSignals(False)
        told = stories_in(self.look.locale)
        compared = [path for path in told if {"naive", "anchored"} & set(self._scenario(path).tags)]
        self._add(_("My stories"), library.my_stories())
        self._add(_("See it work"), [path for path in told if path not in compared])
        self._add(_("Why an anchor"), compared)
        self._add(_("Make it yours"), stories_in("branded"))
        self._add(_("More wrong designs"), stories_in("flaws"))
        self.list.setCurrentItem(self._item(chosen) or self.list.item(1))

    def _item(self, path: Path | None) -> QListWidgetItem | None:
        items = map(self.list.item, range(self.list.count()))
        return next((item for item in items if item.data(_PATH) == str(path)), None)

    def _scenario(self, path: Path) -> Scenario:
        """Read a story. One that cannot be read is listed with its mistake."""
        if path not in self._scenarios:
            try:
                self._scenarios[path] = read_scenario(path)
            except ScenarioError as error:
                self._scenarios[path] = Scenario((), about=str(error))
        return self._scenarios[path]

    def _title(self, path: Path) -> str:
        return self._scenario(path).title or (path.parent.name if library.is_mine(path) else path.stem)

    def _add(self, heading: str, paths: list[Path]) -> None:
        if not paths:
            return
        tokens = self.look.tokens
        head = QListWidgetItem(heading.upper(), self.list)
        head.setFlags(Qt.ItemFlag.NoItemFlags)
        head.setFont(font(self.look, 11, bold=True))
        head.setForeground(QColor(tokens.colour("muted")))
        head.setSizeHint(QSize(0, 36))
        head.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        for path in paths:
            scenario, item = self._scenario(path), QListWidgetItem(one_line(self._title(path)), self.list)
            item.setData(_PATH, str(path))
            if is_built_in(path):
                name, tone = next((_MARKS[tag] for tag in scenario.tags if tag in _MARKS), ("play", "muted"))
                item.setIcon(icon(name, tokens.colour(tone), 14, 4))
                if QFontMetrics(font(self.look)).horizontalAdvance(item.text()) > _TITLE_PX:
                    item.setSizeHint(QSize(0, 48))  # two lines, which Qt does not work out for a styled list
            else:
                self._show_small_poster(path, None)
                self._posters.request(path, scenario, partial(self._show_small_poster, path))

    def _show_small_poster(self, path: Path, poster: QImage | None) -> None:
        pixmap = QPixmap(self.list.iconSize() * 2)
        pixmap.setDevicePixelRatio(2)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint_poster(painter, QRectF(0, 0, _SMALL_POSTER.width(), _SMALL_POSTER.height()), poster, self.look, 5)
        picture = QIcon(pixmap)
        picture.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
        if item := self._item(path):
            item.setIcon(picture)

    def _describe(self) -> None:
        path, _ = self.chosen, self.look.gettext
        scenario = self._scenario(path)
        self.thumbnail.show_poster(None)
        self._posters.request(path, scenario, partial(self._show_poster, path), at_once=True)
        self._edit_button.relabel(_("Edit a copy") if is_built_in(path) else _("Edit"), "edit")
        self.title.setText(self._title(path))
        self.about.setText(scenario.about)
        self.about.setVisible(bool(scenario.about))
        clear(self.outline)
        captions = (placed.step.text for placed in expand(scenario.steps) if isinstance(placed.step, Caption))
        for number, caption in enumerate(islice(captions, _MOST_CAPTIONS), 1):
            count = Label(str(number), "strong")
            count.setFixedWidth(22)
            count.setAlignment(Qt.AlignmentFlag.AlignTop)
            count.setStyleSheet(f"color: {self.look.tokens.colour('accent')}")
            self.outline.addLayout(row(count, Label(caption, wrap=True), spacing=2))
        show_added(self.outline)

    def _show_poster(self, path: Path, poster: QImage) -> None:
        if path == self.chosen:
            self.thumbnail.show_poster(poster)

    def _offer(self, menu: QMenu) -> None:
        editing, path, _ = self._controller.editing, self.chosen, self.look.gettext
        title = self._title(path)

        def translate() -> None:
            self.accept()
            editing.translate(path)

        add_item(
            menu, "duplicate", _("Duplicate the story"), lambda: self._fill(editing.duplicate(path, title) or path)
        )
        add_item(menu, "translate", _("Duplicate and translate…"), translate)
        add_item(menu, "share", _("One file for a colleague to edit…"), partial(editing.share, path, title))
        if not is_built_in(path):
            menu.addSeparator()
            label = _("Delete…") if library.is_mine(path) else _("Take off this list")
            add_item(menu, "delete", label, partial(editing.delete, path, title, self._fill))

    def _open_chosen(self) -> None:
        if is_built_in(self.chosen):
            self._play(self._controller.present)
        else:
            self._edit(self.chosen)

    def _new(self) -> None:
        self.accept()
        self._controller.editing.new()

    def _edit(self, path: Path) -> None:
        self.accept()
        self._controller.editing.edit(path)

    def _play(self, then: Callable[[], object], path: Path | None = None) -> None:
        chosen = path or self.chosen
        self.accept()
        self._controller.play(chosen, then)

    def _play_file(self) -> None:
        title = self.look.gettext("Open a file…")
        ask_for_file(self, title, "*.story *.yaml *.yml *.zip", partial(self._play, lambda: None))

    def _edit_file(self) -> None:
        ask_for_file(self, self.look.gettext("Edit a file…"), "*.story *.yaml *.yml", self._edit)
