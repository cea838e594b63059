"""The stage as a widget. Its windows are live: they can be clicked and typed in."""

import shiboken6
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmapCache,
    QRegion,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsItem, QGraphicsProxyWidget, QGraphicsScene, QGraphicsView, QWidget

from anchorlab.ui.stories.stage.brushes import HINTS
from anchorlab.ui.stories.stage.devices import is_dark_screen
from anchorlab.ui.stories.stage.painter import StagePainter
from anchorlab.ui.stories.stage.staging import Staging
from anchorlab.ui.surfaces.window import SurfaceWindow
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.layout import Slot
from anchorlab.viewmodel.stories.slide import Slide

_ESCAPE = Qt.Key.Key_Escape
_Cache = QGraphicsItem.CacheMode
_CACHE_KB = 128_000  # for every window's picture, on a 4K screen too


class StageView(QGraphicsView):
    """Shows live windows on the stage.

    Keys go to the parent, until a person clicks in a window. Escape or a click beside it takes them back.
    """

    wants_frame = Signal()
    pointer_moved = Signal()
    card_clicked = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.setObjectName("screen")
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHints(HINTS)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        QPixmapCache.setCacheLimit(max(_CACHE_KB, QPixmapCache.cacheLimit()))
        self.slide = Slide()
        self.has_lent_keys = False
        self.surround = "#000000"  # the colour beside a stage of another shape
        self._proxies: dict[str, QGraphicsProxyWidget] = {}
        self._placed: dict[str, object] = {}
        self._views: dict[str, object] = {}
        self._sharp_slots: dict[str, Slot] = {}
        self._fit(look)

    def hold(self, name: str, window: QWidget) -> None:
        window.hide()
        proxy = self._proxies[name] = self.scene().addWidget(window)
        proxy.hide()  # until it has a place
        self._placed.pop(name, None)
        self._place_windows()

    def holds(self, window: QWidget) -> bool:
        return any(proxy.widget() is window for proxy in self._living().values())

    def release(self) -> None:
        """Hide each window, and give it back to its owner."""
        for proxy in self._living().values():
            window = proxy.widget()
            proxy.hide()
            proxy.setWidget(None)  # type: ignore[arg-type]
            window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen, False)
            if isinstance(window, SurfaceWindow):
                window.leave_stage()
            proxy.deleteLater()
        self._proxies, self._placed = {}, {}

    def draw(self, slide: Slide, staging: Staging) -> None:
        before, self.slide, self._sharp_slots = self.slide, slide, staging.sharp_slots
        look = staging.surface_windows.look
        for name, proxy in self._living().items():
            if (view := staging.surface_windows.view(name)) is not self._views.get(name):
                self._views[name] = view
                proxy.update()  # painting only a part of a scaled window leaves slivers behind when it scrolls
        if look != self._painter.look or slide.canvas != self._painter.canvas:
            self._fit(look)
        elif slide != before:
            self.viewport().update(self._painter.changes(before, slide).translated(self._corner))
        self._place_windows()

    def take_keys(self) -> None:
        self.has_lent_keys = False
        self.scene().clearFocus()
        self.wants_frame.emit()

    def _fit(self, look: Look) -> None:
        canvas, size = self.slide.canvas, self.viewport().size()
        zoom = max(0.02, min(size.width() / canvas.width, size.height() / canvas.height))
        self._painter = StagePainter(look, canvas, zoom, self.devicePixelRatioF())
        spare = size - self._painter.whole.size()
        self._corner = QPoint(spare.width() // 2, spare.height() // 2)
        self.setSceneRect(QRect(-self._corner, size))
        self.viewport().update()

    def _place_windows(self) -> None:
        for name, proxy in self._living().items():
            device = self.slide.devices.get(name)
            if device is None:
                proxy.hide()
                continue
            screen, sharp = self._painter.screen(device.slot), self._sharp_slots[name]
            size = self._painter.screen(sharp).size()
            if self._placed.get(name) != (screen, size, sharp):
                self._placed[name] = screen, size, sharp
                if isinstance(window := proxy.widget(), SurfaceWindow):
                    window.fit_stage(sharp.width, sharp.height, size)
                else:
                    window.resize(sharp.width, sharp.height)
                proxy.setGeometry(QRectF(screen.topLeft(), window.size()))
                proxy.setTransform(
                    QTransform.fromScale(screen.width() / window.width(), screen.height() / window.height())
                )
            # At rest it keeps its picture, so that a tap or a veil over it costs no second painting.
            cache = _Cache.DeviceCoordinateCache if device.slot == sharp else _Cache.NoCache
            if cache != proxy.cacheMode():
                proxy.setCacheMode(cache)
            proxy.setOpacity(0.01 if is_dark_screen(device) else 1)  # a hidden page would not load meanwhile
            proxy.show()

    def _living(self) -> dict[str, QGraphicsProxyWidget]:
        """Return the proxies that still exist. A proxy is deleted with its window."""
        return {name: proxy for name, proxy in self._proxies.items() if shiboken6.isValid(proxy) and proxy.widget()}

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.slide.card.opacity < 1:
            super().paintEvent(event)
        exposed, whole = event.region().translated(-self._corner), QRegion(self._painter.whole)
        with QPainter(self.viewport()) as painter:
            painter.translate(self._corner)
            painter.setClipRegion(exposed - whole)
            painter.fillRect(exposed.boundingRect(), self.surround)
            painter.setClipRegion(exposed & whole)
            self._painter.paint(painter, self.slide, exposed & whole)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit(self._painter.look)
        self._place_windows()
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.slide.card.opacity < 1:  # a card covers the windows
            super().mousePressEvent(event)
            self.has_lent_keys = self.isInteractive() and self.itemAt(event.position().toPoint()) is not None
        else:
            self.card_clicked.emit()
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
