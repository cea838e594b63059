"""Draws an event log's lanes, and remembers where each thing went so that it can be clicked."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from anchorlab.protocol.events import CallUpdated
from anchorlab.scenario.timetravel.bookmarks import Bookmark
from anchorlab.ui.theme import font, paint_icon
from anchorlab.ui.widgets.basic import elide
from anchorlab.viewmodel.control_room.event_log import EventLog, Mark, Span
from anchorlab.viewmodel.control_room.labels import mark_icon, node_title, span_icon, span_words
from anchorlab.viewmodel.control_room.timeline import Viewport, marks_in, spans_in, stacked
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import mix

LABELS_PX = 76
RULER_PX = 22
_RIGHT_PX = 12
_CLICK_PX = 7
_ARROW_CLICK_PX = 3
_BOOKMARK_WORDS_PX = 140
_NARROWEST_LABEL_PX = 20
_FEWEST_WORDS_PX = 64
_APART_PX = {"event": 5, "request": 9, "replication": 9, "snapshot": 9, "tool": 7, "fault": 7, "violation": 7}
_IN_THE_MIDDLE = Qt.TextElideMode.ElideMiddle  # "Web app 12" differs from its neighbours at the end
_CENTRE = Qt.AlignmentFlag.AlignCenter


def _distance(point: QPointF, line: QLineF) -> float:
    along = QPointF.dotProduct(point - line.p1(), line.p2() - line.p1()) / line.length() ** 2
    return QLineF(point, line.pointAt(min(1, max(0, along)))).length()


class TimelinePainter:
    def __init__(self, look: Look, viewport: Viewport) -> None:
        self.viewport = viewport
        self._look, self._tokens, self._font, self._small = look, look.tokens, font(look, 12), font(look, 11)
        self._plot = QRectF(LABELS_PX, 0, 1, 1)
        self._lanes: dict[str, float] = {}
        self._pitch = 1.0
        self._points: list[tuple[float, float, Mark]] = []
        self._arrows: list[tuple[QLineF, Mark]] = []
        self._boxes: list[tuple[QRectF, Span]] = []

    @property
    def ms_a_pixel(self) -> float:
        return self.viewport.span_ms / self._plot.width()

    def fit(self, width_px: int, height_px: int, lanes: list[str]) -> None:
        self._plot = QRectF(LABELS_PX, 0, max(1, width_px - LABELS_PX - _RIGHT_PX), height_px - RULER_PX)
        self._pitch = self._plot.height() / len(lanes)
        self._lanes = {lane: int((index + 0.5) * self._pitch) + 0.5 for index, lane in enumerate(lanes)}

    def x_of(self, at_ms: float) -> float:
        return LABELS_PX + (at_ms - self.viewport.left_ms) / self.ms_a_pixel

    def time_at(self, x: float) -> float:
        return self.viewport.left_ms + (x - LABELS_PX) * self.ms_a_pixel

    def thing_at(self, point: QPointF) -> Mark | Span | None:
        def distance(found: tuple[float, float, Mark]) -> float:
            return abs(found[0] - point.x()) + abs(found[1] - point.y()) / 2

        nearest = min(reversed(self._points), key=distance, default=None)
        if nearest is not None and distance(nearest) <= _CLICK_PX:
            return nearest[2]
        arrow = min(self._arrows, key=lambda each: _distance(point, each[0]), default=None)
        if arrow is not None and _distance(point, arrow[0]) <= _ARROW_CLICK_PX:
            return arrow[1]
        return next((span for box, span in reversed(self._boxes) if box.contains(point)), None)

    def paint(
        self,
        painter: QPainter,
        event_log: EventLog,
        hidden: Collection[str],
        shown_ms: int,
        picked: Mark | Span | None,
        bookmarks: Iterable[Bookmark],
    ) -> None:
        self._points, self._arrows, self._boxes = [], [], []
        self._paint_grid(painter)
        painter.setClipRect(self._plot.adjusted(-4, 0, _RIGHT_PX, RULER_PX))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for kind, tracks in (("fault", event_log.faults.values()), ("tool", event_log.calls.values())):
            if kind not in hidden:
                self._paint_boxes(painter, tracks)
        labelled = len(self._boxes)
        if "turn" not in hidden:
            self._paint_turns(painter, event_log)
        for box, span in self._boxes[:labelled]:
            self._paint_label(painter, box.intersected(self._plot), span, self._boxes[labelled:])
        for kind in _APART_PX:
            if kind not in hidden:
                self._paint_marks(painter, event_log, kind)
        self._paint_playhead(painter, shown_ms)
        for bookmark in bookmarks:
            self._paint_bookmark(painter, bookmark)
        if picked is not None and picked.lane in self._lanes:
            painter.setPen(QPen(QColor(self._tokens.text), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(self.x_of(picked.at_ms), self._lanes[picked.lane]), 7, 7)

    def _paint_grid(self, painter: QPainter) -> None:
        plot, muted, line = self._plot, QColor(self._tokens.colour("muted")), QColor(self._tokens.line)
        painter.setFont(self._font)
        for lane, y in self._lanes.items():
            painter.setPen(line)
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            painter.setPen(muted)
            title = painter.fontMetrics().elidedText(node_title(lane, self._look), _IN_THE_MIDDLE, LABELS_PX - 18)
            painter.drawText(QRectF(14, y - 9, LABELS_PX, 18), Qt.AlignmentFlag.AlignVCenter, title)
        painter.setFont(self._small)
        for at_ms, label in self.viewport.ruler(max(1, int(plot.width() // 72))):
            x = self.x_of(at_ms)
            painter.setPen(line)
            painter.drawLine(QLineF(x, plot.bottom() - 3, x, plot.bottom() + 2))
            if x < plot.right() - 16:
                painter.setPen(muted)
                painter.drawText(QRectF(x - 40, plot.bottom() + 3, 80, RULER_PX - 4), _CENTRE, label)

    def _box(self, span: Span, height_px: float, row: int = 0, rows: int = 1) -> QRectF:
        left = max(self.x_of(span.at_ms), -20)
        right = min(self.x_of(self.viewport.last_ms if span.end_ms is None else span.end_ms), self._plot.right() + 40)
        height_px = min(height_px, self._pitch - 2)
        top, each_px = self._lanes[span.lane] - height_px / 2, height_px / rows
        box = QRectF(left, top + row * each_px, max(3, right - left), max(1, each_px - 1) if rows > 1 else each_px)
        self._boxes.append((box, span))
        return box

    def _visible(self, track: list[Span]) -> list[Span]:
        return list(spans_in(track, self.viewport.left_ms, self.viewport.right_ms, 6 * self.ms_a_pixel))

    def _paint_boxes(self, painter: QPainter, tracks: Iterable[list[Span]]) -> None:
        for span in (span for track in tracks for span in self._visible(track) if span.lane in self._lanes):
            painter.setPen(QColor(mix(self._tokens.panel, self._tokens.colour(span.tone), 0.4)))
            painter.setBrush(QColor(self._tokens.tint(span.tone)))
            painter.drawRoundedRect(self._box(span, 20), 4, 4)

    def _paint_label(self, painter: QPainter, box: QRectF, span: Span, bars: list[tuple[QRectF, Span]]) -> None:
        """Paint as many of a box's words as fit after the turns that cross it, or else its icon."""
        if box.width() < _NARROWEST_LABEL_PX:
            return
        box.setLeft(max([box.left(), *(bar.right() for bar, _ in bars if bar.intersects(box))]))
        colour, words = self._tokens.colour(span.tone), span_words(span, self._look)
        metrics, room_px = painter.fontMetrics(), int(box.width()) - 12
        if room_px >= min(_FEWEST_WORDS_PX, metrics.horizontalAdvance(words)):
            painter.setPen(QColor(colour))
            painter.drawText(box, _CENTRE, elide(metrics, words, room_px + 1))
        elif box.width() >= _NARROWEST_LABEL_PX:
            paint_icon(painter, span_icon(span), colour, box.center().x() - 6, box.center().y() - 6, 12)

    def _paint_turns(self, painter: QPainter, event_log: EventLog) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        for lane in self._lanes:
            tracks = (track for (other, _), track in event_log.turns.items() if other == lane)
            for span, row, rows in stacked(span for track in tracks for span in self._visible(track)):
                colour, box = QColor(self._tokens.colour(span.tone)), self._box(span, 6 + 6 * rows, row, rows)
                if box.width() > 5:
                    painter.setBrush(colour)
                    painter.drawRoundedRect(box, 4, min(4, box.height() / 2))
                else:
                    painter.fillRect(box.toRect(), colour)

    def _paint_marks(self, painter: QPainter, event_log: EventLog, kind: str) -> None:
        left_ms, ms_a_pixel, lanes = self.viewport.left_ms, self.ms_a_pixel, self._lanes
        lines: defaultdict[str, list[QLineF]] = defaultdict(list)
        heads: list[tuple[float, float, Mark]] = []
        for (other, lane), track in event_log.marks.items():
            if other != kind or lane not in lanes:
                continue
            y = lanes[lane]
            for mark in marks_in(track, left_ms, self.viewport.right_ms, _APART_PX[kind] * ms_a_pixel):
                x = LABELS_PX + (mark.at_ms - left_ms) / ms_a_pixel
                heads.append((x, y, mark))
                if kind == "event":
                    lines[mark.tone].append(QLineF(x, y + 8, x, y + 11))
                elif mark.source in lanes and not mark.lost:
                    sent_x = LABELS_PX + (mark.sent_ms - left_ms) / ms_a_pixel
                    lines[mark.tone].append(QLineF(sent_x, lanes[mark.source], x, y))
                    self._arrows.append((lines[mark.tone][-1], mark))
        self._points += heads
        is_crowded = len(heads) > self._plot.width() / 12
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, kind != "event" and not is_crowded)
        for tone, batch in lines.items():
            colour = mix(self._tokens.panel, self._tokens.colour(tone), 0.4 if is_crowded else 0.7)
            painter.setPen(QPen(QColor(colour), 1))
            painter.drawLines(batch)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if kind != "event" and not (is_crowded and lines):
            for x, y, mark in heads:
                self._paint_head(painter, kind, x, y, mark)

    def _paint_head(self, painter: QPainter, kind: str, x: float, y: float, mark: Mark) -> None:
        colour = self._tokens.colour(mark.tone)
        if kind == "violation":
            painter.setPen(QPen(QColor(colour), 1.2, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x, 0, x, self._plot.bottom()))
            paint_icon(painter, "warning", colour, x - 7, max(0, y - 22), 14)
        elif mark.lost:
            paint_icon(painter, "close", colour, x - 5, y + 8, 10)
        elif mark.source in self._lanes:
            is_down = self._lanes[mark.source] < y
            paint_icon(
                painter, "chevron-down" if is_down else "chevron-up", colour, x - 6, y - 7 if is_down else y - 5, 12
            )
        elif icon := mark_icon(mark):
            is_after_box = isinstance(mark.item, CallUpdated)
            paint_icon(painter, icon, colour, x + 2 if is_after_box else x - 6, y - 6, 12)
            if icon == "clock":
                words = self._look.gettext("follow-up")
                area = QRectF(x + 7, y - 8, painter.fontMetrics().horizontalAdvance(words) + 4, 16)
                painter.fillRect(area, QColor(self._tokens.panel))
                painter.setPen(QColor(colour))
                painter.drawText(area, _CENTRE, words)

    def _paint_bookmark(self, painter: QPainter, bookmark: Bookmark) -> None:
        x, colour = self.x_of(bookmark.at_ms), self._tokens.colour("pending")
        if not LABELS_PX <= x <= self._plot.right():
            return
        words = elide(painter.fontMetrics(), bookmark.label, _BOOKMARK_WORDS_PX)
        tag = QRectF(x, self._plot.bottom() + 3, painter.fontMetrics().horizontalAdvance(words) + 20, RULER_PX - 5)
        if tag.right() > self._plot.right():
            tag.moveRight(x)
        painter.fillRect(tag, QColor(self._tokens.tint("pending")))
        painter.setPen(QColor(colour))
        painter.drawLine(QLineF(x, 0, x, tag.bottom()))
        painter.drawText(tag.adjusted(15, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, words)
        paint_icon(painter, "bookmark", colour, tag.left() + 3, tag.center().y() - 5, 10)

    def _paint_playhead(self, painter: QPainter, shown_ms: int) -> None:
        plot, ink = self._plot, QColor(self._tokens.text)
        x = min(self.x_of(shown_ms), plot.right()) if shown_ms >= self.viewport.last_ms else self.x_of(shown_ms)
        if shown_ms < self.viewport.last_ms:
            veil = QColor(self._tokens.panel)
            veil.setAlphaF(0.6)
            painter.fillRect(QRectF(max(x, 0), 0, plot.right() + _RIGHT_PX, plot.height() - 3), veil)
        painter.setPen(QPen(ink, 1.5))
        painter.drawLine(QLineF(x, 2, x, plot.bottom() - 4))
        painter.setBrush(ink)
        painter.drawRoundedRect(QRectF(x - 5.5, plot.bottom() - 8, 11, 8), 2.5, 2.5)
