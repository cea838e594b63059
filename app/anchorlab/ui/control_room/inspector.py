"""The frame behind whatever is picked on the timeline."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from anchorlab.sim.invariants.base import Violation
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column
from anchorlab.ui.widgets.dialog import named
from anchorlab.ui.widgets.panes import panel_header
from anchorlab.viewmodel.control_room.event_log import Mark, Span
from anchorlab.viewmodel.control_room.labels import frame_text, summary
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import CODE_FAMILIES
from anchorlab.viewmodel.truncation import breakable


class Inspector(QWidget):
    rewind_asked = Signal()
    dismissed = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        _ = look.gettext
        self._look = look
        rewind = Button(look, "rewind-to-here", _("Rewind to here"), "rewind", "small")
        rewind.clicked.connect(self.rewind_asked)
        close = Button(look, "close-frame", _("Back to memory"), "close", "quiet", icon_only=True)
        close.clicked.connect(self.dismissed)
        self._summary = Label(wrap=True, name="frame-summary")
        self._frame = named(QPlainTextEdit(readOnly=True), "frame-text", _("Frame"))
        self._frame.setTabChangesFocus(True)
        families = ", ".join(f'"{family}"' for family in CODE_FAMILIES)
        self._frame.setStyleSheet(f"QPlainTextEdit {{ font-family: {families}; font-size: 12px; }}")
        body = column(self._summary, self._frame, spacing=6, margins=(14, 0, 14, 10))
        self.setLayout(column(panel_header(_("Frame"), STRETCH, rewind, close), body, spacing=0))

    def draw(self, picked: Mark | Span, cause: Mark | Span) -> None:
        tone = "fault" if isinstance(picked.item, Violation) else "text"
        self._summary.setStyleSheet(f"font-size: 13px; color: {self._look.tokens.colour(tone)};")
        self._summary.setText(breakable(summary(picked, self._look)))
        self._frame.setPlainText(frame_text(cause))
