"""Translating a story: each text as it was, beside a field for what it becomes."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLayout, QWidget

from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.story.beats import Story
from anchorlab.scenario.story.fields import Address, value_at
from anchorlab.scenario.story.file import StoryFile
from anchorlab.scenario.story.library import original_of
from anchorlab.scenario.story.texts import Text, texts_of, with_text
from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.form import Binding, Tell, heading
from anchorlab.ui.stories.editor.panel import Panel
from anchorlab.ui.widgets.basic import STRETCH, Label, row
from anchorlab.viewmodel.look import Look


class TranslationPanel(Panel):
    width_px = 560

    def __init__(self, look: Look, edited: EditedStory, refuse: Tell) -> None:
        super().__init__(look, edited, refuse, "translation-panel")
        self._texts: list[Text] = []
        self._beats: dict[QWidget, int] = {}
        self._first_of: dict[int, QWidget] = {}
        self._shown_beat = edited.beat
        self._original: dict[Address, str] = {}
        with suppress(ScenarioError):
            original = StoryFile(original_of(edited.path)).read()
            if _outline(original) == _outline(edited.story):
                self._original = {text.address: text.words for text in texts_of(original)}
        self.refresh()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)
        edited.changed.connect(self._follow_beat)

    def shape(self) -> object:
        story = self.edited.story
        replies = (getattr(each.step, "reply", None) for each in story.happenings)
        parts = [[*map(type, reply)] for reply in replies if isinstance(reply, tuple)]
        keys = [[beat.key, *(each.key for each in beat.happenings)] for beat in story.beats]
        return keys, parts, len(story.header.agents), story.header.brand is None

    def controls(self) -> Iterator[QWidget | QLayout]:
        _, self._texts = self.look.gettext, texts_of(self.edited.story)
        self._beats, self._first_of = {}, {}
        count = Label(role="small", name="translated")
        self.form.follow(partial(self._show_count, count))
        yield row(heading(_("Translate")), STRETCH, count)
        for beat, texts in groupby(self._texts, key=lambda text: text.beat):
            if beat is not None:
                self._first_of[beat] = title = heading(_("Beat {number}").format(number=beat + 1))
                yield row(title, margins=(0, 10, 0, 0))
            yield from map(self._row, texts)

    def _row(self, text: Text) -> QLayout:
        source = Label(self._original.get(text.address, text.words), "muted", wrap=True)
        source.setAlignment(Qt.AlignmentFlag.AlignTop)
        source.setContentsMargins(0, 7, 0, 0)
        source.setFixedWidth(240)
        binding: Binding[str] = Binding(
            partial(_words_at, text.address), lambda story, words: with_text(story, text.address, words)
        )
        box = self.form.text("translation", text.words, binding)
        if text.beat is not None:
            self._beats[box] = text.beat
        return row(source, box, spacing=14)

    def _show_count(self, count: Label, story: Story) -> None:
        done = sum(
            _words_at(text.address, story) != self._original.get(text.address, text.words) for text in self._texts
        )
        count.setText(self.look.gettext("{done} of {count} changed").format(done=done, count=len(self._texts)))

    def _follow_focus(self, _before: QWidget | None, now: QWidget | None) -> None:
        if now in self._beats:
            self._shown_beat = self._beats[now]
            self.edited.choose(self._shown_beat)

    def _follow_beat(self) -> None:
        if self.edited.beat != self._shown_beat and (title := self._first_of.get(self.edited.beat)):
            self.verticalScrollBar().setValue(title.y() - 14)
        self._shown_beat = self.edited.beat


def _outline(story: Story) -> list[list[str]]:
    return [[happening.step.verb for happening in beat.happenings] for beat in story.beats]


def _words_at(address: Address, story: Story) -> str:
    """Return the text at an address, or an empty one if an undo has taken it away."""
    with suppress(LookupError, AttributeError):
        return str(value_at(story, address) or "")
    return ""
