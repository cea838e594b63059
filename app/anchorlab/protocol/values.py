"""The values that frames carry and owners store."""

from hashlib import sha256
from typing import Literal

from msgspec import Struct, json

from anchorlab.protocol import positions
from anchorlab.protocol.content import Call, Card, FollowUp, Part, Picture, Tool
from anchorlab.protocol.lifecycles import TURN_ENDINGS, TurnState, WriteState

Key = tuple[str, str]  # (agent_id, conversation_id)
Cursor = tuple[int, int]  # (epoch, sequence)
BusyPolicy = Literal["queue", "reject", "interrupt"]
Keep = Literal["local", "remote"]
Activity = Literal[
    "idle",
    "listening",
    "thinking",
    "greet",
    "agree",
    "celebrating",
    "neutral",
    "happy",
    "sad",
    "surprised",
    "confused",
    "worried",
    "excited",
]

LOCAL_USER = "me"
HAN = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # a regex range: streamed and spoken singly
NO_TURN = -1  # the position of a memory record that no reply wrote
NO_REPLY = -1  # the read mark of a conversation in which nothing has been read


def digest_of(conversation: Key) -> str:
    """Return a hash that stands for a conversation where its id must not be kept."""
    return sha256(json.encode(conversation)).hexdigest()[:32]


class Scoped(Struct, frozen=True):
    """Something that belongs to one conversation."""

    agent_id: str
    conversation_id: str

    @property
    def conversation(self) -> Key:
        return self.agent_id, self.conversation_id


class AnchorMetadata(Struct, frozen=True):
    title: str
    ordinal: int  # anchors are numbered as they open; the number picks the colour
    began_on: str = ""  # the surface of the first message
    untitled: bool = False  # the first message will give it its title


class Anchor(Scoped, frozen=True):
    conversation_anchor_id: str
    subject_user_id: str
    created_at: int
    updated_at: int
    metadata: AnchorMetadata
    status: Literal["active", "closed"] = "active"
    last_turn_id: str = ""
    last_message_id: str = ""


class Message(Struct, frozen=True, omit_defaults=True):
    """A user's message or a reply. `positions` says where each stands."""

    message_id: str
    position: int
    text: str
    origin: str  # the surface that the user's message came from
    at_ms: int
    reasoning: str = ""
    stopped: bool = False
    parts: tuple[Part, ...] = ()
    spoken: bool = False  # said aloud; `text` is its transcript

    @property
    def from_user(self) -> bool:
        return positions.is_user(self.position)


def message_id_of(sender: str, number: int) -> str:
    """Make a message's id from its sender and its request number.

    A sender knows its message's id before the runtime does, so it can stop a turn that it has not heard of.
    """
    return f"{sender}:{number}"


def turn_id_of(message_id: str, attempt: int) -> str:
    return f"{message_id}/{attempt}"


class Turn(Struct, frozen=True, omit_defaults=True):
    message_id: str
    position: int  # of the user's message
    attempt: int
    origin: str
    state: TurnState
    # Of an interruption: `stop`, `policy`, `restart`, `closed`, or `answered` by a message. Of a failure: its words.
    cause: str = ""
    follow_up: bool = False  # the agent took it by itself, and `position` holds no message

    @property
    def turn_id(self) -> str:
        return turn_id_of(self.message_id, self.attempt)

    @property
    def ended(self) -> bool:
        return self.state in TURN_ENDINGS


ScriptItem = str | Picture | Card | Tool
ScriptedReply = str | tuple[ScriptItem, ...]


class Script(Struct, frozen=True):
    """An author's directions for the scripted agent's answer to one message."""

    reply: ScriptedReply | None = None
    think: str = ""
    emotion: Activity | None = None
    remember: dict[str, str] = {}
    pace: float = 25.0
    fail_after: int | None = None
    follow_up: FollowUp | None = None


class Record(Struct, frozen=True, omit_defaults=True):
    """One write to one key. A record with no value forgets the key."""

    key: str
    version: int
    value: str | None
    state: WriteState
    origin: str  # a surface, or `realm`
    basis: int  # the Realm version that it was based on
    turn_id: str = ""
    position: int = NO_TURN  # of the reply that wrote it
    remote_version: int = 0  # Realm's version when it was synced, or the one that it conflicts with
    remote_value: str | None = None
    keeping_local: bool = False  # a conflict that was resolved and is on its way to Realm again
    reason: str = ""  # why it was invalidated

    @property
    def is_open(self) -> bool:
        return self.state == "pending" or self.state == "conflict"

    @property
    def recallable(self) -> bool:
        return self.value is not None and self.state != "invalidated"


class Sentence(Struct, frozen=True):
    text: str
    start_ms: int
    duration_ms: int
    mouth: str = ""  # a digit for each MOUTH_FRAME_MS, from 0 (closed) to 9

    @property
    def end_ms(self) -> int:
        return self.start_ms + self.duration_ms


class Speech(Struct):
    turn: Turn
    sentences: list[Sentence]

    @property
    def end_ms(self) -> int:
        return self.sentences[-1].end_ms


class Stream(Struct):
    """The running turn, and what it has produced so far."""

    turn: Turn
    started_ms: int
    text: str = ""
    reasoning: str = ""
    parts: tuple[Part, ...] = ()


class AgentEntry(Struct, frozen=True):
    agent_id: str
    name: str
    model: str = ""  # empty for the scripted agent


class LastReply(Struct, frozen=True):
    """A conversation's newest reply, as a notification shows it."""

    position: int
    text: str
    at_ms: int


class Hit(Scoped, frozen=True):
    """The newest message of a conversation that matches a search."""

    position: int
    snippet: str


class ConversationEntry(Struct, frozen=True, omit_defaults=True):
    anchor: Anchor
    preview: str
    replying: bool
    attached: tuple[str, ...]
    read: int = NO_REPLY  # the position of the newest reply that any surface has shown
    reply: LastReply | None = None  # only while it is unread
    question: Call | None = None

    @property
    def unread(self) -> bool:
        return self.reply is not None
