"""The states of a turn and of a memory write, with the transitions that are legal."""

from typing import Literal

TurnState = Literal["accepted", "started", "streaming", "completed", "failed", "interrupted"]
WriteState = Literal["pending", "synced", "conflict", "invalidated"]

TURN_ENDINGS: frozenset[TurnState] = frozenset({"completed", "failed", "interrupted"})
TURN_TRANSITIONS: dict[TurnState, frozenset[TurnState]] = {
    "accepted": TURN_ENDINGS | {"started"},
    "started": TURN_ENDINGS | {"streaming"},
    "streaming": TURN_ENDINGS,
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
