"""The requests that a node must be asking, compared with those that its dialer holds."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from anchorlab.protocol.frames import Attach, Detach, Request
from anchorlab.sim.audits.mismatch import Mismatch, require_equal, shown

R = TypeVar("R", bound=Request)


def unnamed(request: R) -> R:
    """A request without what its sender is free to choose."""
    if isinstance(request, Attach | Detach):
        return replace(request, request_id="", serial=0)
    return replace(request, request_id="")


class Asking:
    def __init__(self, invariant: str, node: str) -> None:
        self.by_id: dict[str, Request] = {}  # those that were seen in the dialer
        self.due: list[Request] = []  # those that it must have made since
        self._invariant, self._node = invariant, node

    def ask(self, request: Request) -> None:
        self.due.append(request)

    def has(self, kind: type[Request]) -> bool:
        return any(isinstance(request, kind) for request in (*self.by_id.values(), *self.due))

    def drop(self, kind: type[Request]) -> None:
        self.by_id = {name: request for name, request in self.by_id.items() if not isinstance(request, kind)}
        self.due = [request for request in self.due if not isinstance(request, kind)]

    def become(self, wanted: list[Request]) -> None:
        """Ask exactly these. One that is being asked already must not be made again."""
        self.by_id = {name: request for name, request in self.by_id.items() if request in wanted}
        self.due = [request for request in wanted if request not in self.by_id.values()]

    def check(self, pending: Iterable[Request]) -> None:
        seen = {request.request_id: unnamed(request) for request in pending}
        for name, request in seen.items():
            if name in self.by_id:
                require_equal(self._invariant, self._node, f"its {shown(request)} request", request, self.by_id[name])
            elif request in self.due:
                self.due.remove(request)
            else:
                for meant in (other for other in self.due if type(other) is type(request)):
                    require_equal(self._invariant, self._node, f"its {shown(request)} request", request, meant)
                raise Mismatch(self._invariant, self._node, f"it asks {shown(request)}", "nothing calls for that")
        for request in (*self.due, *(request for name, request in self.by_id.items() if name not in seen)):
            raise Mismatch(self._invariant, self._node, f"it is not asking {shown(request)}", "that has no answer yet")
        self.by_id = seen
