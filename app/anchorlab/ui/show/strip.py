"""The caption bar, for a story that plays in the four separate windows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from anchorlab.ui.show.controls import Command, command_button
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import Label, row
from anchorlab.viewmodel.show.cue import later_text
from anchorlab.viewmodel.text import one_line

if TYPE_CHECKING:
    from anchorlab.ui.show.theatre import Theatre

_CHARACTERS, _ON_ONE_LINE = 400, 90


class CaptionStrip(QWidget):
    def __init__(self, theatre: Theatre) -> None:
        super().__init__()
        self._theatre, self._look = theatre, theatre.lab.look
        look, _ = self._look, self._look.gettext
        self.setObjectName("caption-strip")
        set_ground(self, "sunken")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.caption = Label(role="headline", wrap=True, name="caption")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.hint = Pill(look, name="hint")
        back = Command("go-back", _("Go back"), "chevron-left", theatre.go_back)
        on = Command("go-on", _("Go on"), "chevron-right", theatre.go_on)
        steps = Command("show-steps", _("Steps"), "edit", theatre.show_steps)
        stop = Command("stop-story", _("Stop the story"), "close", theatre.stop)
        before = command_button(look, back, icon_only=True), command_button(look, on)
        after = command_button(look, steps, "quiet"), command_button(look, stop, "quiet", icon_only=True)
        self.setLayout(row(*before, self.caption, self.hint, *after, margins=(12, 5, 12, 5)))
        theatre.moved.connect(self.draw)
        self.draw()

    def draw(self) -> None:
        cue = self._theatre.cue
        text = later_text(cue.later_ms, self._look) if cue.later_ms else cue.caption or self._theatre.title
        if (text := one_line(text, _CHARACTERS)) != self.caption.text():
            self.caption.setText(text)
            self.caption.setStyleSheet("font-size: 14px" if len(text) > _ON_ONE_LINE else "")
        self.hint.draw(self._theatre.hint(with_keys=False))
