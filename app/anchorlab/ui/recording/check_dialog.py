"""The dialog that makes a check: of what is there, or of what should be."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.checks import Subject, usual_choice
from anchorlab.scenario.expect import unmet
from anchorlab.scenario.format import Expect
from anchorlab.scenario.save.findings import found_words
from anchorlab.sim.surface_kinds import kind_of
from anchorlab.sim.world import World
from anchorlab.ui.recording.check_row import CheckRow
from anchorlab.ui.theme import icon
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import clear, column, show_added
from anchorlab.ui.widgets.dialog import Dialog, field
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.ui.widgets.panes import scrolling
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted, surface_title
from anchorlab.viewmodel.view import Badge

_SAME_THING = {"count": "messages", "messages": "count"}


def _name(subject: Subject, look: Look) -> str:
    return surface_title(subject.surface, look) if subject.surface else dotted(subject.title, subject.key[0].title())


class CheckDialog(Dialog):
    chosen = Signal(object)  # an Expect

    def __init__(self, look: Look, world: World, subjects: list[Subject], first: str, parent: QWidget) -> None:
        """`first` is the surface to begin with."""
        _ = look.gettext
        about = _("A replay must find what you tick, at this instant. If a value is wrong, type what it should be.")
        super().__init__(look, parent, "check-dialog", _("Add check"), about)
        self._world, self._subjects = world, subjects
        self._fields: dict[str, CheckRow] = {}
        names = {at: _name(subject, look) for at, subject in enumerate(subjects)}
        self.subject = DropDown(look, "check-subject", _("What to check"), names)
        for at, subject in enumerate(subjects):
            mark = kind_of(subject.surface).icon if subject.surface else "anchor"
            self.subject.setItemIcon(at, icon(mark, look.tokens.colour("accent"), 14, 3))
        self.subject.show_value(next((at for at, other in enumerate(subjects) if other.surface == first), 0))
        self._rows, contents = column(spacing=4, margins=(0, 0, 6, 0)), QWidget()
        contents.setLayout(self._rows)
        self._verdict = Pill(look, name="check-verdict")
        self.add = self.button("add-check", _("Add check"), self._submit, "primary")
        body = field(_("What to check"), "check-subject", self.subject), scrolling(contents)
        self.fill(body, self.cancel_button(), self.add, leading=[self._verdict], width_px=720, height_px=620)
        self._show_fields()
        self.subject.setFocus()
        self.subject.currentIndexChanged.connect(self._show_fields)

    def _show_fields(self) -> None:
        values = self._subjects[self.subject.currentIndex()].values(self._world, self.look)
        usual = usual_choice(values)
        clear(self._rows)
        self._fields = {name: CheckRow(self.look, name, value, name in usual) for name, value in values.items()}
        before: QWidget = self.subject
        for name, each in self._fields.items():
            each.tick.clicked.connect(self._try)
            each.edited.connect(partial(self._note_edit, name))
            self._rows.addWidget(each)
            for control in (each.tick, each.editor):
                self.setTabOrder(before, control)
                before = control
        self._rows.addStretch(1)
        if self.isVisible():
            show_added(self._rows)
        self._try()

    def _note_edit(self, name: str) -> None:
        """A check that wanted 4 messages and also the 12 that are there could never pass."""
        other = self._fields.get(_SAME_THING.get(name, ""))
        if other is not None and not other.is_edited:
            other.tick.setChecked(False)
        self._try()

    def _try(self) -> Expect | None:
        """Say beside each field whether it holds. Returns the check, unless it is empty or cannot be read."""
        _, values, mistakes = self.look.gettext, {}, {}
        for name, each in self._fields.items():
            try:
                if each.tick.isChecked():
                    values[name] = each.value()
            except ValueError as error:
                mistakes[name] = str(error)
        expect = self._subjects[self.subject.currentIndex()].expect(values)
        failures = unmet(expect, self._world, None, self.look)
        remarks = {each.name: _("Got: {what}").format(what=found_words(each, self.look)) for each in failures}
        for name, each in self._fields.items():
            each.remark((remarks | mistakes).get(name, ""))
        fails = Badge(_("Fails now, and until the bug is fixed"), "fault", "warning")
        is_whole = bool(values) and not mistakes
        self._verdict.draw((fails if failures else Badge(_("Holds now"), "ok", "check")) if is_whole else None)
        self.add.setEnabled(is_whole)
        return expect if is_whole else None

    def _submit(self) -> None:
        if expect := self._try():
            self.chosen.emit(expect)
            self.accept()
