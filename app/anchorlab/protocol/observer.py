"""How invariants and the control room watch a run. Owners report here and never hear back."""

from collections.abc import Callable
from typing import Any

from anchorlab.protocol.agent import Chunk, Prompt
from anchorlab.protocol.events import Event, Frame
from anchorlab.protocol.frames import Answer, Numbered
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Anchor, Key


class Observer:
    """Override the moments that you want. `link` and `surface` are names."""

    part_of_world = False  # whether a copy of the world takes this observer along

    def acted(self, action: Any) -> None:
        """An action was applied."""

    def sent(self, link: str, to_runtime: bool, frame: Frame) -> None:
        """A frame was put on a link."""

    def lost(self, link: str, to_runtime: bool, frame: Frame) -> None:
        """A frame will never arrive."""

    def delivered(self, link: str, to_runtime: bool, frame: Frame, sent_ms: int) -> None:
        """A frame is about to be handled."""

    def loaded(self, anchor: Anchor, epoch: int) -> None:
        """The runtime is about to work on an anchor for the first time in this epoch."""

    def decided(self, sender: str, request: Numbered, refusal: Refusal | None) -> None:
        """A numbered request was committed or refused; its events come next."""

    def emitted(self, event: Event) -> None:
        """The runtime added an event to an anchor's sequence."""

    def prompted(self, prompt: Prompt) -> None:
        """An agent was asked for an answer."""

    def produced(self, turn_id: str, chunk: Chunk) -> None:
        """An agent gave a piece of its answer."""

    def took_effect(self, conversation: Key, call_id: str, name: str) -> None:
        """A tool acted on the outside world."""

    def applied(self, surface: str, event: Event) -> None:
        """A surface applied an event."""

    def answered(self, surface: str, answer: Answer) -> None:
        """A surface applied the answer to one of its requests."""

    def attaching(self, surface: str) -> None:
        """A surface sent `attach`."""


MOMENTS = tuple(name for name, member in vars(Observer).items() if callable(member))
Calls = list[Callable[..., None]]


class Hooks:
    """Holds the observers' methods for each moment. Only overridden ones are listed, so an unwatched moment is free."""

    acted: Calls
    sent: Calls
    lost: Calls
    delivered: Calls
    loaded: Calls
    decided: Calls
    emitted: Calls
    prompted: Calls
    produced: Calls
    took_effect: Calls
    applied: Calls
    answered: Calls
    attaching: Calls

    def __init__(self) -> None:
        for moment in MOMENTS:
            setattr(self, moment, [])

    def add(self, observer: Observer) -> None:
        for moment in MOMENTS:
            if getattr(type(observer), moment) is not getattr(Observer, moment):
                setattr(self, moment, [*getattr(self, moment), getattr(observer, moment)])

    def remove(self, observer: Observer) -> None:
        vars(self).update(self._keeping(lambda other: other is not observer))

    def __getstate__(self) -> dict[str, Calls]:
        return self._keeping(lambda observer: observer.part_of_world)

    def _keeping(self, wanted: Callable[[Observer], bool]) -> dict[str, Calls]:
        return {moment: [call for call in calls if wanted(call.__self__)] for moment, calls in vars(self).items()}
