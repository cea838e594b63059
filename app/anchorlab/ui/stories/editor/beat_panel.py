"""The chosen beat: its caption, what happens in it, and what can be added."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from anchorlab.scenario.format import Wait
from anchorlab.scenario.story import answers, edits
from anchorlab.scenario.story.beats import Happening, Story, asks
from anchorlab.scenario.story.edits import Kind
from anchorlab.scenario.yaml_io.document import Entry
from anchorlab.sim import actions
from anchorlab.ui.stories.editor import labels
from anchorlab.ui.stories.editor.answer import Part
from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.form import Binding, Tell, heading
from anchorlab.ui.stories.editor.happening_card import HappeningCard
from anchorlab.ui.stories.editor.panel import Panel
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.basic import STRETCH, Label, row
from anchorlab.ui.widgets.dialog import spaced_grid
from anchorlab.viewmodel.look import Look

_FAULT_AND_CURE: dict[Kind, tuple[type, type]] = {
    "online": (actions.Cut, actions.Heal),
    "restart": (actions.Crash, actions.Launch),
    "unlock": (actions.Lock, actions.Unlock),
}


def caption_field(edited: EditedStory, name: str) -> Binding[Any]:
    """A field of the chosen beat's caption."""
    return Binding(
        lambda story: getattr(story.beats[edited.beat].caption, name),
        lambda story, value: edits.change_caption(story, edited.beat, **{name: value}),
    )


class BeatPanel(Panel):
    def __init__(self, look: Look, edited: EditedStory, refuse: Tell) -> None:
        super().__init__(look, edited, refuse, "beat-panel")
        self._opened: dict[int, Part | None] = {}  # the part of an answer whose fields show
        self._cards: dict[int, HappeningCard] = {}
        self.refresh()

    def shape(self) -> object:
        story, beat = self.edited.story, self.edited.chosen
        names = story.header.devices, story.agent.name, edits.devices(story)
        titles = story.conversations if any(isinstance(each.step, actions.Join) for each in beat.happenings) else []
        others = [start for start in titles if all(each.step != start for each in beat.happenings)]
        cards = [self._shape_of(happening) for happening in beat.happenings]
        return beat.key, beat.caption.card, names, len(titles), others, cards, self._kinds(), self._kept_keys()

    def controls(self) -> Iterator[QWidget | QLayout]:
        form, edited, _ = self.form, self.edited, self.look.gettext
        beat = edited.chosen
        kinds = {None: _("Devices"), "title": _("Title card"), "end": _("End card")}
        kind = form.choice("beat-kind", _("What the beat shows"), caption_field(edited, "card"), kinds, "quiet")
        can_be_a_card = not beat.happenings or beat.caption.card
        yield row(
            heading(_("Title") if beat.caption.card else _("Caption")), STRETCH, *([kind] if can_be_a_card else [])
        )
        self._caption = form.text(
            "caption", _("Caption"), caption_field(edited, "text"), _("What the audience reads"), 2
        )
        yield self._caption
        if beat.caption.card:
            yield heading(_("Under the title"))
            yield form.text("subtitle", _("Under the title"), caption_field(edited, "subtitle"), lines=2)
            yield Label(_("A card fills the stage. Add a beat to bring the devices on."), "small", wrap=True)
        self._cards = {
            each.key: HappeningCard(form, each, self._opened.get(each.key), partial(self._open_part, each.key))
            for each in beat.happenings
        }
        if self._cards or not beat.caption.card:
            yield row(heading(_("What happens")), margins=(0, 8, 0, 0))
        yield from self._cards.values()
        if not beat.caption.card:
            yield self._palette()
        if kept := self._kept():
            yield row(heading(_("Kept from the file")), margins=(0, 8, 0, 0))
            yield from map(self._kept_row, kept)

    def focus_on_caption(self) -> None:
        self.focus_on(self._caption)

    def _shape_of(self, happening: Happening) -> object:
        step = happening.step
        if isinstance(step, actions.Say):
            parts = [type(item) for item in answers.items_of(self.edited.story, happening.key)]
            return (
                happening.key,
                step.spoken,
                len(step.attach),
                parts,
                [*step.remember],
                self._opened.get(happening.key),
            )
        return happening.key

    def _kinds(self) -> list[Kind]:
        """What can be added here. An answer or a cure is offered only after its question or its fault."""
        story, wanted = self.edited.story, set(edits.KINDS) - {"approve", "decline", *_FAULT_AND_CURE}
        for happening in (each for beat in story.beats[: self.edited.beat + 1] for each in beat.happenings):
            step = happening.step
            if isinstance(step, actions.Say | actions.Decide):
                is_open = isinstance(step, actions.Say) and asks(step)
                wanted = wanted | {"approve", "decline"} if is_open else wanted - {"approve", "decline"}
            for kind, (fault, cure) in _FAULT_AND_CURE.items():
                if isinstance(step, fault):
                    wanted.add(kind)
                elif isinstance(step, cure):
                    wanted.discard(kind)
        return [kind for kind in labels.kind_labels(self.look) if kind in wanted]

    def _palette(self) -> QWidget:
        words, grid = labels.kind_labels(self.look), spaced_grid(2, 0)
        grid.setContentsMargins(6, 6, 6, 6)
        for at, kind in enumerate(self._kinds()):
            button = self.form.button(f"add-{kind}", words[kind], partial(self._add, kind), kind="palette")
            grid.addWidget(button, at // 2, at % 2)
        palette = QWidget()
        set_ground(palette, "palette")
        palette.setLayout(grid)
        return palette

    def _add(self, kind: Kind) -> None:
        edited = self.edited
        edited.edit(edits.add(edited.story, edited.beat, kind, self.look.gettext("New conversation")))
        self.focus_on(self._cards[edited.chosen.happenings[-1].key])

    def _open_part(self, key: int, part: Part | None) -> None:
        self._opened = {key: part}
        self.refresh()
        if key in self._cards and (details := self._cards[key].findChild(QWidget, "part-details")):
            self.focus_on(details)

    def _kept(self) -> list[Entry]:
        """The checks, screenshots and close-ups of a file that was written by hand."""
        beat = self.edited.chosen
        after = (entry for happening in (beat.heading, *beat.happenings) for entry in happening.after)
        return [entry for entry in after if not isinstance(entry.step, Wait)]

    def _kept_keys(self) -> list[int]:
        return [entry.key for entry in self._kept()]

    def _kept_row(self, entry: Entry) -> QLayout:
        edited, _ = self.edited, self.look.gettext
        words = Label(role="small", wrap=True, name="kept-step")

        def show(story: Story) -> None:
            step = next(each.step for each in edited.chosen.entries if each.key == entry.key)
            sentence = labels.step_sentence(story, step, self.look)
            is_off = edited.problem(entry.key) is not None
            words.setText(
                _("Switched off, as it no longer holds: {step}").format(step=sentence) if is_off else sentence
            )

        def remove() -> None:
            edited.edit(edits.remove_check(edited.story, entry.key))

        self.form.follow(show)
        line = row(words, self.form.button("kept-remove", _("Remove"), remove, "close"))
        line.setStretch(0, 1)
        return line
