"""Opening, resolving and deleting anchors. A conversation is loaded when it is first needed."""

from itertools import groupby

from anchorlab.protocol import events, limits, refusals
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.refusals import Refused
from anchorlab.protocol.values import Anchor, AnchorMetadata, Key
from anchorlab.runtime.conversation import Conversation
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import Head, RuntimeStore


def check_name(name: str) -> None:
    if len(name) > limits.NAME_CHARACTERS:
        raise Refused(refusals.NAME_TOO_LONG)
    if not name.strip():
        raise Refused(refusals.MISSING_ID)


def new_anchor(
    store: RuntimeStore, conversation: Key, user_id: str, title: str, now_ms: int, untitled: bool = False
) -> Anchor:
    ordinal = store.count(anchors=1).anchors - 1
    metadata = AnchorMetadata(title or conversation[1], ordinal, untitled=untitled)
    return Anchor(*conversation, f"anchor-{ordinal + 1}", user_id, now_ms, now_ms, metadata)


class Anchors:
    def __init__(self, services: Services) -> None:
        self.loaded: dict[Key, Conversation] = {}
        self._services, self._store = services, services.store

    def recover(self) -> None:
        """Take up all that the last epoch left unfinished."""
        for key, row in self._store.messages.find(stored=False):
            self._services.replicator.append(key, row.message)
        for key, fact_key in dict.fromkeys((key, entry.key) for key, entry in self._store.backlog.find()):
            self.load(key).memory.replicate(fact_key)
        for tombstone in self._store.tombstones.rows():
            if tombstone.conversation is not None:
                self._services.replicator.erase(tombstone.conversation)
        for key, call in self._store.calls.find(is_open=True):
            self.load(key).turns.calls.recover(call)
        for key, rows in groupby(self._store.turns.find(ended=False), lambda found: found[0]):
            self.load(key).turns.recover([row for _, row in rows])
        for key, follow_up in sorted(self._store.follow_ups.find(), key=lambda found: found[1].due_ms):
            self.load(key).turns.follow_ups.recover(follow_up)

    def open(self, channel: Channel, key: Key, title: str, untitled: bool = False) -> Conversation:
        """Create a conversation's anchor. Runs inside the caller's transaction."""
        services = self._services
        for name in (*key, title or key[1]):
            check_name(name)
        self._check_agent(key)
        if key in services.directory.anchors:
            raise Refused(refusals.EXISTS)
        if services.directory.is_deleted(key):
            raise Refused(refusals.NAME_OF_DELETED)
        anchor = new_anchor(self._store, key, channel.user_id, title, services.timers.clock.now_ms, untitled)
        self._store.heads.put(key, Head(anchor))
        conversation = services.parts[Conversation](services, anchor)
        self._store.workspace.after_commit(services.directory.update, Head(anchor))
        self._store.workspace.after_commit(self._keep, anchor, conversation)
        conversation.memory.adopt_early_edits()
        return conversation

    def resolve(self, channel: Channel, key: Key) -> Conversation:
        anchor = self._services.directory.anchors.get(key)
        if anchor is None:
            if self._services.directory.is_deleted(key):
                raise Refused(refusals.DELETED)
            for name in key:
                check_name(name)
            self._check_agent(key)
            raise Refused(refusals.UNKNOWN_CONVERSATION)
        if anchor.subject_user_id != channel.user_id:
            raise Refused(refusals.OTHER_USER)
        return self.load(key)

    def delete(self, conversation: Conversation) -> None:
        """Erase a conversation. Runs inside the caller's transaction."""
        self._store.erase(self._services.directory.anchors[conversation.key])
        self._store.workspace.after_commit(self._deleted, conversation)

    def load(self, key: Key) -> Conversation:
        if key not in self.loaded:
            anchor = self._services.directory.anchors[key]
            self._keep(anchor, self._services.parts[Conversation](self._services, anchor))
        return self.loaded[key]

    def _keep(self, anchor: Anchor, conversation: Conversation) -> None:
        self.loaded[anchor.conversation] = conversation
        for hook in self._services.hooks.loaded:
            hook(anchor, self._services.epoch)

    def _deleted(self, conversation: Conversation) -> None:
        services = self._services
        conversation.turns.abandon()
        conversation.feed.emit(events.AnchorDeleted)
        services.connections.detach_all(conversation)
        del self.loaded[conversation.key]
        services.directory.remove(conversation.key)
        services.replicator.erase(conversation.key)

    def _check_agent(self, key: Key) -> None:
        if all(entry.agent_id != key[0] for entry in self._services.agents.entries()):
            raise Refused(refusals.UNKNOWN_AGENT)
