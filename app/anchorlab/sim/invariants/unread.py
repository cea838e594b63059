"""`unread`: once they have caught up, all of a user's surfaces agree on what is unread."""

from collections.abc import Iterator
from typing import Any

from anchorlab.protocol import events
from anchorlab.sim import actions
from anchorlab.sim.invariants.base import Invariant, on_emitted, quote
from anchorlab.sim.invariants.ledger import Ledger
from anchorlab.sim.invariants.phrases import _
from anchorlab.surface.client import SurfaceClient

_SPREAD_MS = 1_500  # marks have spread by then on a sound link; a surface that is still behind is not judged


class Unread(Invariant):
    """Checks that surfaces agree on what is unread. Audits soon after anything that could move a mark."""

    name = "unread"
    _auditing = False

    @on_emitted(events.MessageCommitted)
    def _replied(self, ledger: Ledger, event: events.MessageCommitted) -> None:
        self._audit_soon()

    def attaching(self, surface: str) -> None:
        self._audit_soon()

    def acted(self, action: Any) -> None:
        if isinstance(action, actions.Unlock):
            self._audit_soon()

    def at_rest(self) -> None:
        first: dict[str, SurfaceClient] = {}  # by user
        for user_id, client in self._caught_up():
            other, unread = first.setdefault(user_id, client), client.listing.unread
            if unread != other.listing.unread:
                key = min(unread ^ other.listing.unread)
                behind, ahead = (client, other) if key in unread else (other, client)
                title = behind.listing.conversations[key].anchor.metadata.title
                self.fail(
                    behind.name,
                    _("{title} shows as unread").fill(title=quote(title)),
                    _("on {name} it has been read").fill(name=ahead.name),
                )

    def _audit_soon(self) -> None:
        if not self._auditing:
            self._auditing = True
            self.world.clock.call_at(self.world.clock.now_ms + _SPREAD_MS, self._audit, ())

    def _audit(self) -> None:
        self._auditing = False
        self.at_rest()

    def _caught_up(self) -> Iterator[tuple[str, SurfaceClient]]:
        """The surfaces that have the runtime's latest directory and wait for no answer, each with its user."""
        runtime = self.world.runtime
        if runtime is None or runtime.directory.push_due:
            return
        for name, surface in self.world.surfaces.items():
            client, connection = surface.client, runtime.connections.by_sender.get(name)
            if client is None or connection is None or client.dialer.pending or client.dialer.channel is None:
                continue
            is_current = connection.channel.serial == client.dialer.channel.serial
            if is_current and client.listing.revision == runtime.directory.revisions.get(connection.channel):
                yield connection.channel.user_id, client
