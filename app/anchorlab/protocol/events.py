"""What the runtime tells every surface that is attached to an anchor."""

from msgspec import Struct

from anchorlab.protocol.content import Call, Part
from anchorlab.protocol.values import Activity, Cursor, Message, Record, Turn

PREFIX = "runtime.agent."


class Frame(Struct, frozen=True, tag_field="type", omit_defaults=True):
    """Anything that crosses a link."""


def name_of(frame_type: type[Frame]) -> str:
    """The name that scenarios use: `say`, `turn.text_delta`."""
    return str(frame_type.__struct_config__.tag).removeprefix(PREFIX)


class Event(Frame, frozen=True):
    agent_id: str
    conversation_anchor_id: str
    epoch: int
    sequence: int

    @property
    def cursor(self) -> Cursor:
        return self.epoch, self.sequence


class TurnEvent(Event, frozen=True):
    turn_id: str
    stream_id: str
    offset_ms: int  # since the turn started


class TurnAccepted(TurnEvent, frozen=True, tag=PREFIX + "turn.accepted"):
    turn: Turn
    message: Message | None  # a retry or a follow-up adds none


class TurnStarted(TurnEvent, frozen=True, tag=PREFIX + "turn.started"):
    turn: Turn
    at_ms: int


class ReasoningDelta(TurnEvent, frozen=True, tag=PREFIX + "turn.reasoning_delta"):
    text: str


class TextDelta(TurnEvent, frozen=True, tag=PREFIX + "turn.text_delta"):
    text: str


class PartAdded(TurnEvent, frozen=True, tag=PREFIX + "turn.part_added"):
    """The running turn produced a picture, a card or a tool step. It is provisional, as deltas are."""

    part: Part


class CallUpdated(TurnEvent, frozen=True, tag=PREFIX + "turn.call_updated"):
    """A call began, or changed its state. A running one may do so after its turn has ended."""

    call: Call


class MessageCommitted(TurnEvent, frozen=True, tag=PREFIX + "turn.message_committed"):
    message: Message


class TurnEnded(TurnEvent, frozen=True):
    turn: Turn


class TurnCompleted(TurnEnded, frozen=True, tag=PREFIX + "turn.completed"):
    pass


class TurnFailed(TurnEnded, frozen=True, tag=PREFIX + "turn.failed"):
    pass


class TurnInterrupted(TurnEnded, frozen=True, tag=PREFIX + "turn.interrupted"):
    pass


class InterruptAck(TurnEvent, frozen=True, tag=PREFIX + "turn.interrupt_ack"):
    """A stop took effect on the running turn, a queued one, or the one being spoken."""


class ActivityRequested(TurnEvent, frozen=True, tag=PREFIX + "presentation.activity_requested"):
    activity: Activity
    at_ms: int


class VoiceRequested(TurnEvent, frozen=True, tag=PREFIX + "presentation.voice_playback_requested"):
    text: str
    start_ms: int
    duration_ms: int


class LipsyncBatch(TurnEvent, frozen=True, tag=PREFIX + "presentation.lipsync_frame_batch"):
    """The mouth frames of the sentence that was requested just before."""

    mouth: str


class ReplicationUpdated(Event, frozen=True, tag=PREFIX + "memory.replication_updated"):
    record: Record


class MessageStored(Event, frozen=True, tag=PREFIX + "chat.message_stored"):
    position: int


class AnchorClosed(Event, frozen=True, tag=PREFIX + "anchor.closed"):
    pass


class AnchorReopened(Event, frozen=True, tag=PREFIX + "anchor.reopened"):
    pass


class AnchorRenamed(Event, frozen=True, tag=PREFIX + "anchor.renamed"):
    title: str


class AnchorDeleted(Event, frozen=True, tag=PREFIX + "anchor.deleted"):
    """The anchor's last event."""


AnyEvent = (
    TurnAccepted
    | TurnStarted
    | ReasoningDelta
    | TextDelta
    | PartAdded
    | CallUpdated
    | MessageCommitted
    | TurnCompleted
    | TurnFailed
    | InterruptAck
    | TurnInterrupted
    | ActivityRequested
    | VoiceRequested
    | LipsyncBatch
    | ReplicationUpdated
    | MessageStored
    | AnchorClosed
    | AnchorReopened
    | AnchorRenamed
    | AnchorDeleted
)
EVENT_TYPES: dict[str, type[Event]] = {name_of(kind): kind for kind in AnyEvent.__args__}
