"""Typed rows in one table. peewee writes each statement once: building one costs more than running it."""

import operator
import sqlite3
from collections.abc import Iterable
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

import msgspec
from peewee import SQL, SqliteDatabase, fn

from anchorlab.protocol.values import Key
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.schema import CONVERSATION, TABLES, Row

RowT = TypeVar("RowT")
_ROW_TYPES: dict[type[Row], type] = {}
_SLOT = SQL("?")
_DIALECT = SqliteDatabase(None)
_encode = msgspec.json.Encoder().encode


class Table(Generic[RowT]):
    """Reads and writes one table's rows as structs.

    Methods take the leading columns of the primary key. Other columns are read from the row's attributes.
    """

    def __init__(self, workspace: Workspace, model: type[Row], row_type: type[RowT]) -> None:
        self._workspace, self._model = workspace, model
        self._row_type: Any = row_type

    def put(self, scope: tuple[Any, ...], row: RowT) -> None:
        sql, rest = _upsert(self._model, len(scope))
        self._workspace.write(sql, (*scope, *[getattr(row, name) for name in rest], _encode(row)))

    def put_many(self, scope: tuple[Any, ...], rows: Iterable[RowT]) -> None:
        sql, rest = _upsert(self._model, len(scope))
        self._workspace.write_many(
            sql, ((*scope, *[getattr(row, name) for name in rest], _encode(row)) for row in rows)
        )

    def delete(self, *key: object) -> None:
        self._workspace.write(_delete(self._model, len(key)), key)

    def get(self, *key: object) -> RowT | None:
        """The first row under a key, or under its leading columns."""
        found = self._decoded(_first(self._model, len(key)), (*key, 1))
        return found[0] if found else None

    def rows(self, *prefix: object) -> list[RowT]:
        return self._decoded(_select(self._model, len(prefix)), prefix)

    def between(self, conversation: Key, first: int, end: int) -> list[RowT]:
        """The rows whose position is at least `first` and below `end`."""
        return self._decoded(_between(self._model), (*conversation, first, end))

    def before(self, conversation: Key, end: int, count: int) -> list[RowT]:
        """The last `count` rows whose position is below `end`, in order."""
        return self._decoded(_before(self._model), (*conversation, end, count))[::-1]

    def find(self, **columns: object) -> list[tuple[Key, RowT]]:
        """Matching rows of every conversation, each with its conversation."""
        decode = _decoder(self._row_type)
        found = self._workspace.read(_find(self._model, *columns), tuple(columns.values()))
        found.sort(key=operator.itemgetter(slice(-1)))  # ORDER BY would tempt SQLite away from the index
        return [((row[0], row[1]), decode(row[-1])) for row in found]

    def _decoded(self, sql: str, values: tuple[object, ...]) -> list[RowT]:
        decode = _decoder(self._row_type)
        return [decode(body) for (body,) in self._workspace.read(sql, values)]


class _Store(Protocol):
    workspace: Workspace


class TableField(Generic[RowT]):
    """Declares a `Table` of a store's `workspace`, and with it the type that `check_rows` holds its rows to."""

    def __init__(self, model: type[Row], row_type: type[RowT]) -> None:
        self._model, self._row_type = model, row_type
        _ROW_TYPES[model] = row_type

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, store: _Store, owner: type) -> Table[RowT]:
        table = Table(store.workspace, self._model, self._row_type)
        setattr(store, self._name, table)  # later reads skip this method
        return table


def check_rows(database: SqliteDatabase) -> None:
    """Decode every row that this process could come to read. Raises `sqlite3.DatabaseError` for a damaged one."""
    present = database.get_tables()  # an older format has fewer
    for model, row_type in _ROW_TYPES.items():
        if (name := _table_name(model)) in present:
            decode = _decoder(row_type)
            try:
                for (body,) in database.execute_sql(_sql(model.select(model.body))):
                    decode(body)
            except (msgspec.DecodeError, ValueError, TypeError) as error:
                raise sqlite3.DatabaseError(f"a row of {name} cannot be read: {error}") from error


def _table_name(model: Any) -> str:
    return str(model._meta.table_name)


class BytesTable:
    """Rows whose body is plain bytes. Methods take the leading columns of the primary key."""

    def __init__(self, workspace: Workspace, model: type[Row]) -> None:
        self._workspace, self._model = workspace, model

    def put(self, key: tuple[Any, ...], body: bytes) -> None:
        self._workspace.write(_upsert(self._model, len(key))[0], (*key, body))

    def delete(self, *key: object) -> None:
        self._workspace.write(_delete(self._model, len(key)), key)

    def get(self, **columns: object) -> bytes | None:
        """The body of any one row with these columns."""
        found = self._workspace.read(_any(self._model, *columns), (*columns.values(), 1))
        return found[0][0] if found else None

    def row_keys(self, *prefix: object) -> list[Any]:
        return self._workspace.read(_keys(self._model, len(prefix), 0), prefix)

    def keys_holding(self, needles: list[bytes]) -> list[Any]:
        """The keys of the rows whose body holds every needle."""
        return self._workspace.read(_keys(self._model, 0, len(needles)), tuple(needles))


def delete_all_rows(workspace: Workspace) -> None:
    with workspace.transaction():
        for model in TABLES:
            workspace.write(_delete(model, 0), ())


def conversations_of(workspace: Workspace, model: Any) -> list[Key]:
    return workspace.read(_sql(model.select(model.agent_id, model.conversation_id).distinct()))


def delete_conversation_rows(workspace: Workspace, model: type[Row], conversation: Key) -> None:
    workspace.write(_sql(model.delete().where(*_equal(model, CONVERSATION))), conversation)


@cache
def _decoder(row_type: Any) -> Any:
    return msgspec.json.Decoder(row_type).decode


def _sql(query: Any) -> str:
    return str(_DIALECT.get_sql_context().sql(query).query()[0])


def _key(model: Any) -> list[Any]:
    return list(model._meta.get_primary_keys())


def _equal(model: Any, names: Iterable[str]) -> list[Any]:
    return [getattr(model, name) == _SLOT for name in names] or [SQL("1")]


def _prefix(model: Any, length: int) -> list[Any]:
    return _equal(model, [field.name for field in _key(model)[:length]])


@cache
def _upsert(model: Any, scope_length: int) -> tuple[str, tuple[str, ...]]:
    key = [field.name for field in _key(model)]
    names = key + [name for name in model._meta.sorted_field_names if name not in key and name != "body"]
    fields = [getattr(model, name) for name in (*names, "body")]
    return _sql(model.replace_many([[_SLOT] * len(fields)], fields=fields)), tuple(names[scope_length:])


@cache
def _delete(model: Any, length: int) -> str:
    return _sql(model.delete().where(*_prefix(model, length)))


@cache
def _select(model: Any, length: int) -> str:
    return _sql(model.select(model.body).where(*_prefix(model, length)).order_by(*_key(model)))


@cache
def _first(model: Any, length: int) -> str:
    return _sql(model.select(model.body).where(*_prefix(model, length)).order_by(*_key(model)).limit(_SLOT))


@cache
def _between(model: Any) -> str:
    within = (model.position >= _SLOT, model.position < _SLOT)
    return _sql(model.select(model.body).where(*_prefix(model, 2), *within).order_by(*_key(model)))


@cache
def _before(model: Any) -> str:
    newest_first = [field.desc() for field in _key(model)]
    query = model.select(model.body).where(*_prefix(model, 2), model.position < _SLOT)
    return _sql(query.order_by(*newest_first).limit(_SLOT))


@cache
def _find(model: Any, *columns: str) -> str:
    return _sql(model.select(*_key(model), model.body).where(*_equal(model, columns)))


@cache
def _any(model: Any, *columns: str) -> str:
    return _sql(model.select(model.body).where(*_equal(model, columns)).limit(_SLOT))


@cache
def _keys(model: Any, length: int, needles: int) -> str:
    holding = [fn.instr(model.body, _SLOT) for _ in range(needles)]
    return _sql(model.select(*_key(model)).where(*_prefix(model, length), *holding))
