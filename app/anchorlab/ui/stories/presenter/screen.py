"""The live windows, scaled into one 16:9 picture. They can still be clicked and typed in."""

from time import monotonic

import shiboken6
from PySide6.QtCore import QEvent, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsProxyWidget, QGraphicsScene, QGraphicsView, QWidget

from anchorlab.ui.stories.presenter.stage_painter import HINTS, SCREEN, StagePainter
from anchorlab.ui.surfaces.windows import FRAME_MS
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.layout import MOVE_MS, Glide, Slots
from anchorlab.viewmodel.stories.slide import Slide

_ESCAPE = Qt.Key.Key_Escape


class Screen(QGraphicsView):
    """Keys go to the parent, until a person clicks in a window. Escape or a click beside it takes them back."""

    wants_frame = Signal()
    pointer_moved = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.setObjectName("screen")
        self.setScene(QGraphicsScene(SCREEN, self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHints(HINTS)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.slide = Slide()
        self.has_lent_keys = False
        self._proxies: dict[str, QGraphicsProxyWidget] = {}
        self._glide, self._glided_s = Glide(), 0.0
        self._mover = QTimer(self, singleShot=True, interval=FRAME_MS)
        self._mover.timeout.connect(self.wants_frame)
        self.set_look(look)

    def set_look(self, look: Look) -> None:
        self._stage_painter = StagePainter(look)
        self.setBackgroundBrush(self._stage_painter.backdrop)

    def hold(self, name: str, window: QWidget) -> None:
        window.hide()
        proxy = self._proxies[name] = self.scene().addWidget(window)
        proxy.hide()  # until it has a place

    def holds(self, window: QWidget) -> bool:
        return any(proxy.widget() is window for proxy in self._living().values())

    def release(self) -> None:
        """Each window is hidden, and its owner's again."""
        for proxy in self._living().values():
            window = proxy.widget()
            proxy.hide()
            proxy.setWidget(None)  # type: ignore[arg-type]
            window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen, False)
            proxy.deleteLater()
        self._proxies = {}

    def move_towards(self, target: Slots) -> Slots:
        now_s = monotonic()
        elapsed_ms = round((now_s - self._glided_s) * 1000) if self._glide.moving else FRAME_MS
        self._glided_s = now_s
        slots = self._glide.advance(target, elapsed_ms if self.isVisible() else MOVE_MS)
        if self._glide.moving:
            self._mover.start()
        for name, proxy in self._living().items():
            if slot := slots.get(name):
                proxy.setGeometry(QRectF(*slot.rectangle[:2], slot.width, slot.height))
                proxy.setScale(slot.scale)
            proxy.setVisible(slot is not None)
        return slots

    def draw(self, slide: Slide) -> None:
        if slide != self.slide:
            self.slide = slide
            self.viewport().update()

    def take_keys(self) -> None:
        self.has_lent_keys = False
        self.scene().clearFocus()
        self.wants_frame.emit()

    def _living(self) -> dict[str, QGraphicsProxyWidget]:
        """A proxy is deleted with its window."""
        return {name: proxy for name, proxy in self._proxies.items() if shiboken6.isValid(proxy) and proxy.widget()}

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        self._stage_painter.paint(painter, self.slide, QRectF(exposed))

    def resizeEvent(self, event: QResizeEvent) -> None:
        zoom = min(self.width() / SCREEN.width(), self.height() / SCREEN.height())
        self.resetTransform()
        self.scale(zoom, zoom)
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.has_lent_keys = self.itemAt(event.position().toPoint()) is not None
        self.wants_frame.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointer_moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.itemAt(event.position().toPoint()) is not None:
            super().wheelEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        if self.has_lent_keys:
            return super().focusNextPrevChild(forwards)
        return QWidget.focusNextPrevChild(self, forwards)

    def event(self, event: QEvent) -> bool:
        """Escape is the presenter's key here, and not a window's shortcut for Stop."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() == _ESCAPE:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.has_lent_keys or event.key() in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):  # a clicker's keys
            event.ignore()
        elif event.key() == _ESCAPE:
            self.take_keys()
        else:
            super().keyPressEvent(event)
            event.accept()
