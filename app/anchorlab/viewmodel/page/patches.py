"""What a page must be told to get from the view that it shows to the next. A token costs its own length."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.page.page_theme import page_theme
from anchorlab.viewmodel.view import Control, MessageView, SurfaceView

Patch = dict[str, Any]
_ROW_PARTS = ("messages", "tail", "unsent")
_GROWING = ("text", "reasoning")


def plain(value: object) -> object:
    """A part of a view as JSON holds it. A control's actions stay here: the page only names it."""
    if isinstance(value, Control):
        return {"id": value.id, "label": value.label, "icon": value.icon, "prompt": plain(value.prompt)}
    if isinstance(value, Struct):
        return {name: plain(getattr(value, name)) for name in value.__struct_fields__}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return value


def _changed(old: Struct | None, new: Struct) -> Iterable[tuple[str, Any]]:
    for name in new.__struct_fields__:
        value = getattr(new, name)
        if old is None or (value is not getattr(old, name) and value != getattr(old, name)):
            yield name, value


def _row_patch(old: MessageView | None, new: MessageView) -> Patch:
    patch: Patch = {"id": new.id, "set": {}, "append": {}}
    for name, value in _changed(old, new):
        if name == "blocks":
            pairs = zip(old.blocks if old else (), value, strict=False)
            same = [before == after for before, after in pairs]
            patch["keep"] = keep = same.index(False) if False in same else len(same)
            patch["blocks"] = value[keep:]
        elif old and name in _GROWING and value.startswith(before := getattr(old, name)):
            patch["append"][name] = value[len(before) :]
        else:
            patch["set"][name] = plain(value)
    return patch


class Patcher:
    """Remembers what one page shows. A page that starts again needs a new one."""

    def __init__(self, look: Look) -> None:
        self._look = look
        self._shown: SurfaceView | None = None
        self._rows: dict[str, MessageView] = {}

    def patch(self, view: SurfaceView) -> Patch:
        """Return the changes that bring the page to this view. Empty when the page is up to date."""
        shown, self._shown = self._shown, view
        if view is shown:
            return {}
        patch: Patch = {} if shown else {"look": page_theme(self._look)}
        fields = {name: plain(value) for name, value in _changed(shown, view) if name not in _ROW_PARTS}
        if fields:
            patch["view"] = fields
        return patch | self._thread_patch(shown, view)

    def _thread_patch(self, shown: SurfaceView | None, view: SurfaceView) -> Patch:
        patch: Patch = {}
        known = self._rows
        rows = view.tail
        if not shown or shown.messages is not view.messages or _ids(shown.tail) != _ids(view.tail):
            rows, self._rows = view.messages + view.tail, {}
            if (order := _ids(rows)) != list(known) or not shown:
                patch["order"] = order
        changes = [_row_patch(old, row) for row in rows if (old := known.get(row.id)) is not row and old != row]
        self._rows.update((row.id, row) for row in rows)
        return patch | {"rows": changes} if changes else patch


def _ids(rows: Iterable[MessageView]) -> list[str]:
    return [row.id for row in rows]
