"""The frames that a server must send, compared with those that it did."""

from collections import defaultdict

from msgspec.structs import replace

from anchorlab.protocol import frames, limits
from anchorlab.protocol.content import Picture
from anchorlab.protocol.events import Frame
from anchorlab.sim.audits.mismatch import require_equal, shown
from anchorlab.sim.links import End


class Outgoing:
    def __init__(self, node: str) -> None:
        self._node = node
        self._due: defaultdict[str, list[Frame]] = defaultdict(list)  # each of these is by link, in order
        self._sent: defaultdict[str, list[Frame]] = defaultdict(list)

    def expect(self, end: End, *due: Frame) -> None:
        if end.peer is not None:
            self._due[end.link.name] += due

    def sent(self, link: str, frame: Frame) -> None:
        self._sent[link].append(frame)

    def check(self) -> None:
        if self._sent != self._due:
            for link in sorted(self._sent | self._due):
                sent, due = (list(map(_in_order, each[link])) for each in (self._sent, self._due))
                if list(map(type, sent)) == list(map(type, due)):
                    for frame, meant in zip(sent, due, strict=True):
                        require_equal(
                            "agreement", self._node, f"its {shown(frame)} on the link to {link}", frame, meant
                        )
                require_equal("agreement", self._node, f"what it sent on the link to {link}", sent, due)
        self._sent.clear()
        self._due.clear()


def _in_order(frame: Frame) -> Frame:
    """The frame with those of its lists sorted whose order means nothing."""
    match frame:
        case frames.Excerpt():
            return replace(frame, records=sorted(frame.records, key=lambda record: (record.key, record.version)))
        case frames.Found():
            return replace(frame, hits=sorted(frame.hits, key=lambda hit: hit.conversation))
        case frames.Directory():
            entries = sorted(frame.conversations, key=lambda entry: entry.anchor.conversation)
            return replace(frame, conversations=entries, deleted=tuple(sorted(frame.deleted)))
    return frame


class Chunks:
    """The chunks of pictures that have come over one connection, and are not used yet."""

    def __init__(self) -> None:
        self._held: set[tuple[str, int]] = set()

    def take(self, chunk: frames.PictureChunk) -> None:
        self._held.add((chunk.picture_id, chunk.index))

    def missing(self, pictures: list[Picture]) -> dict[str, list[int]]:
        lacking = {
            picture.id: [
                index
                for index, _ in enumerate(range(0, picture.size, limits.CHUNK_BYTES))
                if (picture.id, index) not in self._held
            ]
            for picture in pictures
        }
        return {picture_id: indexes for picture_id, indexes in lacking.items() if indexes}

    def use(self, pictures: list[Picture]) -> None:
        used = {picture.id for picture in pictures}
        self._held = {chunk for chunk in self._held if chunk[0] not in used}
