"""The story in the editor: its undo history, and the work that follows each edit, which ends in a save."""

import time
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from anchorlab.scenario.format import Scenario, ScenarioError
from anchorlab.scenario.story.beats import Beat, Story
from anchorlab.scenario.story.completion import Completer, Problem
from anchorlab.scenario.story.file import StoryFile
from anchorlab.scenario.yaml_io.document import Entry
from anchorlab.ui.stories.file_watcher import FileWatcher

_SLICE_S = 0.012  # of work between two events
_BEFORE_PREVIEW_S = 0.04  # of work before an edit is shown
_PAUSE_MS = 250  # in the typing, before the later beats are tried
_SAVE_MS = 400  # from the first unsaved edit
_SAME_EDIT_S = 1.5  # keystrokes this close are undone together


class _Edit(QUndoCommand):
    def __init__(self, owner: "EditedStory", story: Story, beat: int, field: object) -> None:
        super().__init__()
        self._owner, self._field, self._made_s = owner, field, time.monotonic()
        self._before, self._after = (owner.story, owner.beat), (story, beat)

    def id(self) -> int:
        return -1 if self._field is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Edit)
        if other._field != self._field or other._made_s - self._made_s > _SAME_EDIT_S:
            return False
        self._after, self._made_s = other._after, other._made_s
        return True

    def redo(self) -> None:
        self._owner.show_version(*self._after)

    def undo(self) -> None:
        self._owner.show_version(*self._before)


class EditedStory(QObject):
    changed = Signal()  # the story, the chosen beat, or which steps are off
    playable = Signal()  # `scenario` or the chosen beat has changed, and can be shown
    file_changed = Signal()  # `is_saved`, `save_error`, `file_mistake` or `other_copy`

    def __init__(self, path: Path) -> None:
        """Raises `ScenarioError`. Nothing is written until there is an edit."""
        super().__init__()
        self.file = StoryFile(path)
        self.story, self.beat = self.file.read(), 0
        self.history = QUndoStack(self)
        self.is_saved = True
        self.save_error = ""
        self.file_mistake = ""  # in the file as something else left it; the last good version stays open
        self.other_copy: Path | None = None  # where a change from outside was kept, which a save would have lost
        self._completer = Completer()
        self.scenario: Scenario = self._completer.scenario(self.story)
        self._work: Iterator[int] | None = None
        self._announced: object = None
        self._is_preview_due = False
        self._worker = QTimer(self, singleShot=True)
        self._worker.timeout.connect(self._work_on)
        self._saver = QTimer(self, singleShot=True, interval=_SAVE_MS)
        self._saver.timeout.connect(self._save)
        self._watcher = FileWatcher(self.file.path, self)
        self._watcher.changed.connect(self._follow_file)
        self._begin_work()

    @property
    def path(self) -> Path:
        return self.file.path

    @property
    def chosen(self) -> Beat:
        return self.story.beats[self.beat]

    @property
    def played_beat(self) -> int:
        return self.story.played_beats()[self.beat]

    @property
    def is_complete(self) -> bool:
        return self._work is None

    @property
    def can_show(self) -> bool:
        """Whether every step up to the end of the chosen beat has been tried."""
        return self._completer.knows(self.story, self.beat)

    def problem(self, key: int) -> Problem | None:
        """Why that step is switched off."""
        repair = self._completer.repairs.get(key)
        return repair.problem if repair else None

    def edit(self, story: Story, beat: int | None = None, field: object = None) -> None:
        """Make an edit that can be undone, and choose `beat`. Quick edits of one `field` are undone together."""
        if story != self.story:
            self.history.push(_Edit(self, story, self.beat if beat is None else beat, field))

    def choose(self, beat: int) -> None:
        if beat != self.beat:
            self.beat = beat
            self.changed.emit()
            self._ask_for_preview()

    def show_version(self, story: Story, beat: int) -> None:
        self.story, self.beat = story, max(0, min(beat, len(story.beats) - 1))
        self._set_saved(False)
        self._begin_work()
        self.changed.emit()

    def flush(self) -> bool:
        """Finish the work and save, now. False if the story could not be saved."""
        self._work_for(float("inf"))
        self._announce()
        self._save()
        return self.is_saved

    def contents(self) -> tuple[Scenario, list[Entry]]:
        return self._completer.header(self.story), self._completer.entries(self.story)

    def close(self) -> None:
        self._watcher.close()
        self._worker.stop()
        self._saver.stop()

    def _begin_work(self) -> None:
        self._work = self._completer.run(self.story)
        self._ask_for_preview()

    def _ask_for_preview(self) -> None:
        """Schedule a new preview. It waits for the keys that are already queued, so fast typing is drawn once."""
        self._is_preview_due = True
        self._worker.start(0)

    def _work_on(self) -> None:
        if self._is_preview_due:
            self._work_for(_BEFORE_PREVIEW_S, until_beat=self.beat)
        else:
            self._work_for(_SLICE_S)
        was_due = self._is_preview_due
        if was_due or self.is_complete:
            self._announce()
        if not self.is_complete:
            self._worker.start(_PAUSE_MS if was_due and not self._is_preview_due else 0)

    def _work_for(self, duration_s: float, until_beat: int | None = None) -> None:
        if self._work is None:
            return
        deadline_s = time.perf_counter() + duration_s
        for done in self._work:
            if time.perf_counter() > deadline_s or (until_beat is not None and done > until_beat):
                return
        self._work = None
        self.scenario = self._completer.scenario(self.story)
        self.changed.emit()
        if not self.is_saved and not self._saver.isActive():
            self._saver.start()

    def _announce(self) -> None:
        if self.can_show:
            self._is_preview_due, self.scenario = False, self._completer.scenario(self.story)
            if (self.scenario, self.beat) != self._announced:
                self._announced = self.scenario, self.beat
                self.playable.emit()

    def _set_saved(self, is_saved: bool) -> None:
        self.is_saved = is_saved
        if is_saved:
            self._saver.stop()
        elif not self._saver.isActive():
            self._saver.start()
        self.file_changed.emit()

    def _save(self) -> None:
        """Save the story if it has changed.

        Words are saved even while later beats are still being tried. Another save follows when that is done.
        """
        if self.is_saved:
            return
        try:
            self.other_copy = self.file.save(*self.contents()) or self.other_copy
        except ScenarioError as error:
            self.save_error = error.cause
            self.file_changed.emit()
            return
        self.save_error = self.file_mistake = ""
        if self.is_complete:
            self._set_saved(True)

    def _follow_file(self) -> None:
        """Read the file again if something else has changed it.

        A change from outside is an edit like any other, so it can be undone.
        """
        if not self.is_saved:
            return  # the save that is due keeps it beside the file
        self.file_mistake = ""
        try:
            if self.file.has_changed:
                self.edit(self.file.read())
        except ScenarioError as error:
            self.file_mistake = str(error)
        self._set_saved(True)
