"""A message's text in its bubble, selectable while it grows."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QDesktopServices,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTextCursor,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from anchorlab.ui.surfaces.chat.blocks import LINE_PX, Block
from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.parts import Waveform
from anchorlab.ui.surfaces.chat.pictures import Gallery
from anchorlab.ui.surfaces.chat.shapes import rounded_box
from anchorlab.ui.widgets.basic import set_tooltip
from anchorlab.ui.widgets.menus import new_menu
from anchorlab.viewmodel.surface_labels import labels
from anchorlab.viewmodel.truncation import one_line

SIDE_PX, TOP_PX, BOTTOM_PX = 13, 7, 9
RADIUS_PX, TAIL_RADIUS_PX = 14, 4
CARET_PX = 6
LEAD_MARGIN_PX = 6
BESIDE_LEAD_MIN_PX = 190
DOTS_PX = 28

Place = tuple[int, int]  # a block, and a position in it


class Skin(NamedTuple):
    ink: str
    fill: str = ""
    outline: str = ""
    dashed: bool = False
    caret: str = ""
    mine: bool = False


class Bubble(QWidget):
    """Paints a message's text, and lets it be selected.

    With a `lead`, a person's pictures or waveform stand inside it, beside the text or above it.
    """

    def __init__(self, context: RowContext, name: str, size_px: int = 14) -> None:
        super().__init__()
        look, self._copy = context.look, context.copy
        self.lead: Gallery | Waveform | None = None
        self._left_px = SIDE_PX
        self.setObjectName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.text = ""
        self._look, self._size_px, self._skin = look, size_px, Skin(look.tokens.text)
        self._blocks: list[Block] = []
        self._tops: list[int] = []
        self._from: Place = (0, 0)
        self._to: Place = (0, 0)
        self._tabbed_to = False

    def draw(self, text: str, blocks: tuple[str, ...], skin: Skin) -> None:
        old = self._blocks
        self._blocks = [
            old[at] if at < len(old) and old[at].html == html else Block(html, self._look, self._size_px)
            for at, html in enumerate(blocks)
        ]
        self.text, self._skin = text, skin
        self.setAccessibleName(one_line(text))
        self.update()

    def fit(self, room_px: int) -> None:
        """Take the size that the text needs, within that width."""
        lead_right_px = lead_bottom_px = 0
        self._left_px, top_px = SIDE_PX, TOP_PX
        if self.lead:
            self.lead.fit(room_px - 2 * LEAD_MARGIN_PX)
            self.lead.move(LEAD_MARGIN_PX, LEAD_MARGIN_PX)
            lead_right_px = LEAD_MARGIN_PX + self.lead.width()
            lead_bottom_px = LEAD_MARGIN_PX + self.lead.height()
            if isinstance(self.lead, Gallery) and room_px - lead_right_px >= BESIDE_LEAD_MIN_PX:
                self._left_px = lead_right_px + SIDE_PX - 2
            else:
                top_px = lead_bottom_px + TOP_PX - 2
        width_px, bottom_px = self._fit_blocks(room_px - self._left_px - SIDE_PX, top_px)
        height_px = max(bottom_px + BOTTOM_PX, lead_bottom_px + LEAD_MARGIN_PX)
        if spare_px := height_px - bottom_px - BOTTOM_PX:
            self._tops = [top + spare_px // 2 for top in self._tops]
        self.resize(min(room_px, max(self._left_px + width_px + SIDE_PX, lead_right_px + LEAD_MARGIN_PX)), height_px)

    def _fit_blocks(self, room_px: int, top_px: int) -> tuple[int, int]:
        """Stack the blocks, and give their width and their lower edge."""
        bottom_px, width_px, self._tops = top_px, 0, []
        for block in self._blocks:
            block.fit(room_px)
            self._tops.append(bottom_px + block.gap_px if self._tops else bottom_px)
            bottom_px, width_px = self._tops[-1] + block.height_px, max(width_px, block.width_px)
        if not self._blocks:
            return DOTS_PX, bottom_px + LINE_PX
        return width_px + CARET_PX if self._skin.caret else width_px, bottom_px

    def painted_texts(self) -> list[str]:
        return [self._plain(block.cursor(0, block.length)) for block in self._blocks]

    # Selecting and copying

    @property
    def has_selection(self) -> bool:
        return self._from != self._to

    def selected_text(self) -> str:
        parts: list[str] = []
        for at, cursor in self._selected():
            if parts:
                parts.append("\n\n" if self._blocks[at].gap_px > 0 else "\n")
            parts.append(self._plain(cursor))
        return "".join(parts)

    def copy(self) -> None:
        """The selection as it reads, or else the whole message as it was written."""
        self._copy(self.selected_text() or self.text)

    @staticmethod
    def _plain(cursor: QTextCursor) -> str:
        return cursor.selection().toPlainText()

    def _selected(self) -> Iterator[tuple[int, QTextCursor]]:
        (first, start), (last, end) = sorted((self._from, self._to))
        for at in range(first, min(last + 1, len(self._blocks)) if self.has_selection else 0):
            block = self._blocks[at]
            yield at, block.cursor(start if at == first else 0, end if at == last else block.length)

    def _select(self, start: Place, end: Place) -> None:
        self._from, self._to = start, end
        self.update()

    def _select_all(self) -> None:
        if self._blocks:
            self._select((0, 0), (len(self._blocks) - 1, self._blocks[-1].length))

    def _block_at(self, point: QPointF) -> tuple[int, QPointF]:
        at = max(0, bisect_right(self._tops, point.y()) - 1)
        return at, point - QPointF(self._left_px, self._tops[at])

    def _place_at(self, point: QPointF) -> Place:
        if not self._blocks:
            return 0, 0
        at, inside = self._block_at(point)
        return at, self._blocks[at].position_at(inside)

    def _link_at(self, point: QPointF) -> str:
        if not self._blocks:
            return ""
        at, inside = self._block_at(point)
        return self._blocks[at].link_at(inside)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            place = self._place_at(event.position())
            self._select(self._from if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else place, place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._select(self._from, self._place_at(event.position()))
            return
        link = self._link_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if link else Qt.CursorShape.IBeamCursor)
        set_tooltip(self, link)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        link = self._link_at(event.position())
        if link and event.button() == Qt.MouseButton.LeftButton and not self.has_selection:
            QDesktopServices.openUrl(QUrl(link))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._blocks:
            at, position = self._place_at(event.position())
            word = self._blocks[at].cursor(position, position)
            word.select(QTextCursor.SelectionType.WordUnderCursor)
            self._select((at, word.selectionStart()), (at, word.selectionEnd()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self._select_all()
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Open the menu. The Menu key opens it too, so it is also how a keyboard follows a link."""
        words, menu = labels(self._look), new_menu(self)
        menu.addAction(words["copy"], self.copy)
        menu.addAction(words["select-all"], self._select_all)
        for link in list(dict.fromkeys(link for block in self._blocks for link in block.links()))[:10]:
            menu.addAction(one_line(link, 60).replace("&", "&&"), partial(QDesktopServices.openUrl, QUrl(link)))
        menu.popup(event.globalPos())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._tabbed_to = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._tabbed_to = False
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._from = self._to
        self.update()

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_shape(painter)
            if not self._blocks:
                self._paint_dots(painter)
                return
            clip, selected = QRectF(event.rect()), dict(self._selected())
            # One more on each side: the ground of a code listing reaches into its neighbour.
            first, last = self._block_at(clip.topLeft())[0], self._block_at(clip.bottomLeft())[0]
            in_view = range(max(0, first - 1), min(last + 2, len(self._blocks)))
            for at in in_view:
                painter.setTransform(QTransform.fromTranslate(self._left_px, self._tops[at]))
                self._blocks[at].paint_ground(painter, self.width() - self._left_px - SIDE_PX)
            for at in in_view:
                painter.setTransform(QTransform.fromTranslate(self._left_px, self._tops[at]))
                inside = clip.translated(-self._left_px, -self._tops[at])
                self._blocks[at].paint_text(painter, inside, self._skin.ink, selected.get(at))
            painter.resetTransform()
            self._paint_caret(painter)

    def _paint_shape(self, painter: QPainter) -> None:
        skin = self._skin
        outline = self._look.tokens.text if self._tabbed_to else skin.outline
        pen = QPen(QColor(outline)) if outline else QPen(Qt.PenStyle.NoPen)
        if skin.dashed:
            pen.setDashPattern([4, 3])
        painter.setPen(pen)
        painter.setBrush(QColor(skin.fill or "transparent"))
        lower = (TAIL_RADIUS_PX, RADIUS_PX) if skin.mine else (RADIUS_PX, TAIL_RADIUS_PX)  # sharper by the speaker
        painter.drawPath(
            rounded_box(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), (RADIUS_PX, RADIUS_PX, *lower))
        )

    def _paint_dots(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self._skin.caret or self._skin.ink))
        for at, opacity in enumerate((1.0, 0.65, 0.35)):
            painter.setOpacity(opacity)
            painter.drawEllipse(QPointF(SIDE_PX + 4 + 10 * at, self.height() / 2), 3, 3)

    def _paint_caret(self, painter: QPainter) -> None:
        if self._skin.caret and (end := self._blocks[-1].end()) is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._skin.caret))
            painter.drawRoundedRect(
                QRectF(self._left_px + end.x() + 3, self._tops[-1] + end.y() + 1, CARET_PX, 15), 2, 2
            )
