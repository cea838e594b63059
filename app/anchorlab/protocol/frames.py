"""The frames between a surface and the runtime."""

from anchorlab.protocol.events import AnyEvent, Frame
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import (
    Activity,
    AgentEntry,
    Anchor,
    ConversationEntry,
    Cursor,
    Keep,
    Key,
    Message,
    Record,
    Script,
    Speech,
    Stream,
    Turn,
)


class Ping(Frame, frozen=True, tag="ping"):
    serial: int


class Pong(Frame, frozen=True, tag="pong"):
    """Says where the runtime is, so that a lost last event or directory push is noticed."""

    serial: int
    conversation_anchor_id: str = ""
    head: Cursor | None = None
    directory_revision: int = 0


class Request(Frame, frozen=True):
    """Resent until a frame with its `request_id` answers it."""

    request_id: str
    agent_id: str = ""
    conversation_id: str = ""

    @property
    def conversation(self) -> Key:
        return self.agent_id, self.conversation_id


class List(Request, frozen=True, tag="list"):
    """Asks for the directory, and for each change to it from now on."""


class Attach(Request, frozen=True, kw_only=True, tag="attach"):
    serial: int = 0  # grows with each attach and detach, so that a late copy undoes no later choice
    cursor: Cursor | None = None
    opened_by: int = 0


class Detach(Request, frozen=True, kw_only=True, tag="detach"):
    serial: int = 0


class History(Request, frozen=True, kw_only=True, tag="history"):
    before: int  # the position of the oldest loaded message


class Numbered(Request, frozen=True, kw_only=True):
    """Takes effect once, in the order of its sender's numbers."""

    number: int
    oldest: int = 0  # the sender's oldest unanswered number: nothing before it will be sent again
    opened_by: int = 0  # the number of the still unanswered `open` that this was made behind


class Open(Numbered, frozen=True, kw_only=True, tag="open"):
    title: str = ""


class Say(Numbered, frozen=True, kw_only=True, tag="say"):
    text: str
    script: Script | None = None


class Stop(Numbered, frozen=True, kw_only=True, tag="stop"):
    message_id: str
    attempt: int = 1


class Retry(Numbered, frozen=True, kw_only=True, tag="retry"):
    pass


class Forget(Numbered, frozen=True, kw_only=True, tag="forget"):
    key: str


class Resolve(Numbered, frozen=True, kw_only=True, tag="resolve"):
    key: str
    keep: Keep


class Close(Numbered, frozen=True, kw_only=True, tag="close"):
    pass


class Answer(Frame, frozen=True):
    request_id: str


class Ack(Answer, frozen=True, tag="ack"):
    head: Cursor | None = None  # the anchor's cursor once the request had taken effect
    replayed: int = 0  # to an attach: how many missed events came before this frame


class Error(Answer, frozen=True, tag="error"):
    refusal: Refusal


class Excerpt(Answer, frozen=True):
    """A run of messages with what is known about them."""

    messages: list[Message]
    turns: list[Turn]
    unstored: list[int]  # the positions that Realm has not acknowledged
    records: list[Record]


class Snapshot(Excerpt, frozen=True, tag="snapshot"):
    anchor: Anchor
    cursor: Cursor
    queued: list[Turn]
    stream: Stream | None
    speech: Speech | None
    activity: Activity
    activity_at_ms: int


class Page(Excerpt, frozen=True, tag="page"):
    pass


class Directory(Answer, frozen=True, tag="directory"):
    """All conversations in answer to `list`; with no request id, the ones that changed."""

    revision: int
    agents: list[AgentEntry]
    conversations: list[ConversationEntry]


AnyNumbered = Open | Say | Stop | Retry | Forget | Resolve | Close
ToRuntime = Ping | List | Attach | Detach | History | AnyNumbered
ToSurface = Pong | Ack | Error | Snapshot | Page | Directory | AnyEvent
