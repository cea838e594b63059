"""The dialog that makes a check of what is on screen."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.checks import Subject, usual_choice
from anchorlab.sim.surface_kinds import kind_of
from anchorlab.sim.world import World
from anchorlab.ui.theme import icon
from anchorlab.ui.widgets.basic import Label, clear, column, row, set_tooltip, show_added
from anchorlab.ui.widgets.check_box import CheckBox
from anchorlab.ui.widgets.dialog import Dialog, field
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.recording.check_fields import field_label, value_text
from anchorlab.viewmodel.surface_labels import dotted, surface_title

_HEIGHT_PX = 540  # for the most fields, so that the buttons stay where they are


def _name(subject: Subject, look: Look) -> str:
    return surface_title(subject.surface, look) if subject.surface else dotted(subject.title, subject.key[0].title())


class CheckDialog(Dialog):
    chosen = Signal(object)  # an Expect

    def __init__(self, look: Look, world: World, subjects: list[Subject], first: str, parent: QWidget) -> None:
        """`first` is the surface to begin with."""
        _ = look.gettext
        about = _("A replay of this run must find what you tick, at this point.")
        super().__init__(look, parent, "check-dialog", _("Add check"), about)
        self._world, self._subjects = world, subjects
        self._ticks: dict[str, CheckBox] = {}
        names = {at: _name(subject, look) for at, subject in enumerate(subjects)}
        self.subject = DropDown(look, "check-subject", _("What to check"), names)
        for at, subject in enumerate(subjects):
            mark = kind_of(subject.surface).icon if subject.surface else "anchor"
            self.subject.setItemIcon(at, icon(mark, look.tokens.colour("accent"), 14, 3))
        self.subject.show_value(next((at for at, other in enumerate(subjects) if other.surface == first), 0))
        self._rows = column(spacing=2)
        self.add = self.button("add-check", _("Add check"), self._submit, "primary")
        body = field(_("What to check"), "check-subject", self.subject), self._rows
        self.fill(body, self.cancel_button(), self.add, width_px=640, height_px=_HEIGHT_PX)
        self._show_fields()
        self.subject.setFocus()
        self.subject.currentIndexChanged.connect(self._show_fields)

    def _show_fields(self) -> None:
        look, values = self.look, self._subjects[self.subject.currentIndex()].values(self._world)
        usual = usual_choice(values)
        clear(self._rows)
        self._ticks = {name: CheckBox(look, f"tick-{name}", field_label(name, look), name in usual) for name in values}
        before: QWidget = self.subject
        for name, tick in self._ticks.items():
            text = value_text(name, values[name], look)
            value = Label(text, "muted", name=f"value-{name}")
            set_tooltip(value, text)
            tick.setFixedWidth(200)
            tick.toggled.connect(self._allow)
            self._rows.addLayout(row(tick, value))
            self.setTabOrder(before, tick)
            before = tick
        self._rows.addStretch(1)
        if self.isVisible():
            show_added(self._rows)
        self._allow()

    def _ticked(self) -> list[str]:
        return [name for name, tick in self._ticks.items() if tick.isChecked()]

    def _allow(self) -> None:
        self.add.setEnabled(bool(self._ticked()))

    def _submit(self) -> None:
        self.chosen.emit(self._subjects[self.subject.currentIndex()].expect(self._world, self._ticked()))
        self.accept()
