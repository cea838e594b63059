"""What the gateway keeps through a restart of the lab: its link, and which client is which surface.

It is a file of its own beside the workspace, so that no bug report or copied workspace carries the token.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from peewee import DatabaseError, SqliteDatabase, TextField
from playhouse.kv import KeyValue

from anchorlab.gateway.errors import GatewayError


class ClientRegistry:
    def __init__(self, workspace: Path | None) -> None:
        self._path = workspace and workspace.with_name(f"{workspace.name}.gateway")
        self._database = SqliteDatabase(str(self._path or ":memory:"), pragmas={"journal_mode": "wal"})
        with self._storing():
            if self._path:
                self._path.touch(mode=0o600)
            self._values = KeyValue(value_field=TextField(), database=self._database)
            self.token: str = self._values.get("token") or self.renew_token()

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, DatabaseError) as error:
            raise GatewayError(f"{self._path} cannot be used ({error}).") from error

    def close(self) -> None:
        self._database.close()

    def renew_token(self) -> str:
        with self._storing():
            self._values["token"] = self.token = secrets.token_urlsafe(18)
        return self.token

    @property
    def port(self) -> int:
        """The one that was last listened on, so that open pages find the lab again."""
        return int(self._values.get("port", 0))

    @port.setter
    def port(self, port: int) -> None:
        with self._storing():
            self._values["port"] = str(port)

    def surface_of(self, key: str, kind: str, family: str) -> str:
        """The name, such as `web-tab3`, that belongs to whoever knows the key. No name is given out twice."""
        entry = f"key {kind} {family} {sha256(key.encode()).hexdigest()}"
        with self._storing(), self._database.atomic():
            if entry not in self._values:
                count = int(self._values.get(f"count {family}", 0)) + 1
                self._values.update({f"count {family}": str(count), entry: f"{kind}-{family}{count}"})
        return str(self._values[entry])

    def expect(self, surface: str, gesture: int, request: int) -> None:
        """Written before a gesture is acted on: it has taken effect once the surface has stored that request number."""
        with self._storing():
            self._values[f"gesture {surface}"] = f"{gesture} {request}"

    def confirmed(self, surface: str, last_request: int) -> int:
        """The last gesture that must not take effect again."""
        gesture, request = map(int, self._values.get(f"gesture {surface}", "0 0").split())
        return gesture if last_request >= request else gesture - 1
