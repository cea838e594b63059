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
EMPTY_TITLE = Refusal("invalid_argument", "empty_title", "The title is empty.")
NOT_A_PICTURE = Refusal("invalid_argument", "not_a_picture", "That is not a PNG, JPEG or WebP picture.")
PICTURE_DAMAGED = Refusal("invalid_argument", "picture_damaged", "The picture is damaged.")
MALFORMED = Refusal("invalid_argument", "malformed", "The frame is malformed.")
UNKNOWN_AGENT = Refusal("not_found", "unknown_agent", "There is no such agent.")
UNKNOWN_CONVERSATION = Refusal("not_found", "unknown_conversation", "There is no such conversation.")
DELETED = Refusal("not_found", "deleted", "The conversation was deleted.")
UNKNOWN_CALL = Refusal("not_found", "unknown_call", "There is no such question in this conversation.")
UNKNOWN_PICTURE = Refusal("not_found", "unknown_picture", "There is no such picture in this conversation.")
FOREIGN_TURN = Refusal("not_found", "foreign_turn", "That turn belongs to another conversation.")
EXISTS = Refusal("already_exists", "exists", "A conversation with that name already exists.")
NAME_OF_DELETED = Refusal("already_exists", "name_of_deleted", "A deleted conversation had that name.")
OTHER_USER = Refusal("permission_denied", "other_user", "That conversation belongs to another user.")
CLOSED = Refusal("failed_precondition", "closed", "The conversation is closed.")
NOT_CLOSED = Refusal("failed_precondition", "not_closed", "The conversation is open already.")
NO_QUESTION = Refusal("failed_precondition", "no_question", "There is no question to answer.")
ALREADY_DECIDED = Refusal("failed_precondition", "already_decided", "That question is no longer open.")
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
PICTURE_TOO_LARGE = Refusal("resource_exhausted", "picture_too_large", "The picture is larger than 20 MB.")
PICTURE_TOO_MANY_PIXELS = Refusal(
    "resource_exhausted", "picture_too_many_pixels", "The picture has more than 100 megapixels."
)
TOO_MANY_PICTURES = Refusal(
    "resource_exhausted", "too_many_pictures", f"A message holds at most {limits.PICTURES} pictures, of 60 MB in all."
)
QUEUE_FULL = Refusal("resource_exhausted", "queue_full", f"{limits.QUEUED_TURNS} messages are already waiting.")
FRAME_TOO_LARGE = Refusal("resource_exhausted", "frame_too_large", "A frame holds at most 1 MiB.")
REALM_AWAY = Refusal("unavailable", "realm_away", "Older messages are in Realm, which cannot be reached.")
STORAGE = Refusal("unavailable", "storage", "The workspace cannot be written.")
