"""Shows an empty or failed state: an icon, a title and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from anchorlab.ui.widgets.badge import Emblem
from anchorlab.ui.widgets.basic import STRETCH, Label, column
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Notice


class NoticeCard(QWidget):
    def __init__(self, look: Look, notice: Notice | None = None) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._notice: Notice | None = None
        self._emblem = Emblem(look)
        self._title, self._body = Label(role="headline"), Label(role="muted", wrap=True)
        for label in (self._title, self._body):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(STRETCH, self._emblem, self._title, self._body, STRETCH, margins=(24, 0, 24, 0)))
        self.draw(notice)

    def draw(self, notice: Notice | None) -> None:
        if notice and notice != self._notice:
            self._notice = notice
            self._emblem.draw(notice.icon, notice.tone)
            self._title.setText(notice.title)
            self._body.setText(notice.body)
