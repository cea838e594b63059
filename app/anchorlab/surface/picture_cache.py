"""The bytes of the pictures that a surface shows: fetched in chunks, a few at a time, and kept within a bound."""

from collections import deque
from collections.abc import Iterable
from typing import Literal

from anchorlab.protocol.content import Picture
from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.frames import Fetch
from anchorlab.protocol.transfer import chunk_indexes
from anchorlab.protocol.values import Key
from anchorlab.surface.store import SurfaceStore

CACHE_BYTES = 32_000_000
_CHUNKS_IN_FLIGHT = 4  # few enough that a slow socket does not fall behind


class PictureCache:
    def __init__(self, dialer: Dialer, store: SurfaceStore) -> None:
        self.revision = 0  # grows as bytes arrive or are dropped
        self._dialer, self._store = dialer, store
        self._held: dict[str, bytes] = {}  # oldest first
        self._bytes = 0
        self._waiting: dict[str, tuple[Key, Picture]] = {}  # the last is fetched first
        self._loading: dict[str, list[bytes | None]] = {}  # the chunks of each, by its id
        self._unsent: deque[Fetch] = deque()
        self._in_flight: dict[str, Fetch] = {}
        self._serial = 0

    def get(self, picture_id: str) -> bytes | None:
        """The bytes of a picture in the thread, the draft or the outbox, if they are on this surface."""
        return self._held.get(picture_id) or self._store.picture(picture_id)

    def state(self, picture_id: str) -> Literal["here", "loading", "absent"]:
        if picture_id in self._held or picture_id in self._store.picture_ids:
            return "here"
        return "loading" if picture_id in self._loading or picture_id in self._waiting else "absent"

    def want(self, conversation: Key, pictures: list[Picture]) -> None:
        """Fetch those that are absent, from the last backwards, and no more than the cache holds."""
        room, wanted = CACHE_BYTES, []
        for picture in reversed({picture.id: picture for picture in pictures}.values()):
            room -= picture.size
            if room < 0:
                break
            if self.state(picture.id) == "absent":
                wanted.append(picture)
        self._waiting.update((picture.id, (conversation, picture)) for picture in reversed(wanted))
        self._fetch_more()

    def keep(self, pictures: Iterable[Picture]) -> None:
        """Hold on to pictures that are about to leave the outbox."""
        for picture in pictures:
            if data := self.get(picture.id):
                self._hold(picture.id, data)

    def take(self, request: Fetch, data: bytes | None) -> None:
        """Take a chunk that arrived, or None for one that was refused."""
        chunks = self._loading[request.picture_id]
        chunks[request.index] = data
        del self._in_flight[request.request_id]
        if data is None:
            self._stop_loading(request.picture_id)
        elif None not in chunks:
            self._stop_loading(request.picture_id)
            self._hold(request.picture_id, b"".join(filter(None, chunks)))
        self._fetch_more()

    def stop_fetching(self) -> None:
        self._waiting.clear()
        for picture_id in list(self._loading):
            self._stop_loading(picture_id)

    def keep_only(self, pictures: Iterable[Picture]) -> None:
        kept = {picture.id for picture in pictures}
        for picture_id in [held for held in self._held if held not in kept]:
            self._drop(picture_id)

    def _fetch_more(self) -> None:
        while len(self._in_flight) < _CHUNKS_IN_FLIGHT and (self._unsent or self._waiting):
            if not self._unsent:
                self._begin(*self._waiting.popitem()[1])
            request = self._unsent.popleft()
            self._in_flight[request.request_id] = request
            self._dialer.request(request)

    def _begin(self, conversation: Key, picture: Picture) -> None:
        self._serial += 1
        self._loading[picture.id] = [None for _ in chunk_indexes(picture)]
        for index in chunk_indexes(picture):
            self._unsent.append(Fetch(f"p{self._serial}.{index}", *conversation, picture_id=picture.id, index=index))

    def _stop_loading(self, picture_id: str) -> None:
        del self._loading[picture_id]
        self._unsent = deque(request for request in self._unsent if request.picture_id != picture_id)
        for request in [request for request in self._in_flight.values() if request.picture_id == picture_id]:
            del self._in_flight[request.request_id]
            self._dialer.settle(request.request_id)

    def _hold(self, picture_id: str, data: bytes) -> None:
        self._drop(picture_id)
        self._held[picture_id] = data
        self._bytes += len(data)
        while self._bytes > CACHE_BYTES:
            self._drop(next(iter(self._held)))

    def _drop(self, picture_id: str) -> None:
        self._bytes -= len(self._held.pop(picture_id, b""))
        self.revision += 1
