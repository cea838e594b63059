"""A run's start and its actions, from which any of its instants can be rebuilt in memory."""

import pickle
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from copy import copy, deepcopy
from itertools import islice
from operator import attrgetter

from msgspec import Struct

from anchorlab.protocol.agent import Prompt
from anchorlab.protocol.observer import Observer
from anchorlab.protocol.values import Key
from anchorlab.scenario.format import Expect
from anchorlab.scenario.timetravel.subjects import Subjects
from anchorlab.sim.actions import AnyAction, CannotApply, Timed
from anchorlab.sim.world import World
from anchorlab.workspace.database import Workspace

_SPACING_TICKS = 1_000
_SPACING_MS = 1_000  # hundreds of connections would otherwise have the live world copied at every frame
_BYTES_A_TICK = 500  # restoring this much takes about as long as replaying one clock callback
_CHECKPOINT_BYTES = 12_000_000
_place = attrgetter("at_ms", "ticks")


class RecordedStep(Struct, frozen=True):
    """An action or a check, with its place in the run and the conversation whose words it may hold."""

    at_ms: int
    ticks: int
    step: AnyAction | Expect
    conversation: Key | None


def in_time_order(steps: Iterable[RecordedStep]) -> list[RecordedStep]:
    """Sort the steps by their place in the run.

    A check that was added while rewound belongs before steps that were recorded earlier.
    """
    return sorted(steps, key=_place)


class _Checkpoint(Struct, frozen=True):
    at_ms: int
    ticks: int
    after: int
    pickled: bytes  # empty for a saved start, which `start_state` holds already


class Recording(Observer):
    """Records a world's actions and keeps checkpoints of it.

    Attach it before the first action. `start_state` is the workspace's image from before the world was made.
    """

    def __init__(self, world: World, start_state: bytes | None = None) -> None:
        self.world, self.setup, self.start_state = world, world.setup, start_state
        self.actions: list[Timed] = []
        self.steps: list[RecordedStep] = []  # actions and checks as they were added: see `in_time_order`
        self._subjects = Subjects()
        self._checkpoints = [_Checkpoint(*self._now(world), 0, b"" if start_state else pickle.dumps(world))]
        self._sparseness = 1
        world.hooks.add(self)

    def acted(self, action: AnyAction) -> None:
        self.actions.append(Timed(*self._now(self.world), action))
        self.steps.append(RecordedStep(*self._now(self.world), action, self._subjects.of(action, self.world)))

    def prompted(self, prompt: Prompt) -> None:
        self._subjects.note_prompt(prompt)

    def add_check(self, expect: Expect, past: World | None = None) -> None:
        """Record a check at the present instant, or at that of a copy from `world_at`."""
        world, subjects = (past, Subjects()) if past else (self.world, self._subjects)
        self.steps.append(RecordedStep(*self._now(world), expect, subjects.of(expect, world)))

    @property
    def checks(self) -> list[Expect]:
        return [recorded.step for recorded in self.steps if isinstance(recorded.step, Expect)]

    def keep_up(self) -> None:
        """Save a checkpoint if one is due. Call between clock callbacks, so that a later seek has little to replay."""
        self._save_if_due(self.world, len(self.actions))

    def world_at(self, at_ms: int, ticks: int | None = None) -> World:
        """A copy in memory: at the end of that millisecond, or after that many clock callbacks."""
        return self._rebuild(at_ms, ticks)[0]

    def play_on(self, world: World, duration_ms: int) -> bool:
        """Move a copy from `world_at` forward, as the run went. False once it has reached the present."""
        present, now = self._now(self.world), self._now(world)
        target = min(present, (now[0] + duration_ms, present[1]))
        self._replay(world, bisect_right(self.actions, now, key=_place), target)
        return target < present

    def branch(self, at_ms: int, ticks: int | None = None) -> "Recording":
        """The run up to an instant, going on in memory. This one is left as it is."""
        branch = copy(self)
        branch.world, after = self._rebuild(at_ms, ticks)
        now = self._now(branch.world)
        branch.actions = self.actions[:after]
        branch.steps = [step for step in self.steps if _place(step) <= now]
        branch._subjects = deepcopy(self._subjects)
        branch._checkpoints = [point for point in self._checkpoints if _place(point) <= now]
        branch.world.hooks.add(branch)
        return branch

    def _rebuild(self, at_ms: int, ticks: int | None) -> tuple[World, int]:
        present = self._now(self.world)
        target = min(present, (max(at_ms, self.setup.start_ms), present[1] if ticks is None else ticks))
        start = self._checkpoint_before(target)
        world = self._restore(start)
        return world, self._replay(world, start.after, target)

    def _replay(self, world: World, after: int, target: tuple[int, int]) -> int:
        """Take a world that has had `after` actions to a later place. Returns how many it has had by then."""
        for timed in islice(self.actions, after, bisect_right(self.actions, target, key=_place)):
            self._run(world, after, *_place(timed))
            with suppress(CannotApply):  # after a storage failure the copy may differ from the file
                world.replay(timed)
            after += 1
        self._run(world, after, *target)
        world.clock.run_to(target[0], world.clock.ticks)
        return after

    def _run(self, world: World, after: int, at_ms: int, ticks: int) -> None:
        """Run a world's clock to a place.

        A long wait that ran flat out left no checkpoints, so they are laid on the way through it.
        """
        clock = world.clock

        def should_stop() -> bool:
            return clock.ticks >= ticks or clock.ticks % _SPACING_TICKS == 0

        while clock.ticks < ticks and clock.run(at_ms, should_stop):
            self._save_if_due(world, after)

    def _save_if_due(self, world: World, after: int) -> None:
        now = self._now(world)
        last = self._checkpoint_before(now)
        size = len(last.pickled or self.start_state or b"")
        spacing_ticks = max(_SPACING_TICKS, size // _BYTES_A_TICK) * self._sparseness
        if now[1] - last.ticks < spacing_ticks or now[0] - last.at_ms < _SPACING_MS:
            return
        points = self._checkpoints
        points.insert(bisect_right(points, now, key=_place), _Checkpoint(*now, after, pickle.dumps(world)))
        if len(points) > 2 and sum(len(point.pickled) for point in points) > _CHECKPOINT_BYTES:
            del points[1::2]
            self._sparseness *= 2

    def _checkpoint_before(self, place: tuple[int, int]) -> _Checkpoint:
        return self._checkpoints[max(0, bisect_right(self._checkpoints, place, key=_place) - 1)]

    def _restore(self, point: _Checkpoint) -> World:
        if not point.pickled:
            return World(self.setup, Workspace.in_memory(self.start_state))
        world: World = pickle.loads(point.pickled)
        return world

    @staticmethod
    def _now(world: World) -> tuple[int, int]:
        return world.clock.now_ms, world.clock.ticks
