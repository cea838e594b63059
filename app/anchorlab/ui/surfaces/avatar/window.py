"""The avatar surface."""

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from anchorlab.sim.session import Session
from anchorlab.ui.surfaces.avatar.caption import Caption
from anchorlab.ui.surfaces.avatar.card import Card
from anchorlab.ui.surfaces.avatar.figure import Figure
from anchorlab.ui.surfaces.avatar.voice import Speaker
from anchorlab.ui.surfaces.chat.header import toggle
from anchorlab.ui.surfaces.chat.shell import ConversationWindow
from anchorlab.ui.widgets.badge import Emblem, Pill
from anchorlab.ui.widgets.basic import STRETCH, column, restyle, row
from anchorlab.viewmodel.avatar.pose import pose_at
from anchorlab.viewmodel.avatar.scene import Exchange, exchange_of, moment_at
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import MessageView, SurfaceView

_GREETER_PX, _MIN_HEIGHT_PX = 180, 420
_FLOATING = Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint


def _replace_emblem(picker: QWidget) -> Figure:
    """The character welcomes a newcomer where the other surfaces show an icon."""
    greeter, emblem = Figure(), picker.findChild(Emblem)
    holder = emblem.parentWidget() if emblem else None
    layout = holder.layout() if holder else None
    assert emblem is not None and layout is not None
    greeter.setFixedHeight(_GREETER_PX)
    layout.replaceWidget(emblem, greeter)
    emblem.hide()
    greeter.show()
    return greeter


class AvatarWindow(ConversationWindow):
    def __init__(self, name: str, session: Session, look: Look) -> None:
        self.floating = False
        self._greeter: Figure | None = None
        self.scene = QWidget()
        super().__init__(name, session, look, scene=self.scene)
        self.figure, self.caption, self.card = Figure(), Caption(look), Card(self._context)
        self._status = Pill(look, name="activity")
        self._speaker = Speaker(name, look)
        self._float = toggle(look, "float", look.gettext("Float above other windows"), "float")
        self._exchange = Exchange("", None)
        self.speaking = False
        self.figure.setLayout(
            row(STRETCH, column(self._speaker.button, self._float, STRETCH, spacing=2), margins=(0, 4, 3, 0))
        )
        status = row(STRETCH, self._status, STRETCH)
        note = row(STRETCH, self._speaker.note, STRETCH)
        caption = row(self.caption, margins=(12, 0, 12, 0))
        self.scene.setLayout(column(self.figure, status, note, caption, self.card, spacing=5, margins=(12, 2, 12, 4)))
        self.setMinimumHeight(_MIN_HEIGHT_PX)
        self._float.toggled.connect(self._set_floating)
        self.figure.grasped.connect(self._drag)

    def draw(self, view: SurfaceView, now_ms: int) -> None:
        is_new = view is not self.view
        if is_new:
            self._exchange = exchange_of(view)
        super().draw(view, now_ms)
        if is_new:
            self.card.draw(self._exchange.card)
        if self._greeter and self._greeter.isVisible():
            host = next(iter(self.session.world.profiles.values()))
            self._greeter.draw(pose_at(now_ms, "greet", "greet", 0, None), host, now_ms)
        client = self.session.world.surfaces[self.name].client
        assert client is not None
        moment, agent = moment_at(client, view, now_ms, self.look), self._context.agent
        self.speaking = moment.speaking
        self._status.draw(moment.status)
        self.figure.draw(moment.pose, agent, now_ms)
        if moment.utterance:
            self.caption.draw(moment.utterance.text, moment.utterance.word, view.tone)
        else:
            self.caption.draw(self._exchange.caption, None, view.tone)
        self._speaker.follow(moment, agent.voice, self.session)

    def animated(self) -> bool:
        is_in_view = self.figure.isVisible() or (self._greeter is not None and self._greeter.isVisible())
        client = self.session.world.surfaces[self.name].client
        has_speech = self.speaking or (client is not None and client.speech is not None)
        return has_speech or (is_in_view and self.view is not None and not self.view.asleep)

    def show_panel(self, panel: str) -> None:
        super().show_panel(panel)
        self.session.changed()  # frames stop while the character is out of view

    def dispose(self, *, crashed: bool) -> None:
        self._speaker.hush()

    def _draw_attention(self, urgent: MessageView | None) -> None:
        card = None if self.scene.isHidden() else self._exchange.card
        super()._draw_attention(None if urgent and card and urgent.id == card.id else urgent)
        # The strip takes the place of what has least to say, so that the character keeps its size.
        kind = urgent.kind if urgent else ""
        self.caption.setHidden(kind == "ending")
        self.card.setHidden(kind == "refused" and not (card and card.kind == "streaming"))

    def _draw_pages(self, view: SurfaceView) -> None:
        super()._draw_pages(view)
        self._draw_chrome()
        if self.picker and self._greeter is None:
            self._greeter = _replace_emblem(self.picker)

    # Floating

    def _draw_chrome(self) -> None:
        self.header.setHidden(self.floating and not self.scene.isHidden())
        self._float.setVisible(self.isWindow())
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ParentChange and self.view:
            self._float.setChecked(self.floating and self.isWindow())
            self._draw_chrome()
        elif event.type() == QEvent.Type.WindowStateChange:
            self.session.changed()
        return super().event(event)

    def _set_floating(self, floating: bool) -> None:
        self.floating, place, was_visible = floating, self.geometry(), self.isVisible()
        restyle(self, "ground", "" if floating else "panel")
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground, floating)
        self.setAttribute(Qt.WidgetAttribute.WA_NoSystemBackground, floating)
        if self.isWindow():
            self.hide()
            self.destroy()  # a native window's pixel format is fixed when it is made
            self.setWindowFlags(self.windowFlags() | _FLOATING if floating else self.windowFlags() & ~_FLOATING)
            self.setGeometry(place)
            self.setVisible(was_visible)
        self._draw_chrome()

    def _drag(self) -> None:
        if self.floating:
            self.windowHandle().startSystemMove()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Afloat, only the words and the buttons keep a ground under them."""
        if not self.floating:
            return
        top_px = 0 if self.scene.isHidden() else self._status.mapTo(self, self._status.rect().center()).y()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(self.look.tokens.line))
            painter.setBrush(QColor(self.look.tokens.panel))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, top_px + 0.5, -0.5, -0.5), 20, 20)
            if not self.scene.isHidden():
                buttons = self._float.geometry().united(self._speaker.button.geometry()).adjusted(-2, -2, 2, 2)
                painter.drawRoundedRect(QRectF(buttons.translated(self.figure.mapTo(self, QPoint()))), 11, 11)
