"""Choosing what a new story begins as."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QWidget

from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.ui.stories.posters import Posters, paint_poster
from anchorlab.ui.theme import font, paint_icon
from anchorlab.ui.widgets.dialog import Dialog, named, spaced_grid
from anchorlab.viewmodel.look import Look

_WIDTH_PX, _PICTURE_PX, _WORDS_PX = 320, 171, 66


class _Choice(QAbstractButton):
    def __init__(self, look: Look, name: str, title: str, about: str, is_blank: bool = False) -> None:
        super().__init__()
        named(self, name, title)
        self._look, self._about, self._is_blank = look, about, is_blank
        self._poster: QImage | None = None
        self.setAccessibleDescription(about)
        self.setFixedSize(_WIDTH_PX, _PICTURE_PX + _WORDS_PX + 8)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_poster(self, poster: QImage) -> None:
        self._poster = poster
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, tokens = self._look, self._look.tokens
        picture = QRectF(8, 8, _WIDTH_PX - 16, _PICTURE_PX)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(tokens.colour("accent") if self.hasFocus() else tokens.line)))
            painter.setBrush(QColor(tokens.control if self.underMouse() else tokens.raised))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 12, 12)
            paint_poster(painter, picture, self._poster, look)
            if self._is_blank:
                paint_icon(
                    painter, "plus", tokens.colour("accent"), picture.center().x() - 18, picture.center().y() - 18, 36
                )
            words = QRectF(12, picture.bottom() + 7, _WIDTH_PX - 24, 20)
            painter.setFont(font(look, 14, bold=True))
            painter.setPen(QColor(tokens.text))
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self.accessibleName())
            painter.setFont(font(look, 12))
            painter.setPen(QColor(tokens.colour("muted")))
            painter.drawText(words.adjusted(0, 21, 0, 36), Qt.TextFlag.TextWordWrap, self._about)


class NewStoryDialog(Dialog):
    def __init__(self, look: Look, parent: QWidget, begin: Callable[[Path | None], object]) -> None:
        """`begin` is given a template, or None for a blank story."""
        _ = look.gettext
        super().__init__(look, parent, "new-story", _("New story"))
        self._begin, self._posters = begin, Posters(look, self)
        blank = _Choice(look, "blank", _("Blank"), _("A title card, and the rest is yours."), is_blank=True)
        blank.clicked.connect(partial(self._choose, None))
        choices = [blank]
        for path in stories_in(f"templates/{look.locale}"):
            scenario = read_scenario(path)
            choices.append(choice := _Choice(look, path.stem, scenario.title, scenario.about))
            choice.clicked.connect(partial(self._choose, path))
            self._posters.request(path, scenario, choice.show_poster)
        grid = spaced_grid(14, 14)
        for at, choice in enumerate(choices):
            grid.addWidget(choice, at // 2, at % 2)
        self.fill([grid], self.cancel_button(), width_px=2 * _WIDTH_PX + 58)
        self.finished.connect(self._posters.close)
        blank.setFocus()

    def _choose(self, template: Path | None, _checked: bool = False) -> None:
        self.accept()
        self._begin(template)
