"""Arming a trigger: "pause at the next [event]", or "do [fault] after [N] [events]"."""

from functools import partial

from PySide6.QtWidgets import QWidget

from anchorlab.protocol.names import FRAME_NAMES
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.scenario.timetravel.triggers import Trigger
from anchorlab.sim.actions import Action
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, row
from anchorlab.ui.widgets.dialog import Dialog, field, number_box
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.viewmodel.control_room.faults import FaultOptions, link_controls, node_controls
from anchorlab.viewmodel.control_room.labels import action_words, node_title
from anchorlab.viewmodel.control_room.map import surface_names
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge


def trigger_words(trigger: Trigger, look: Look) -> str:
    _ = look.gettext
    what = action_words(trigger.action, look) if trigger.action else _("Pause")
    return _("{what}, after {count} × {frame}").format(what=what, count=trigger.count, frame=trigger.frame)


class TriggerDialog(Dialog):
    def __init__(self, look: Look, parent: QWidget, run: LiveRun, node: str, options: FaultOptions) -> None:
        _ = look.gettext
        about = _("Nobody can click inside 15 ms. A trigger acts at the very event, once.")
        super().__init__(look, parent, "trigger-dialog", _("Set a trigger"), about)
        self._run, self._options = run, options
        self._faults: dict[str, Action] = {}
        nodes = (*surface_names(run.session.world), "runtime", "realm")
        self._node = DropDown(look, "on", _("On"), {name: node_title(name, look) for name in nodes})
        self._node.show_value(node)
        self._what = DropDown(look, "do", _("Do"), {"pause": _("Pause")})
        self._count = number_box(1, 1_000_000)
        self._frame = DropDown(look, "at", _("Event or frame"), {name: name for name in FRAME_NAMES})
        self._frame.show_value("turn.text_delta")
        for drop_down in (self._node, self._what):
            drop_down.chosen.connect(self._offer_faults)
        self._offer_faults()
        sentence = row(
            field(_("Do"), "do", self._what),
            field(_("On"), "on", self._node),
            field(_("After"), "after", self._count),
            field(_("Event or frame"), "at", self._frame),
        )
        sentence.setStretch(3, 1)
        armed = []
        for trigger in run.triggers.armed:
            disarm = Button(look, "disarm", _("Disarm"), "close", "quiet")
            disarm.clicked.connect(partial(self._disarm, trigger))
            armed.append(row(Pill(look, Badge(trigger_words(trigger, look), "pending", "flag")), STRETCH, disarm))
        arm = self.button("arm", _("Arm"), self._arm, "primary")
        self.fill([sentence, *armed], self.cancel_button(), arm, width_px=620)

    def _offer_faults(self) -> None:
        look, node = self.look, self._node.value
        controls = (*node_controls(self._run.session.world, node, look), *link_controls(node, self._options, look))
        self._faults = {control.id: control.actions[0] for control in controls}
        self._what.set_options({"pause": look.gettext("Pause")} | {control.id: control.label for control in controls})

    def _arm(self) -> None:
        self._run.arm(Trigger(self._frame.value, self._count.value(), self._faults.get(self._what.value)))
        self.accept()

    def _disarm(self, trigger: Trigger) -> None:
        self._run.disarm(trigger)
        self.accept()
