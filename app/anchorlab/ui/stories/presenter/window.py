"""Presenter mode: the whole lab in one window, for a shared screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from anchorlab.ui.stories.controls import StoryCommand, command_button
from anchorlab.ui.stories.presenter.screen import Screen
from anchorlab.ui.surfaces.window import SurfaceWindow
from anchorlab.ui.theme import apply_look, set_ground
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import Button, clear, column, row, show_added
from anchorlab.viewmodel.stories.layout import HEIGHT, LAB, WIDTH, arrange
from anchorlab.viewmodel.stories.slide import slide_of
from anchorlab.viewmodel.view import Badge

if TYPE_CHECKING:
    from anchorlab.ui.stories.controller import StoryController

_CONTROLS_STAY_MS = 2_500
_Key = Qt.Key


class Presenter(QWidget):
    def __init__(self, story_controller: StoryController) -> None:
        super().__init__()
        self._controller, self._host = story_controller, story_controller.host
        self.setObjectName("presenter")
        self.setMinimumSize(WIDTH * 5 // 8, HEIGHT * 5 // 8)
        self.view = Screen(self._host.look)
        self.view.wants_frame.connect(self.draw)
        self.view.pointer_moved.connect(self._reveal_controls)
        self.setLayout(column(self.view))
        self.controls = QWidget(self)
        set_ground(self.controls, "card")
        self.controls.setLayout(row(spacing=4, margins=(6, 4, 6, 4)))
        self.hint = Pill(self._host.look)
        self._hider = QTimer(self, singleShot=True, interval=_CONTROLS_STAY_MS)
        self._hider.timeout.connect(self._hide_controls)
        self._buttons: dict[str, Button] = {}
        self._commands: list[StoryCommand] = []
        self._story_focus = self._focus = "all"
        self._is_open = False
        self.addActions(self._host.commands.actions)  # the control room's shortcuts sleep while it is out of sight
        self._apply_look()
        self._host.look_changed.connect(self._apply_look)
        self._host.surface_windows.drawn.connect(self.draw)
        story_controller.moved.connect(self.draw)

    @property
    def is_open(self) -> bool:
        return self._is_open

    def open(self) -> None:
        if not self._is_open:
            self._is_open, self._focus = True, self._story_focus
            room = self._host.window.screen().availableGeometry()
            self.resize(QSize(WIDTH, HEIGHT).scaled(room.size() - QSize(8, 40), Qt.AspectRatioMode.KeepAspectRatio))
            self.move(room.topLeft())
            self.draw()
        self.show()
        self.raise_()
        self.activateWindow()
        self.take_keys()
        self._reveal_controls()

    def hold(self, window: SurfaceWindow) -> None:
        self.view.hold(window.name, window)

    def leave(self) -> None:
        """The caller puts the windows somewhere else."""
        self._is_open = False
        self.view.release()
        self.hide()

    def take_keys(self) -> None:
        self.view.take_keys()
        self.view.setFocus()

    def draw(self) -> None:
        if not self._is_open:
            return
        story_controller, host = self._controller, self._host
        cue = story_controller.cue
        if cue.focus != self._story_focus:
            self._story_focus = self._focus = cue.focus
        if not self.view.holds(host.window):
            # Its dialogs stay real windows, or they would be hidden whenever it is.
            host.window.setWindowFlag(Qt.WindowType.BypassGraphicsProxyWidget)
            self.view.hold(LAB, host.window)
        slots = self.view.move_towards(arrange(list(host.surface_windows.windows), self._focus))
        title = story_controller.title or (host.look.brand and host.look.brand.name) or "Anchor Lab"
        self.view.draw(
            slide_of(host.surface_windows.session.world, host.look, slots, title, cue, story_controller.scenes)
        )
        self._draw_controls()

    def _draw_controls(self) -> None:
        story_controller, _ = self._controller, self._host.look.gettext
        is_lent = self.view.has_lent_keys and story_controller.playback is not None
        hint = Badge(_("Esc gives the keys back to the story"), "muted", "edit") if is_lent else story_controller.hint()
        if hint != self.hint.badge:
            self.hint.draw(hint)
            self._place_overlays()
        pause, is_paused = self._buttons["pause-story"], self._host.session.paused
        if pause.accessibleName() != (label := _("Play") if is_paused else _("Pause")):
            pause.relabel(label, "play" if is_paused else "pause")
        self._buttons["wait-at-captions"].setChecked(story_controller.waits_at_captions)
        self._buttons["show-lab"].setChecked(self._focus == LAB)

    def _apply_look(self) -> None:
        story_controller, look = self._controller, self._host.look
        _ = look.gettext
        self.setWindowTitle(f"{_('Presenter')} · Anchor Lab")
        apply_look(self, look)
        self.view.set_look(look)
        self.view.setAccessibleName(_("Presenter"))
        self.hint.deleteLater()
        self.hint = Pill(look, name="hint")
        self.hint.setParent(self)
        back, on = (_Key.Key_Left, _Key.Key_PageUp), (_Key.Key_Space, _Key.Key_Right, _Key.Key_PageDown)
        self._commands = [
            StoryCommand("go-back", _("Go back"), "chevron-left", story_controller.go_back, back, "←"),
            StoryCommand("pause-story", _("Pause"), "pause", self._pause, (_Key.Key_P,), "P"),
            StoryCommand("go-on", _("Go on"), "chevron-right", story_controller.go_on, on, _("Space")),
            StoryCommand(
                "wait-at-captions", _("Wait at captions"), "flag", story_controller.toggle_waiting, (_Key.Key_W,), "W"
            ),
            StoryCommand("show-lab", _("Control room"), "eye", self._toggle_lab, (_Key.Key_L,), "L"),
            StoryCommand("browse", _("Stories"), "list", story_controller.browse, (_Key.Key_S,), "S"),
            StoryCommand("show-steps", _("Steps"), "edit", story_controller.show_steps, (_Key.Key_T,), "T"),
            StoryCommand("export", _("Export"), "save", story_controller.export, (_Key.Key_E,), "E"),
            StoryCommand("full-screen", _("Full screen"), "float", self._toggle_full_screen, (_Key.Key_F,), "F"),
            StoryCommand("leave", _("Leave presenter mode"), "close", self.close, (_Key.Key_Escape,), "Esc"),
        ]
        wordless = ("go-back", "pause-story", "go-on", "full-screen", "leave")
        self._buttons = {
            command.name: command_button(look, command, "quiet", icon_only=command.name in wordless)
            for command in self._commands
        }
        layout = self.controls.layout()
        assert layout is not None
        clear(layout)
        for name, button in self._buttons.items():
            button.setCheckable(name in ("wait-at-captions", "show-lab"))
            layout.addWidget(button)
        show_added(layout)
        self._place_overlays()
        self.draw()

    def _pause(self) -> None:
        self._host.toggle_pause()
        self.draw()

    def _toggle_lab(self) -> None:
        self._focus = LAB if self._focus != LAB else "all" if self._story_focus == LAB else self._story_focus
        self.draw()

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _reveal_controls(self) -> None:
        self.controls.show()
        self._hider.start()

    def _hide_controls(self) -> None:
        """The audience sees them only while the presenter reaches for them."""
        if self.controls.underMouse() or any(button.hasFocus() for button in self._buttons.values()):
            self._hider.start()
        else:
            self.controls.hide()

    def _place_overlays(self) -> None:
        self.controls.adjustSize()
        self.controls.move((self.width() - self.controls.width()) // 2, 8)
        self.hint.resize(self.hint.sizeHint().boundedTo(QSize(self.width() - 24, 40)))
        self.hint.move(self.width() - self.hint.width() - 12, self.height() - self.hint.height() - 6)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_overlays()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        if event.key() == _Key.Key_Escape and self.isFullScreen():
            self._toggle_full_screen()
        elif command := next((command for command in self._commands if is_plain and event.key() in command.keys), None):
            command.run()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self._controller.leave_presenter()
