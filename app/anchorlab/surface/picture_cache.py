"""The bytes of the pictures that a surface shows: fetched in chunks, a few at a time, and kept within a bound."""

from collections.abc import Iterable
from typing import Literal

from anchorlab.protocol.content import Picture
from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.frames import Fetch
from anchorlab.protocol.transfer import chunk_indexes
from anchorlab.protocol.values import Key
from anchorlab.surface.store import SurfaceStore

CACHE_BYTES = 32_000_000
_CHUNKS_IN_FLIGHT = 32


class PictureCache:
    def __init__(self, dialer: Dialer, store: SurfaceStore) -> None:
        self.revision = 0  # grows as bytes arrive or are dropped
        self._dialer, self._store = dialer, store
        self._held: dict[str, bytes] = {}  # oldest first
        self._bytes = 0
        self._waiting: dict[str, tuple[Key, Picture]] = {}  # the last is fetched first
        self._loading: dict[str, dict[str, bytes | None]] = {}  # by picture id: its chunks, by request id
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
        """A chunk arrived; or with None, it was refused."""
        chunks = self._loading[request.picture_id]
        chunks[request.request_id] = data
        if data is None:
            self._stop_loading(request.picture_id)
        elif None not in chunks.values():
            self._stop_loading(request.picture_id)
            self._hold(request.picture_id, b"".join(filter(None, chunks.values())))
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
        while self._waiting and sum(map(len, self._loading.values())) < _CHUNKS_IN_FLIGHT:
            conversation, picture = self._waiting.popitem()[1]
            chunks = self._loading[picture.id] = {}
            for index in chunk_indexes(picture):
                self._serial += 1
                request = Fetch(f"p{self._serial}", *conversation, picture_id=picture.id, index=index)
                chunks[request.request_id] = None
                self._dialer.request(request)

    def _stop_loading(self, picture_id: str) -> None:
        for request_id in self._loading.pop(picture_id):
            self._dialer.settle(request_id)

    def _hold(self, picture_id: str, data: bytes) -> None:
        self._drop(picture_id)
        self._held[picture_id] = data
        self._bytes += len(data)
        while self._bytes > CACHE_BYTES:
            self._drop(next(iter(self._held)))

    def _drop(self, picture_id: str) -> None:
        self._bytes -= len(self._held.pop(picture_id, b""))
        self.revision += 1
