"""Turns what a window paints for its rows and its list into the values that `expect` compares."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.viewmodel.chat.markdown import render
from anchorlab.viewmodel.chat.plain_text import plain_text
from anchorlab.viewmodel.view import MessageView, Shown, SurfaceView, TextView


class PaintedRow(Struct, frozen=True):
    id: str
    text: str
    """The words in its bubbles."""
    pictures: int


class PaintedItem(Struct, frozen=True):
    """A conversation in the list."""

    id: str
    """Of the control that joins it."""
    title: str
    unread: bool


def _letters(text: str) -> str:
    return "".join(text.split())


@lru_cache(maxsize=2048)
def _rendering(row: MessageView) -> str:
    """The words that the row's source should come out as."""
    if row.mine:
        return row.text.replace("\0", "\ufffd")
    earlier = [part.text for part in row.parts if isinstance(part, TextView)]
    last = render(row.text[sum(map(len, earlier)) :], provisional=row.kind == "streaming")
    return "".join(map(plain_text, (*(block for run in earlier for block in render(run)), *last)))


def source_of(row: MessageView, painted: str) -> str:
    """Return a row's Markdown if it paints just what that renders to, and otherwise the painted text."""
    return row.text if _letters(painted) == _letters(_rendering(row)) else painted


def with_rows(shown: Shown, view: SurfaceView, painted: Mapping[str, PaintedRow]) -> Shown:
    """Add what the rows paint to a reading.

    A message that waits in another conversation has no row here, and is taken from the view.
    """
    here = (*view.messages, *view.tail)
    elsewhere = {row.id for row in view.unsent} - {row.id for row in here}

    def texts(rows: Iterable[MessageView], kind: str) -> tuple[str, ...]:
        return tuple(
            row.text if row.id in elsewhere else source_of(row, painted[row.id].text)
            for row in rows
            if row.kind == kind and (row.id in painted or row.id in elsewhere)
        )

    accepted = (row for row in here if row.kind in ("message", "streaming") and row.id in painted)
    return replace(
        shown,
        messages=texts(here, "message"),
        streaming="".join(texts(here, "streaming")),
        outbox=texts(view.unsent, "outbox"),
        refused=texts(view.unsent, "refused"),
        pictures=sum(min(painted[row.id].pictures, row.arrived_pictures) for row in accepted),
    )


def with_list(shown: Shown, view: SurfaceView, painted: Iterable[PaintedItem]) -> Shown:
    """Add what the list paints to a reading. A list is grouped by agent, and a check reads it most recent first."""
    by_id = {item.id: item for item in painted}
    listed = [(item.conversation, by_id[item.join.id]) for item in view.recent() if item.join.id in by_id]
    return replace(
        shown,
        conversations=tuple(item.title for _conversation, item in listed),
        unread=tuple(conversation for conversation, item in listed if item.unread),
    )


def with_locked_question(shown: Shown, view: SurfaceView) -> Shown:
    """On a lock screen, read the open question from the notifications."""
    return replace(shown, asking=view.asking if view.asking in shown.notifications else "") if view.lock else shown
