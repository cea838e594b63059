"""Which surfaces are still connecting or opening a conversation. An audience is not shown those moments."""

from collections.abc import Sequence

from anchorlab.scenario.format import AnyStep, Caption, Expect, Focus, Wait
from anchorlab.sim import actions
from anchorlab.sim.world import World

_PATIENCE_MS = 1_000  # a slower start is part of the story
_STEPS_AHEAD = 24


class Arrivals:
    def __init__(self, world: World) -> None:
        self._world = world
        self._until_ms: dict[str, int] = {}
        self._new: set[str] = set()  # they had no window before

    def __bool__(self) -> bool:
        return bool(self._until_ms)

    def __contains__(self, surface: str) -> bool:
        return surface in self._until_ms

    @property
    def off_stage(self) -> frozenset[str]:
        return frozenset(self._new & self._until_ms.keys())

    def expect(self, step: actions.Action) -> None:
        """Note a surface that this step will launch or connect. Call it before the step is done."""
        world = self._world
        if isinstance(step, actions.Launch):
            self._until_ms[step.node] = world.clock.now_ms + _PATIENCE_MS
            if step.node not in world.surfaces or world.surfaces[step.node].status == "quit":
                self._new.add(step.node)
        elif isinstance(step, actions.Choose):
            self._until_ms[step.surface] = world.clock.now_ms + _PATIENCE_MS

    def update(self, steps: Sequence[AnyStep], index: int) -> bool:
        """Let in those that are ready before the step of that index. True if any was."""
        ready = [name for name in self._until_ms if self._is_ready(name, steps[index : index + _STEPS_AHEAD])]
        for name in ready:
            del self._until_ms[name]
            self._new.discard(name)
        return bool(ready)

    def clear(self) -> None:
        self._until_ms.clear()
        self._new.clear()

    def _is_ready(self, name: str, coming: Sequence[AnyStep]) -> bool:
        surface = self._world.surfaces.get(name)
        client = surface.client if surface else None
        if client is None or client.dialer.failures or self._world.clock.now_ms >= self._until_ms[name]:
            return True
        if client.conversation is None:
            return client.live and not _chooses_next(name, coming)
        return client.live and client.thread is not None


def _chooses_next(surface: str, coming: Sequence[AnyStep]) -> bool:
    for step in coming:
        if isinstance(step, actions.Choose) and step.surface == surface:
            return True
        is_brief = isinstance(step, Wait) and (step.for_ms or 0) < _PATIENCE_MS
        if not is_brief and not isinstance(step, actions.Launch | actions.Choose | Caption | Focus | Expect):
            break
    return False
