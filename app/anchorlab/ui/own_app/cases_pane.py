"""The scorecard in the lab: the cases as they finish, and the finding of the chosen one."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton, QWidget

from anchorlab.own_app.cases import AppCase
from anchorlab.own_app.results import CaseResult, Picture
from anchorlab.own_app.scorecard import TONES
from anchorlab.ui.own_app.timeline import AppTimeline
from anchorlab.ui.own_app.words import verdict_badge
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, clear, column, row, rule
from anchorlab.ui.widgets.panes import scrolling
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge

_PICTURE_SIZE = (304, 190)


class _Picture(QWidget):
    def __init__(self, picture: Picture, outline: str) -> None:
        super().__init__()
        self._image, self._outline = QImage.fromData(picture.png), outline
        self.setAccessibleName(picture.caption)
        self.setFixedHeight(_PICTURE_SIZE[1])
        self.setMaximumWidth(_PICTURE_SIZE[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio, modes = (
            self.devicePixelRatio(),
            (Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation),
        )
        image = self._image.scaled(self.size() * ratio, *modes)
        box, frame = QRectF(1, 1, image.width() / ratio - 2, image.height() / ratio - 2), QPainterPath()
        frame.addRoundedRect(box, 9, 9)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(frame)
            painter.drawImage(box, image)
            painter.setClipping(False)
            painter.strokePath(frame, QPen(QColor(self._outline), 2))


class CasesPane(QWidget):
    replay_asked = Signal(object)  # the case

    def __init__(self, look: Look, cases: Sequence[AppCase]) -> None:
        super().__init__()
        self._look, self._chosen = look, cases[0]
        self._results: Mapping[str, CaseResult] = {}
        self._drawn: object = None
        self._pills = {case.id: Pill(look, name=f"verdict-{case.id}") for case in cases}
        listing = column(spacing=1, margins=(10, 4, 10, 10))
        for group, members in groupby(cases, lambda case: case.group):
            listing.addLayout(row(Label(group.upper(), "heading"), margins=(12, 9, 0, 2)))
            for case in members:
                listing.addWidget(self._row(case))
        listing.addStretch(1)
        side, detail = QWidget(), QWidget()
        side.setLayout(listing)
        self._detail = column(spacing=10, margins=(26, 20, 26, 20))
        detail.setLayout(self._detail)
        side_area = scrolling(side)
        side_area.setFixedWidth(380)
        self.setLayout(row(side_area, rule(upright=True), scrolling(detail), spacing=0))

    def draw(self, results: Mapping[str, CaseResult], *, is_running: bool, may_replay: bool) -> None:
        waiting = Badge(self._look.gettext("running"), "muted", "clock") if is_running else None
        for name, pill in self._pills.items():
            pill.draw(verdict_badge(results[name].run.verdict, self._look) if name in results else waiting)
        result = results.get(self._chosen.id)
        if (drawn := (self._chosen.id, id(result), may_replay)) != self._drawn:
            self._drawn = drawn
            self._draw_detail(self._chosen, result, may_replay)

    def _row(self, case: AppCase) -> QPushButton:
        button = Button(self._look, f"case-{case.id}", "", kind="quiet")
        button.setAccessibleName(case.title)
        button.setCheckable(True)
        button.setAutoExclusive(True)
        button.setChecked(case is self._chosen)
        button.setFixedHeight(32)
        button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        button.setStyleSheet(f"QPushButton:checked {{ background: {self._look.tokens.control}; }}")
        self._pills[case.id].setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        button.setLayout(row(Label(case.title), STRETCH, self._pills[case.id], margins=(12, 0, 8, 0)))
        button.toggled.connect(partial(self._choose, case))
        return button

    def _choose(self, case: AppCase, is_checked: bool) -> None:
        self._chosen = case if is_checked else self._chosen

    def _draw_detail(self, case: AppCase, result: CaseResult | None, may_replay: bool) -> None:
        look, _, detail = self._look, self._look.gettext, self._detail
        clear(detail)
        replay = Button(look, "replay", _("Replay in the lab"), "play", "primary")
        replay.setEnabled(may_replay)
        replay.clicked.connect(lambda: self.replay_asked.emit(case))
        heading = row(Label(result.run.finding if result else case.title, "headline", wrap=True, name="finding"))
        heading.setStretch(0, 1)
        detail.addLayout(heading)
        detail.addWidget(Label(case.scenario.about, "muted", wrap=True))
        if result is not None:
            steps = "\n".join(f"{number}. {step}" for number, step in enumerate(result.steps, 1))
            copy = Button(look, "copy-steps", _("Copy steps"), "copy")
            copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(f"{result.run.finding}.\n\n{steps}"))
            heading.addWidget(copy)
            self._draw_finding(result)
            detail.addWidget(Label(steps, "muted", wrap=True))
        heading.addWidget(replay)
        detail.addStretch(1)

    def _draw_finding(self, result: CaseResult) -> None:
        look, _, run = self._look, self._look.gettext, result.run
        pictures = row(spacing=14)
        for picture in run.pictures:
            outline = look.tokens.colour(TONES[run.verdict]) if picture is run.pictures[-1] else look.tokens.line
            caption = Label(f"{picture.at_s:.1f} s · {picture.caption}", "small")
            caption.setMaximumWidth(_PICTURE_SIZE[0])
            pictures.addLayout(column(_Picture(picture, outline), caption, spacing=4), 100)
        pictures.addStretch(1)
        self._detail.addLayout(pictures)
        timeline = AppTimeline(look)
        timeline.draw(run.timeline)
        self._detail.addWidget(timeline)
        if advice := run.advice or (result.fix if run.verdict in ("broke", "told") else ""):
            card, title = QWidget(), _("What to try") if run.advice else _("What usually fixes it")
            set_ground(card, "card")
            card.setLayout(column(Label(title, "strong"), Label(advice, "muted", wrap=True), margins=(16, 12, 16, 12)))
            self._detail.addWidget(card)
