"""What a client is sent if it has not asked for the `conversation` feature: only the frames that version 1 began with.

A client that skipped an event which it does not know would see a gap for ever. So each later kind of event is replaced
by an earlier kind with the same cursor.
"""

from anchorlab.protocol import events
from anchorlab.protocol.events import Frame

FEATURE = "conversation"
NO_MESSAGE = -1  # a client must already ignore `chat.message_stored` for a message that it has not loaded

_STAND_INS: dict[type[Frame], tuple[type[events.Event], tuple[int, ...]]] = {
    events.PartAdded: (events.MessageStored, (NO_MESSAGE,)),
    events.CallUpdated: (events.MessageStored, (NO_MESSAGE,)),
    events.AnchorRenamed: (events.MessageStored, (NO_MESSAGE,)),
    events.AnchorReopened: (events.MessageStored, (NO_MESSAGE,)),
    events.AnchorDeleted: (events.AnchorClosed, ()),
}


def as_first_known(frame: Frame) -> Frame:
    if type(frame) not in _STAND_INS or not isinstance(frame, events.Event):
        return frame
    kind, fields = _STAND_INS[type(frame)]
    return kind(frame.agent_id, frame.conversation_anchor_id, frame.epoch, frame.sequence, *fields)
