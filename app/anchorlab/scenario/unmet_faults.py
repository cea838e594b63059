"""Finding the `drop`, `duplicate` and `reorder` steps that never met a frame, and so tested nothing."""

from collections import Counter

from anchorlab.sim.actions import Action, Heal, OnFrames
from anchorlab.sim.world import World


class UnmetFaults:
    """Watches a run for frame faults that never take effect.

    A link holds a fault's own step until the first frame meets it, and from then on a copy with a lower count.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._steps: dict[int, tuple[OnFrames, int]] = {}  # each of these is by the step's identity
        self._runs: Counter[int] = Counter()
        self._healed_unmet: Counter[int] = Counter()

    def before(self, step: Action, line: int) -> None:
        """Note a step. Call this before each action is applied."""
        if isinstance(step, OnFrames):
            self._steps[id(step)] = step, line
            self._runs[id(step)] += 1
        elif isinstance(step, Heal):
            self._healed_unmet += self._waiting(step.link)

    def warnings(self) -> list[tuple[int, str]]:
        """The line and the words for each."""
        unmet, found = self._healed_unmet + self._waiting(*self._world.links), []
        for key, (step, line) in self._steps.items():
            if unmet[key]:
                rounds = f" in {unmet[key]:,} of its {self._runs[key]:,} runs" if unmet[key] < self._runs[key] else ""
                words = f"`{step.verb}` never met any `{step.frame}` frame on the link to {step.link}{rounds}"
                found.append((line, f"{words}, so it had no effect"))
        return found

    def _waiting(self, *names: str) -> Counter[int]:
        links = filter(None, map(self._world.links.get, names))
        return Counter(id(fault) for link in links for fault in link.faults if id(fault) in self._steps)
