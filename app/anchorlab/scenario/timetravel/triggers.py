"""Pausing, or causing a fault, at an instant that nobody could click in."""

from msgspec import Struct

from anchorlab.protocol.events import Event, Frame
from anchorlab.protocol.names import names_of
from anchorlab.protocol.observer import Observer
from anchorlab.sim.actions import Action


class Trigger(Struct, eq=False):
    frame: str  # an event counts as it is emitted, and any other frame as it is sent
    count: int = 1  # how many are still to come
    action: Action | None = None  # with none, it pauses


class Triggers(Observer):
    def __init__(self) -> None:
        self.armed: list[Trigger] = []
        self._due: list[Trigger] = []

    def take_due(self) -> list[Trigger]:
        due, self._due = self._due, []
        return due

    def emitted(self, event: Event) -> None:
        if self.armed:
            self._count(event)

    def sent(self, link: str, to_runtime: bool, frame: Frame) -> None:
        if self.armed and not isinstance(frame, Event):
            self._count(frame)

    def _count(self, frame: Frame) -> None:
        for trigger in self.armed:
            trigger.count -= trigger.frame in names_of(type(frame))
        self._due += [trigger for trigger in self.armed if not trigger.count]
        self.armed = [trigger for trigger in self.armed if trigger.count]
