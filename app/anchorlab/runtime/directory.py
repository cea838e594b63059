"""The list of agents and conversations, pushed on change to the connections that asked for it."""

from anchorlab.clock import Timers
from anchorlab.protocol import frames
from anchorlab.protocol.agent import Agents
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.values import Anchor, ConversationEntry, Key
from anchorlab.runtime.store import END, RuntimeStore

_PREVIEW_CHARACTERS = 120


class Directory:
    def __init__(self, store: RuntimeStore, agents: Agents, timers: Timers) -> None:
        self.anchors = {head.anchor.conversation: head.anchor for head in store.heads.rows()}
        self.replying: set[Key] = set()
        self.attached: dict[Key, dict[str, None]] = {}
        self.revisions: dict[Channel, int] = {}
        self.push_due = False
        self._store, self._agents, self._timers = store, agents, timers
        self._changed: dict[Key, None] = {}

    def update(self, anchor: Anchor) -> None:
        self.anchors[anchor.conversation] = anchor
        self.changed(anchor.conversation)

    def set_replying(self, conversation: Key, replying: bool) -> None:
        (self.replying.add if replying else self.replying.discard)(conversation)
        self.changed(conversation)

    def set_attached(self, conversation: Key, sender: str, attached: bool) -> None:
        if attached:
            self.attached.setdefault(conversation, {})[sender] = None
        else:
            del self.attached[conversation][sender]
        self.changed(conversation)

    def changed(self, *conversations: Key) -> None:
        """Changes of one instant go out as one frame."""
        if self.revisions:
            self._changed.update(dict.fromkeys(conversations))
            if not self.push_due:
                self.push_due = True
                self._timers.call_later(0, self._push)

    def subscribe(self, channel: Channel, request_id: str) -> None:
        entries = [
            self._entry(key) for key, anchor in self.anchors.items() if anchor.subject_user_id == channel.user_id
        ]
        revision = self.revisions.setdefault(channel, 0)
        channel.send(frames.Directory(request_id, revision, self._agents.entries(), entries))

    def _push(self) -> None:
        changed = [self._entry(key) for key in self._changed]
        self._changed, self.push_due = {}, False
        for channel in self.revisions:
            entries = [entry for entry in changed if entry.anchor.subject_user_id == channel.user_id]
            self.revisions[channel] += 1
            channel.send(frames.Directory("", self.revisions[channel], self._agents.entries(), entries))

    def _entry(self, key: Key) -> ConversationEntry:
        last = self._store.messages.before(key, END, 1)
        preview = last[0].message.text[:_PREVIEW_CHARACTERS] if last else ""
        return ConversationEntry(self.anchors[key], preview, key in self.replying, tuple(self.attached.get(key, ())))
