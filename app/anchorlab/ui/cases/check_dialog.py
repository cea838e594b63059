"""The dialog that makes a check of what is on screen."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QWidget

from anchorlab.scenario.checks import Subject, usual_choice
from anchorlab.sim.world import World
from anchorlab.ui.cases.style import Chooser, dress_desk, field
from anchorlab.ui.cases.tick import Tick
from anchorlab.ui.theme import icon
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, clear, column, row, rule, set_tooltip, show_added
from anchorlab.viewmodel.cases.fields import field_label, value_text
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.text import one_line
from anchorlab.viewmodel.wording import dotted, surface_kind, surface_title


class CheckDialog(QDialog):
    chosen = Signal(object)  # an Expect

    def __init__(self, look: Look, world: World, subjects: list[Subject], first: str, parent: QWidget) -> None:
        """`first` is the surface to begin with."""
        super().__init__(parent)
        _ = look.gettext
        self._look, self._world, self._subjects = look, world, subjects
        self._ticks: dict[str, Tick] = {}
        self.setObjectName("check-dialog")
        self.setWindowTitle(_("Add check"))
        dress_desk(self, look)
        self.subject = Chooser(look, "check-subject", _("What to check"))
        for subject in subjects:
            name = (
                surface_title(subject.surface, look)
                if subject.surface
                else dotted(subject.title, subject.key[0].title())
            )
            mark = surface_kind(subject.surface) if subject.surface else "anchor"
            self.subject.addItem(icon(mark, look.tokens.colour("accent"), 14, 3), one_line(name, 60))
        self.subject.setCurrentIndex(next((at for at, other in enumerate(subjects) if other.surface == first), 0))
        self._rows = column(spacing=2)
        self._cancel, self.add = (
            Button(look, "cancel", _("Cancel")),
            Button(look, "add-check", _("Add check"), "check", "primary"),
        )
        about = _("A replay of this run must find what you tick, at this point.")
        self.setLayout(
            column(
                column(Label(_("Add check"), "headline"), Label(about, "muted", wrap=True), spacing=4),
                field(_("What to check"), "check-subject", self.subject),
                self._rows,
                STRETCH,
                rule(),
                row(STRETCH, self._cancel, self.add),
                spacing=12,
                margins=(22, 20, 22, 16),
            )
        )
        self.setFixedWidth(640)
        self.add.setDefault(True)
        self._cancel.clicked.connect(self.reject)
        self.add.clicked.connect(self._submit)
        self.subject.currentIndexChanged.connect(self._show_fields)
        self._show_fields()

    def _show_fields(self) -> None:
        look, values = self._look, self._subjects[self.subject.currentIndex()].values(self._world)
        usual = usual_choice(values)
        clear(self._rows)
        self._ticks = {name: Tick(look, f"tick-{name}", field_label(name, look), name in usual) for name in values}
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
        show_added(self._rows)
        self._allow()

    def _ticked(self) -> list[str]:
        return [name for name, tick in self._ticks.items() if tick.isChecked()]

    def _allow(self) -> None:
        self.add.setEnabled(bool(self._ticked()))

    def _submit(self) -> None:
        self.chosen.emit(self._subjects[self.subject.currentIndex()].expect(self._world, self._ticked()))
        self.accept()
