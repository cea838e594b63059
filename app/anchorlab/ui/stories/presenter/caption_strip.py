"""The caption bar, for a story that plays in the four separate windows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from anchorlab.ui.stories.controls import StoryCommand, command_button
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import Label, row
from anchorlab.viewmodel.stories.cue import later_text
from anchorlab.viewmodel.truncation import one_line

if TYPE_CHECKING:
    from anchorlab.ui.stories.show import StoryShow

_CHARACTERS, _ON_ONE_LINE = 400, 90


class CaptionStrip(QWidget):
    def __init__(self, show: StoryShow) -> None:
        super().__init__()
        self._show, self._look = show, show.host.look
        look, _ = self._look, self._look.gettext
        self.setObjectName("caption-strip")
        set_ground(self, "sunken")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.caption = Label(role="headline", wrap=True, name="caption")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.hint = Pill(look, name="hint")
        back = StoryCommand("go-back", _("Go back"), "chevron-left", show.go_back)
        on = StoryCommand("go-on", _("Go on"), "chevron-right", show.go_on)
        steps = StoryCommand("show-steps", _("Edit"), "edit", show.callbacks.edit)
        stop = StoryCommand("stop-story", _("Stop the story"), "close", show.stop)
        before = command_button(look, back, icon_only=True), command_button(look, on)
        after = command_button(look, steps, "quiet"), command_button(look, stop, "quiet", icon_only=True)
        self.setLayout(row(*before, self.caption, self.hint, *after, margins=(12, 5, 12, 5)))
        show.moved.connect(self.draw)
        self.draw()

    def draw(self) -> None:
        cue = self._show.cue
        text = later_text(cue.later_ms, self._look) if cue.later_ms else cue.caption or self._show.title
        if (text := one_line(text, _CHARACTERS)) != self.caption.text():
            self.caption.setText(text)
            self.caption.setStyleSheet("font-size: 14px" if len(text) > _ON_ONE_LINE else "")
        self.hint.draw(self._show.hint(with_keys=False))
