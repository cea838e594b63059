"""Tables whose rows are also kept in memory, for an owner that reads them at every turn and is their only writer."""

from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, Generic

from anchorlab.protocol.values import Key
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.schema import Row
from anchorlab.workspace.table import RowT, Table

_position = attrgetter("position")


class _CachedTable(Table[RowT], Generic[RowT]):
    """A table with a cache. A write goes to memory at once, so a rollback empties the cache."""

    def __init__(self, workspace: Workspace, model: type[Row], row_type: type[RowT]) -> None:
        super().__init__(workspace, model, row_type)
        self._cache: dict[Any, list[RowT]] = {}
        self._rollbacks = workspace.rollbacks

    def forget(self, conversation: Key) -> None:
        """Drop a conversation from the cache, after its rows were changed in some other way."""
        self._cache.pop(conversation, None)

    def put_many(self, scope: tuple[Any, ...], rows: Iterable[RowT]) -> None:
        self._cache.pop(scope, None)
        super().put_many(scope, rows)

    def _cached(self) -> dict[Any, list[RowT]]:
        if self._rollbacks != self._workspace.rollbacks:
            self._cache, self._rollbacks = {}, self._workspace.rollbacks
        return self._cache


class CachedRow(_CachedTable[RowT]):
    """A table with one row for each conversation. A row is cached from when it is written."""

    def put(self, scope: tuple[Any, ...], row: RowT) -> None:
        super().put(scope, row)
        self._cached()[scope] = [row]

    def delete(self, *key: object) -> None:
        self._cache.clear()
        super().delete(*key)

    def rows(self, *prefix: object) -> list[RowT]:
        return self._cached().get(prefix) or super().rows(*prefix)


class CachedPositions(_CachedTable[RowT]):
    """A table of a conversation's rows by position. A conversation is cached from when one of its rows is written."""

    def put(self, scope: tuple[Any, ...], row: RowT) -> None:
        super().put(scope, row)
        rows = self._cached().get(scope)
        if rows is None:
            self._cache[scope] = self.rows(*scope)
        else:
            rows[_span(rows, _position(row), _position(row) + 1)] = [row]

    def delete(self, *key: Any) -> None:
        super().delete(*key)
        if len(key) < 3:
            self._cache.clear()
        elif rows := self._cached().get(key[:2]):
            del rows[_span(rows, key[2], key[2] + 1)]

    def between(self, conversation: Key, first: int, end: int) -> list[RowT]:
        rows = self._cached().get(conversation)
        return super().between(conversation, first, end) if rows is None else rows[_span(rows, first, end)]

    def before(self, conversation: Key, end: int, count: int) -> list[RowT]:
        rows = self._cached().get(conversation)
        if rows is None:
            return super().before(conversation, end, count)
        stop = bisect_left(rows, end, key=_position)
        return rows[max(0, stop - count) : stop]


def _span(rows: list[Any], first: int, end: int) -> slice:
    return slice(bisect_left(rows, first, key=_position), bisect_left(rows, end, key=_position))
