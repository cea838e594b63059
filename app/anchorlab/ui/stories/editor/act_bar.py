"""The controls for acting a beat out: what cannot be done inside a device's own window."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.story import edits
from anchorlab.scenario.story.acting import HappeningRecorder
from anchorlab.scenario.story.beats import Happening, Story
from anchorlab.sim import actions
from anchorlab.sim.session import Session
from anchorlab.ui.stories.editor.labels import device_label
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.viewmodel.look import Look


class ActBar(QWidget):
    ended = Signal(bool)  # whether to keep what was done

    def __init__(self, look: Look, story: Story, session: Session) -> None:
        super().__init__()
        self.setObjectName("act-bar")
        self._look, self._story, self._session = look, story, session
        self._recorder = HappeningRecorder(session.world)
        _ = look.gettext
        names = {name: device_label(story, name, look) for name in edits.devices(story)}
        self._device = DropDown(look, "act-device", _("Device"), names)
        self._device.chosen.connect(self._show)
        self._buttons = {name: Button(look, f"act-{name}", "") for name in ("continue", "lock", "network", "crash")}
        for name, button in self._buttons.items():
            button.clicked.connect(partial(self._press, name))
        self._count = Label(role="muted", name="act-count")
        cancel, keep = Button(look, "act-cancel", _("Cancel")), Button(look, "act-done", _("Done"), kind="primary")
        cancel.clicked.connect(lambda: self.ended.emit(False))
        keep.clicked.connect(lambda: self.ended.emit(True))
        self.setLayout(
            column(
                row(self._device, *self._buttons.values(), STRETCH, spacing=6), row(self._count, STRETCH, cancel, keep)
            )
        )
        self._unsubscribe = session.subscribe(self._show)
        if not any(surface.client for surface in session.world.surfaces.values()):
            self._press("continue")
        self._show()

    def finish(self) -> list[Happening]:
        self._unsubscribe()
        return self._recorder.finish()

    def _offered(self) -> dict[str, tuple[str, list[actions.Action]]]:
        """Each button's label and actions, for the chosen device as it is now."""
        _, name, world = self._look.gettext, self._device.value, self._session.world
        client = world.surfaces[name].client if name in world.surfaces else None
        latest = self._latest_conversation(name)
        arrive: list[actions.Action] = [] if client else [actions.Launch(name)]
        if client is None or client.conversation != latest.chosen:
            arrive.append(latest)
        is_cut = name in world.links and world.links[name].has(actions.Cut)
        is_locked = client is not None and client.locked
        offered: dict[str, tuple[str, list[actions.Action]]] = {
            "lock": (_("Unlock"), [actions.Unlock(name)]) if is_locked else (_("Lock"), [actions.Lock(name)]),
            "network": (_("Back online"), [actions.Heal(name)]) if is_cut else (_("Go offline"), [actions.Cut(name)]),
            "crash": (_("Crash"), [actions.Crash(name)]),
        }
        usable = {button: (label, does if client else []) for button, (label, does) in offered.items()}
        return {"continue": (_("Continue here"), [] if is_locked else arrive)} | usable

    def _latest_conversation(self, device: str) -> actions.Choose:
        anchors = self._session.world.runtime_store.heads.rows()
        newest = max(anchors, key=lambda row: row.anchor.updated_at, default=None)
        if newest is None:
            first = self._story.first_conversation(device)
            return (
                first
                if self._story.conversations
                else edits.new_conversation(self._story, device, self._look.gettext("New conversation"))
            )
        return actions.Join(device, newest.anchor.conversation_id, newest.anchor.agent_id)

    def _press(self, button: str, _checked: bool = False) -> None:
        with suppress(actions.CannotApply):
            for action in self._offered()[button][1]:
                self._session.act(action)

    def _show(self) -> None:
        for name, (label, does) in self._offered().items():
            self._buttons[name].relabel(label)
            self._buttons[name].setEnabled(bool(does))
        count = len(self._recorder.happenings)
        words = self._look.ngettext(
            "Use the devices. {count} thing recorded.", "Use the devices. {count} things recorded.", count
        )
        self._count.setText(words.format(count=count))
