"""Gets to any step of a story quickly while the story is being edited."""

import pickle
from collections.abc import Iterator
from itertools import accumulate, takewhile
from pathlib import Path

from msgspec.structs import replace

from anchorlab.agents.builtin import profiles_with
from anchorlab.agents.profile import Art, Colours
from anchorlab.scenario.format import AnyStep, Caption, Focus, Pause, Scenario, Wait, expand
from anchorlab.scenario.player import LONG_WAIT_MS, Player
from anchorlab.scenario.runner import Runner
from anchorlab.sim.setup import Setup

_KEPT_BYTES = 200_000_000


def affects_world(step: AnyStep) -> bool:
    return not isinstance(step, Caption | Pause | Focus)


def without_looks(setup: Setup) -> Setup:
    """The set-up without its agents' pictures and colours, which change nothing in a run."""
    bare = (replace(agent, colours=Colours(), picture=None, art=Art()) for agent in setup.agents)
    return replace(setup, agents=tuple(bare))


class Checkpoints:
    """Copies of a story's world. Each holds for as long as the steps before it stay as they are."""

    def __init__(self) -> None:
        self._setup: Setup | None = None
        self._steps: list[AnyStep] = []  # those that affect the world
        self._worlds: dict[int, bytes] = {}  # by how many of them had been done

    def run_to(self, scenario: Scenario, path: Path | str, index: int) -> Iterator[Player]:
        """Yield a player after each slice of the work. The last time, it waits before that step, or has failed."""
        steps = [placed.step for placed in expand(scenario.steps)]
        done = list(accumulate(map(affects_world, steps), initial=0))
        self._forget_changed(without_looks(scenario.setup), [step for step in steps if affects_world(step)])
        start = next((at for at in range(index, 0, -1) if done[at] in self._worlds), 0)
        runner = Runner(scenario, path, pickle.loads(self._worlds[done[start]]) if start else None)
        runner.world.profiles.update(profiles_with(scenario.cast))
        for _ in range(start):
            runner.pass_over()
        player = Player(runner)
        for stop in _stops(steps, start, index, player.beat_starts):
            player.skip_to(stop, wait=True)
            while not player.is_waiting:
                player.advance(0)
                if not player.is_waiting:
                    yield player
            if player.outcome is not None:
                break
            if done[stop] not in self._worlds and (stop < index or stop - start > 1):
                self._keep(done[stop], pickle.dumps(runner.world))
        yield player

    def _forget_changed(self, setup: Setup, steps: list[AnyStep]) -> None:
        same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(steps, self._steps, strict=False)))
        self._worlds = {done: world for done, world in self._worlds.items() if done <= same and setup == self._setup}
        self._setup, self._steps = setup, steps

    def _keep(self, done: int, world: bytes) -> None:
        self._worlds[done] = world
        while sum(map(len, self._worlds.values())) > _KEPT_BYTES:
            del self._worlds[next(iter(self._worlds))]


def _stops(steps: list[AnyStep], start: int, end: int, beat_starts: list[int]) -> list[int]:
    """Choose where to copy the world: after a long wait, at every fifth beat, at the last beat's start, at the end."""
    beats = [at for at in beat_starts if at < end]
    after_waits = [
        at + 1 for at, step in enumerate(steps) if isinstance(step, Wait) and (step.for_ms or 0) >= LONG_WAIT_MS
    ]
    return sorted({at for at in (*beats[::5], *beats[-1:], *after_waits) if start < at < end} | {end})
