"""An agent and a brand, as their authors describe them."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from anchorlab.agents.reply import Reply
from anchorlab.protocol import content
from anchorlab.protocol.content import FollowUp
from anchorlab.protocol.values import Activity

Colour = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}$", description='a colour such as "#3DD6C3"')]
Prose = content.Prose
AgentId = Annotated[str, Meta(extra={"lower": True})]
Fraction = Annotated[float, Meta(ge=-1, le=1)]


class Rule(Struct, frozen=True, omit_defaults=True):
    """A reply to any message that holds one of the phrases. `{slots}` in a phrase capture words."""

    when: tuple[Prose, ...]
    reply: Reply
    think: Prose = ""
    emotion: Activity | None = None
    remember: dict[str, Prose] = {}
    # Any recalled fact; the one that `{key}` names; a picture in the message; or a length of time in it, which fills
    # `{delay}` and times the follow-up.
    needs: Literal["facts", "fact", "picture", "delay"] | None = None
    follow_up: FollowUp | None = None


class Voice(Struct, frozen=True, omit_defaults=True):
    name: str = ""  # of a system voice
    pitch: Fraction = 0.0
    rate: Fraction = 0.0


class Colours(Struct, frozen=True, omit_defaults=True):
    accent: Colour = "#3DD6C3"
    body: Colour = "#E8EBF5"


class Art(Struct, frozen=True, omit_defaults=True):
    """More pictures of a character: one for each emotion, and one with its mouth open."""

    mouth_open: Path | None = None
    happy: Path | None = None
    excited: Path | None = None
    celebrating: Path | None = None
    greet: Path | None = None
    agree: Path | None = None
    surprised: Path | None = None
    confused: Path | None = None
    worried: Path | None = None
    sad: Path | None = None
    thinking: Path | None = None


class AgentProfile(Struct, frozen=True, omit_defaults=True):
    id: AgentId = ""  # its name in lower case, unless given
    name: Prose = ""
    about: Prose = ""
    colours: Colours = Colours()
    picture: Path | None = None
    voice: Voice = Voice()
    rules: tuple[Rule, ...] = ()
    fallback: tuple[Prose, ...] = ()  # used in turn; those in the message's language first
    art: Art = Art()
    stock: bool = True  # whether the lab's own agents and demo answers come with it

    def picture_for(self, emotion: str, mouth_open: bool = False) -> Path | None:
        """The picture to show now. Without one for the mouth or the emotion, it is the usual picture."""
        if mouth_open and self.art.mouth_open:
            return self.art.mouth_open
        own: Path | None = getattr(self.art, emotion, None)
        return own or self.picture


class Brand(Struct, frozen=True, omit_defaults=True):
    name: Prose = ""
    logo: Path | None = None
    accent: Colour | None = None
    font: Path | None = None
    backdrop: Colour | None = None  # of the stage
    backdrop_picture: Path | None = None
