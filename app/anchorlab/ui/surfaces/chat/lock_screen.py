"""The lock screen: the time, and a notification for each open question or unread reply."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QSizePolicy, QWidget

from anchorlab.agents.profile import AgentProfile
from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.wrapped_text import WrappedText
from anchorlab.ui.theme import apply_look
from anchorlab.ui.widgets.basic import STRETCH, Label, clear, column, discard, row, show_added
from anchorlab.ui.widgets.pictures import paint_portrait, picture
from anchorlab.viewmodel.surface_labels import dotted, labels
from anchorlab.viewmodel.view import LockView, NotificationView

COLUMN_MAX_PX = 400
PORTRAIT_PX = 22
# From 64 px Qt draws text as outlines, whose pixels depend on what the process drew before.
_STYLE = """#lock-date { font-size: 15px; font-weight: 600; color: white; }
#lock-time { font-size: 60px; font-weight: 600; color: white; }
#no-notifications { font-size: 13px; color: white; }
QPushButton { padding: 8px 12px; }
#unlock { background: rgba(16, 20, 43, 170); border-radius: 16px; padding: 8px 18px; }
#unlock:hover { background: rgba(16, 20, 43, 220); }"""


class Notification(QAbstractButton):
    """One notification. Pressing it unlocks the surface and opens its conversation."""

    def __init__(self, context: RowContext, shown: NotificationView, agent: AgentProfile) -> None:
        super().__init__()
        look = context.look
        self._look, self._agent = look, agent
        self.setObjectName(shown.open.id)
        self.setAccessibleName(dotted(shown.sender, shown.title, shown.text))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.clicked.connect(partial(context.press, shown.open))
        title = Label(shown.title, "small")
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        heading = row(
            Label(shown.sender, "strong"), title, Label(shown.when, "small"), margins=(PORTRAIT_PX + 8, 0, 0, 0)
        )
        heading.setStretchFactor(title, 1)
        heading.addStrut(PORTRAIT_PX)
        text = WrappedText(look, shown.text, name="notification-text", lines=4)
        layout = column(heading, text, spacing=7, margins=(13, 12, 13, 13))
        if shown.controls:
            layout.addSpacing(2)
            layout.addLayout(row(*context.answer_buttons(shown.controls)))
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        ground = QColor(self._look.tokens.panel)
        ground.setAlpha(238)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(self._look.tokens.text if self.hasFocus() else "transparent"))
            painter.setBrush(ground)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 17, 17)
            paint_portrait(painter, QRectF(13, 12, PORTRAIT_PX, PORTRAIT_PX), self._agent, self._look)


class LockScreen(QWidget):
    """Shows the time and the notifications. It is dark in either theme, as its wallpaper is."""

    def __init__(self, context: RowContext, agent_of: Callable[[str], AgentProfile]) -> None:
        super().__init__()
        self._context, self._agent_of = (
            replace(context, look=replace(context.look, theme="dark"), inert=False),
            agent_of,
        )
        self._view: LockView | None = None
        self._cards: dict[NotificationView, Notification] = {}
        self.setObjectName("lock-screen")
        apply_look(self, self._context.look)
        self.setStyleSheet(self.styleSheet() + _STYLE)
        self._date, self._time = Label(name="lock-date"), Label(name="lock-time")
        self._empty = Label(name="no-notifications")
        for label in (self._date, self._time, self._empty):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack, self._foot = column(), row()
        contents = QWidget()
        contents.setObjectName("contents")
        contents.setLayout(column(self._empty, self._stack, STRETCH, spacing=0))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setMaximumWidth(COLUMN_MAX_PX)
        scroller.setAccessibleName(labels(context.look)["notifications"])
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(contents)
        contents.setAutoFillBackground(False)
        scroller.viewport().setAutoFillBackground(False)
        middle = row(scroller, margins=(0, 14, 0, 10))
        layout = column(
            self._date, self._time, middle, row(STRETCH, self._foot, STRETCH), spacing=0, margins=(12, 34, 12, 16)
        )
        layout.setStretchFactor(middle, 1)
        self.setLayout(layout)

    def draw(self, view: LockView) -> None:
        last, self._view = self._view, view
        self._date.setText(view.date)
        self._time.setText(view.time)
        self._empty.setText(view.empty)
        self._empty.setVisible(not view.notifications)
        if last is None or view.unlock != last.unlock:
            clear(self._foot)
            unlock = self._context.button(view.unlock)
            self._foot.addWidget(unlock)
            self.setFocusProxy(unlock)
            show_added(self._foot)
        if last is None or view.notifications != last.notifications:
            self._draw_notifications(view.notifications)

    def _draw_notifications(self, notifications: tuple[NotificationView, ...]) -> None:
        known, self._cards = self._cards, {}
        while self._stack.takeAt(0):
            pass
        for shown in notifications:
            agent = self._agent_of(shown.agent)
            self._cards[shown] = known.pop(shown) if shown in known else Notification(self._context, shown, agent)
            self._stack.addWidget(self._cards[shown])
        show_added(self._stack)
        for card in known.values():
            discard(card)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, area = self._context.look, QRectF(self.rect())
        sky = QLinearGradient(area.topLeft(), area.bottomLeft())
        sky.setStops(list(zip((0.0, 0.55, 1.0), map(QColor, look.wallpaper), strict=True)))
        with QPainter(self) as painter:
            painter.fillRect(area, sky)
            if look.brand and look.brand.backdrop_picture:
                pixmap = picture(look.brand.backdrop_picture, self.width(), self.height(), cover=True)
                spare = pixmap.deviceIndependentSize() - area.size()
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.setOpacity(0.45)  # the time must stay legible on any picture
                painter.drawPixmap(QPointF(-spare.width() / 2, -spare.height() / 2), pixmap)
