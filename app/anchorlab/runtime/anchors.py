"""Opening and resolving anchors. A conversation is loaded when it is first needed."""

from itertools import groupby

from anchorlab.protocol import limits, refusals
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


def new_anchor(store: RuntimeStore, conversation: Key, user_id: str, title: str, now_ms: int) -> Anchor:
    ordinal = store.count(anchors=1).anchors - 1
    metadata = AnchorMetadata(title or conversation[1], ordinal)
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
        for key, rows in groupby(self._store.turns.find(ended=False), lambda found: found[0]):
            self.load(key).turns.recover([row for _, row in rows])

    def open(self, channel: Channel, key: Key, title: str) -> Conversation:
        """Runs inside the caller's transaction."""
        services = self._services
        for name in (*key, title or key[1]):
            check_name(name)
        self._check_agent(key)
        if key in services.directory.anchors:
            raise Refused(refusals.EXISTS)
        anchor = new_anchor(self._store, key, channel.user_id, title, services.timers.clock.now_ms)
        self._store.heads.put(key, Head(anchor))
        conversation = services.parts[Conversation](services, anchor)
        self._store.workspace.after_commit(services.directory.update, anchor)
        self._store.workspace.after_commit(self._keep, anchor, conversation)
        conversation.memory.adopt_early_edits()
        return conversation

    def resolve(self, channel: Channel, key: Key) -> Conversation:
        anchor = self._services.directory.anchors.get(key)
        if anchor is None:
            for name in key:
                check_name(name)
            self._check_agent(key)
            raise Refused(refusals.UNKNOWN_CONVERSATION)
        if anchor.subject_user_id != channel.user_id:
            raise Refused(refusals.OTHER_USER)
        return self.load(key)

    def load(self, key: Key) -> Conversation:
        if key not in self.loaded:
            anchor = self._services.directory.anchors[key]
            self._keep(anchor, self._services.parts[Conversation](self._services, anchor))
        return self.loaded[key]

    def _keep(self, anchor: Anchor, conversation: Conversation) -> None:
        self.loaded[anchor.conversation] = conversation
        for hook in self._services.hooks.loaded:
            hook(anchor, self._services.epoch)

    def _check_agent(self, key: Key) -> None:
        if all(entry.agent_id != key[0] for entry in self._services.agents.entries()):
            raise Refused(refusals.UNKNOWN_AGENT)
