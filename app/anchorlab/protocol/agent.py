"""The interface between the runtime and whatever answers a message."""

from typing import Protocol

from msgspec import Struct

from anchorlab.clock import Timers
from anchorlab.protocol.values import Activity, AgentEntry, Anchor, Message, Script, Turn


class Prompt(Struct, frozen=True):
    anchor: Anchor
    turn: Turn
    earlier: list[Message]
    message: Message
    facts: dict[str, str]
    script: Script | None


class Chunk(Struct, frozen=True, omit_defaults=True):
    """A piece of an answer. The last one has `done` or `error`."""

    text: str = ""
    reasoning: str = ""
    emotion: Activity | None = None
    remember: dict[str, str] | None = None  # read from the chunk that is `done`
    done: bool = False
    error: str | None = None


class Sink(Protocol):
    def take(self, turn_id: str, chunk: Chunk) -> None: ...


class Agents(Protocol):
    def entries(self) -> list[AgentEntry]: ...

    def answer(self, prompt: Prompt, sink: Sink, timers: Timers) -> None:
        """Start on an answer. Its chunks reach the sink later, never during this call."""

    def cancel(self, turn_id: str) -> None: ...
