"""The frames between a surface and the runtime."""

from anchorlab.protocol.content import Call, Picture
from anchorlab.protocol.events import AnyEvent, Frame
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import (
    Activity,
    AgentEntry,
    Anchor,
    ConversationEntry,
    Cursor,
    Hit,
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


class PictureChunk(Frame, frozen=True, tag="chunk"):
    """A piece of a picture, sent ahead of the request that names the picture. Nothing answers it."""

    picture_id: str
    index: int
    data: bytes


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


class Read(Request, frozen=True, kw_only=True, tag="read"):
    """Moves the conversation's read mark forward. It takes no number, since doing it twice changes nothing."""

    position: int  # of the reply that was shown


class Search(Request, frozen=True, kw_only=True, tag="search"):
    """Asks which conversations have a message with these words in it."""

    text: str


class Fetch(Request, frozen=True, kw_only=True, tag="fetch"):
    """Asks for one chunk of a picture in the conversation."""

    picture_id: str
    index: int


class Numbered(Request, frozen=True, kw_only=True):
    """Takes effect once, in the order of its sender's numbers."""

    number: int
    oldest: int = 0  # the sender's oldest unanswered number: nothing before it will be sent again
    opened_by: int = 0  # the number of the still unanswered `open` that this was made behind


class Open(Numbered, frozen=True, kw_only=True, tag="open"):
    title: str = ""
    untitled: bool = False  # the first message replaces the title


class Say(Numbered, frozen=True, kw_only=True, tag="say"):
    text: str
    script: Script | None = None
    pictures: tuple[Picture, ...] = ()
    spoken: bool = False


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


class Reopen(Numbered, frozen=True, kw_only=True, tag="reopen"):
    pass


class Rename(Numbered, frozen=True, kw_only=True, tag="rename"):
    title: str


class Delete(Numbered, frozen=True, kw_only=True, tag="delete"):
    pass


class Decide(Numbered, frozen=True, kw_only=True):
    """An answer to a tool's question."""

    call_id: str


class Approve(Decide, frozen=True, kw_only=True, tag="approve"):
    pass


class Decline(Decide, frozen=True, kw_only=True, tag="decline"):
    pass


class Answer(Frame, frozen=True):
    request_id: str


class Ack(Answer, frozen=True, tag="ack"):
    head: Cursor | None = None  # the anchor's cursor once the request had taken effect
    replayed: int = 0  # to an attach: how many missed events came before this frame


class Error(Answer, frozen=True, tag="error"):
    refusal: Refusal


class Wanted(Answer, frozen=True, tag="wanted"):
    """The request stays unanswered until these chunks of its pictures have come: their indexes, by picture id."""

    missing: dict[str, list[int]]


class Marked(Answer, frozen=True, tag="marked"):
    """The answer to `read`."""


class Found(Answer, frozen=True, tag="found"):
    hits: list[Hit]
    partial: bool = False  # Realm could not be reached, so only recent messages were searched


class Fetched(Answer, frozen=True, tag="fetched"):
    data: bytes


class Excerpt(Answer, frozen=True, kw_only=True):
    """A run of messages with what is known about them."""

    messages: list[Message]
    turns: list[Turn]
    unstored: list[int]  # the positions that Realm has not acknowledged
    records: list[Record]
    calls: tuple[Call, ...] = ()


class Snapshot(Excerpt, frozen=True, kw_only=True, tag="snapshot"):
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
    """The conversations, in answer to `list`. With no request id: those that changed, or that did not fit."""

    revision: int
    agents: list[AgentEntry]
    conversations: list[ConversationEntry]
    deleted: tuple[str, ...] = ()  # the digests of deleted conversations


AnyNumbered = Open | Say | Stop | Retry | Forget | Resolve | Close | Reopen | Rename | Delete | Approve | Decline
ToRuntime = Ping | List | Attach | Detach | History | Read | Search | Fetch | PictureChunk | AnyNumbered
ToSurface = Pong | Ack | Error | Snapshot | Page | Directory | Wanted | Marked | Found | Fetched | AnyEvent
