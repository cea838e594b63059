"""The avatar surface."""

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from anchorlab.sim.session import Session
from anchorlab.ui.surfaces.avatar.caption import Caption
from anchorlab.ui.surfaces.avatar.figure import Figure
from anchorlab.ui.surfaces.avatar.held import held_widget
from anchorlab.ui.surfaces.avatar.strip import FooterStrip, RowStrip, ToolStrip
from anchorlab.ui.surfaces.avatar.voice import Speaker
from anchorlab.ui.surfaces.chat.conversation_window import ConversationWindow
from anchorlab.ui.surfaces.chat.header import toggle
from anchorlab.ui.surfaces.chat.picker import Picker
from anchorlab.ui.widgets.badge import Emblem, Pill
from anchorlab.ui.widgets.basic import STRETCH, column, restyle, row
from anchorlab.viewmodel.avatar.exchange import Exchange, exchange_of
from anchorlab.viewmodel.avatar.pose import pose_at
from anchorlab.viewmodel.avatar.scene import captions, moment_at, shown_status
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import SurfaceView

_GREETER_PX, _MIN_HEIGHT_PX, _SHORT_PX = 150, 330, 480
_QUESTION_LINES = 6
_FLOATING = Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint


class AvatarWindow(ConversationWindow):
    def __init__(self, name: str, session: Session, look: Look) -> None:
        self.floating = self._is_staged = False
        self._greeter: Figure | None = None
        self.scene = QWidget()
        super().__init__(name, session, look, scene=self.scene)
        self.figure, self.caption = Figure(look), Caption(look, size_px=16 if look.audience else 15)
        self._lead_in, self._status = Caption(look, "lead-in", lines=1, size_px=13), Pill(look, name="activity")
        self._row, self._tool = RowStrip(self.context), ToolStrip(self.context)
        self._footer = FooterStrip(self.scene, self.context)
        self._speaker = Speaker(name, look)
        self._float = toggle(look, "float", look.gettext("Float above other windows"), "float")
        self._exchange = Exchange()
        self.speaking = False
        self._corner, self._under_figure = column(STRETCH), row(STRETCH, self._status, STRETCH)
        buttons = column(self._speaker.button, self._float, STRETCH, spacing=2)
        self.figure.setLayout(row(self._corner, STRETCH, buttons, margins=(0, 4, 3, 0)))
        note, footer = (row(STRETCH, part, STRETCH) for part in (self._speaker.note, self._footer))
        lines = column(self._lead_in, self.caption, spacing=0, margins=(12, 0, 12, 0))
        parts = (self.figure, self._under_figure, note, lines, self._row, self._tool, footer)
        self.scene.setLayout(column(*parts, spacing=5, margins=(12, 2, 12, 4)))
        self.setMinimumHeight(_MIN_HEIGHT_PX)
        self._float.toggled.connect(self._set_floating)
        self.figure.grasped.connect(self._drag)

    def draw(self, view: SurfaceView, now_ms: int) -> None:
        if view is not self.view:
            super().draw(view, now_ms)
            self._draw_exchange(exchange_of(view, self.look))
        if self._greeter and self._greeter.isVisible():
            host = next(iter(self.session.world.profiles.values()))
            self._greeter.draw(pose_at(now_ms, "greet", "greet", 0, None), "greet", host, now_ms)
        client = self.session.world.surfaces[self.name].client
        assert client is not None
        moment, agent = moment_at(client, view, now_ms, self.look, self.stage_time), self.context.agent
        self.speaking = moment.speaking
        self._status.draw(shown_status(self._exchange, moment, self.look))
        mouth = self._speaker.mouth if self.look.audible or self.stage_time is None else self.stage_time.mouth
        self.figure.draw(
            moment.pose if mouth is None else moment.pose._replace(mouth_open=mouth), moment.cue, agent, now_ms
        )
        for caption, line in zip((self.caption, self._lead_in), captions(self._exchange, moment), strict=True):
            caption.draw(line, view.tone)
        is_running = self.stage_time.is_running if self.stage_time else self.session.clock_runs
        self._speaker.follow(moment, client.speech, agent.voice, self.session.speed, is_running=is_running)

    def _draw_exchange(self, exchange: Exchange) -> None:
        last, self._exchange = self._exchange, exchange
        if exchange.held != last.held:
            self.figure.hold(held_widget(self.context, exchange.held) if exchange.held else None)
        self._lead_in.setVisible(bool(exchange.question))
        self.caption.setObjectName("open-question" if exchange.question else "caption")
        self._size_caption()
        self.caption.setVisible(exchange.has_caption)
        self._row.draw(exchange.row)
        # An empty strip keeps its room, so that the character keeps its size.
        self._row.setHidden(exchange.row is None and bool(self.look.audience or exchange.tool or exchange.footer))
        self._tool.draw(exchange.tool)
        self._footer.draw_centred(exchange.footer, self.width() - 24)

    def _size_caption(self) -> None:
        """Set the caption's height. A question gets the lines that it needs, so that nobody approves half of one."""
        usual = 2 if self.height() < _SHORT_PX else 3
        needed = self.caption.lines_for(self._exchange.question, self.width() - 48) if self._exchange.question else 0
        self.caption.set_lines(max(usual, min(needed, _QUESTION_LINES)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A short window gives the character the room of a caption line and of its status."""
        super().resizeEvent(event)
        is_short = self.height() < _SHORT_PX
        self._row.set_short(is_short and not self.look.audience)
        self._corner.removeWidget(self._status)
        self._under_figure.removeWidget(self._status)
        if is_short:
            self._corner.insertWidget(0, self._status)
        else:
            self._under_figure.insertWidget(1, self._status)
        self._status.setVisible(self._status.badge is not None)
        self._draw_exchange(self._exchange)

    def animated(self) -> bool:
        is_in_view = self.figure.isVisible() or (self._greeter is not None and self._greeter.isVisible())
        client = self.session.world.surfaces[self.name].client
        has_speech = self.speaking or (client is not None and client.speech is not None)
        return has_speech or (is_in_view and self.view is not None and not self.view.asleep)

    def show_panel(self, panel: str) -> None:
        super().show_panel(panel)
        self.session.changed()  # frames stop while the character is out of view

    def fit_stage(self, width: int, height: int, pixels: QSize) -> None:
        super().fit_stage(width, height, pixels)
        self._set_staged(True)

    def leave_stage(self) -> None:
        self._set_staged(False)

    def _set_staged(self, is_staged: bool) -> None:
        if is_staged != self._is_staged:
            self._is_staged = is_staged
            self._draw_chrome()

    def dispose(self, *, crashed: bool) -> None:
        self._speaker.hush()

    def _draw_pages(self, view: SurfaceView) -> None:
        super()._draw_pages(view)
        self._draw_chrome()

    def _make_picker(self) -> Picker:
        """The character welcomes a newcomer where the other surfaces show an icon."""
        picker, self._greeter = super()._make_picker(), Figure(self.look)
        emblem = picker.findChild(Emblem)
        holder = emblem.parentWidget() if emblem else None
        layout = holder.layout() if holder else None
        assert emblem is not None and layout is not None
        self._greeter.setFixedHeight(_GREETER_PX)
        layout.replaceWidget(emblem, self._greeter)
        emblem.hide()
        return picker

    # Floating

    def _draw_chrome(self) -> None:
        is_bare = self.floating or (self._is_staged and self.look.audience)
        self.header.setHidden(is_bare and not self.scene.isHidden())
        self._speaker.button.setVisible(self.look.audible or not self._is_staged)
        self._float.setVisible(not self._is_staged and self.isWindow())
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
        top_px = 0 if self.scene.isHidden() else self.figure.mapTo(self, self.figure.rect().bottomLeft()).y() + 8
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(self.look.tokens.line))
            painter.setBrush(QColor(self.look.tokens.panel))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, top_px + 0.5, -0.5, -0.5), 20, 20)
            if not self.scene.isHidden():
                buttons = self._float.geometry().united(self._speaker.button.geometry()).adjusted(-2, -2, 2, 2)
                painter.drawRoundedRect(QRectF(buttons.translated(self.figure.mapTo(self, QPoint()))), 11, 11)
