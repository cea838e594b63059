"""Carrying pictures over a link. Chunks go ahead of the request that names them; the far end asks for any it lacks."""

from collections.abc import Callable, Iterable

from anchorlab.protocol import limits
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.content import Picture
from anchorlab.protocol.frames import PictureChunk, Wanted

Missing = dict[str, list[int]]  # the indexes of chunks, by picture id
_OVERHEAD_BYTES = 1_000  # counted for each chunk, so that empty ones are bounded too


class ChunksMissing(Exception):
    """A request must wait for its pictures. It has changed nothing."""

    def __init__(self, missing: Missing) -> None:
        super().__init__(missing)
        self.missing = missing


def chunk_indexes(picture: Picture) -> range:
    return range(-(-picture.size // limits.CHUNK_BYTES))


def chunk_of(data: bytes, index: int) -> bytes:
    return data[index * limits.CHUNK_BYTES : (index + 1) * limits.CHUNK_BYTES]


class Uploader:
    """The sending end. `read` gives a picture's bytes by its id."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._missing: dict[str, Missing] = {}  # by request id; a request that is not here has sent nothing yet

    def send_ahead(self, channel: Channel | None, request_id: str, pictures: Iterable[Picture]) -> None:
        """Send the chunks that a request still needs. Call before each attempt at a request."""
        assert channel is not None
        missing = self._missing.get(request_id)
        if missing is None:
            missing = {picture.id: list(chunk_indexes(picture)) for picture in pictures}
        self._missing[request_id] = {}
        for picture_id, indexes in missing.items():
            if data := self._read(picture_id):
                for index in indexes:
                    channel.send(PictureChunk(picture_id, index, chunk_of(data, index)))

    def take(self, wanted: Wanted) -> None:
        if wanted.request_id in self._missing:
            self._missing[wanted.request_id] = wanted.missing

    def finish(self, request_id: str) -> None:
        self._missing.pop(request_id, None)

    def start_again(self) -> None:
        """Forget what was sent. A new connection has none of what the last one carried."""
        self._missing.clear()


class Assembler:
    """The receiving end of one connection. Past its limit it drops the oldest chunks, which are asked for again."""

    def __init__(self) -> None:
        self._chunks: dict[tuple[str, int], bytes] = {}
        self._bytes = 0

    def take(self, chunk: PictureChunk) -> None:
        self._drop((chunk.picture_id, chunk.index))
        self._chunks[chunk.picture_id, chunk.index] = chunk.data
        self._bytes += len(chunk.data) + _OVERHEAD_BYTES
        while self._bytes > 2 * limits.MESSAGE_PICTURE_BYTES:
            self._drop(next(iter(self._chunks)))

    def missing(self, pictures: list[Picture]) -> Missing:
        return {
            picture.id: indexes
            for picture in pictures
            if (indexes := [index for index in chunk_indexes(picture) if (picture.id, index) not in self._chunks])
        }

    def assemble(self, picture: Picture) -> bytes:
        """The bytes of a picture that misses no chunk."""
        return b"".join(self._chunks[picture.id, index] for index in chunk_indexes(picture))

    def release(self, pictures: list[Picture]) -> None:
        for picture in pictures:
            for index in chunk_indexes(picture):
                self._drop((picture.id, index))

    def _drop(self, key: tuple[str, int]) -> None:
        if (data := self._chunks.pop(key, None)) is not None:
            self._bytes -= len(data) + _OVERHEAD_BYTES
