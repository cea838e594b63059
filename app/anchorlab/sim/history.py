"""Preloading a thread: the rows that its owners would hold had it really been typed."""

from collections.abc import Iterator

from msgspec.structs import replace

from anchorlab.protocol import positions
from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.values import LOCAL_USER, Message, Turn, message_id_of, turn_id_of
from anchorlab.realm.store import RealmStore
from anchorlab.runtime.anchors import new_anchor
from anchorlab.runtime.store import Head, MessageRow, RuntimeStore, TurnRow
from anchorlab.sim.setup import History
from anchorlab.workspace.database import Workspace

_GAP_MS = 30_000
_ORIGIN = "desktop"
_EXCHANGES = (
    ("What should I see on day {}?", "On day {}, start at the market and end by the river."),
    ("Note {}: the ferry was late again.", "That makes note {}. I would take the earlier boat."),
    ("Any ideas for dinner {}?", "For dinner {}, try the noodle shop behind the station."),
)


class _Thread:
    def __init__(self, history: History, sender: str, now_ms: int) -> None:
        self.count = positions.PER_TURN * history.turns + len(history.messages)
        self.start_ms = now_ms - self.count * _GAP_MS
        self._history, self._sender = history, sender

    def turn(self, position: int) -> Turn:
        message_id = message_id_of(self._sender, positions.exchange(position) + 1)
        if positions.reply_to(position) < self.count:
            return Turn(message_id, position, 1, _ORIGIN, "completed")
        return Turn(message_id, position, 1, _ORIGIN, "interrupted", "restart")

    def messages(self, first: int = 0) -> Iterator[Message]:
        generated = positions.PER_TURN * self._history.turns
        for position in range(first, self.count):
            number, is_reply = positions.exchange(position), not positions.is_user(position)
            if position < generated:
                text = _EXCHANGES[number % len(_EXCHANGES)][is_reply].format(number + 1)
            else:
                text = self._history.messages[position - generated]
            message_id = message_id_of(self._sender, number + 1)
            at_ms = self.start_ms + position * _GAP_MS
            yield Message(turn_id_of(message_id, 1) if is_reply else message_id, position, text, _ORIGIN, at_ms)


def preload(workspace: Workspace, history: History, now_ms: int, sizes: Sizes) -> None:
    runtime, key = RuntimeStore(workspace), (history.agent, history.conversation)
    with workspace.transaction():
        anchor = new_anchor(runtime, key, LOCAL_USER, history.title, now_ms)
        thread = _Thread(history, f"earlier-{anchor.metadata.ordinal}", now_ms)
        next_position = positions.after(thread.count - 1)
        last_turn = next_position - positions.PER_TURN
        floor = max(0, last_turn - sizes.tail_positions)
        tail = list(thread.messages(floor))
        if tail:
            anchor = replace(
                anchor,
                created_at=thread.start_ms,
                updated_at=tail[-1].at_ms,
                last_message_id=tail[-1].message_id,
                last_turn_id=thread.turn(last_turn).turn_id,
                metadata=replace(anchor.metadata, began_on=_ORIGIN),
            )
        runtime.heads.put(key, Head(anchor, next_position, floor))
        runtime.turns.put_many(
            key, (TurnRow(thread.turn(position)) for position in range(0, thread.count, positions.PER_TURN))
        )
        runtime.messages.put_many(key, (MessageRow(message, stored=True) for message in tail))
        RealmStore(workspace).preload(key, thread.messages())
