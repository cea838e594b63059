"""The timeline of a run on a real app, laid out as the scorecard's is."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from anchorlab.own_app.timeline import Entry
from anchorlab.own_app.timeline_layout import Row, Shape, timeline_rows
from anchorlab.ui.own_app.words import lane_title
from anchorlab.ui.theme import font
from anchorlab.ui.widgets.basic import set_tooltip
from anchorlab.viewmodel.look import Look

_TITLES_PX, _RULER_PX, _RIGHT_PX, _ROW_PX, _CHARACTER_PX = 128, 20, 18, 44, 6.2
_TONES = {"work": "accent", "fault": "fault", "missing": "fault", "good": "ok", "bad": "fault"}
_CENTRE = Qt.AlignmentFlag.AlignCenter


class AppTimeline(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._entries: Sequence[Entry] = ()
        self._window: tuple[float, float] | None = None
        self._boxes: list[tuple[QRectF, str]] = []
        self.setObjectName("app-timeline")
        self.setAccessibleName(look.gettext("Timeline"))

    def draw(self, entries: Sequence[Entry], window: tuple[float, float] | None = None) -> None:
        """Show a run's entries.

        `window` is the first second to show and the present one. Without it, all of a finished run is shown.
        """
        self._entries, self._window = entries, window
        if window is None:
            self.setFixedHeight(len(timeline_rows(entries)[0]) * _ROW_PX + _RULER_PX)
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            near = (label for box, label in self._boxes if box.adjusted(-4, -4, 4, 4).contains(QPointF(event.pos())))
            set_tooltip(self, " · ".join(list(dict.fromkeys(near))[:4]))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, self._boxes = self._look.tokens, []
        plot = QRectF(_TITLES_PX, 0, self.width() - _TITLES_PX - _RIGHT_PX, self.height() - _RULER_PX)
        rows, ruler = timeline_rows(self._entries, self._window, _CHARACTER_PX / max(1.0, plot.width()))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(self._look, 11))
            for index, row in enumerate(rows):
                pitch = min(_ROW_PX, plot.height() / len(rows))
                self._paint_row(painter, row, QRectF(plot.left(), index * pitch, plot.width(), pitch))
            painter.setPen(QColor(tokens.colour("muted")))
            for share, label in ruler:
                painter.drawText(QRectF(plot.left() + share * plot.width() - 30, plot.bottom(), 60, 18), _CENTRE, label)

    def _paint_row(self, painter: QPainter, row: Row, area: QRectF) -> None:
        tokens, y = self._look.tokens, int(area.center().y()) + 0.5
        painter.setPen(QColor(tokens.line))
        painter.drawLine(QLineF(area.left(), y, area.right(), y))
        painter.setPen(QColor(tokens.colour("muted")))
        title = lane_title(row.lane, row.device, self._look)
        painter.drawText(QRectF(14, y - 9, _TITLES_PX - 18, 18), Qt.AlignmentFlag.AlignVCenter, title)
        for shape in row.shapes:
            box = QRectF(area.left() + shape.left * area.width(), y - 8, max(5.0, shape.width * area.width()), 16)
            self._paint_shape(painter, shape, box)
            if shape.label_place == "above" or (shape.label_place == "below" and area.height() >= _ROW_PX - 4):
                painter.setPen(QColor(tokens.colour("fault" if _TONES.get(shape.kind) == "fault" else "muted")))
                baseline = y - 11 if shape.label_place == "above" else y + 20
                painter.drawText(QPointF(area.left() + shape.label_left * area.width(), baseline), shape.label)

    def _paint_shape(self, painter: QPainter, shape: Shape, box: QRectF) -> None:
        tokens, tone = self._look.tokens, _TONES.get(shape.kind, "muted")
        colour = QColor(tokens.primary if shape.kind == "work" else tokens.colour(tone))
        is_outlined = shape.kind in ("fault", "missing")
        style = Qt.PenStyle.DashLine if shape.kind == "missing" else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour, 1, style) if is_outlined else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(tokens.tint(tone)) if is_outlined else colour)
        if shape.kind == "request":
            box = QRectF(box.left(), box.center().y() - 4, 2, 8)
        elif shape.kind not in ("work", "fault", "missing"):
            box = QRectF(box.left() - 4, box.center().y() - 4, 8, 8)
        painter.drawRoundedRect(box, 4, 4)
        self._boxes.append((box, shape.label))
        if shape.label_place == "inside":
            painter.setPen(colour if is_outlined else QColor(tokens.on_primary))
            painter.drawText(box, _CENTRE, shape.label)
