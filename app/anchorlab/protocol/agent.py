"""The interface between the runtime and whatever answers a message, or carries out a tool."""

from typing import Protocol

from msgspec import Struct

from anchorlab.clock import Timers
from anchorlab.protocol.content import Card, FollowUp, Picture, Tool
from anchorlab.protocol.values import Activity, AgentEntry, Anchor, Key, Message, Script, Turn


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
    follow_up: FollowUp | None = None  # read from the chunk that is `done`


class Sink(Protocol):
    def take(self, turn_id: str, chunk: Chunk) -> None: ...

    def show(self, turn_id: str, part: Picture | Card, pictures: dict[str, bytes]) -> None:
        """Take a part, with the bytes of its pictures by id."""

    def use(self, turn_id: str, tool: Tool, rest: Script) -> None:
        """The answer stops at a tool. `rest` is handed back to `Agents.go_on` once the tool is done."""


class Agents(Protocol):
    def entries(self) -> list[AgentEntry]: ...

    def answer(self, prompt: Prompt, sink: Sink, timers: Timers) -> None:
        """Start on an answer. Its chunks reach the sink later, never during this call."""

    def go_on(self, turn_id: str, script: Script, said: str, sink: Sink, timers: Timers) -> None:
        """Say what was decided earlier: the rest of an answer whose text so far is `said`, or a follow-up."""

    def cancel(self, turn_id: str) -> None: ...


class Outside(Protocol):
    def call(self, conversation: Key, call_id: str, tool: Tool) -> int:
        """Have a tool act, once for each id. Return the milliseconds until its result is ready."""
