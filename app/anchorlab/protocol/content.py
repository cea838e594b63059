"""The parts of a message beside its text, and the tool calls that they refer to."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from anchorlab.protocol.lifecycles import CallState

Prose = Annotated[str, Meta(extra={"prose": True})]  # copy, which a stray `#` must never shorten
Duration = Annotated[int, Meta(ge=0, extra={"duration": True})]  # milliseconds
MediaType = Literal["image/png", "image/jpeg", "image/webp"]


class Content(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    """Something in a message that is not its text."""


class Picture(Content, frozen=True, tag="picture"):
    """A reference to a picture. Its bytes travel apart, in chunks."""

    id: str  # the SHA-256 of the bytes, in hexadecimal
    media_type: MediaType
    size: int  # in bytes
    width: int
    height: int
    alt: str = ""
    at: int = 0  # how many characters of the message's text come before it


class Card(Content, frozen=True, tag="card"):
    """A title, some lines and a picture. Its words are plain text, not Markdown."""

    title: str
    lines: tuple[str, ...] = ()
    picture: Picture | None = None
    at: int = 0


class ToolStep(Content, frozen=True, tag="tool_step"):
    """The place of a call in a reply. The call's state lives beside the message, which never changes."""

    call_id: str
    at: int = 0


Part = Picture | Card | ToolStep


class Tool(Content, frozen=True, tag="tool"):
    """A tool that an agent uses, with what will come of it."""

    name: Prose
    label: Prose = ""  # shown; the name by default
    takes: Duration = 1_000
    result: Prose = ""
    fails: Prose | None = None
    ask: Prose = ""  # a question, put first
    declined: Prose = ""  # what the agent says after a no
    button: Prose = ""  # the words on the button that approves


class FollowUp(Struct, frozen=True):
    """What the agent says by itself, some time after a reply."""

    after: Duration
    text: Prose


class Call(Struct, frozen=True, omit_defaults=True):
    """One use of a tool, and how far it has come."""

    call_id: str
    turn_id: str
    position: int  # of the reply that shows it
    index: int  # among that reply's calls
    name: str
    label: str
    question: str  # empty if it never asked
    state: CallState
    at_ms: int  # when it came to this state
    result: str = ""  # or the words of its failure
    answered_on: str = ""  # the surface that approved or declined it
    button: str = ""

    @property
    def is_open(self) -> bool:
        return self.state == "asking" or self.state == "running"

    @property
    def approved(self) -> bool:
        return bool(self.answered_on) and self.state != "declined"


def in_order(text: str, parts: Iterable[Part]) -> list[str | Part]:
    """A message's runs of text and its parts, from top to bottom. Blank runs are left out."""
    pieces: list[str | Part] = []
    start = 0
    for part in parts:
        pieces += text[start : part.at], part
        start = part.at
    pieces.append(text[start:])
    return [piece for piece in pieces if not isinstance(piece, str) or piece.strip()]


def pictures_in(parts: Iterable[Part]) -> list[Picture]:
    """The pictures among some parts, those on cards too."""
    shown = (part.picture if isinstance(part, Card) else part for part in parts)
    return [picture for picture in shown if isinstance(picture, Picture)]


def words_in(parts: Iterable[Part]) -> list[str]:
    """What can be read on some parts: cards' titles and lines, and what pictures are said to show."""
    words: list[str] = []
    for part in parts:
        if isinstance(part, Card):
            words += part.title, *part.lines
        elif isinstance(part, Picture):
            words.append(part.alt)
    return [word for word in words if word]
