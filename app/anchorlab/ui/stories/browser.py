"""The story browser."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.scenario.format import Caption, Scenario, expand
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.ui.stories.controls import StoryCommand, command_button, style_list
from anchorlab.ui.stories.thumbnail import StoryThumbnail
from anchorlab.ui.theme import apply_look, font, icon, set_ground
from anchorlab.ui.widgets.basic import STRETCH, Label, clear, column, row, rule, show_added
from anchorlab.ui.widgets.file_dialogs import ask_for_file
from anchorlab.ui.widgets.panes import scrolling

if TYPE_CHECKING:
    from anchorlab.ui.stories.controller import StoryController

_PATH = Qt.ItemDataRole.UserRole
_MARKS = {"naive": ("warning", "fault"), "flaw": ("warning", "fault"), "anchored": ("anchor", "accent")}


class StoryBrowser(QDialog):
    def __init__(self, story_controller: StoryController, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller, self._look = story_controller, story_controller.host.look
        look, _ = self._look, self._look.gettext
        self.setObjectName("story-browser")
        self.setWindowTitle(_("Stories"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        apply_look(self, look)
        self._scenarios: dict[Path, Scenario] = {}
        self.list = QListWidget()
        style_list(self.list, look, "stories", _("Stories"))
        self.thumbnail = StoryThumbnail(look)
        self.title, self.about = Label(role="headline", wrap=True, name="title"), Label(role="muted", wrap=True)
        self.outline = column(spacing=7, margins=(0, 6, 0, 0))
        self.setLayout(row(self._story_list(), rule(upright=True), self._details(), spacing=0))
        self.resize(940, 600)
        self.move(parent.screen().availableGeometry().center() - self.rect().center())
        told = stories_in(look.locale)
        compared = [path for path in told if {"naive", "anchored"} & set(self._scenario(path).tags)]
        self._add(_("See it work"), [path for path in told if path not in compared])
        self._add(_("Why an anchor"), compared)
        self._add(_("Make it yours"), stories_in("branded"))
        self._add(_("More wrong designs"), stories_in("flaws"))
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(lambda: self._open(story_controller.present))
        self.list.setCurrentRow(1)
        self.list.setFocus()

    @property
    def chosen(self) -> Path:
        return Path(self.list.currentItem().data(_PATH))

    def _story_list(self) -> QWidget:
        _ = self._look.gettext
        story_list = QWidget()
        set_ground(story_list, "sunken")
        story_list.setFixedWidth(360)
        lead = Label(_("Short captioned demos, played live in the lab."), "muted", wrap=True)
        head = column(Label(_("Stories"), "headline"), lead, spacing=2, margins=(20, 18, 16, 0))
        own = command_button(
            self._look, StoryCommand("open-story", _("Open a file…"), "folder", self._open_file), "quiet"
        )
        story_list.setLayout(column(head, self.list, row(own, STRETCH, margins=(12, 4, 12, 16)), spacing=4))
        return story_list

    def _details(self) -> QWidget:
        story_controller, look, _ = self._controller, self._look, self._look.gettext
        words = QWidget()
        words.setLayout(column(self.title, self.about, self.outline, STRETCH, spacing=6))
        buttons = [
            command_button(look, StoryCommand(name, label, icon_name, lambda then=then: self._open(then)), kind)  # type: ignore[misc]
            for name, label, icon_name, then, kind in (
                ("edit-story", _("Edit"), "edit", story_controller.show_steps, "quiet"),
                ("export-story", _("Export"), "save", story_controller.export, "quiet"),
                ("play-story", _("Play in the lab"), "play", story_controller.leave_presenter, ""),
                ("present-story", _("Present"), "desktop", story_controller.present, "primary"),
            )
        ]
        close = command_button(look, StoryCommand("close", _("Close"), "", self.reject), "quiet")
        foot = row(*buttons[:2], STRETCH, close, *buttons[2:])
        details = QWidget()
        details.setLayout(column(self.thumbnail, scrolling(words), foot, spacing=14, margins=(22, 20, 22, 16)))
        self._default = buttons[-1]
        return details

    def open(self) -> None:
        self._default.setDefault(True)
        super().open()

    def _scenario(self, path: Path) -> Scenario:
        if path not in self._scenarios:
            self._scenarios[path] = read_scenario(path)
        return self._scenarios[path]

    def _add(self, heading: str, paths: list[Path]) -> None:
        tokens = self._look.tokens
        head = QListWidgetItem(heading.upper(), self.list)
        head.setFlags(Qt.ItemFlag.NoItemFlags)
        head.setFont(font(self._look, 11, bold=True))
        head.setForeground(QColor(tokens.colour("muted")))
        head.setSizeHint(QSize(0, 36))
        head.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        for path in paths:
            scenario = self._scenario(path)
            name, tone = next((_MARKS[tag] for tag in scenario.tags if tag in _MARKS), ("play", "muted"))
            item = QListWidgetItem(icon(name, tokens.colour(tone), 14, 4), scenario.title, self.list)
            item.setData(_PATH, str(path))

    def _describe(self) -> None:
        scenario = self._scenario(self.chosen)
        self.thumbnail.draw(scenario)
        self.title.setText(scenario.title)
        self.about.setText(scenario.about)
        clear(self.outline)
        captions = (placed.step.text for placed in expand(scenario.steps) if isinstance(placed.step, Caption))
        for number, caption in enumerate(captions, 1):
            count = Label(str(number), "strong")
            count.setFixedWidth(16)
            count.setAlignment(Qt.AlignmentFlag.AlignTop)
            count.setStyleSheet(f"color: {self._look.tokens.colour('accent')}")
            self.outline.addLayout(row(count, Label(caption, wrap=True)))
        show_added(self.outline)

    def _open(self, then: Callable[[], object], path: Path | None = None) -> None:
        chosen = path or self.chosen
        self.accept()
        self._controller.play(chosen, then)

    def _open_file(self) -> None:
        title = self._look.gettext("Open a file…")
        ask_for_file(self, title, "*.yaml *.yml *.zip", lambda path: self._open(lambda: None, path))
