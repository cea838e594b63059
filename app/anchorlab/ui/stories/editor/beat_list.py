"""The list of beats, with a thumbnail of each. A beat is moved by dragging it, or with the keys."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QTextLayout
from PySide6.QtWidgets import QApplication, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from anchorlab.scenario.story.beats import Beat
from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.labels import beat_summary
from anchorlab.ui.stories.posters import paint_poster
from anchorlab.ui.theme import font, paint_icon
from anchorlab.ui.widgets.basic import elide
from anchorlab.ui.widgets.dialog import named
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line

THUMBNAIL = QSize(112, 63)

_Index = QModelIndex | QPersistentModelIndex
_ROW_PX, _NUMBER_PX, _LINE_PX = 84, 27, 17
_LINES = 4
_ROOT = QModelIndex()


class _Beats(QAbstractListModel):
    def __init__(self, beats: tuple[Beat, ...]) -> None:
        super().__init__()
        self.beats = beats

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.beats)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return one_line(self.beats[index.row()].caption.text) if role == Qt.ItemDataRole.DisplayRole else None

    def show_beats(self, beats: tuple[Beat, ...]) -> None:
        """Show the story's beats. Rows come and go at the end, which keeps the view where it is scrolled to."""
        have, want = len(self.beats), len(beats)
        if want > have:
            self.beginInsertRows(_ROOT, have, want - 1)
        elif want < have:
            self.beginRemoveRows(_ROOT, want, have - 1)
        self.beats = beats
        if want > have:
            self.endInsertRows()
        elif want < have:
            self.endRemoveRows()
        self.dataChanged.emit(self.index(0), self.index(want - 1))


class _RowPainter(QStyledItemDelegate):
    def __init__(self, paint_row: Callable[[QPainter, QRectF, int, bool], None]) -> None:
        super().__init__()
        self._paint_row = paint_row

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(200, _ROW_PX)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        is_hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        self._paint_row(painter, QRectF(option.rect).adjusted(8.5, 1.5, -8.5, -1.5), index.row(), is_hovered)
        painter.restore()


class BeatList(QListView):
    moved = Signal(int, int)  # from, to

    def __init__(self, look: Look, edited: EditedStory) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        named(self, "beats", look.gettext("Beats"))
        self._look, self._edited = look, edited
        self.thumbnails: dict[int, QImage] = {}  # by the beat's key, so that one moves with its beat
        self._model, self._painter = _Beats(edited.story.beats), _RowPainter(self._paint_row)
        self._pressed_at: QPoint | None = None
        self._gap: int | None = None  # where the dragged beat would go
        self.setModel(self._model)
        self.setItemDelegate(self._painter)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(20)
        self._is_following = False
        self._follow()
        self.selectionModel().currentChanged.connect(self._choose)
        edited.changed.connect(self._follow)

    def show_thumbnail(self, beat: int, image: QImage) -> None:
        if beat < len(self._model.beats):
            self.thumbnails[self._model.beats[beat].key] = image
            self.update(self._model.index(beat))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = event.position().toPoint()
        self._pressed_at = at if event.button() == Qt.MouseButton.LeftButton and self.indexAt(at).isValid() else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed_at is None or not event.buttons():
            super().mouseMoveEvent(event)
        elif self._gap is not None or (at - self._pressed_at).manhattanLength() > QApplication.startDragDistance():
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + at.y() - max(20, min(at.y(), self.viewport().height() - 20)))
            self._gap = max(0, min(round((at.y() + bar.value()) / _ROW_PX), len(self._model.beats)))
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gap, beat = self._gap, self._edited.beat
        self._gap = self._pressed_at = None
        self.unsetCursor()
        self.viewport().update()
        if gap is None:
            super().mouseReleaseEvent(event)
        else:
            self.moved.emit(beat, gap - 1 if gap > beat else gap)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            top = max(2, self._gap * _ROW_PX - self.verticalScrollBar().value())
            with QPainter(self.viewport()) as painter:
                painter.fillRect(
                    12, top - 2, self.viewport().width() - 24, 3, QColor(self._look.tokens.colour("accent"))
                )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following:
            self._edited.choose(index.row())

    def _follow(self) -> None:
        self._is_following = True
        beats = self._edited.story.beats
        keys = {beat.key for beat in beats}
        for old, new in zip(self._model.beats, beats, strict=False):  # a file that is read again has all new keys
            if old.key not in keys and old.key in self.thumbnails:
                self.thumbnails.setdefault(new.key, self.thumbnails[old.key])
        self._model.show_beats(beats)
        self.setMaximumHeight(len(beats) * _ROW_PX + 4)  # so that the button under it stays close
        if self.currentIndex().row() != self._edited.beat:
            self.setCurrentIndex(self._model.index(self._edited.beat))
        self._is_following = False

    def _paint_row(self, painter: QPainter, area: QRectF, row: int, is_hovered: bool) -> None:
        look, edited, beat = self._look, self._edited, self._model.beats[row]
        tokens, is_chosen = look.tokens, row == edited.beat
        if is_chosen or is_hovered:
            outline = QPen(QColor(tokens.colour("accent")), 1.5 if self.hasFocus() else 1)
            painter.setPen(outline if is_chosen else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(tokens.tint("accent") if is_chosen else tokens.raised))
            painter.drawRoundedRect(area, 10, 10)
        picture = QRectF(area.left() + _NUMBER_PX, area.top() + 9, THUMBNAIL.width(), THUMBNAIL.height())
        paint_poster(painter, picture, self.thumbnails.get(beat.key), look, 6)
        painter.setFont(font(look, 12))
        painter.setPen(QColor(tokens.colour("muted")))
        painter.drawText(QRectF(area.left(), picture.top(), _NUMBER_PX, 18), Qt.AlignmentFlag.AlignCenter, str(row + 1))
        if any(edited.problem(each.key) in ("fails", "unasked") for each in beat.happenings):
            paint_icon(painter, "warning", tokens.colour("pending"), area.left() + 7, picture.top() + 24, 13)
        words = QRectF(picture.right() + 9, area.top() + 7, area.right() - picture.right() - 14, _LINE_PX)
        caption = one_line(beat.caption.text)
        painter.setFont(font(look, 13))
        painter.setPen(QColor(tokens.text if caption else tokens.colour("muted")))
        lines = _wrapped(painter, caption or look.gettext("No caption"), words.width(), _LINES - 1)
        for line in lines:
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, line)
            words.translate(0, _LINE_PX)
        painter.setFont(font(look, 11))
        painter.setPen(QColor(tokens.colour("muted")))
        for line in _wrapped(painter, beat_summary(edited.story, beat, look), words.width(), _LINES - len(lines)):
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, line)
            words.translate(0, _LINE_PX - 3)


def _wrapped(painter: QPainter, text: str, width_px: float, most: int) -> list[str]:
    """The text in up to `most` lines, of which the last may end in "…"."""
    layout = QTextLayout(text, painter.font())
    lines: list[str] = []
    units = text.encode("utf-16-le", "surrogatepass")  # Qt counts in these
    layout.beginLayout()
    while len(lines) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width_px)
        end = None if len(lines) == most - 1 else 2 * (line.textStart() + line.textLength())
        words = units[2 * line.textStart() : end].decode("utf-16-le", "replace").rstrip()
        lines.append(elide(painter.fontMetrics(), words, round(width_px) + 1))
    layout.endLayout()
    return lines
