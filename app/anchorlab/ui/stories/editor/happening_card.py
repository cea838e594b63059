"""The card on which one happening is edited."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from anchorlab.pictures import PictureFile
from anchorlab.protocol import limits
from anchorlab.scenario.format import Wait
from anchorlab.scenario.story import edits
from anchorlab.scenario.story.beats import Happening, Story, follow_up_causes, is_long_wait
from anchorlab.scenario.story.completion import device_of
from anchorlab.sim import actions
from anchorlab.ui.stories.editor import labels
from anchorlab.ui.stories.editor.answer import AnswerEditor, OpenPart, Part, step_field
from anchorlab.ui.stories.editor.dropped_files import take_picture
from anchorlab.ui.stories.editor.form import Binding, Form, titled
from anchorlab.ui.stories.editor.inputs import FlowLayout, files_in
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.basic import STRETCH, Label, column, row
from anchorlab.ui.widgets.menus import add_item, open_menu
from anchorlab.viewmodel.stories.cue import later_text
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.times import HOUR_MS, MINUTE_MS
from anchorlab.viewmodel.verbs import VERBS

_TILE = QSize(58, 38)
_LATER_MS = [minutes * MINUTE_MS for minutes in (1, 5, 10, 20, 30, 45)] + [
    hours * HOUR_MS for hours in (1, 2, 3, 4, 6, 8, 10, 12, 18, 24, 48, 72, 168)
]


class HappeningCard(QWidget):
    def __init__(self, form: Form, happening: Happening, opened: Part | None, open_part: OpenPart) -> None:
        super().__init__()
        self._form, self._key = form, happening.key
        self.setObjectName("happening")
        set_ground(self, "card")
        step, _ = happening.step, form.look.gettext
        more = form.button("happening-menu", _("More"), lambda: open_menu(more, self._offer), "more")
        remove = form.button("happening-remove", _("Remove"), self._remove, "close")
        head = row(*self._head(happening), row(more, remove, spacing=0), spacing=8)
        head.setStretch(head.count() - 2, 1)
        body = column(*self._body(happening), margins=(0, 0, 6, 0))
        if isinstance(step, actions.Say):
            self.setAcceptDrops(True)
            body.addWidget(AnswerEditor(form, self._key, opened, open_part))
            if step.follow_up:  # one that the file does not have arrive at the end of a wait
                text = form.text("follow-up", _("A follow-up"), step_field(self._key, "follow_up", "text"))
                body.addLayout(titled(dotted(_("A follow-up"), later_text(step.follow_up.after, form.look)), text))
            body.addWidget(form.check("cuts-in", _("What comes next cuts in mid-answer"), self._cuts_in()))
        note = Label(role="warning", wrap=True, name="problem")
        self.setLayout(column(head, *([body] if body.count() else []), note, margins=(12, 9, 6, 10)))
        form.follow(partial(self._show_problem, note))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(files_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        for path in files_in(event.mimeData())[: limits.PICTURES]:
            self._form.take(path, take_picture, self._attached(limits.PICTURES))

    def _head(self, happening: Happening) -> list[QWidget]:
        form, key, step = self._form, self._key, happening.step
        look, story = form.look, form.edited.story
        _ = look.gettext
        if is_long_wait(step):
            options = {ms: later_text(ms, look) for ms in sorted({*_LATER_MS, step.for_ms or 0})}
            later = form.choice("later", _("Time passes"), step_field(key, "for_ms"), options, "pill")
            follows = _("{name} follows up").format(name=story.agent.name)
            return [later, Label("" if happening.follow_up is None else follows, "strong", wrap=True)]
        if not (verb := labels.verb_label(step, look)):
            words = Label(role="muted", wrap=True, name="kept-step")
            form.follow(lambda story: words.setText(labels.step_sentence(story, step_field(key).get(story), look)))
            return [words]
        device: Binding[Any] = Binding(
            lambda story: device_of(edits.happening(story, key).step),
            lambda story, device: edits.change_device(story, key, device),
        )
        names = {name: labels.device_label(story, name, look) for name in edits.devices(story)}
        return [form.choice("device", _("Device"), device, names, "pill"), Label(verb, "strong", wrap=True)]

    def _body(self, happening: Happening) -> list[QWidget | QLayout]:
        form, key, step = self._form, self._key, happening.step
        _, conversations = form.look.gettext, form.edited.story.conversations
        if isinstance(step, actions.Say):
            hint = _("What is said") if step.spoken else _("Write the message")
            return [form.text("message", _("Message"), step_field(key, "text"), hint), self._pictures(step)]
        if isinstance(step, actions.Start):
            return [form.text("conversation-title", _("Title"), step_field(key, "title"), _("Title"), 0)]
        if isinstance(step, actions.Join) and len(conversations) > 1:
            titles = {start.chosen: start.title or start.conversation for start in conversations}
            return [form.choice("conversation", _("Conversations"), self._conversation(), titles)]
        if isinstance(step, Wait) and happening.follow_up is not None:
            words: Binding[str] = Binding(
                lambda story: edits.happening(story, key).follow_up or "",
                lambda story, text: edits.change_follow_up(story, key, text),
            )
            return [form.text("follow-up", _("A follow-up"), words, _("What it says, without being asked"), 2)]
        verb = VERBS[step.verb]
        return [form.text(f"step-{name}", _(verb.label), step_field(key, name)) for name in verb.editable]

    def _pictures(self, message: actions.Say) -> QWidget:
        form, _ = self._form, self._form.look.gettext
        places = range(min(len(message.attach) + 1, limits.PICTURES))
        tiles = [form.picture(f"attach-{at}", _("Choose a picture"), self._attached(at), _TILE) for at in places]
        holder = QWidget()
        if message.attach:
            holder.setLayout(FlowLayout(tiles))
        else:
            holder.setLayout(row(*tiles, Label(_("Drop a picture here"), "small"), STRETCH))
        return holder

    def _attached(self, at: int) -> Binding[PictureFile | None]:
        """One of the message's pictures. Past the last, it adds one."""
        every = step_field(self._key, "attach")

        def put(story: Story, picture: PictureFile | None) -> Story:
            pictures = list(every.get(story))
            pictures[at : at + 1] = [picture] if picture else []
            return every.put(story, tuple(pictures[: limits.PICTURES]))

        return Binding(lambda story: next(iter(every.get(story)[at:]), None), put)

    def _conversation(self) -> Binding[Any]:
        whole = step_field(self._key)
        return Binding(
            lambda story: whole.get(story).chosen,
            lambda story, key: whole.put(story, replace(whole.get(story), agent=key[0], conversation=key[1])),
        )

    def _cuts_in(self) -> Binding[bool]:
        key = self._key
        return Binding(
            lambda story: edits.cuts_in(edits.happening(story, key)),
            lambda story, is_wanted: edits.set_cuts_in(story, key, is_wanted),
        )

    def _show_problem(self, note: Label, story: Story) -> None:
        form, happening = self._form, edits.happening(story, self._key)
        text = labels.problem_text(happening, form.edited.problem(self._key), form.look)
        if (happening.follow_up or "").strip() and self._key not in follow_up_causes(story):
            text = form.look.gettext("Skipped: each follow-up needs a finished answer of its own before it.")
        note.setText(text)
        note.setVisible(bool(text))

    def _offer(self, menu: QMenu) -> None:
        edited, _ = self._form.edited, self._form.look.gettext
        beats = edited.story.beats
        beat, at = edits.locate(edited.story, self._key)

        def offer(name: str, label: str, to_beat: int, to: int, is_possible: bool) -> None:
            move = lambda: edited.edit(edits.move(edited.story, self._key, to_beat, to), to_beat)  # noqa: E731
            add_item(menu, name, label, move).setEnabled(is_possible)

        def takes_happenings(index: int) -> bool:
            return 0 <= index < len(beats) and not beats[index].caption.card

        offer("up", _("Move up"), beat, at - 1, at > 0)
        offer("down", _("Move down"), beat, at + 1, at + 1 < len(beats[beat].happenings))
        offer(
            "back", _("Move to the beat before"), beat - 1, len(beats[beat - 1].happenings), takes_happenings(beat - 1)
        )
        offer("on", _("Move to the next beat"), beat + 1, 0, takes_happenings(beat + 1))
        step = edits.happening(edited.story, self._key).step
        if isinstance(step, actions.Say):
            menu.addSeparator()
            label = _("Type it instead") if step.spoken else _("Say it aloud instead")
            add_item(menu, "spoken", label, partial(self._form.put, step_field(self._key, "spoken"), not step.spoken))

    def _remove(self) -> None:
        edited = self._form.edited
        edited.edit(edits.remove(edited.story, self._key))
