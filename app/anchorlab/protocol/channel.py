"""One connection, as an owner sees it. A simulated link and a real socket both fit."""

from collections.abc import Callable
from typing import Protocol

from anchorlab.protocol.events import Frame


class Channel(Protocol):
    # The link vouches for these; no frame can claim another sender or user.
    sender: str
    user_id: str
    serial: int  # a later connection of the same sender has a higher one
    times_out: bool  # false for a real socket, which is kept alive on wall time

    def send(self, frame: Frame) -> None: ...

    def close(self) -> None:
        """Close this end. Only the other end's peer is told."""


class Peer(Protocol):
    def receive(self, channel: Channel, frame: Frame) -> None: ...

    def closed(self, channel: Channel) -> None: ...


Dial = Callable[[Peer], Channel | None]  # None when the connection is refused at once
