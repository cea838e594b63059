"""The states of a turn, a memory write and a tool call, with the transitions that are legal."""

from typing import Literal

# `streaming` and `waiting` describe a started turn to people and checks. No frame or row holds them.
TurnState = Literal["accepted", "started", "streaming", "waiting", "completed", "failed", "interrupted"]
WriteState = Literal["pending", "synced", "conflict", "invalidated"]
CallState = Literal["asking", "running", "done", "failed", "declined", "cancelled"]

TURN_ENDINGS: frozenset[TurnState] = frozenset({"completed", "failed", "interrupted"})
TURN_TRANSITIONS: dict[TurnState, frozenset[TurnState]] = {
    "accepted": TURN_ENDINGS | {"started"},
    "started": TURN_ENDINGS | {"streaming", "waiting"},
    "streaming": TURN_ENDINGS | {"waiting"},
    "waiting": TURN_ENDINGS | {"streaming"},
    "completed": frozenset(),
    "failed": frozenset(),
    "interrupted": frozenset(),
}
WRITE_TRANSITIONS: dict[WriteState, frozenset[WriteState]] = {
    "pending": frozenset({"synced", "conflict", "invalidated"}),
    "conflict": frozenset({"synced", "invalidated"}),
    "synced": frozenset(),
    "invalidated": frozenset(),
}
CALL_TRANSITIONS: dict[CallState, frozenset[CallState]] = {
    "asking": frozenset({"running", "declined", "cancelled"}),
    "running": frozenset({"done", "failed"}),
    "done": frozenset(),
    "failed": frozenset(),
    "declined": frozenset(),
    "cancelled": frozenset(),
}
