"""The text that Realm searches: each message's folded words, joined in blocks so that a scan reads few rows."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from anchorlab.protocol import search
from anchorlab.protocol.values import Message

BLOCK_POSITIONS = 32
_SEPARATOR = b"\0"  # folding removes it from the words


def block_of(message: Message) -> int:
    return message.position // BLOCK_POSITIONS


def block_with(messages: Iterable[Message], block: bytes | None = None) -> bytes:
    """A block with these messages put in their places."""
    slots = block.split(_SEPARATOR) if block else [b""] * BLOCK_POSITIONS
    for message in messages:
        slots[message.position % BLOCK_POSITIONS] = search.folded(search.searchable(message)).encode()
    return _SEPARATOR.join(slots)


def blocks_of(thread: Iterable[Message]) -> Iterator[tuple[int, bytes]]:
    """The numbered blocks of a whole thread, which is in order."""
    return ((number, block_with(messages)) for number, messages in groupby(thread, block_of))


def last_match(number: int, block: bytes, needles: list[bytes]) -> int | None:
    """The position of the block's newest message that holds every needle."""
    slots = block.split(_SEPARATOR)
    found: Iterable[int] = range(len(slots))
    for needle in needles:
        found = [slot for slot in found if needle in slots[slot]]
    return max((number * BLOCK_POSITIONS + slot for slot in found), default=None)
