"""Everything that can be done to the chosen node and its link, one click each."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from anchorlab.protocol.names import FRAME_NAMES, REALM_FRAME_NAMES
from anchorlab.sim.world import World
from anchorlab.ui.lab.parts import Chooser, add_item
from anchorlab.ui.widgets.basic import Button, Label, row, rule, set_tooltip
from anchorlab.viewmodel.lab.faults import FaultOptions, link_controls, node_controls
from anchorlab.viewmodel.lab.words import direction_names, duration_words, node_title
from anchorlab.viewmodel.look import Look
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
            (by, jitter): duration_words(by) + f" ± {duration_words(jitter)}" * bool(jitter)
            for by, jitter in _DELAYS_MS
        }
        self._direction = Chooser(look, "direction", _("Direction"), direction_names(look), "quiet")
        self._delay = Chooser(look, "delay-by", _("Delay"), delays, "quiet")
        self._frame = Chooser(look, "frame", _("Frame"), {"event": "event"}, "quiet")
        self._count = Chooser(look, "count", _("How many"), {n: f"×{n}" for n in (1, 2, 3, 5, 10, 100)}, "quiet")
        icons = {"launch": "play", "crash": "bolt", "freeze": "moon", "thaw": "sun"}
        labels = {"launch": _("Launch"), "crash": _("Crash"), "freeze": _("Freeze"), "thaw": _("Thaw")}
        labels |= {control.id: control.label for control in link_controls("realm", FaultOptions(), look)}
        self._buttons = {
            verb: Button(look, verb, label, icons.get(verb, ""), "small") for verb, label in labels.items()
        }
        for verb, button in self._buttons.items():
            button.clicked.connect(partial(self._press, verb))
            set_tooltip(button, _hints(look)[verb])
        self._edit = Button(look, "edit-remote", _("Edit a fact…"), "edit", "small")
        self._edit.clicked.connect(self.remote_edit_asked)
        self._bar = Button(look, "bar-key", _("Bar a key…"), "barred", "small")
        self._bar.clicked.connect(self.bar_asked)
        buttons, self._link = self._buttons, QWidget()
        self._link.setLayout(
            row(
                *(rule(upright=True), buttons["heal"], buttons["cut"], buttons["blackhole"], buttons["hold"]),
                *(self._direction, buttons["delay"], self._delay),
                *(buttons["drop"], buttons["duplicate"], buttons["reorder"], self._frame, self._count),
                spacing=5,
            )
        )
        self._title.setMinimumWidth(64)
        own = (buttons[verb] for verb in icons)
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


def _hints(look: Look) -> dict[str, str]:
    _ = look.gettext
    return {
        "launch": _("Start it again from what it had committed."),
        "crash": _("Destroy it at once. It keeps only what it had committed."),
        "freeze": _("Put it to sleep, like a laptop: no timers, nothing received."),
        "thaw": _("Wake it."),
        "heal": _("Remove all of this link's faults."),
        "cut": _("Close the link so that both ends know."),
        "blackhole": _("Frames vanish, and nobody is told."),
        "hold": _("Frames wait, and arrive in order once the link is healed."),
        "delay": _("Add latency each way."),
        "drop": _("Lose the next matching frames."),
        "duplicate": _("Deliver the next matching frames twice."),
        "reorder": _("Swap each of the next matching frames with the one after it."),
    }
