"""The scrolling thread. Only the rows in view are widgets, so its cost does not grow with the conversation."""

from itertools import pairwise, repeat

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QScrollBar, QWidget

from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.row import MessageRow
from anchorlab.ui.widgets.basic import Button, discard
from anchorlab.viewmodel.surface_labels import labels
from anchorlab.viewmodel.view import MessageView, SurfaceView

LEFT_PX, RIGHT_PX, TOP_PX = 14, 6, 14
COLUMN_MAX_PX = 900
GUESSED_ROW_PX = 72
NEAR_TOP_PX = 120
FOOT_PX = 44  # of the view, where the pill floats
OLDER = "older"


class ThreadView(QAbstractScrollArea):
    """Scrolls through a thread's rows.

    Its position is a row and that row's place in view, so what arrives above or below moves nothing.
    """

    scrolled = Signal()
    """A person has scrolled it."""

    def __init__(self, context: RowContext) -> None:
        super().__init__()
        self._context, words = context, labels(context.look)
        self.setObjectName("thread")
        self.setAccessibleName(words["thread"])
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.rows: tuple[MessageView, ...] = ()
        self.widgets: dict[str, MessageRow] = {}
        self._view: SurfaceView | None = None
        self._older = MessageView(OLDER, "ending", False, "", (), "")
        self._ids: list[str] = []
        self._heights: dict[str, int] = {}
        self._anchor: tuple[str, int] | None = None  # None while it follows the end
        self._scrolled_px = 0
        self._news = Button(context.look, "new-messages", words["new-messages"], "arrow-down", "primary")
        self._news.setParent(self)
        self._news.hide()
        self._news.clicked.connect(self.follow)
        bar = self.verticalScrollBar()
        bar.setSingleStep(28)
        bar.valueChanged.connect(self._scroll_to)
        bar.actionTriggered.connect(self._page_if_near_top)

    def draw(self, view: SurfaceView) -> None:
        last, self._view = self._view, view
        if last is None or (view.agent, view.conversation, view.tone) != (last.agent, last.conversation, last.tone):
            self._start_afresh()
        elif view.messages is last.messages and view.tail is last.tail and view.loading_older == last.loading_older:
            return
        elif self._anchor and _newest(view) != _newest(last):
            self._news.show()
        self.rows = self._older_rows(view) + view.messages + view.tail
        self._ids = [row.id for row in self.rows]
        self._arrange()

    def follow(self) -> None:
        self._anchor = None
        self._arrange()

    def reveal(self, row_id: str, control_id: str) -> None:
        """Scroll until that control of that row is in view."""
        widget, view_px = self._widget(self._ids.index(row_id)), self.viewport().height()
        buttons = [button for button in widget.findChildren(QWidget, control_id) if button.isVisibleTo(widget)]
        inside_px = buttons[0].mapTo(widget, buttons[0].rect().center()).y() if buttons else widget.height()
        if widget.isHidden() or not 0 < widget.y() + inside_px < view_px - (FOOT_PX if self._anchor else 0):
            self._anchor = row_id, view_px // 2 - inside_px
            self._arrange()

    def order_tab_stops(self) -> None:
        """Put the tab order from top to bottom. Rows are made in any order, as they scroll into view."""
        rows = sorted(self.widgets.values(), key=QWidget.y)
        stops = [
            part for row in rows for part in row.findChildren(QWidget) if part.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        for before, after in pairwise([self, *stops, self._news]):
            QWidget.setTabOrder(before, after)

    def _start_afresh(self) -> None:
        for widget in self.widgets.values():
            discard(widget)
        self.widgets, self._heights, self._anchor = {}, {}, None
        self._context.unfolded.clear()

    def _older_rows(self, view: SurfaceView) -> tuple[MessageView, ...]:
        if view.older is None:
            return ()
        label = labels(self._context.look)["loading-older"] if view.loading_older else view.older.label
        older = replace(self._older, controls=(replace(view.older, label=label),))
        self._older = self._older if older == self._older else older
        return (self._older,)

    # Laying out

    def _column(self) -> tuple[int, int]:
        room_px = self.viewport().width() - LEFT_PX - RIGHT_PX
        width_px = min(room_px, COLUMN_MAX_PX)
        return LEFT_PX + (room_px - width_px) // 2, width_px

    def _widget(self, index: int) -> MessageRow:
        row = self.rows[index]
        if (widget := self.widgets.get(row.id)) is None:
            widget = self.widgets[row.id] = MessageRow(self.viewport(), self._context, row)
            widget.refolded.connect(self._hold_still)
        widget.draw(row)
        self._heights[row.id] = widget.fit(self._column()[1])
        return widget

    def _hold_still(self) -> None:
        """Keep a row in its place. Opening a fold pushes the rest down, and leaves its toggle under the pointer."""
        row = self.sender()
        assert isinstance(row, MessageRow)
        self._anchor = row.objectName(), row.y()
        self._arrange()

    def _known_px(self, index: int) -> int:
        return self._heights.get(self._ids[index], GUESSED_ROW_PX)

    def _first_in_view(self) -> tuple[int, int]:
        view_px = self.viewport().height()
        if self._anchor and self._anchor[0] in self._ids:
            index, top_px = self._ids.index(self._anchor[0]), self._anchor[1]
        else:
            index, top_px, self._anchor = len(self.rows), view_px, None
        while index > 0 and top_px > 0:
            index -= 1
            top_px -= self._known_px(index) if top_px > 2 * view_px else self._widget(index).height()
        while index < len(self.rows) - 1 and top_px + self._known_px(index) <= 0:
            index, top_px = index + 1, top_px + self._known_px(index)
        return index, min(top_px, TOP_PX)

    def _arrange(self) -> None:
        if not self.isVisible():
            return
        view_px, (first, first_top_px) = self.viewport().height(), self._first_in_view()
        tops: dict[str, int] = {}
        index, bottom_px = first, first_top_px
        while index < len(self.rows) and bottom_px < view_px:
            tops[self._ids[index]] = bottom_px
            bottom_px += self._widget(index).height()
            index += 1
        if self._anchor and index == len(self.rows) and bottom_px <= view_px:
            self.follow()
            return
        if self._anchor:  # never on the button that asks for a page, which stays above whatever the page brings
            self._anchor = next((place for place in tops.items() if place[0] != OLDER), self._anchor)
        else:
            self._news.hide()
        self._place(tops)
        self._draw_bar(self._sum_px(self._ids[:first]) - first_top_px + TOP_PX)

    def _place(self, tops: dict[str, int]) -> None:
        left_px, focused = self._column()[0], self.window().focusWidget()
        for row_id, widget in list(self.widgets.items()):
            if row_id in tops:
                widget.move(left_px, tops[row_id])
                widget.show()
            elif row_id in self._ids and (
                any(b.has_selection for b in widget.bubbles) or (focused and widget.isAncestorOf(focused))
            ):
                widget.move(left_px, -widget.height())
            else:
                discard(self.widgets.pop(row_id))

    def _sum_px(self, ids: list[str]) -> int:
        return sum(map(self._heights.get, ids, repeat(GUESSED_ROW_PX)))

    def _draw_bar(self, scrolled_px: int) -> None:
        bar, view_px = self.verticalScrollBar(), self.viewport().height()
        with QSignalBlocker(bar):
            bar.setRange(0, max(0, self._sum_px(self._ids) + TOP_PX - view_px))
            bar.setPageStep(view_px - 40)
            bar.setValue(scrolled_px)
        bar.setEnabled(bar.maximum() > 0)
        self._scrolled_px = bar.value()

    # Scrolling

    def _scroll_to(self, value_px: int) -> None:
        if value_px == self.verticalScrollBar().maximum():
            self._anchor = None
        elif value_px == 0:
            self._anchor = self._ids[0], TOP_PX
        else:
            index, top_px = self._first_in_view()
            self._anchor = self._ids[index], top_px + self._scrolled_px - value_px
        self._arrange()
        self.scrolled.emit()

    def _page_if_near_top(self) -> None:
        """Ask for older messages when the top is near.

        Only a person's own scrolling gets here: a window asks for nothing of its own accord.
        """
        view, heading_px = self._view, self.verticalScrollBar().sliderPosition()
        if view and view.older and not view.loading_older and heading_px <= min(NEAR_TOP_PX, self._scrolled_px):
            self._context.press(view.older)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """Do nothing, because `_scroll_to` moves the rows."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends = {
            Qt.Key.Key_Home: QScrollBar.SliderAction.SliderToMinimum,
            Qt.Key.Key_End: QScrollBar.SliderAction.SliderToMaximum,
        }
        if action := ends.get(Qt.Key(event.key())):
            self.verticalScrollBar().triggerAction(action)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._news.resize(self._news.sizeHint())
        self._news.move((self.width() - self._news.width()) // 2, self.height() - self._news.height() - 10)
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()


def _newest(view: SurfaceView) -> list[tuple[str, str, int]]:
    return [(row.id, row.text, len(row.parts)) for row in (*view.messages[-1:], *view.tail)]
