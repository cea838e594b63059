"""The names that a workspace has given to the gateway's clients.

The runtime counts requests by name. A second client under an old name would have its first messages taken for resends.
"""

from collections.abc import Iterator

from msgspec import Raw, Struct

from anchorlab.workspace import schema
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import Table, TableField

# Format 1 kept no list of names, but each client that wrote anything is in one of the others.
_BY_NAME = (
    schema.GatewayClient,
    schema.RuntimeSender,
    schema.SurfaceCounter,
    schema.SurfaceDraft,
    schema.SurfaceChoice,
)


class _Client(Struct, frozen=True):
    name: str
    owner: str  # holds a digest of the client's key, and never the key


class ClientNames:
    _clients = TableField(schema.GatewayClient, _Client)

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def __iter__(self) -> Iterator[str]:
        return (client.name for client in self._clients.rows())

    def owner_of(self, name: str) -> str | None:
        client = self._clients.get(name)
        return client.owner if client else None

    def name_of(self, owner: str) -> str | None:
        return next((client.name for client in self._clients.rows() if client.owner == owner), None)

    def is_used(self, name: str) -> bool:
        return any(Table(self.workspace, model, Raw).get(name) is not None for model in _BY_NAME)

    def give(self, name: str, owner: str) -> None:
        if self.owner_of(name) is None:
            with self.workspace.transaction():
                self._clients.put((), _Client(name, owner))
