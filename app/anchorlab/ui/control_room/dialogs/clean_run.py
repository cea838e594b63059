"""Choosing the flaws, the busy policy and the seed of a clean run."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from anchorlab.sim.flaws import FLAWS
from anchorlab.sim.setup import Setup
from anchorlab.ui.widgets.basic import STRETCH, Label, column, row
from anchorlab.ui.widgets.check_box import CheckBox
from anchorlab.ui.widgets.dialog import Dialog, field, number_box, spaced_grid
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.ui.widgets.panes import scrolling
from anchorlab.viewmodel.control_room.labels import flaw_words
from anchorlab.viewmodel.look import Look


class CleanRunDialog(Dialog):
    def __init__(self, look: Look, parent: QWidget, setup: Setup, start: Callable[[Setup], object]) -> None:
        _ = look.gettext
        about = _("An empty world in memory. Your saved conversations stay as they are.")
        super().__init__(look, parent, "clean-run-dialog", _("New clean run"), about)
        self._setup, self._start = setup, start
        policies = {"queue": _("Queue it"), "reject": _("Reject it"), "interrupt": _("Interrupt the reply")}
        self._busy = DropDown(look, "busy", _("A message sent during a reply"), policies)
        self._busy.show_value(setup.busy)
        self._seed = number_box(0, 2**31 - 1)
        self._seed.setValue(setup.seed)
        self._flaws = {name: CheckBox(look, name, name, name in setup.flaws) for name in FLAWS}
        grid = spaced_grid(10, 0)
        for index, (name, box) in enumerate(self._flaws.items()):
            grid.addWidget(box, index, 0)
            grid.addWidget(Label(flaw_words(look)[name], "muted"), index, 1)
            grid.addWidget(Label(_("breaks {name}").format(name=FLAWS[name].breaks), "small"), index, 2)
        grid.setColumnStretch(1, 1)
        options = row(
            field(_("A message sent during a reply"), "busy", self._busy),
            field(_("Seed"), "seed", self._seed),
            STRETCH,
            spacing=14,
        )
        grid.setContentsMargins(0, 0, 8, 0)
        listed = QWidget()
        listed.setLayout(column(grid, STRETCH))
        heading = Label(_("Flaws: wrong designs, to see the invariants catch them"), "small")
        flaws = column(heading, scrolling(listed), spacing=6)
        self.fill(
            [options, flaws],
            self.cancel_button(),
            self.button("start", _("Start"), self._submit, "primary"),
            width_px=760,
            height_px=690,
        )

    def _submit(self) -> None:
        flaws = tuple(name for name, box in self._flaws.items() if box.isChecked())
        self.accept()
        self._start(replace(self._setup, seed=self._seed.value(), busy=self._busy.value, flaws=flaws))
