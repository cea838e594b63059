"""The frames between the runtime and Realm.

They share `ping`, `pong`, `ack`, `history`, searches and pictures with surfaces.
"""

from typing import Literal

from anchorlab.protocol.frames import Answer, Request
from anchorlab.protocol.values import Message


class Append(Request, frozen=True, kw_only=True, tag="append"):
    message: Message


class Replicate(Request, frozen=True, kw_only=True, tag="replicate"):
    key: str
    version: int
    value: str | None
    basis: int


class Erase(Request, frozen=True, kw_only=True, tag="erase"):
    """The conversation was deleted."""


class Verdict(Answer, frozen=True, tag="ack"):
    """Realm's answer to `replicate`."""

    outcome: Literal["accepted", "conflict", "barred"]
    version: int
    value: str | None = None
    reason: str = ""


class ThreadPage(Answer, frozen=True, tag="page"):
    messages: list[Message]


class MemoryNotice(Request, frozen=True, kw_only=True, tag="memory"):
    """Another device changed a key, or Realm barred it."""

    number: int
    oldest: int = 0  # Realm's oldest unacknowledged number
    key: str
    version: int = 0
    value: str | None = None
    barred: str | None = None  # the reason
