"""The hash of every action and delivered frame, with its time."""

from hashlib import sha256
from operator import attrgetter

import msgspec

_BATCH = 512
_encode = msgspec.msgpack.Encoder(enc_hook=attrgetter("picture.id")).encode  # a picture file counts by its content


class Trace:
    """Hashes a run. Entries are hashed in chained batches and then dropped, so a long run holds none."""

    def __init__(self) -> None:
        self._digest = b""
        self._batch: list[tuple[object, ...]] = []

    def add(self, entry: tuple[object, ...]) -> None:
        self._batch.append(entry)
        if len(self._batch) == _BATCH:
            self._digest, self._batch = self._chained(), []

    @property
    def sha256(self) -> str:
        return self._chained().hex()

    def _chained(self) -> bytes:
        return sha256(self._digest + _encode(self._batch)).digest()
