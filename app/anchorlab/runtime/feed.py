"""One anchor's event sequence: numbering, the replay buffer, and the connections that follow it."""

from collections import deque
from itertools import islice
from typing import Any

from anchorlab.protocol.channel import Channel
from anchorlab.protocol.events import Event
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.values import Anchor, Cursor, Turn


class Feed:
    def __init__(self, anchor: Anchor, epoch: int, hooks: Hooks, buffer_events: int) -> None:
        self.anchor_id = anchor.conversation_anchor_id
        self.epoch, self.sequence = epoch, 0
        self.followers: dict[str, Channel] = {}
        self._agent_id, self._hooks = anchor.agent_id, hooks
        self._buffer: deque[Event] = deque(maxlen=buffer_events)

    @property
    def cursor(self) -> Cursor:
        return self.epoch, self.sequence

    def stream_id(self, turn_id: str) -> str:
        return f"{turn_id}@{self.epoch}"

    def emit(self, kind: Any, *fields: object) -> None:
        self.sequence += 1
        event = kind(self._agent_id, self.anchor_id, self.epoch, self.sequence, *fields)
        self._buffer.append(event)
        for hook in self._hooks.emitted:
            hook(event)
        for channel in self.followers.values():
            channel.send(event)

    def missed(self, cursor: Cursor) -> list[Event] | None:
        """The events after a cursor, or None if the buffer cannot supply them."""
        count = self.sequence - cursor[1]
        if cursor[0] != self.epoch or not 0 <= count <= len(self._buffer):
            return None
        return list(islice(reversed(self._buffer), count))[::-1]


class TurnFeed:
    """Emits the events of one turn."""

    def __init__(self, feed: Feed, turn: Turn, started_ms: int) -> None:
        self.turn, self.turn_id = turn, turn.turn_id
        self._feed, self._stream_id, self._started_ms = feed, feed.stream_id(self.turn_id), started_ms

    def emit(self, now_ms: int, kind: Any, *fields: object) -> None:
        self._feed.emit(kind, self.turn_id, self._stream_id, now_ms - self._started_ms, *fields)
