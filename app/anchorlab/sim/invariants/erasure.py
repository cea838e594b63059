"""`erased`: nothing of a deleted conversation stays, and nothing comes back."""

from typing import TYPE_CHECKING

from anchorlab.protocol import events
from anchorlab.protocol.values import Anchor, Key, digest_of
from anchorlab.sim.invariants.base import Invariant, on_emitted, quote
from anchorlab.sim.invariants.ledger import Ledger
from anchorlab.sim.invariants.phrases import _
from anchorlab.surface.client import SurfaceClient
from anchorlab.workspace.schema import conversation_tables_of
from anchorlab.workspace.table import conversations_of

if TYPE_CHECKING:
    from anchorlab.sim.invariants.monitor import Monitor

_SHOULD = _("it was deleted, and nothing of it should be left")


class Erased(Invariant):
    name = "erased"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._deleted = {
            tombstone.digest: tombstone.user_id for tombstone in self.world.runtime_store.tombstones.rows()
        }

    @on_emitted(events.AnchorDeleted)
    def _was_deleted(self, ledger: Ledger, event: events.AnchorDeleted) -> None:
        self._deleted[digest_of(ledger.conversation)] = ledger.user_id

    def loaded(self, anchor: Anchor, epoch: int) -> None:
        if self._deleted and digest_of(anchor.conversation) in self._deleted:
            self.fail("runtime", _("{conversation} is back").fill(conversation=quote(anchor.conversation_id)), _SHOULD)

    def at_rest(self) -> None:
        if not self._deleted:
            return
        for owner in ("runtime", "realm"):
            held = {
                key for table in conversation_tables_of(owner) for key in conversations_of(self.world.workspace, table)
            }
            for key in sorted(key for key in held if digest_of(key) in self._deleted):
                self.fail(owner, _("its tables hold some of {conversation}").fill(conversation=quote(key[1])), _SHOULD)
        used = {use.picture_id for _key, use in self.world.realm_store.picture_uses.find()}
        if any(picture_id not in used for (picture_id,) in self.world.realm_store.pictures.row_keys()):
            self.fail("realm", _("it holds a picture of no conversation"), _SHOULD)
        for surface in self.world.surfaces.values():
            for key in sorted(_held_by(surface.client)) if surface.client else ():
                if self._deleted.get(digest_of(key)) == surface.link.user_id:
                    self.fail(surface.name, _("it still has {conversation}").fill(conversation=quote(key[1])), _SHOULD)


def _held_by(client: SurfaceClient) -> set[Key]:
    return client.listing.conversations.keys() | client.store.conversations() | {client.follower.conversation}
