"""The list of agents and conversations, pushed on change to the connections that asked for it."""

from anchorlab.clock import Timers
from anchorlab.protocol import frames
from anchorlab.protocol.agent import Agents
from anchorlab.protocol.batches import batches
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.content import Call, words_in
from anchorlab.protocol.values import ConversationEntry, Key, digest_of
from anchorlab.runtime.store import END, Head, RuntimeStore

_PREVIEW_CHARACTERS = 120


class Directory:
    def __init__(self, store: RuntimeStore, agents: Agents, timers: Timers) -> None:
        self._heads = {head.anchor.conversation: head for head in store.heads.rows()}
        self.anchors = {key: head.anchor for key, head in self._heads.items()}
        self.deleted = {tombstone.digest: tombstone.user_id for tombstone in store.tombstones.rows()}
        self.replying: set[Key] = set()  # those with a turn under way, unless it waits for an answer
        self.questions: dict[Key, Call] = {}
        self.attached: dict[Key, dict[str, None]] = {}
        self.revisions: dict[Channel, int] = {}
        self.push_due = False
        self._store, self._agents, self._timers = store, agents, timers
        self._changed: dict[Key, None] = {}

    def is_deleted(self, conversation: Key) -> bool:
        return digest_of(conversation) in self.deleted

    def update(self, head: Head) -> None:
        key = head.anchor.conversation
        self._heads[key], self.anchors[key] = head, head.anchor
        self.changed(key)

    def remove(self, conversation: Key) -> None:
        self.deleted[digest_of(conversation)] = self.anchors.pop(conversation).subject_user_id
        for known in (self._heads, self.questions, self.attached):
            known.pop(conversation, None)
        self.replying.discard(conversation)
        self.changed(conversation)

    def set_replying(self, conversation: Key, replying: bool) -> None:
        (self.replying.add if replying else self.replying.discard)(conversation)
        self.changed(conversation)

    def set_question(self, conversation: Key, call: Call | None) -> None:
        if call is None:
            self.questions.pop(conversation, None)
        else:
            self.questions[conversation] = call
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
        """Answer with as many conversations as fit in a frame, and push the others behind it."""
        own = [key for key, anchor in self.anchors.items() if anchor.subject_user_id == channel.user_id]
        deleted = tuple(digest for digest, user_id in self.deleted.items() if user_id == channel.user_id)
        first, *others = batches([self._entry(key) for key in own])
        revision = self.revisions.setdefault(channel, 0)
        channel.send(frames.Directory(request_id, revision, self._agents.entries(), first, deleted))
        for entries in others:
            self.revisions[channel] += 1
            channel.send(frames.Directory("", self.revisions[channel], self._agents.entries(), entries))

    def _push(self) -> None:
        changed = [self._entry(key) for key in self._changed if key in self.anchors]
        gone = [digest_of(key) for key in self._changed if key not in self.anchors]
        self._changed, self.push_due = {}, False
        agents = self._agents.entries()
        for channel in self.revisions:
            entries = [entry for entry in changed if entry.anchor.subject_user_id == channel.user_id]
            deleted = tuple(each for each in gone if self.deleted.get(each) == channel.user_id) if gone else ()
            self.revisions[channel] += 1
            channel.send(frames.Directory("", self.revisions[channel], agents, entries, deleted))

    def _entry(self, key: Key) -> ConversationEntry:
        head, last = self._heads[key], self._store.messages.before(key, END, 1)
        words = [last[0].message.text.strip(), *words_in(last[0].message.parts)] if last else []
        return ConversationEntry(
            head.anchor,
            next(filter(None, words), "")[:_PREVIEW_CHARACTERS],
            key in self.replying,
            tuple(self.attached.get(key, ())),
            head.read,
            head.reply if head.reply is not None and head.reply.position > head.read else None,
            self.questions.get(key),
        )
