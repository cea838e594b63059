"""A surface's copy of the runtime's directory: what is listed, what is unread, and what a search has found."""

from msgspec import Struct

from anchorlab.protocol import search
from anchorlab.protocol.content import Call
from anchorlab.protocol.frames import Directory, Found
from anchorlab.protocol.values import NO_REPLY, AgentEntry, ConversationEntry, Hit, Key


class Notification(Struct, frozen=True):
    """A conversation's open question, or else its unread reply."""

    conversation: Key
    title: str
    text: str
    at_ms: int
    call: Call | None


class Listing:
    def __init__(self) -> None:
        self.loaded = False
        self.revision = 0  # the runtime's, on this connection
        self.changes = 0
        self.agents: list[AgentEntry] = []
        self.conversations: dict[Key, ConversationEntry] = {}
        self.unread: set[Key] = set()
        self.query = ""
        self.hits: dict[Key, Hit] = {}
        self.searching = False  # until the runtime has answered the query
        self.partial = False  # whether that answer lacked the older messages, which are in Realm
        self._read_here: dict[Key, int] = {}  # marks that the directory does not show yet

    def recent(self) -> list[ConversationEntry]:
        return sorted(
            self.conversations.values(),
            key=lambda entry: (entry.anchor.updated_at, entry.anchor.metadata.ordinal),
            reverse=True,
        )

    def listed(self) -> list[ConversationEntry]:
        """The conversations that match the search, most recent first."""
        terms = search.terms_of(self.query)
        if not terms:
            return self.recent()
        return [
            entry
            for entry in self.recent()
            if entry.anchor.conversation in self.hits or search.matches(terms, entry.anchor.metadata.title)
        ]

    def notifications(self) -> list[Notification]:
        """List the open questions and unread replies, most recent first."""
        found = []
        for entry in self.recent():
            key, title, call = entry.anchor.conversation, entry.anchor.metadata.title, entry.question
            if call is not None:
                found.append(Notification(key, title, call.question, call.at_ms, call))
            elif key in self.unread and entry.reply is not None:
                found.append(Notification(key, title, entry.reply.text, entry.reply.at_ms, None))
        return sorted(found, key=lambda notification: notification.at_ms, reverse=True)

    def read_up_to(self, conversation: Key) -> int:
        return max(self.conversations[conversation].read, self._read_here.get(conversation, NO_REPLY))

    def mark_read(self, conversation: Key, position: int) -> None:
        self._read_here[conversation] = position
        self._note_unread(conversation)
        self.changes += 1

    def apply(self, directory: Directory) -> None:
        for entry in directory.conversations:
            self.conversations[entry.anchor.conversation] = entry
            self._note_unread(entry.anchor.conversation)
        self.agents, self.revision, self.loaded = directory.agents, directory.revision, True
        self.changes += 1

    def remove(self, conversation: Key) -> None:
        for known in (self.conversations, self.hits, self._read_here):
            known.pop(conversation, None)
        self.unread.discard(conversation)
        self.changes += 1

    def begin_search(self, query: str) -> None:
        """Take a new query.

        Hits that still match stay until the answer comes, so that the list does not blink at each key.
        """
        terms = search.terms_of(query)
        self.query, self.searching, self.partial = query, bool(terms), False
        self.hits = {key: hit for key, hit in self.hits.items() if terms and search.matches(terms, hit.snippet)}
        self.changes += 1

    def end_search(self, found: Found) -> None:
        self.hits = {hit.conversation: hit for hit in found.hits if hit.conversation in self.conversations}
        self.searching, self.partial = False, found.partial
        self.changes += 1

    def _note_unread(self, conversation: Key) -> None:
        entry = self.conversations[conversation]
        if self._read_here.get(conversation, NO_REPLY) <= entry.read:
            self._read_here.pop(conversation, None)
        if entry.reply is not None and entry.reply.position > self.read_up_to(conversation):
            self.unread.add(conversation)
        else:
            self.unread.discard(conversation)
