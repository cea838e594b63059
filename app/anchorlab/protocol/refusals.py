"""Why a request is refused: a code for programs, a reason for wording, a sentence for logs."""

from typing import Literal

from msgspec import Struct

from anchorlab.protocol import limits

ErrorCode = Literal[
    "invalid_argument",
    "not_found",
    "already_exists",
    "permission_denied",
    "failed_precondition",
    "resource_exhausted",
    "unavailable",
]


class Refusal(Struct, frozen=True):
    code: ErrorCode
    reason: str
    message: str


class Refused(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal


MISSING_ID = Refusal("invalid_argument", "missing_id", "An agent, a conversation or a key was not named.")
EMPTY_MESSAGE = Refusal("invalid_argument", "empty_message", "The message is empty.")
MALFORMED = Refusal("invalid_argument", "malformed", "The frame is malformed.")
UNKNOWN_AGENT = Refusal("not_found", "unknown_agent", "There is no such agent.")
UNKNOWN_CONVERSATION = Refusal("not_found", "unknown_conversation", "There is no such conversation.")
FOREIGN_TURN = Refusal("not_found", "foreign_turn", "That turn belongs to another conversation.")
EXISTS = Refusal("already_exists", "exists", "A conversation with that name already exists.")
OTHER_USER = Refusal("permission_denied", "other_user", "That conversation belongs to another user.")
CLOSED = Refusal("failed_precondition", "closed", "The conversation is closed.")
NO_CONVERSATION = Refusal("failed_precondition", "no_conversation", "No conversation is chosen.")
BUSY = Refusal("failed_precondition", "busy", "The agent is still answering.")
NOTHING_TO_RETRY = Refusal("failed_precondition", "nothing_to_retry", "The last message needs no new answer.")
NO_CONFLICT = Refusal("failed_precondition", "no_conflict", "That fact has no conflict to resolve.")
MESSAGE_TOO_LONG = Refusal(
    "resource_exhausted", "message_too_long", f"A message holds at most {limits.MESSAGE_CHARACTERS:,} characters."
)
NAME_TOO_LONG = Refusal(
    "resource_exhausted", "name_too_long", f"A name holds at most {limits.NAME_CHARACTERS} characters."
)
QUEUE_FULL = Refusal("resource_exhausted", "queue_full", f"{limits.QUEUED_TURNS} messages are already waiting.")
FRAME_TOO_LARGE = Refusal("resource_exhausted", "frame_too_large", "A frame holds at most 1 MiB.")
REALM_AWAY = Refusal("unavailable", "realm_away", "Older messages are in Realm, which cannot be reached.")
STORAGE = Refusal("unavailable", "storage", "The workspace cannot be written.")
