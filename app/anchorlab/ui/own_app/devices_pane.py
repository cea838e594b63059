"""The app's devices, live, over their map, timeline and fault buttons."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from anchorlab.own_app.by_hand import HOLD_AT
from anchorlab.own_app.device import PHONE_SIZE
from anchorlab.own_app.frames import frame_rows, seconds_text
from anchorlab.own_app.run import AppRun
from anchorlab.scenario import app_steps
from anchorlab.scenario.app_steps import SERVER
from anchorlab.sim import actions
from anchorlab.sim.surface_kinds import surface_kind
from anchorlab.ui.control_room.map import MapCanvas
from anchorlab.ui.own_app import words
from anchorlab.ui.own_app.browser import BrowserDevice
from anchorlab.ui.own_app.timeline import AppTimeline
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row, rule, set_tooltip
from anchorlab.ui.widgets.check_box import CheckBox
from anchorlab.ui.widgets.frames_panel import FramesPanel
from anchorlab.ui.widgets.panes import scrolling
from anchorlab.viewmodel.look import Look

_SHOWN_S = 30.0
_MAP_PX, _FRAMES_PX = 470, 680
_DELAY_MS = 2_000
_VERBS = "launch crash reload freeze thaw quit heal cut stall blackhole hold delay throttle flap lose_answer release"


def offered_steps(run: AppRun, node: str) -> list[actions.Action]:
    if node == words.SERVER_NODE:
        return (
            [(app_steps.Crash if run.app.is_server_running else app_steps.Launch)(SERVER)] if run.app.app.start else []
        )
    if node not in run.devices:
        return [app_steps.Release()] if any(each.turn.is_held for each in run.exchanges) else []
    device = run.devices[node]
    on_page: list[actions.Action] = [app_steps.Crash(node), app_steps.Reload(node), actions.Freeze(node)]
    if device.is_crashed or device.is_asleep:
        on_page = [app_steps.Launch(node) if device.is_crashed else actions.Thaw(node)]
    faults = (actions.Cut, app_steps.Stall, actions.Blackhole, actions.Hold, app_steps.Throttle, app_steps.Flap)
    on_link = [actions.Heal(node), *(fault(node) for fault in faults), actions.Delay(node, _DELAY_MS)]
    return [*on_page, actions.Quit(node), *on_link, app_steps.LoseAnswer(node)]


class DevicesPane(QWidget):
    step_asked = Signal(object)
    break_asked = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        _ = look.gettext
        self._look, self.node = look, "desktop"
        self._offered: dict[str, actions.Action] = {}
        self._views: list[QWidget] = []
        self._stage = row(spacing=10, margins=(10, 10, 10, 10))
        stage = QWidget()
        stage.setLayout(self._stage)
        set_ground(stage, "backdrop")
        self._map, self._timeline = MapCanvas(look), AppTimeline(look)
        self._map.node_chosen.connect(partial(setattr, self, "node"))
        self._title, self._note = Label(role="strong", name="chosen-node"), Label(role="muted", name="bar-note")
        self._title.setMinimumWidth(84)
        self._buttons = {verb: self._button(verb) for verb in _VERBS.split()}
        self.holds = CheckBox(look, "hold-replies", _("Hold replies at word {number}").format(number=HOLD_AT), False)
        self._break = Button(look, "break-stream", _("Break the stream"), "bolt", "small")
        self._break.clicked.connect(self.break_asked)
        self.frames, self._left = FramesPanel(look, seconds_text), QStackedWidget()
        self._left.addWidget(scrolling(self._map))
        self._left.addWidget(self.frames)
        self.frames.favour_answers()
        show_frames = Button(look, "show-frames", _("Frames"), "list", "quiet")
        show_frames.setCheckable(True)
        show_frames.toggled.connect(self._show_frames)
        bar, panes = QWidget(), QWidget()
        controls = self._title, self.holds, *self._buttons.values(), self._break, self._note
        bar.setLayout(row(*controls, STRETCH, show_frames, spacing=5, margins=(14, 0, 14, 0)))
        bar.setFixedHeight(42)
        self._show_frames(False)
        panes.setLayout(row(self._left, rule(upright=True), self._timeline, spacing=0, margins=(0, 6, 0, 0)))
        panes.setFixedHeight(214)
        self.setLayout(layout := column(stage, rule(), bar, rule(), panes, spacing=0))
        layout.setStretchFactor(stage, 1)

    def draw(self, run: AppRun, *, is_by_hand: bool) -> None:
        """A run that is not by hand is only watched."""
        _ = self._look.gettext
        self._place_views(run)
        view = words.map_view(run, self._look)
        nodes = {each.name: each.title for each in (*view.surfaces, view.runtime, view.realm)}
        self.node = self.node if self.node in nodes else next(iter(nodes))
        self._map.draw(view, self.node, None)
        now_s = run.timeline.now_s
        self._timeline.draw(run.timeline.entries, (max(0.0, now_s - _SHOWN_S), now_s))
        if self.frames.isVisible():
            self.frames.draw(frame_rows(run.timeline.entries, self._look))
        self._title.setText(nodes[self.node])
        self._offered = {step.verb: step for step in offered_steps(run, self.node)} if is_by_hand else {}
        for verb, button in self._buttons.items():
            button.setVisible(verb in self._offered)
        self._buttons["heal"].setEnabled(self.node in run.devices and bool(run.devices[self.node].faults.active))
        has_model = is_by_hand and self.node == words.MODEL_NODE and not run.app.app.own_model
        self.holds.setVisible(has_model)
        self._break.setVisible(has_model and any(each.turn.is_running for each in run.exchanges))
        notes = {
            words.SERVER_NODE: _("The lab did not start it, so it cannot crash it."),
            words.MODEL_NODE: _("The app keeps its real model, so the lab cannot hold or break it."),
        }
        note = notes.get(self.node, "") if is_by_hand else _("The lab is doing the steps.")
        self._note.setText("" if self._offered or has_model else note)

    def _show_frames(self, is_shown: bool) -> None:
        self._left.setCurrentIndex(int(is_shown))
        self._left.setFixedWidth(_FRAMES_PX if is_shown else _MAP_PX)

    def _place_views(self, run: AppRun) -> None:
        devices = {name: each.page.device for name, each in run.devices.items()}
        views = {name: device.view for name, device in devices.items() if isinstance(device, BrowserDevice)}
        if list(views.values()) == self._views:
            return
        for view in self.findChildren(QWidget, "device"):
            view.setVisible(view in views.values())
        self._views = list(views.values())
        for name, view in views.items():
            if surface_kind(name) == "web":
                view.setFixedWidth(PHONE_SIZE[0])
            self._stage.addWidget(view, 1)
            view.show()

    def _button(self, verb: str) -> Button:
        badge = words.verb_badge(verb, self._look)
        button = Button(self._look, verb, badge.text, badge.icon, "small")
        set_tooltip(button, badge.tooltip)
        button.hide()  # all of them together would make the window too wide
        button.clicked.connect(lambda: self.step_asked.emit(self._offered[verb]))
        return button
