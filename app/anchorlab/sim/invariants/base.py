"""What every invariant has: a name, the moments that it watches, and a way to report."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from msgspec import Struct

from anchorlab.clock import clock_text
from anchorlab.protocol.events import Event
from anchorlab.protocol.frames import Answer
from anchorlab.protocol.observer import Observer
from anchorlab.sim.invariants.ledger import Ledger
from anchorlab.sim.invariants.phrases import _
from anchorlab.surface.client import SurfaceClient

if TYPE_CHECKING:
    from anchorlab.sim.invariants.monitor import Monitor

Check = TypeVar("Check", bound=Callable[..., None])
_QUOTED_CHARACTERS = 60


class Violation(Struct, frozen=True):
    invariant: str
    node: str  # a surface, `runtime` or `realm`
    at_ms: int
    ticks: int
    happened: str
    should: str

    def __str__(self) -> str:
        when = clock_text(self.at_ms)
        return f"{self.invariant} broke at {when} on {self.node}: {self.happened}, but {self.should}."


def quote(text: str | None) -> str:
    if text is None:
        return _("nothing")
    return f"“{text}”" if len(text) <= _QUOTED_CHARACTERS else f"“…{text[-_QUOTED_CHARACTERS:]}”"


def _watching(moment: str) -> Callable[..., Callable[[Check], Check]]:
    def watch(*kinds: type[Event]) -> Callable[[Check], Check]:
        def mark(check: Check) -> Check:
            setattr(check, moment, kinds)
            return check

        return mark

    return watch


on_emitted = _watching("on_emitted")  # check(ledger, event), before the ledger takes the event in
on_applied = _watching("on_applied")  # check(client, ledger, event), after the surface has


class Invariant(Observer):
    name: ClassVar[str]
    part_of_world = True

    def __init__(self, monitor: "Monitor") -> None:
        self.monitor, self.world = monitor, monitor.world

    def took(self, client: SurfaceClient, ledger: Ledger | None, answer: Answer) -> None:
        """A surface applied an answer. The ledger is that of the thread it shows now."""

    def at_rest(self) -> None:
        """Called once every fault is healed and the world has settled."""

    def fail(self, node: str, happened: str, should: str) -> None:
        clock = self.world.clock
        self.monitor.report(Violation(self.name, node, clock.now_ms, clock.ticks, happened, should))

    def client_of(self, name: Any) -> SurfaceClient | None:
        surface = self.world.surfaces.get(name)
        return surface.client if surface else None

    def viewers(self) -> Iterator[tuple[SurfaceClient, Ledger]]:
        """Each running, unfrozen surface that shows a thread."""
        for surface in self.world.surfaces.values():
            if surface.client is not None and not surface.frozen and (thread := surface.client.thread):
                yield surface.client, self.monitor.ledgers[thread.anchor_id]
