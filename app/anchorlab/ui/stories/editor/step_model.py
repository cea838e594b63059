"""A story's steps as rows in plain words."""

from typing import Any, NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from anchorlab.scenario.format import Caption, Pause, Placed, outline
from anchorlab.scenario.save.instructions import sentence_of
from anchorlab.scenario.yaml_io.document import Copy
from anchorlab.sim import actions
from anchorlab.ui.stories.story import Story
from anchorlab.ui.theme import font, icon
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.verbs import VERBS

_Role = Qt.ItemDataRole


class _Row(NamedTuple):
    placed: Placed | None  # None for the title
    depth: int


class StepModel(QAbstractListModel):
    def __init__(self, story: Story, look: Look) -> None:
        super().__init__()
        self._story, self._look = story, look
        self.rows = [_Row(None, 0), *map(_Row._make, outline(story.scenario.steps))]
        self.current: int | None = None
        self._numbers = {id(row.placed): number for number, row in reversed(list(enumerate(self.rows)))}
        self._titles = {
            row.placed.step.chosen: row.placed.step.title
            for row in self.rows
            if row.placed and isinstance(row.placed.step, actions.Start) and row.placed.step.title
        }

    def copy_at(self, number: int) -> list[Copy]:
        document, placed = self._story.document, self.rows[number].placed
        if document is None:
            return []
        return document.header if placed is None else document.copy_of(placed)

    def mark(self, placed: Placed | None) -> bool:
        """True if the mark has moved."""
        before, self.current = self.current, None if placed is None else self._numbers.get(id(placed))
        if before != self.current:
            self.refresh(before)
            self.refresh(self.current)
        return before != self.current

    def refresh(self, number: int | None) -> None:
        if number is not None:
            self.dataChanged.emit(self.index(number), self.index(number))

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex | None = None) -> int:
        return len(self.rows)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = _Role.DisplayRole) -> Any:
        number, tokens = index.row(), self._look.tokens
        step = placed.step if (placed := self.rows[number].placed) else None
        is_heading = step is None or isinstance(step, Caption | Pause)
        tone = "accent" if number == self.current else "text" if is_heading else "muted"
        if role == _Role.DisplayRole:
            return "    " * self.rows[number].depth + one_line(self._words(number))
        if role == _Role.ForegroundRole:
            return QColor(tokens.colour(tone))
        if role == _Role.FontRole:
            return font(self._look, 13, bold=is_heading or number == self.current)
        if role == _Role.DecorationRole:
            usual = VERBS[step.verb].icon if step else "anchor"
            return icon("play" if number == self.current else usual, tokens.colour(tone), 14, 4)
        return None

    def _words(self, number: int) -> str:
        _, edits = self._look.gettext, self._story.edits
        edited = {copy.field: edits[copy] for copy in self.copy_at(number) if copy in edits}
        if (placed := self.rows[number].placed) is None:
            return edited.get("title", self._story.title)
        step = replace(placed.step, **edited)
        return sentence_of(step, self._look, self._titles) or _(VERBS[step.verb].label)
