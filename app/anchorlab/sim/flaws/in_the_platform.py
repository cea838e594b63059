"""Flawed parts of the runtime and of Realm."""

from msgspec.structs import replace

from anchorlab.protocol import limits
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.content import Call
from anchorlab.protocol.events import Event
from anchorlab.protocol.frames import Numbered, Say, Snapshot
from anchorlab.protocol.realm_frames import Replicate
from anchorlab.protocol.transfer import Assembler
from anchorlab.protocol.values import Cursor, Key, digest_of
from anchorlab.realm.realm import Realm
from anchorlab.realm.store import RemoteFact
from anchorlab.runtime.anchors import Anchors
from anchorlab.runtime.calls import Calls
from anchorlab.runtime.connections import SurfaceConnection, SurfaceConnections
from anchorlab.runtime.conversation import Conversation
from anchorlab.runtime.feed import Feed
from anchorlab.runtime.memory import MemoryBank
from anchorlab.runtime.requests import NumberedRequests
from anchorlab.runtime.running import RunningTurn
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import TurnRow
from anchorlab.runtime.turns import Turns


class GlobalThread(Anchors):
    def open(self, channel: Channel, key: Key, title: str, untitled: bool = False) -> Conversation:
        only = self._only(key)
        # Not `self.resolve`: with `per-surface-thread` on too, that may open an anchor.
        return super().open(channel, key, title, untitled) if only == key else Anchors.resolve(self, channel, only)

    def resolve(self, channel: Channel, key: Key) -> Conversation:
        return super().resolve(channel, self._only(key))

    def _only(self, key: Key) -> Key:
        return next((other for other in self._services.directory.anchors if other[0] == key[0]), key)


class PerSurfaceThread(Anchors):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._owners = {key: anchor.metadata.began_on for key, anchor in services.directory.anchors.items()}

    def open(self, channel: Channel, key: Key, title: str, untitled: bool = False) -> Conversation:
        conversation = super().open(channel, key, title, untitled)
        self._owners[key] = channel.sender
        return conversation

    def resolve(self, channel: Channel, key: Key) -> Conversation:
        if key in self._services.directory.anchors and self._owners.get(key, "") not in ("", channel.sender):
            title = self._services.directory.anchors[key].metadata.title
            key = key[0], f"{channel.sender}:{key[1]}"[: limits.NAME_CHARACTERS]
            if key not in self._owners:
                with self._store.workspace.transaction():
                    self.open(channel, key, title)
        return super().resolve(channel, key)


class SnapshotWithoutTurn(Conversation):
    def snapshot(self, request_id: str) -> Snapshot:
        return replace(super().snapshot(request_id), stream=None)


class SnapshotWithoutQuestion(Conversation):
    def snapshot(self, request_id: str) -> Snapshot:
        snapshot = super().snapshot(request_id)
        if snapshot.stream is None or (question := self.turns.calls.question) is None:
            return snapshot
        calls = tuple(call for call in snapshot.calls if call != question.call)
        return replace(snapshot, calls=calls, stream=replace(snapshot.stream, parts=snapshot.stream.parts[:-1]))


class EffectRepeats(Calls):
    def _id_after_restart(self, call: Call) -> str:
        return f"{call.call_id}@{self._services.epoch}"


class DeleteResurrects(NumberedRequests):
    def take(self, channel: Channel, request: Numbered, assembler: Assembler) -> None:
        key, directory = request.conversation, self._services.directory
        if isinstance(request, Say) and directory.is_deleted(key):
            del directory.deleted[digest_of(key)]
            with self._store.workspace.transaction():
                self._anchors.open(channel, key, "")
        super().take(channel, request, assembler)


class NoConnectionTimeout(SurfaceConnections):
    def _watch(self, connection: SurfaceConnection, delay_ms: int) -> None:
        pass


class ReplayAnyEpoch(Feed):
    def missed(self, cursor: Cursor) -> list[Event] | None:
        return super().missed((self.epoch, min(cursor[1], self.sequence)))


class OrphanTurn(Turns):
    def _take_up(self, row: TurnRow) -> None:
        if row.turn.state == "accepted":
            super()._take_up(row)
        else:
            self.running = RunningTurn(self.queue.popleft(), self._feed, self.presentation, self._clock)


class StopOnDisconnect(SurfaceConnections):
    def _end(self, connection: SurfaceConnection) -> None:
        super()._end(connection)
        for conversation in self._services.anchors.loaded.values():
            running = conversation.turns.running
            if running is not None and running.row.turn.origin == connection.channel.sender:
                with self._services.store.workspace.transaction():
                    conversation.turns.stop(running.row.message_id, running.row.attempt)


class UnscopedRecall(MemoryBank):
    def recall(self) -> dict[str, str]:
        everywhere = (self._store.recall(conversation) for conversation in self._services.directory.anchors)
        return {key: value for facts in everywhere for key, value in facts.items()}


class LastWriteWins(Realm):
    def _has_moved_past(self, fact: RemoteFact, write: Replicate) -> bool:
        return False
