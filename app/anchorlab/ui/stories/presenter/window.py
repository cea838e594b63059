"""Presenter mode: the stage in one window, for a shared screen. It shows the audience no hint and no error."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from anchorlab.ui.stories.controls import StoryCommand, command_button
from anchorlab.ui.stories.presenter.notes import PresenterView
from anchorlab.ui.stories.stage.view import StageView
from anchorlab.ui.surfaces.window import SurfaceWindow
from anchorlab.ui.theme import apply_look, set_ground
from anchorlab.ui.widgets.basic import Button, clear, column, row, show_added
from anchorlab.viewmodel.stories.animator import AT_REST_MS
from anchorlab.viewmodel.stories.cue import Cue
from anchorlab.viewmodel.stories.layout import LAB, WIDE

if TYPE_CHECKING:
    from anchorlab.ui.stories.show import StoryShow

_CONTROLS_STAY_MS = 2_500
_Key = Qt.Key
_WORDLESS = ("go-back", "pause-story", "go-on", "replay-beat", "full-screen", "leave")


class Presenter(QWidget):
    def __init__(self, show: StoryShow) -> None:
        super().__init__()
        self._show, self._host = show, show.host
        self.setObjectName("presenter")
        self.setMinimumSize(800, 450)
        self.is_open = False
        self.view = StageView(self._host.look)
        self.view.wants_frame.connect(self._draw_controls)
        self.view.pointer_moved.connect(self._reveal_controls)
        self.view.card_clicked.connect(self._lift_card)
        self.setLayout(column(self.view))
        self.controls = QWidget(self)
        set_ground(self.controls, "card")
        self.controls.setLayout(row(spacing=2, margins=(6, 4, 6, 4)))
        self.notes = PresenterView(show, self)
        self.commands: dict[str, StoryCommand] = {}
        self._buttons: dict[str, Button] = {}
        self._hider = QTimer(self, singleShot=True, interval=_CONTROLS_STAY_MS)
        self._hider.timeout.connect(self._hide_controls)
        self._story_focus = self._focus = "all"
        self._is_first_frame = True
        self._lifted_card: object = None
        self.addActions(self._host.commands.actions)  # the control room's shortcuts sleep while it is out of sight
        self._apply_look()
        self._host.look_changed.connect(self._apply_look)
        show.moved.connect(self._draw_controls)

    def open(self) -> None:
        if not self.is_open:
            self.is_open, self._is_first_frame, self._focus = True, True, self._story_focus
            screen = self._host.window.screen()
            others = [other for other in screen.virtualSiblings() if other is not screen]
            room = (others[0] if others else screen).availableGeometry()  # a second screen is the audience's
            size = QSize(WIDE.width, WIDE.height)
            self.resize(size.scaled(room.size() - QSize(8, 40), Qt.AspectRatioMode.KeepAspectRatio))
            self.move(room.topLeft())
            self.notes.open(screen)
        self.show()
        self.raise_()
        self.activateWindow()
        self.take_keys()
        self._reveal_controls()

    def hold(self, window: SurfaceWindow) -> None:
        self.view.hold(window.name, window)

    def leave(self) -> None:
        """Leave presenter mode. The caller puts the windows somewhere else."""
        self.is_open = False
        self.view.release()
        self.notes.leave()
        self.hide()

    def take_keys(self) -> None:
        self.view.take_keys()
        self.view.setFocus()

    def draw(self, cue: Cue, elapsed_ms: int) -> bool:
        """Draw the next frame. True if it differs from the last."""
        if not self.is_open:
            return False
        host, staging, before = self._host, self._show.staging, self.view.slide
        if cue.focus != self._story_focus:
            self._story_focus = self._focus = cue.focus
            self._draw_controls()
        if not self.view.holds(host.window):
            # Its dialogs stay real windows, or they would be hidden whenever it is.
            host.window.setWindowFlag(Qt.WindowType.BypassGraphicsProxyWidget)
            self.view.hold(LAB, host.window)
        if self._focus != cue.focus or self._lifted_card == (self._show.playback, cue.beat):
            cue = replace(cue, focus=self._focus, card="")
        if self._is_first_frame:
            self._is_first_frame, elapsed_ms = False, AT_REST_MS
        self.view.draw(staging.slide(cue, self._show.title, elapsed_ms), staging)
        return self.view.slide != before

    def run_key(self, event: QKeyEvent) -> None:
        """Do what a key means to the presenter, in whichever of the two windows it was pressed."""
        is_plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        if event.key() == _Key.Key_Escape and self.isFullScreen():
            self._toggle_full_screen()
        elif is_plain and (command := next((c for c in self.commands.values() if event.key() in c.keys), None)):
            command.run()

    def _draw_controls(self) -> None:
        if not self.is_open:
            return
        _, pause, is_paused = self._host.look.gettext, self._buttons["pause-story"], self._host.session.paused
        if pause.accessibleName() != (label := _("Play") if is_paused else _("Pause")):
            pause.relabel(label, "play" if is_paused else "pause")
        self._buttons["wait-at-captions"].setChecked(self._show.waits_after_beats)
        self._buttons["show-lab"].setChecked(self._focus == LAB)
        self.notes.draw()

    def _list_commands(self) -> list[StoryCommand]:
        show, callbacks, _ = self._show, self._show.callbacks, self._host.look.gettext
        back, on = (_Key.Key_Left, _Key.Key_PageUp), (_Key.Key_Space, _Key.Key_Right, _Key.Key_PageDown)
        return [
            StoryCommand("go-back", _("Go back"), "chevron-left", show.go_back, back, "←"),
            StoryCommand("pause-story", _("Pause"), "pause", self._pause, (_Key.Key_P,), "P"),
            StoryCommand("go-on", _("Go on"), "chevron-right", show.go_on, on, _("Space")),
            StoryCommand("replay-beat", _("Play this beat again"), "retry", self._replay, (_Key.Key_R,), "R"),
            StoryCommand("wait-at-captions", _("Wait after beats"), "flag", show.toggle_waiting, (_Key.Key_W,), "W"),
            StoryCommand("show-notes", _("Notes"), "chat", self.notes.bring_forward, (_Key.Key_N,), "N"),
            StoryCommand("show-lab", _("Control room"), "eye", self._toggle_lab, (_Key.Key_L,), "L"),
            StoryCommand("browse", _("Stories"), "list", callbacks.browse, (_Key.Key_S,), "S"),
            StoryCommand("show-steps", _("Edit"), "edit", callbacks.edit, (_Key.Key_T,), "T"),
            StoryCommand("export", _("Export"), "save", callbacks.export, (_Key.Key_E,), "E"),
            StoryCommand("full-screen", _("Full screen"), "float", self._toggle_full_screen, (_Key.Key_F,), "F"),
            StoryCommand("leave", _("Leave presenter mode"), "close", self.close, (_Key.Key_Escape,), "Esc"),
        ]

    def _apply_look(self) -> None:
        look = self._host.look
        self.setWindowTitle(f"{look.gettext('Presenter')} · {(look.brand and look.brand.name) or 'Anchor Lab'}")
        apply_look(self, look)
        self.view.setAccessibleName(look.gettext("Presenter"))
        self.commands = {command.name: command for command in self._list_commands()}
        self._buttons = {
            name: command_button(look, command, "quiet", icon_only=name in _WORDLESS)
            for name, command in self.commands.items()
        }
        layout = self.controls.layout()
        assert layout is not None
        clear(layout)
        for name, button in self._buttons.items():
            button.setCheckable(name in ("wait-at-captions", "show-lab"))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Space still goes on
            layout.addWidget(button)
        show_added(layout)
        self._place_controls()
        self.notes.build()
        self._draw_controls()
        self._show.wake()

    def _lift_card(self) -> None:
        """Uncover the devices, for questions after the end card."""
        if self.view.slide.devices:
            self._lifted_card = self._show.playback, self._show.cue.beat
            self._show.wake()

    def _pause(self) -> None:
        self._host.toggle_pause()
        self._draw_controls()

    def _replay(self) -> None:
        if self._show.playback is not None:
            self._show.play_from(self._show.playback.player.beat)

    def _toggle_lab(self) -> None:
        self._focus = LAB if self._focus != LAB else "all" if self._story_focus == LAB else self._story_focus
        self._draw_controls()
        self._show.wake()

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _reveal_controls(self) -> None:
        self.controls.show()
        self._hider.start()

    def _hide_controls(self) -> None:
        """Hide the controls. The audience sees them only while the presenter reaches for them."""
        if self.controls.underMouse() or any(button.hasFocus() for button in self._buttons.values()):
            self._hider.start()
        else:
            self.controls.hide()

    def _place_controls(self) -> None:
        self.controls.adjustSize()
        self.controls.move((self.width() - self.controls.width()) // 2, 8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_controls()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.run_key(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self._show.leave_presenter()
