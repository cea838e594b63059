"""Keeps a surface's listing level with the runtime: the directory, read marks and searches."""

from anchorlab.protocol import limits
from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.frames import Directory, List, Pong, Read, Search
from anchorlab.protocol.values import Key
from anchorlab.surface.listing import Listing

_LIST = List("list")


class Lister:
    def __init__(self, dialer: Dialer) -> None:
        self.listing = Listing()
        self._dialer = dialer
        self._search_id = ""
        self._serial = 0

    def ask(self) -> None:
        self._dialer.request(_LIST)

    def take_pong(self, pong: Pong) -> None:
        if pong.directory_revision > self.listing.revision:
            self._ask_again()

    def is_next(self, push: Directory) -> bool:
        """Whether a push follows what is listed. After a gap the whole directory is asked for."""
        if push.revision > self.listing.revision + 1:
            self._ask_again()
        return push.revision == self.listing.revision + 1 and _LIST.request_id not in self._dialer.pending

    def read(self, conversation: Key, position: int) -> None:
        """Mark a conversation as read up to the reply at this position."""
        if conversation in self.listing.conversations and position > self.listing.read_up_to(conversation):
            self.listing.mark_read(conversation, position)
            self._report_read(conversation, position)

    def search(self, query: str) -> None:
        self._dialer.settle(self._search_id)
        self.listing.begin_search(query)
        if self.listing.searching:
            self._search_id = self._next_id()
            self._dialer.request(Search(self._search_id, text=query[: limits.NAME_CHARACTERS]))

    def _report_read(self, conversation: Key, position: int) -> None:
        self._dialer.request(Read(self._next_id(), *conversation, position=position))

    def _ask_again(self) -> None:
        if _LIST.request_id not in self._dialer.pending:
            self.ask()

    def _next_id(self) -> str:
        self._serial += 1
        return f"l{self._serial}"
