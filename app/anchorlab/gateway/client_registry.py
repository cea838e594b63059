"""What the gateway keeps through a restart of the lab: its tokens, its clients' names, and receipts for gestures.

It is a file of its own beside the workspace, so that no bug report or copied workspace carries a token.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from peewee import DatabaseError, SqliteDatabase, TextField
from playhouse.kv import KeyValue

from anchorlab.gateway.client_names import ClientNames
from anchorlab.gateway.errors import GatewayError
from anchorlab.workspace.database import StorageError, Workspace

RECEIPTS = 100_000
_LOCAL, _SHARED = "local token", "token"


class ClientRegistry:
    def __init__(self, workspace: Path | None) -> None:
        self._path = workspace and workspace.with_name(f"{workspace.name}.gateway")
        self._database = SqliteDatabase(str(self._path or ":memory:"), pragmas={"journal_mode": "wal"})
        with self._storing():
            if self._path:
                self._path.touch(mode=0o600)
            self._values = KeyValue(value_field=TextField(), database=self._database)
            self._database.execute_sql("CREATE TABLE IF NOT EXISTS receipt (gesture TEXT UNIQUE, surface, request)")
            self.local_token: str = self._values.get(_LOCAL) or self._renew(_LOCAL)
            self.shared_token: str = self._values.get(_SHARED) or self._renew(_SHARED)
            # A browser files what waits under this, so that it never reaches another lab on the same port.
            self.lab_id: str = self._values.get("lab") or self._renew("lab")

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, DatabaseError, StorageError) as error:
            raise GatewayError(f"{self._path} cannot be used ({error}).") from error

    def close(self) -> None:
        self._database.close()

    def _renew(self, name: str) -> str:
        with self._storing():
            self._values[name] = secret = secrets.token_urlsafe(18)
        return secret

    def renew_local_token(self) -> None:
        self.local_token = self._renew(_LOCAL)

    def renew_shared_token(self) -> None:
        self.shared_token = self._renew(_SHARED)

    @property
    def port(self) -> int:
        """The port that was last listened on, so that open pages find the lab again."""
        return int(self._values.get("port", 0))

    @port.setter
    def port(self, port: int) -> None:
        with self._storing():
            self._values["port"] = str(port)

    def surface_of(self, key: str, kind: str, family: str, workspace: Workspace) -> str:
        """The name, such as `web-tab3`, that belongs to whoever knows the key.

        The workspace decides, because it can outlive this file. This file carries names from one run to the next.
        """
        names, owner = ClientNames(workspace), f"key {kind} {family} {sha256(key.encode()).hexdigest()}"
        with self._storing():
            name: str | None = self._values.get(owner)
            if name is None or names.owner_of(name) not in (owner, None):
                self._values[owner] = name = names.name_of(owner) or self._unused_name(kind, family, names)
            names.give(name, owner)
        return name

    def _unused_name(self, kind: str, family: str, names: ClientNames) -> str:
        number = int(self._values.get(f"count {family}", 0)) + 1
        while names.is_used(name := f"{kind}-{family}{number}"):
            number += 1
        self._values[f"count {family}"] = str(number)
        return name

    def has_receipt(self, gesture: str) -> bool:
        with self._storing():
            return bool(self._database.execute_sql("SELECT 1 FROM receipt WHERE gesture = ?", (gesture,)).fetchone())

    def write_receipt(self, gesture: str, surface: str, request: int) -> None:
        """Note a gesture just before it is acted on, with the request number that the surface will give it."""
        with self._storing(), self._database.atomic():
            row = self._database.execute_sql("INSERT INTO receipt VALUES (?, ?, ?)", (gesture, surface, request))
            self._database.execute_sql("DELETE FROM receipt WHERE rowid <= ?", (row.lastrowid - RECEIPTS,))

    def drop_unfulfilled_receipt(self, last_request_of: Callable[[str], int]) -> None:
        """Drop the last receipt if the lab was killed before it acted on that gesture."""
        with self._storing():
            last = self._database.execute_sql("SELECT * FROM receipt ORDER BY rowid DESC LIMIT 1").fetchone()
            if last and last_request_of(last[1]) < last[2]:
                self._database.execute_sql("DELETE FROM receipt WHERE gesture = ?", (last[0],))
