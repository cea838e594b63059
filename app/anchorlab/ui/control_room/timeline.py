"""The timeline's canvas: click for a frame, drag to rewind, scroll to pan, Ctrl and scroll to zoom."""

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.ui.control_room.timeline_painter import RULER_PX, TimelinePainter
from anchorlab.ui.widgets.basic import set_tooltip
from anchorlab.viewmodel.control_room.event_log import TOOLS, Mark, Span
from anchorlab.viewmodel.control_room.labels import summary
from anchorlab.viewmodel.control_room.map import surface_names
from anchorlab.viewmodel.control_room.timeline import Viewport
from anchorlab.viewmodel.look import Look

ZOOM_STEP = 1.6
_LANE_PX = 16


class TimelineCanvas(QWidget):
    picked_changed = Signal()
    moved = Signal()

    def __init__(self, look: Look, run: LiveRun, viewport: Viewport) -> None:
        super().__init__()
        self.run, self.viewport = run, viewport
        self.painter = TimelinePainter(look, viewport)
        self.hidden: set[str] = set()  # kinds and lanes
        self.picked: Mark | Span | None = None
        self._look = look
        self._drawn: object = None
        self._pressed: QPointF | None = None
        self._is_dragging = False
        self._wanted_ms = 0
        self._seek_soon = QTimer(self, singleShot=True)  # a drag seeks once for all the moves that have queued up
        self._seek_soon.timeout.connect(lambda: self.run.seek(self._wanted_ms))
        self.setObjectName("timeline")
        self.setAccessibleName(look.gettext("Timeline"))
        self.setAccessibleDescription(look.gettext("Left and Right pick an event, Enter rewinds to it, End returns."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def lanes(self) -> list[str]:
        """The lanes to draw, with as many surfaces as fit. The filter makes room for the others."""
        surfaces = [name for name in surface_names(self.run.session.world) if name not in self.hidden]
        others = ["runtime", "realm", TOOLS] if self.run.event_log.has_tools else ["runtime", "realm"]
        return [*surfaces[: max(3, (self.height() - RULER_PX) // _LANE_PX - len(others))], *others]

    def draw(self) -> None:
        run, viewport = self.run, self.viewport
        viewport.extend(run.event_log.first_ms, run.session.world.clock.now_ms, run.event_log.last_ms)
        if run.past is not None and run.past.clock_runs:
            viewport.reveal(run.past.world.clock.now_ms)
        playhead_ms = min(run.shown.world.clock.now_ms, viewport.right_ms)
        drawn = run, run.event_log.revision, playhead_ms, viewport.left_ms, viewport.span_ms, run.bookmarks
        if drawn != self._drawn:
            self._drawn = drawn
            self.update()

    def pick(self, picked: Mark | Span | None) -> None:
        self.picked = picked
        if picked is not None:
            self.viewport.reveal(picked.at_ms if isinstance(picked, Mark) else picked.end_ms or picked.at_ms)
        self._move()
        self.picked_changed.emit()

    def zoom(self, factor: float, about_ms: float | None = None) -> None:
        focus_ms = self.picked.at_ms if self.picked else min(self.run.shown.world.clock.now_ms, self.viewport.right_ms)
        self.viewport.zoom(factor, max(focus_ms, self.viewport.left_ms) if about_ms is None else about_ms)
        self._move()

    def pan_to(self, left_ms: float) -> None:
        self.viewport.move_to(left_ms)
        self.viewport.follows = left_ms >= self.viewport.latest_left_ms and self.run.past is None
        self._move()

    def back_to_now(self) -> None:
        self.run.back_to_now()
        self.follow()

    def follow(self) -> None:
        self.viewport.follows = True
        self.pick(None)

    def toggle(self, name: str) -> None:
        self.hidden ^= {name}
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painter.fit(self.width(), self.height(), self.lanes())
        run = self.run
        with QPainter(self) as painter:
            self.painter.paint(
                painter, run.event_log, self.hidden, run.shown.world.clock.now_ms, self.picked, run.bookmarks
            )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            found = self.painter.thing_at(QPointF(event.pos()))
            set_tooltip(self, summary(found, self._look) if found else "")
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._is_dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        moved_px = event.position().x() - self._pressed.x()
        self._is_dragging |= abs(moved_px) >= QApplication.startDragDistance() / 2
        if self._is_dragging and event.buttons() & Qt.MouseButton.LeftButton:
            self._rewind_to(event.position().x())
        elif self._is_dragging:
            self._pressed = event.position()
            self.pan_to(self.viewport.left_ms - moved_px * self.painter.ms_a_pixel)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = None
        if self._is_dragging or event.button() != Qt.MouseButton.LeftButton:
            return
        if event.position().y() > self.height() - RULER_PX:
            self._rewind_to(event.position().x())
        else:
            self.pick(self.painter.thing_at(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = (event.angleDelta().x() or event.angleDelta().y()) / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(ZOOM_STEP**-notches, self.painter.time_at(event.position().x()))
        else:
            self.pan_to(self.viewport.left_ms - notches * self.viewport.span_ms / 10)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Left | Qt.Key.Key_Right:
                clock, direction = self.run.shown.world.clock, 1 if event.key() == Qt.Key.Key_Right else -1
                place = (self.picked.at_ms, self.picked.ticks) if self.picked else (clock.now_ms, clock.ticks + 0.5)
                self.pick(self.run.event_log.neighbour(place, direction, self.hidden) or self.picked)
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if self.picked:
                self.run.seek(self.picked.at_ms, self.picked.ticks)
            case Qt.Key.Key_Home:
                self.run.seek(self.run.recording.setup.start_ms)
            case Qt.Key.Key_End:
                self.back_to_now()
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.zoom(1 / ZOOM_STEP)
            case Qt.Key.Key_Minus:
                self.zoom(ZOOM_STEP)
            case Qt.Key.Key_Escape:
                self.pick(None)
            case _:
                super().keyPressEvent(event)

    def _rewind_to(self, x: float) -> None:
        self.viewport.follows = False
        self._wanted_ms = round(self.painter.time_at(x))
        self._seek_soon.start(0)

    def _move(self) -> None:
        self.update()
        self.moved.emit()
