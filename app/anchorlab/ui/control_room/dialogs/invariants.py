"""The invariants, with the way to each one's first violation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from anchorlab.sim.invariants.base import Violation
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import Label
from anchorlab.ui.widgets.dialog import Dialog, spaced_grid
from anchorlab.viewmodel.control_room.labels import invariant_rules, violation_words
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import breakable
from anchorlab.viewmodel.view import Badge


class InvariantsDialog(Dialog):
    def __init__(
        self, look: Look, parent: QWidget, violations: list[Violation], jump: Callable[[Violation], object]
    ) -> None:
        _ = look.gettext
        about = _("Checked after every event. The first time one breaks, the run pauses there.")
        super().__init__(look, parent, "invariants-dialog", _("Invariants"), about)
        self._jump = jump
        grid = spaced_grid(12, 7)
        for index, (name, rule) in enumerate(invariant_rules(look).items()):
            first = next((violation for violation in violations if violation.invariant == name), None)
            badge = Badge(name, "fault", "warning") if first else Badge(name, "ok", "check")
            grid.addWidget(Pill(look, badge, name=name), index, 0, Qt.AlignmentFlag.AlignLeft)
            words = Label(breakable(violation_words(first, look)), wrap=True) if first else Label(rule, "muted")
            grid.addWidget(words, index, 1, 1, 1 if first else 2)
            if first:
                grid.addWidget(self.button(f"go-to-{name}", _("Go to it"), partial(self._go, first), "small"), index, 2)
        grid.setColumnStretch(1, 1)
        self.fill([grid], self.button("done", _("Done"), self.accept, "primary"), width_px=660)

    def _go(self, violation: Violation) -> None:
        self.accept()
        self._jump(violation)
