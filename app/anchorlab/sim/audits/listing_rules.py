"""What a surface must list: its conversations, what is unread, its notifications, and what a search has found."""

from anchorlab.protocol import frames, limits, search
from anchorlab.protocol.content import Call
from anchorlab.protocol.values import NO_REPLY, AgentEntry, ConversationEntry, Hit, Key
from anchorlab.sim.audits.asking import Asking
from anchorlab.sim.audits.mismatch import Mismatch, require_equal
from anchorlab.surface.listing import Listing, Notification


class ListingRules:
    def __init__(self, name: str, asking: Asking) -> None:
        self.entries: dict[Key, ConversationEntry] = {}
        self.revision = 0
        self._name, self._asking = name, asking
        self._agents: list[AgentEntry] | None = None  # None until the first directory
        self._read_here: dict[Key, int] = {}
        self._query, self._partial = "", False
        self._hits: dict[Key, Hit] = {}
        self._is_checked = False
        self._shown: tuple[int, dict[str, object]] | None = (
            None  # at the last check: its count of changes, and all else
        )

    def ask(self) -> None:
        if not self._asking.has(frames.List):
            self._asking.ask(frames.List(""))

    def apply(self, directory: frames.Directory) -> None:
        self.entries |= {entry.anchor.conversation: entry for entry in directory.conversations}
        self._agents, self.revision, self._is_checked = directory.agents, directory.revision, False

    def remove(self, key: Key) -> None:
        for known in (self.entries, self._read_here, self._hits):
            known.pop(key, None)
        self._is_checked = False

    def read(self, key: Key, position: int) -> None:
        if key in self.entries and position > self._mark(key):
            self._read_here[key], self._is_checked = position, False
            self._asking.ask(frames.Read("", *key, position=position))

    def search(self, query: str) -> None:
        terms = search.terms_of(query)
        self._query, self._partial, self._is_checked = query, False, False
        self._hits = {key: hit for key, hit in self._hits.items() if terms and search.matches(terms, hit.snippet)}
        self._asking.drop(frames.Search)
        if terms:
            self._asking.ask(frames.Search("", text=query[: limits.NAME_CHARACTERS]))

    def found(self, found: frames.Found) -> None:
        self._hits = {hit.conversation: hit for hit in found.hits if hit.conversation in self.entries}
        self._partial, self._is_checked = found.partial, False

    def questions(self) -> list[tuple[Key, Call]]:
        """The open ones, newest first."""
        return [(each.conversation, each.call) for each in self._notifications() if each.call]

    def check(self, listing: Listing) -> None:
        if self._is_checked and self._shown and self._shown[0] == listing.changes:
            return
        self._is_checked, terms = True, search.terms_of(self._query)
        matching = (key for key in self._recent() if key in self._hits or search.matches(terms, self._title(key)))
        expected: dict[str, object] = {
            "listed": [self.entries[key] for key in matching],
            "agents": self._agents,
            "unread": {key for key in self.entries if self._is_unread(key)},
            "notifications": self._notifications(),
            "search": [self._query, dict(self._hits), self._asking.has(frames.Search), self._partial],
        }
        actual = {
            "listed": listing.listed(),
            "agents": listing.agents if listing.loaded else None,
            "unread": listing.unread,
            "notifications": listing.notifications(),
            "search": [listing.query, listing.hits, listing.searching, listing.partial],
        }
        require_equal("unread", self._name, "its list", actual, expected)
        if self._shown and self._shown[1] != expected and self._shown[0] >= listing.changes:
            raise Mismatch("freshness", self._name, "its list changed", "its window was not told")
        self._shown = listing.changes, expected

    def _mark(self, key: Key) -> int:
        return max(self.entries[key].read, self._read_here.get(key, NO_REPLY))

    def _is_unread(self, key: Key) -> bool:
        reply = self.entries[key].reply
        return reply is not None and reply.position > self._mark(key)

    def _title(self, key: Key) -> str:
        return self.entries[key].anchor.metadata.title

    def _recent(self) -> list[Key]:
        anchors = (entry.anchor for entry in self.entries.values())
        return [each.conversation for each in sorted(anchors, key=lambda a: (-a.updated_at, -a.metadata.ordinal))]

    def _notifications(self) -> list[Notification]:
        found = []
        for key in self._recent():
            call, reply = self.entries[key].question, self.entries[key].reply
            if call:
                found.append(Notification(key, self._title(key), call.question, call.at_ms, call))
            elif reply and self._is_unread(key):
                found.append(Notification(key, self._title(key), reply.text, reply.at_ms, None))
        return sorted(found, key=lambda notification: -notification.at_ms)
