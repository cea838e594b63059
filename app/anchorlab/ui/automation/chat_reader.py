"""Reads what a native window paints."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import shiboken6
from PySide6.QtWidgets import QWidget

from anchorlab.ui.automation.painted_text import texts_in, texts_of
from anchorlab.ui.automation.reading import PaintedItem, PaintedRow, with_list, with_locked_question, with_rows
from anchorlab.ui.surfaces.avatar.window import AvatarWindow
from anchorlab.ui.surfaces.chat.conversation_window import ConversationWindow
from anchorlab.ui.surfaces.chat.pictures import PictureTile
from anchorlab.ui.surfaces.chat.row import MessageRow
from anchorlab.ui.surfaces.window import settle
from anchorlab.viewmodel.chat.status import shows_connection
from anchorlab.viewmodel.view import MessageView, Shown, SurfaceView

_UNSEEN_ROW_PX = 560


class _Reading(NamedTuple):
    row: PaintedRow
    texts: tuple[str, ...]


_unseen_rows: WeakKeyDictionary[ConversationWindow, dict[MessageView, _Reading]] = WeakKeyDictionary()


def _read_row(widget: MessageRow) -> _Reading:
    bubbles = widget.bubbles
    written = [text for bubble in bubbles for text in texts_of(bubble)]
    pictures = sum(tile.isVisibleTo(widget) for tile in widget.findChildren(PictureTile))
    return _Reading(PaintedRow(widget.row.id, "".join(written), pictures), ())


def _read_unseen_row(window: ConversationWindow, row: MessageView) -> _Reading:
    """Read a row that is out of view, by giving it a widget for a moment as scrolling to it would.

    Any other gets one for a moment, as it would if it were scrolled to.
    """
    holder = QWidget()
    widget = MessageRow(holder, window.context, row)
    widget.fit(_UNSEEN_ROW_PX)
    reading = _read_row(widget)._replace(texts=tuple(texts_in(widget)))
    shiboken6.delete(holder)
    return reading


def _read_rows(window: ConversationWindow) -> list[_Reading]:
    """Read the thread's rows. The texts of a row that is in view are left to be read with the rest of the window."""
    thread = window.thread_view
    in_view = {row_id: widget for row_id, widget in thread.widgets.items() if widget.isVisible()}
    known = _unseen_rows.get(window, {})
    unseen = {row: known.get(row) or _read_unseen_row(window, row) for row in thread.rows if row.id not in in_view}
    _unseen_rows[window] = unseen
    return [_read_row(in_view[row.id]) if row.id in in_view else unseen[row] for row in thread.rows]


def _read_list(window: ConversationWindow, view: SurfaceView) -> Iterator[PaintedItem]:
    window.conversations.draw(view.groups)  # a covered list is drawn only when it is needed
    return (PaintedItem(item.join.id, item.title, item.unread) for item in window.conversations.listed())


def _named_texts(window: QWidget, name: str) -> list[str]:
    """Read the visible widgets of that name, from top to bottom."""
    widgets = [widget for widget in window.findChildren(QWidget, name) if widget.isVisible()]
    widgets.sort(key=lambda widget: widget.mapTo(window, widget.rect().topLeft()).y())
    return ["".join(texts_of(widget)) for widget in widgets]


def _read_question(window: ConversationWindow, view: SurfaceView, rows: list[_Reading]) -> str:
    if painted := _named_texts(window, "open-question"):
        # A caption holds only a page of a very long question.
        return view.asking if painted[0] and painted[0] in view.asking else painted[0]
    return view.asking if any(view.asking in row.texts for row in rows) else ""  # it is scrolled out of view


def read(window: ConversationWindow, *, with_texts: bool) -> Shown:
    view = window.view
    assert view is not None
    settle()
    rows, texts = _read_rows(window), []
    if with_texts:
        texts = list(texts_in(window))
        texts += [text for row in rows for text in row.texts if window.thread_view.isVisible()]
        texts += [
            button.accessibleName() for button in (window.composer.stop, window.composer.send) if button.isVisible()
        ]
    connection = view.connection if shows_connection(view, window.look) else None
    shown = Shown(
        live=view.live and window.header.connection.badge == connection,
        conversation=view.conversation if window.header.anchor.badge else "",
        draft=window.composer.field.text(),
        error=view.error,
        can_stop=not window.composer.stop.isHidden(),
        caught_up_by=view.caught_up_by,
        texts=tuple(texts),
        asking=_read_question(window, view, rows),
        notifications=tuple(_named_texts(window, "notification-text")),
        speaking=window.speaking if isinstance(window, AvatarWindow) and not view.asleep else None,
    )
    shown = with_rows(shown, view, {row.id: row for row, _texts in rows})
    return with_locked_question(with_list(shown, view, _read_list(window, view)), view)
