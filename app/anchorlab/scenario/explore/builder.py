"""A scenario that runs while it is being written, so that every step applies and faults can aim at risky instants."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar, cast

from msgspec.structs import replace

from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.values import BusyPolicy, Key
from anchorlab.scenario.format import AnyStep, Scenario, Wait, place
from anchorlab.scenario.waits import Waiting
from anchorlab.sim.actions import Action
from anchorlab.sim.setup import History
from anchorlab.sim.surface_kinds import SURFACE_KINDS
from anchorlab.sim.world import World
from anchorlab.surface.client import SurfaceClient
from anchorlab.workspace.database import Workspace

T = TypeVar("T")

SECOND_WEB = "web-2"
_CONVERSATIONS = (("mira", "trip"), ("mira", "work"), ("kai", "trip"))
_KEYS = ("budget", "hotel", "seat")
_POLICIES: tuple[BusyPolicy, ...] = ("queue", "queue", "queue", "reject", "interrupt")
_PATIENCE_MS = 3_000


class Builder:
    def __init__(
        self, seed: int, flaws: tuple[str, ...] = (), workspace: Workspace | None = None, random: Random | None = None
    ) -> None:
        self.random = random = random or Random(seed)
        self.surfaces = random.sample((*SURFACE_KINDS, SECOND_WEB), random.randint(1, 4))
        self.conversations = list(_CONVERSATIONS[: random.randint(1, 3)])
        self.keys = _KEYS[: random.randint(1, 3)]
        sizes = self._sizes()
        history = (History("trip", self._turns_before(sizes)),) if self.chance(0.25) else ()
        self.opened: set[Key] = {(thread.agent, thread.conversation) for thread in history}
        # A flaw breaks the stricter rules at once, and would hide the invariant that it is there to show.
        self._header = Scenario(
            (), seed=seed, busy=self.pick(_POLICIES), flaws=flaws, history=history, sizes=sizes, audit=not flaws
        )
        self._steps: list[AnyStep] = []
        self.world = World(self._header.setup, workspace)

    @property
    def scenario(self) -> Scenario:
        """The steps so far, which replay to the same world."""
        return replace(self._header, steps=place(self._steps))

    @property
    def length(self) -> int:
        return len(self._steps)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return self.random.choice(options)

    def clients(self) -> list[SurfaceClient]:
        return [surface.client for surface in self.world.surfaces.values() if surface.client]

    def act(self, action: Action) -> None:
        self._steps.append(cast(AnyStep, action))
        self.world.apply(action)

    def wait_for(self, wait: Wait) -> None:
        """Add a wait. One that is not over soon is written as the time that it took, so that no schedule times out."""
        budget_ms = wait.for_ms or _PATIENCE_MS
        self._steps.append(Wait(budget_ms))
        if Waiting(self.world, wait).run(budget_ms):
            self._steps[-1] = wait

    def _sizes(self) -> Sizes:
        """Draw the buffer and page sizes.

        Most seeds shrink them, so that a few messages overflow the buffer, fill a page and are evicted.
        """
        if not self.chance(0.65):
            return Sizes()
        page, prompt = self.random.randint(1, 4), self.random.randint(1, 4)
        return Sizes(self.pick((1, 4, 12, 40, Sizes().buffer)), page, prompt, max(page, prompt) + self.pick((0, 0, 1)))

    def _turns_before(self, sizes: Sizes) -> int:
        return self.pick((26, 60, 104)) if sizes == Sizes() else self.random.randint(1, 8)
