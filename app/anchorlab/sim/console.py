"""Requests that come from no surface: those of the control room and the command line."""

from typing import Any

from anchorlab.protocol import frames
from anchorlab.protocol.events import Frame
from anchorlab.protocol.refusals import Refused
from anchorlab.protocol.transfer import Assembler
from anchorlab.protocol.values import Key
from anchorlab.runtime.runtime import Runtime
from anchorlab.sim.actions import CannotApply

SENDER = "console"


class _Console:
    """A channel with no link behind it. It speaks for the conversation's own user."""

    sender, serial, times_out = SENDER, 0, False

    def __init__(self, user_id: str) -> None:
        self.user_id = user_id

    def send(self, frame: Frame) -> None:
        pass

    def close(self) -> None:
        pass


def ask(runtime: Runtime, kind: type[frames.Numbered], conversation: Key, **fields: Any) -> None:
    """Make a numbered request, which takes effect at once. Raises `CannotApply` if it is refused."""
    anchor = runtime.directory.anchors.get(conversation)
    if anchor is None:
        raise CannotApply(f"There is no conversation “{conversation[1]}” with {conversation[0]}.")
    number = runtime.requests.sender(SENDER).last_number + 1
    request = kind(f"r{number}", *conversation, number=number, oldest=number, **fields)
    try:
        runtime.requests.take(_Console(anchor.subject_user_id), request, Assembler())
    except Refused as refused:
        raise CannotApply(refused.refusal.message) from None
