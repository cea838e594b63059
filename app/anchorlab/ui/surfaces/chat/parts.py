"""The parts of a message other than text and pictures: cards, questions, tool steps and waveforms."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.pictures import PictureTile
from anchorlab.ui.surfaces.chat.wrapped_text import WrappedText
from anchorlab.ui.theme import font, paint_icon
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, column, row, rule
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import mix
from anchorlab.viewmodel.view import CardView, ToolView, WaveView

CARD_MAX_PX, CARD_RADIUS_PX = 440, 13
CARD_PICTURE_SHARE, CARD_PICTURE_MIN_PX = 0.34, 88
ONE_LINE_ANSWERS_PX = 330  # narrower than this, a question's buttons go under its status
BAR_PX = 5


def _fit_layout(widget: QWidget, width_px: int) -> None:
    """Give a widget that width, and the height that its layout then needs."""
    layout = widget.layout()
    assert layout is not None
    height_px = layout.totalHeightForWidth(width_px) if layout.hasHeightForWidth() else layout.totalSizeHint().height()
    widget.setFixedSize(width_px, height_px)
    layout.activate()


def card_words(look: Look, card: CardView, lines: int | None = None) -> QLayout:
    """The title and the lines. The last of several is usually a price, and stands out."""
    words = column(STRETCH, WrappedText(look, card.title, 15, name="card-title", bold=True, lines=lines), spacing=2)
    for at, line in enumerate(card.lines):
        if 0 < at == len(card.lines) - 1:
            words.addWidget(WrappedText(look, line, 14, bold=True, lines=lines))
        else:
            words.addWidget(WrappedText(look, line, 13, "muted", lines=lines))
    words.addStretch(1)
    return words


def paint_card_ground(widget: QWidget, look: Look, *, waiting: bool) -> None:
    tokens = look.tokens
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(mix(tokens.raised, tokens.colour("pending"), 0.6) if waiting else tokens.line))
        painter.setBrush(QColor(tokens.raised))
        painter.drawRoundedRect(QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5), CARD_RADIUS_PX, CARD_RADIUS_PX)


class CardBox(QWidget):
    """A card, a question with its answers, or a card with the question as its foot."""

    def __init__(self, context: RowContext, card: CardView | None, tool: ToolView | None) -> None:
        super().__init__()
        self._context, self._is_waiting = context, tool is not None and tool.state == "asking"
        self._tile: PictureTile | None = None
        self._answers: QBoxLayout | None = None
        self.setObjectName("card" if card else "question")
        layout = column(spacing=0, margins=(1, 1, 1, 1))
        if card:
            layout.addLayout(self._head(card, has_foot=tool is not None))
        if card and tool:
            layout.addWidget(rule())
        if tool:
            layout.addLayout(self._foot(tool))
        self.setLayout(layout)

    def _head(self, card: CardView, *, has_foot: bool) -> QLayout:
        words = card_words(self._context.look, card)
        words.setContentsMargins(14, 10, 14, 11)
        head = row(spacing=0)
        if card.picture:
            radius_px = CARD_RADIUS_PX - 1
            self._tile = PictureTile(self._context, card.picture, (radius_px, 0, 0, 0 if has_foot else radius_px))
            self._tile.setMinimumHeight(CARD_PICTURE_MIN_PX)
            self._tile.setSizePolicy(self.sizePolicy())
            head.addWidget(self._tile)
        head.addLayout(words, 1)
        return head

    def _foot(self, tool: ToolView) -> QLayout:
        look = self._context.look
        question = WrappedText(look, tool.question, name="open-question" if tool.state == "asking" else "past-question")
        self._answers = row(row(Pill(look, tool.status, name="decision"), STRETCH))
        if tool.controls:
            self._answers.addLayout(row(STRETCH, *self._context.answer_buttons(tool.controls), spacing=7))
        return column(question, self._answers, spacing=8, margins=(13, 9, 11, 10))

    def fit(self, room_px: int) -> None:
        width_px = min(room_px, CARD_MAX_PX)
        if self._tile:
            self._tile.setFixedWidth(round(width_px * CARD_PICTURE_SHARE))
        if self._answers:
            directions = QBoxLayout.Direction
            self._answers.setDirection(
                directions.TopToBottom if width_px < ONE_LINE_ANSWERS_PX else directions.LeftToRight
            )
        _fit_layout(self, width_px)

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_card_ground(self, self._context.look, waiting=self._is_waiting)


class ToolLine(QWidget):
    """What a tool is doing or did, and its result."""

    def __init__(self, look: Look, tool: ToolView, lines: int | None = None) -> None:
        super().__init__()
        self.setObjectName("tool-step")
        self._step = Pill(look, tool.step, name="tool", flat=True)
        line = row(spacing=7, margins=(3, 1, 0, 1))
        line.addWidget(self._step, alignment=Qt.AlignmentFlag.AlignTop)
        if tool.detail:
            line.addWidget(WrappedText(look, tool.detail, 13, "muted", name="tool-result", lines=lines), 1)
        else:
            line.addStretch(1)
        self.setLayout(line)

    def fit(self, room_px: int) -> None:
        _fit_layout(self, room_px)


class Waveform(QWidget):
    def __init__(self, context: RowContext, wave: WaveView) -> None:
        super().__init__()
        self._context, self._wave = context, wave
        self.setObjectName("waveform")
        self.setAccessibleName(context.look.gettext("Said aloud"))

    def painted_texts(self) -> list[str]:
        return [self._wave.length]

    def fit(self, room_px: int) -> None:
        self.resize(min(room_px, 68 + BAR_PX * len(self._wave.levels)), 26)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, middle_px = self._context.look, self.height() / 2 + 1
        colour = look.tokens.colour(self._context.tone)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_icon(painter, "microphone", colour, 6, middle_px - 8, 16)
            painter.setFont(font(look, 12))
            painter.setPen(QColor(look.tokens.text))
            side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect().adjusted(0, 2, -7, 0), side, self._wave.length)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            for at, level in enumerate(self._wave.levels[: (self.width() - 68) // BAR_PX]):
                half_px = 1.5 + level
                painter.drawRoundedRect(QRectF(29 + BAR_PX * at, middle_px - half_px, 3, 2 * half_px), 1.5, 1.5)
