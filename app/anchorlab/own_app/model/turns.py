"""A turn that the lab has planned: the user's message, the reply to it, and each time the app asked for that reply."""

import asyncio
import re
from dataclasses import dataclass, field
from typing import Literal

from anchorlab.own_app.model.dialects import ReceivedPrompt

_NOUNS = ("apple", "brook", "cedar", "dune", "ember", "fern", "grove", "heron", "iris", "jade", "kelp", "lark")
USUAL_WORDS_PER_S = 25.0

Ending = Literal["finished", "cancelled", "broken"]


def unique_reply(number: int) -> str:
    """Twelve words that no page has of its own, and no other turn."""
    return " ".join(f"{noun}{number}" for noun in _NOUNS)


def squeezed(text: str) -> str:
    return " ".join(text.split())


@dataclass(eq=False)
class ModelRun:
    """One request for a turn's reply."""

    prompt: ReceivedPrompt
    written: int = 0  # words
    ending: Ending | None = None


@dataclass(eq=False)
class Turn:
    message: str
    reply: str
    hold_at: int | None = None  # the model waits after this many words, until it is released
    fail_after: int | None = None  # the first run's stream breaks off after this many words
    words_per_s: float = USUAL_WORDS_PER_S
    runs: list[ModelRun] = field(default_factory=list)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def pieces(self) -> list[str]:
        """Split the reply into the pieces that are streamed.

        Each word with the space after it: apps that smooth a stream show a word only once that has come.
        """
        return re.findall(r"\s*\S+\s*", self.reply)

    @property
    def words(self) -> list[str]:
        return self.reply.split()

    @property
    def is_running(self) -> bool:
        return any(run.ending is None for run in self.runs)

    @property
    def is_held(self) -> bool:
        at_hold = any(run.ending is None and run.written == self.hold_at for run in self.runs)
        return at_hold and not self.released.is_set()

    @property
    def repeats(self) -> int:
        """How often one and the same request came. A request of another shape is another step of the app's pipeline."""
        shapes = [_shape(run.prompt) for run in self.runs]
        return max(map(shapes.count, shapes), default=0)


def _shape(prompt: ReceivedPrompt) -> tuple[object, ...]:
    return prompt.model, prompt.is_streamed, re.sub(r"\d+", "", " ".join(prompt.text_of("system")))[:200]
