"""Writing an agent's answer: its words, and a chip for each picture, card, tool, question and remembered fact."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from anchorlab.agents.reply import CardItem, PictureItem, ReplyItem
from anchorlab.pictures import PictureFile
from anchorlab.protocol.content import Tool
from anchorlab.scenario.story import answers, edits
from anchorlab.scenario.story.beats import Story
from anchorlab.scenario.story.fields import value_at
from anchorlab.ui.stories.editor.dropped_files import PICTURE_PATTERN, take_picture
from anchorlab.ui.stories.editor.form import Binding, Form, titled
from anchorlab.ui.stories.editor.inputs import FlowLayout
from anchorlab.ui.stories.editor.labels import emotion_labels
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row
from anchorlab.ui.widgets.file_dialogs import ask_for_file
from anchorlab.ui.widgets.menus import add_item, open_menu
from anchorlab.viewmodel.truncation import one_line

Part = int | str  # a place in the answer, or the name of a remembered fact
OpenPart = Callable[[Part | None], object]

_TILE = QSize(84, 56)
_CHIP_CHARACTERS = 40


def step_field(key: int, *address: str | int) -> Binding[Any]:
    """A field of a happening's step."""
    return Binding(
        lambda story: value_at(edits.happening(story, key).step, address),
        lambda story, value: edits.change(story, key, address, value),
    )


class AnswerEditor(QWidget):
    def __init__(self, form: Form, key: int, opened: Part | None, open_part: OpenPart) -> None:
        """`open_part` asks for this to be made again with that part's fields showing."""
        super().__init__()
        self._form, self._key, self._opened, self._open_part = form, key, opened, open_part
        _, story = form.look.gettext, form.edited.story
        self._items = answers.items_of(story, key)
        self._facts: list[str] = list(step_field(key, "remember").get(story))
        main = answers.main_text_at(self._items)
        who = Label(role="small")
        form.follow(lambda story: who.setText(_("{name} answers").format(name=story.agent.name)))
        emotions: dict[Any, str] = {None: _("Calm"), **emotion_labels(form.look)}
        emotion = form.choice("emotion", _("Emotion"), step_field(key, "emotion"), emotions, "quiet")
        words = form.text("answer", _("Answer"), self._item(main), _("Write the answer"), 2)
        parts: list[Part] = [*(at for at in range(len(self._items)) if at != main), *self._facts]
        add = Button(form.look, "add-part", _("+ Add"), kind="chip")
        add.clicked.connect(lambda: open_menu(add, self._offer_parts))
        chips = QWidget()
        chips.setLayout(FlowLayout([*map(self._chip, parts), add]))
        layout = column(column(row(who, STRETCH, emotion), words, spacing=0), chips)
        if opened is not None and opened in parts:
            layout.addWidget(self._details(opened))
        self.setLayout(layout)

    def _item(self, at: int) -> Binding[Any]:
        key = self._key
        return Binding(
            lambda story: answers.items_of(story, key)[at], lambda story, item: answers.with_item(story, key, at, item)
        )

    def _field(self, at: int, name: str) -> Binding[Any]:
        item = self._item(at)
        return Binding(
            lambda story: getattr(item.get(story), name),
            lambda story, value: item.put(story, replace(item.get(story), **{name: value})),
        )

    def _part(self, part: Part) -> Binding[Any]:
        """Putting None removes it."""
        if isinstance(part, int):
            return self._item(part)
        key = self._key
        return Binding(
            step_field(key, "remember", part).get, lambda story, value: answers.with_fact(story, key, part, value)
        )

    def _chip(self, part: Part) -> Button:
        chip = Button(self._form.look, f"part-{part}", "", kind="chip")
        chip.setCheckable(True)
        chip.setChecked(part == self._opened)
        chip.clicked.connect(lambda: self._open_part(None if part == self._opened else part))

        def show(story: Story) -> None:
            label, tone = self._describe(part, self._part(part).get(story))
            chip.relabel(one_line(label.strip(" :："), _CHIP_CHARACTERS))
            chip.setProperty("tone", tone)

        self._form.follow(show)
        return chip

    def _describe(self, part: Part, item: ReplyItem) -> tuple[str, str]:
        _ = self._form.look.gettext
        match item:
            case PictureItem():
                return _("Picture: {words}").format(words=item.alt), ""
            case CardItem():
                return _("Card: {words}").format(words=item.title), ""
            case Tool() if item.ask or item.name == "ask":
                return _("Asks first: {words}").format(words=item.ask), "pending"
            case Tool():
                return _("Tool: {words}").format(words=item.label or item.name), "ok"
        if isinstance(part, str):
            return _("Remembers: {words}").format(words=item), "accent"
        return _("Then says: {words}").format(words=item), ""

    def _offer_parts(self, menu: QMenu) -> None:
        _ = self._form.look.gettext
        question = Tool("ask", _("Done"), ask=_("Shall I go ahead?"), declined=_("All right, I will leave it."))
        add_item(menu, "picture", _("A picture…"), self._ask_for_picture)
        offered: tuple[tuple[str, str, ReplyItem], ...] = (
            ("card", _("A card"), CardItem(_("Title"))),
            ("tool", _("Use a tool"), Tool("tool", _("Searching"))),
            ("ask", _("Ask first"), question),
            ("text", _("More words"), ""),
        )
        for name, label, item in offered:
            add_item(menu, name, label, partial(self._add, item))
        add_item(menu, "fact", _("Remember a fact"), self._add_fact)

    def _with_added(self, story: Story, item: ReplyItem) -> Story:
        items = answers.items_of(story, self._key)
        items.insert(answers.place_for(items, item), item)
        return answers.with_items(story, self._key, items)

    def _add(self, item: ReplyItem) -> None:
        edited = self._form.edited
        at = answers.place_for(answers.items_of(edited.story, self._key), item)
        edited.edit(self._with_added(edited.story, item))
        self._open_part(at)

    def _add_fact(self) -> None:
        name = answers.unused_fact(self._form.edited.story)
        self._form.put(self._part(name), "")
        self._open_part(name)

    def _ask_for_picture(self) -> None:
        def add(story: Story, file: PictureFile) -> Story:
            return self._with_added(story, PictureItem(file))

        form = self._form
        take = partial(form.take, take=take_picture, binding=Binding(lambda story: None, add))
        ask_for_file(self.window(), form.look.gettext("Choose a picture"), PICTURE_PATTERN, take)

    def _details(self, part: Part) -> QWidget:
        form, _ = self._form, self._form.look.gettext
        buttons = row(STRETCH, spacing=0)
        if isinstance(part, int):
            for name, label, icon, step in (
                ("part-earlier", _("Earlier in the answer"), "chevron-left", -1),
                ("part-later", _("Later in the answer"), "chevron-right", 1),
            ):
                button = form.button(name, label, partial(self._move, part, part + step), icon)
                button.setEnabled(0 <= part + step < len(self._items))
                buttons.addWidget(button)
        buttons.addWidget(form.button("part-remove", _("Remove"), partial(self._remove, part), "trash"))
        details = QWidget()
        details.setObjectName("part-details")
        set_ground(details, "inset")
        details.setLayout(column(*self._fields(part), buttons, spacing=7, margins=(10, 9, 10, 4)))
        return details

    def _fields(self, part: Part) -> list[QWidget | QLayout]:
        form, _ = self._form, self._form.look.gettext
        if isinstance(part, str):
            about = Label(_("These words light up where a later answer uses them."), "small", wrap=True)
            return [form.text("part-fact", _("Fact"), self._part(part), _("vegetarian"), 0), about]

        def line(name: str, title: str, hint: str = "") -> QLayout:
            return titled(title, form.text(f"part-{name}", title, self._field(part, name), hint, 0))

        item, whole = self._items[part], self._item(part)
        if isinstance(item, PictureItem):
            file = self._field(part, "file")
            put = lambda story, new: file.put(story, new) if new else whole.put(story, None)  # noqa: E731
            tile = form.picture("part-file", _("Choose a picture"), Binding(file.get, put), _TILE)
            return [row(tile, line("alt", _("What it shows")))]
        if isinstance(item, CardItem):
            lines = self._field(part, "lines")
            text: Binding[str] = Binding(
                lambda story: "\n".join(lines.get(story)),
                lambda story, text: lines.put(story, tuple(text.split("\n")) if text else ()),
            )
            tile = form.picture("part-picture", _("Choose a picture"), self._field(part, "picture"), _TILE)
            box = form.text("part-lines", _("Lines"), text, _("One on each line. The last is bold."), 2)
            return [row(tile, line("title", _("Title"))), box]
        if isinstance(item, Tool) and (item.ask or item.name == "ask"):
            button, label = line("button", _("Button"), _("Approve")), line("label", _("After a yes"), item.name)
            return [line("ask", _("Question")), row(button, label), line("declined", _("After a no, it says"))]
        if isinstance(item, Tool):
            return [line("label", _("What it does"), item.name), line("result", _("What it finds"))]
        return [form.text("part-text", _("More words"), whole, _("Write the answer"), 2)]

    def _move(self, at: int, to: int) -> None:
        edited = self._form.edited
        items = answers.items_of(edited.story, self._key)
        items.insert(to, items.pop(at))
        edited.edit(answers.with_items(edited.story, self._key, items))
        self._open_part(to)

    def _remove(self, part: Part) -> None:
        self._form.put(self._part(part), None)
        self._open_part(None)
