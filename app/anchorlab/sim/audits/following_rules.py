"""When a surface must attach, which events it must apply, and which pictures it must fetch."""

from hashlib import sha256

from anchorlab.protocol import frames
from anchorlab.protocol.content import Picture
from anchorlab.protocol.events import Event
from anchorlab.protocol.transfer import chunk_indexes
from anchorlab.protocol.values import Cursor, Key
from anchorlab.sim.audits.asking import Asking
from anchorlab.sim.audits.mismatch import Mismatch, require_equal
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.picture_cache import CACHE_BYTES
from anchorlab.surface.store import NOWHERE

_FETCHES_AT_ONCE = 4


class FollowingRules:
    def __init__(self, asking: Asking) -> None:
        self.conversation: Key = NOWHERE
        self.cursor: Cursor | None = None  # None while it has no thread
        self.caught_up: tuple[str, int] = ("", 0)  # how, and the events that were replayed
        self._asking = asking
        self._opened_by: int | None = None  # None at the picker
        self._anchor_ids: dict[Key, str] = {}
        self._left: tuple[Key, Cursor] | None = None  # the thread that a refusal would lead back to

    def follow(self, conversation: Key, opened_by: int | None) -> None:
        if conversation != self.conversation:
            returning = self._left[1] if self._left and self._left[0] == conversation else None
            self._left = (self.conversation, self.cursor) if self.cursor else self._left
            self.conversation, self.cursor = conversation, returning
            self._asking.drop(frames.History)
        self._opened_by = opened_by
        self.attach()
        if opened_by is None:
            self._left = None
            self._asking.ask(frames.Detach(""))

    def forget(self, conversation: Key) -> None:
        self._left = None if self._left and self._left[0] == conversation else self._left

    def attach(self) -> None:
        self._asking.drop(frames.Attach)
        if self._opened_by is not None:
            self._asking.ask(frames.Attach("", *self.conversation, cursor=self.cursor, opened_by=self._opened_by))

    def page_back(self, oldest: int) -> None:
        if oldest > 0 and not self._asking.has(frames.History):
            self._asking.ask(frames.History("", *self.conversation, before=oldest))

    def follows(self, anchor_id: str) -> bool:
        return self.cursor is not None and self._anchor_ids[self.conversation] == anchor_id

    def take_event(self, event: Event) -> None:
        if self.cursor == (event.epoch, event.sequence - 1):
            self.cursor = event.cursor
        else:
            self.hear_of(event.cursor)

    def hear_of(self, head: Cursor) -> None:
        """A surface that learns that it is behind attaches again, once."""
        if self.cursor is not None and head > self.cursor and not self._asking.has(frames.Attach):
            self.attach()

    def take_answer(self, answer: frames.Answer) -> None:
        self._left = None
        if isinstance(answer, frames.Snapshot):
            self._anchor_ids[self.conversation] = answer.anchor.conversation_anchor_id
            self.cursor, self.caught_up = answer.cursor, ("snapshot", 0)
            if self._asking.has(frames.History):
                self._asking.drop(frames.History)
                self.page_back(answer.messages[0].position if answer.messages else 0)
        elif isinstance(answer, frames.Ack):
            self.caught_up = "replay", answer.replayed
            if self.cursor is None or answer.head is None or answer.head > self.cursor:
                self.attach()


class PictureRules:
    """Works out which pictures a surface must fetch.

    Which pictures a full cache drops is its own affair, so these rules end once it could be full.
    """

    def __init__(self, name: str) -> None:
        self.held: set[str] = set()
        self.loading: dict[str, set[int]] = {}  # the chunks that each still lacks
        self._name = name
        self._sizes: dict[str, int] = {}  # of all that it has met
        self._verified: tuple[int, set[str]] = (0, set())  # the cache's revision, and what it then held

    def want(self, pictures: list[Picture], stored: set[str]) -> None:
        self._sizes |= {picture.id: picture.size for picture in pictures}
        for picture in pictures:
            if picture.id not in self.held and picture.id not in stored:
                self.loading.setdefault(picture.id, set(chunk_indexes(picture)))

    def keep(self, pictures: tuple[Picture, ...]) -> None:
        self._sizes |= {picture.id: picture.size for picture in pictures}
        self.held |= {picture.id for picture in pictures}

    def take(self, request: frames.Fetch, answer: frames.Answer) -> None:
        lacking = self.loading[request.picture_id]
        lacking.remove(request.index)
        if isinstance(answer, frames.Error) or not lacking:
            del self.loading[request.picture_id]
            self.held |= {request.picture_id} if isinstance(answer, frames.Fetched) else set()

    def check(self, client: SurfaceClient, fetches: list[frames.Fetch], stored: set[str]) -> None:
        require_equal("durable", self._name, "the pictures that it stores", client.store.picture_ids, stored)
        if (not self._sizes and not fetches) or sum(self._sizes.values()) > CACHE_BYTES:
            return
        states = dict.fromkeys(self._sizes, "absent") | dict.fromkeys(self.loading, "loading")
        states |= dict.fromkeys(self.held | stored, "here")
        actual = {picture_id: client.pictures.state(picture_id) for picture_id in states}
        require_equal("agreement", self._name, "the state of its pictures", actual, states)
        asked = {(fetch.conversation, fetch.picture_id, fetch.index) for fetch in fetches}
        due = {
            (client.follower.conversation, name, index) for name, lacking in self.loading.items() for index in lacking
        }
        counts = [len(fetches), len(asked & due)]
        require_equal(
            "agreement",
            self._name,
            "the count of chunks that it fetches",
            counts,
            [min(len(due), _FETCHES_AT_ONCE)] * 2,
        )
        revision, verified = self._verified
        for picture_id in self.held - verified:
            digest = sha256(client.pictures.get(picture_id) or b"").hexdigest()
            require_equal("prefix", self._name, "the digest of a picture", digest, picture_id)
        if self.held != verified and client.pictures.revision <= revision:
            raise Mismatch("freshness", self._name, "its pictures changed", "its window was not told")
        self._verified = client.pictures.revision, set(self.held)
