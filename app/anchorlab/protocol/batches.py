"""Keeping an answer small enough for a WebSocket client's default limit."""

from typing import TypeVar

import msgspec

from anchorlab.protocol import limits

T = TypeVar("T")
_encode = msgspec.json.Encoder().encode


def batches(items: list[T]) -> list[list[T]]:
    """Cut a list into runs that each fit in an answer. There is at least one, and an item is never left out."""
    if len(_encode(items)) <= limits.ANSWER_BYTES:
        return [items]
    runs: list[list[T]] = []
    room = 0
    for item in items:
        size = len(_encode(item))
        if size > room:
            runs.append([])
            room = limits.ANSWER_BYTES
        runs[-1].append(item)
        room -= size
    return runs


def last_that_fit(items: list[T]) -> list[T]:
    return batches(items[::-1])[0][::-1]
