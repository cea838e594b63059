"""Everything that can be done to the chosen node and its link, one click each."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from anchorlab.protocol.names import FRAME_NAMES, REALM_FRAME_NAMES
from anchorlab.sim.world import World
from anchorlab.ui.widgets.basic import Button, Label, row, rule, set_tooltip
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.ui.widgets.menus import add_item
from anchorlab.viewmodel.control_room.faults import FaultOptions, fault_buttons, link_controls, node_controls
from anchorlab.viewmodel.control_room.labels import direction_names, duration_words, node_title
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.verbs import VERBS
from anchorlab.viewmodel.view import Control

_DELAYS_MS = ((2_000, 0), (200, 0), (500, 0), (1_000, 0), (5_000, 0), (12_000, 0), (200, 400), (1_000, 2_000))
_SURFACE_FRAMES = [name for name in FRAME_NAMES if name not in ("append", "replicate", "memory")]


class FaultBar(QWidget):
    pressed = Signal(object)  # the actions
    remote_edit_asked = Signal()
    bar_asked = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        _ = look.gettext
        self._look, self._node = look, ""
        self._own: list[Control] = []
        self._title = Label(role="strong", name="chosen-node")
        delays = {
            (by, jitter): f"{duration_words(by)} ± {duration_words(jitter)}" if jitter else duration_words(by)
            for by, jitter in _DELAYS_MS
        }
        self._direction = DropDown(look, "direction", _("Direction"), direction_names(look), "quiet")
        self._delay = DropDown(look, "delay-by", _("Delay"), delays, "quiet")
        self._frame = DropDown(look, "frame", _("Frame"), {"event": "event"}, "quiet")
        self._count = DropDown(look, "count", _("How many"), {n: f"×{n}" for n in (1, 2, 3, 5, 10, 100)}, "quiet")
        self._buttons: dict[str, Button] = {}
        for verb, words in fault_buttons(look).items():
            self._buttons[verb] = button = Button(look, verb, words.text, words.icon, "small")
            button.clicked.connect(partial(self._press, verb))
            set_tooltip(button, words.tooltip)
        self._edit = Button(look, "edit-remote", _("Edit a fact…"), "edit", "small")
        self._edit.clicked.connect(self.remote_edit_asked)
        self._bar = Button(look, "bar-key", _("Bar a key…"), "barred", "small")
        self._bar.clicked.connect(self.bar_asked)
        of_a_link = [control.id for control in link_controls("realm", FaultOptions(), look)]
        options = {"hold": [self._direction], "delay": [self._delay], "reorder": [self._frame, self._count]}
        parts = (part for verb in of_a_link for part in (self._buttons[verb], *options.get(verb, ())))
        self._link = QWidget()
        self._link.setLayout(row(rule(upright=True), *parts, spacing=5))
        self._title.setMinimumWidth(64)
        of_a_node = (verb for verb in self._buttons if verb not in of_a_link)
        own = (self._buttons[verb] for verb in sorted(of_a_node, key=lambda verb: VERBS[verb].group != "node"))
        self.setLayout(row(self._title, *own, self._edit, self._bar, self._link, spacing=5))

    @property
    def options(self) -> FaultOptions:
        by_ms, jitter_ms = self._delay.value
        return FaultOptions(self._direction.value, by_ms, jitter_ms, self._frame.value, self._count.value)

    def draw(self, world: World, node: str) -> None:
        own = node_controls(world, node, self._look)
        if node in world.links:
            self._buttons["heal"].setEnabled(bool(world.links[node].faults))
        if (node, own) == (self._node, self._own):
            return
        self._node, self._own = node, own
        self._frame.set_options({name: name for name in (REALM_FRAME_NAMES if node == "realm" else _SURFACE_FRAMES)})
        self._title.setText(node_title(node, self._look))
        offered = {control.id for control in self._controls()}
        for verb, button in self._buttons.items():
            button.setVisible(verb in offered)
        self._link.setVisible(node != "runtime")
        for button in (self._edit, self._bar):
            button.setVisible(node == "realm")

    def fill(self, menu: QMenu) -> None:
        for control in self._controls():
            if control.id == "heal":
                menu.addSeparator()
            add_item(menu, control.id, control.label, partial(self.pressed.emit, control.actions))
        if self._node == "realm":
            menu.addSeparator()
            for button in (self._edit, self._bar):
                add_item(menu, button.objectName(), button.accessibleName(), button.click)

    def _controls(self) -> list[Control]:
        return [*self._own, *link_controls(self._node, self.options, self._look)]

    def _press(self, verb: str) -> None:
        self.pressed.emit(next(control.actions for control in self._controls() if control.id == verb))
