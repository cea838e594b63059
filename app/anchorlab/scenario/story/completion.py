"""Completing a story into a scenario that passes, by running it.

Each step is tried in a real world. What it needs first, such as a launch or a join, is added before it. A step that
still fails is switched off: it stays in the story and in the file, and comes back when it can run again.
"""

import pickle
from collections.abc import Generator, Iterator
from itertools import takewhile
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.protocol.values import Key
from anchorlab.scenario.checkpoints import without_looks
from anchorlab.scenario.format import AnyStep, Caption, Expect, Pause, Scenario, Screenshot, Wait, outline, place
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.story.beats import AUTO, Story, entries_by_beat, is_empty, is_long_wait
from anchorlab.scenario.yaml_io.document import Entry, scenario_of
from anchorlab.sim import actions
from anchorlab.sim.world import World

SETTLED = Wait(until="settled")

# Why a step is off. `needless` is nothing to tell of: what it would do has been done.
Problem = Literal["needless", "empty", "unasked", "fails"]

_SLICE_MS = 900_000  # of a long wait; about 5 ms of work
_NEEDS_A_CONVERSATION = (actions.Say, actions.Type, actions.Stop, actions.Retry, actions.Approve, actions.Decline)
_ARRIVALS = (actions.Launch, actions.Connect)
_ANY_INVARIANT = "*"


class Repair(Struct, frozen=True):
    """What one of the author's steps took."""

    needs: tuple[AnyStep, ...] = ()
    problem: Problem | None = None


class _Checkpoint(Struct, frozen=True):
    """The state after a run of steps."""

    steps: tuple[AnyStep, ...]
    repairs: tuple[Repair, ...]
    state: bytes


class Completer:
    """Completes one story after another. It runs again only the steps from the first one that changed."""

    def __init__(self) -> None:
        self.repairs: dict[int, Repair] = {}  # by entry; an old one stands until its step is reached again
        self._violates: str | None = None
        self._basis: object = None
        self._checkpoints: list[_Checkpoint] = []
        self._is_finished = False

    def header(self, story: Story) -> Scenario:
        """A story with a flaw says which invariant breaks, and an edit may change that."""
        has_run = story.header.flaws and self._basis is not None
        return replace(story.header, violates=self._violates) if has_run else story.header

    def entries(self, story: Story) -> list[Entry]:
        """The file's steps, as far as is known. They are sure to pass once `run` has ended."""
        found = []
        for entry in (entry for entries in entries_by_beat(story) for entry in entries):
            repair = self.repairs.get(entry.key, Repair())
            found += [Entry(step, mark=AUTO, key=-entry.key * 10 - at) for at, step in enumerate(repair.needs)]
            found.append(replace(entry, is_off=True) if repair.problem else entry)
        return found

    def knows(self, story: Story, beat: int) -> bool:
        """Whether each step up to the end of that beat has been tried, in this version of the story or an earlier."""
        entries = (entry for each in story.beats[: beat + 1] for entry in each.entries)
        return all(entry.key in self.repairs or isinstance(entry.step, Caption | Pause) for entry in entries)

    def scenario(self, story: Story) -> Scenario:
        return scenario_of(self.header(story), self.entries(story))

    def complete(self, story: Story) -> Scenario:
        for _beats in self.run(story):
            pass
        return self.scenario(story)

    def run(self, story: Story) -> Iterator[int]:
        """Do the work a few milliseconds at a time, yielding how many beats are done. Drop it to begin another."""
        beats = entries_by_beat(story)
        scenario = scenario_of(story.header, (entry for entries in beats for entry in entries))
        every = [placed.step for placed, _depth in outline(scenario.steps)]
        setup, launched = scenario.setup, {device_of(step) for step in every if isinstance(step, _ARRIVALS)}
        reads_screens = any(isinstance(step, Expect) and (step.shows or step.hides) for step in every)
        header = replace(story.header, title="", about="") if reads_screens else story.header.violates
        basis = (header, without_looks(setup), story.conversations, launched, story.as_written)
        if basis != self._basis:
            self._violates = self._violates if self._basis else story.header.violates
            self._basis, self._is_finished = basis, False
            self._checkpoints = [_Checkpoint((), (), pickle.dumps(_State(World(setup), launched)))]
        done = 0
        world_steps = (entry.step for entries in beats for part in _parts(entries) for entry in part)
        same = takewhile(lambda pair: pair[0] == pair[1], zip(world_steps, story.as_written, strict=False))
        untouched = sum(1 for _ in same)  # so many steps are still the author's own, even those meant to be refused
        for beat, entries in enumerate(beats):
            for part in _parts(entries):
                steps, done = tuple(entry.step for entry in part), done + 1
                if done == len(self._checkpoints) or self._checkpoints[done].steps != steps:
                    del self._checkpoints[done:]
                    self._is_finished = False
                    checkpoint = yield from _run_part(story, self._checkpoints[-1], steps, untouched, beat)
                    self._checkpoints.append(checkpoint)
                self.repairs.update(zip((entry.key for entry in part), self._checkpoints[done].repairs, strict=True))
                untouched -= len(part)
            yield beat + 1
        if story.header.flaws and not (self._is_finished and len(self._checkpoints) == done + 1):
            self._violates = _violated(story.header, self._checkpoints[done])
        del self._checkpoints[done + 1 :]
        self._is_finished = True


class _State:
    """A world, and which conversations the steps so far have begun and last used."""

    def __init__(self, world: World, launched: set[str | None]) -> None:
        self.world = world
        self.launched = launched  # by the author's own steps, sooner or later
        self.begun: set[Key] = {(thread.agent, thread.conversation) for thread in world.setup.history}
        self.latest: Key | None = None

    def note(self, step: AnyStep) -> None:
        for placed, _depth in outline(place([step])):
            done = placed.step
            if isinstance(done, actions.Start):
                self.begun.add(done.chosen)
            if isinstance(done, actions.Choose) and done.chosen in self.begun:
                self.latest = done.chosen
            elif isinstance(done, actions.Say) and done.surface in self.world.surfaces:
                client = self.world.surfaces[done.surface].client
                self.latest = (client.conversation if client else None) or self.latest


def _parts(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Cut a beat's steps where a checkpoint is worth keeping. Captions change nothing in a world."""
    part: list[Entry] = []
    for entry in entries:
        if not isinstance(entry.step, Caption | Pause):
            part.append(entry)
        if is_long_wait(entry.step):
            yield part
            part = []
    if part:
        yield part


def _run_part(
    story: Story, start: _Checkpoint, steps: tuple[AnyStep, ...], untouched: int, progress: int
) -> Generator[int, None, _Checkpoint]:
    failed: set[int] = set()
    while True:
        state: _State = pickle.loads(start.state)
        repairs: list[Repair] = []
        for index, step in enumerate(steps):
            repair: Repair | None = Repair(problem="fails") if index in failed else Repair()
            if index >= untouched and index not in failed:
                repair = _prepare(story, state, step)
            if repair is not None and repair.problem is None:
                runner = _runner(story.header, state.world, step)
                runner.step(_SLICE_MS)
                while runner.current is not None:
                    yield progress
                    runner.step(_SLICE_MS)
                if runner.outcome().passed:
                    state.note(step)
                else:
                    repair = Repair(problem="fails") if isinstance(step, Expect) else None
            if repair is None:  # it may have changed the world as it failed, so begin again without it
                failed |= {index} if index >= untouched else set()
                untouched = min(untouched, index)
                break
            repairs.append(repair)
        else:
            return _Checkpoint(steps, tuple(repairs), pickle.dumps(state))
        yield progress


def _runner(header: Scenario, world: World, step: AnyStep) -> Runner:
    violates = _ANY_INVARIANT if header.flaws else None
    return Runner(replace(header, steps=place([step]), violates=violates), world=world)


def _prepare(story: Story, state: _State, step: AnyStep) -> Repair | None:
    """Run what the step needs first. None if that fails."""
    needs: list[AnyStep] = []
    wanted = step
    if isinstance(step, actions.Start) and step.chosen in state.begun:
        wanted = actions.Join(step.surface, step.conversation, step.agent)

    def do(need: AnyStep) -> bool:
        runner = _runner(story.header, state.world, need)
        runner.step()
        needs.append(need)
        state.note(need)
        return runner.outcome().passed

    if not all(map(do, _needs(story, state, wanted))):
        return None
    if needs and not isinstance(step, actions.Choose) and not do(SETTLED):
        return None
    if wanted is not step:
        return Repair(tuple(needs), "needless") if do(wanted) else None
    return Repair(tuple(needs), _problem(state, step))


def _needs(story: Story, state: _State, step: AnyStep) -> Iterator[AnyStep]:
    """Yield the steps, such as a launch or a join, that must come before this one.

    Each is run before the next is asked for.
    """
    name, world = device_of(step), state.world
    if name is None or isinstance(step, actions.Launch | actions.Heal | actions.Thaw | actions.Input):
        return
    is_new = name not in world.surfaces
    if isinstance(step, actions.OnLink) and (not is_new or name in state.launched):
        return
    if not world.is_running(name):
        yield actions.Launch(name)
    client = world.surfaces[name].client
    is_answer = isinstance(step, actions.Approve | actions.Decline)
    if client is None or (client.locked and is_answer):
        return
    if client.locked and isinstance(step, (*_NEEDS_A_CONVERSATION, actions.Choose)):
        yield actions.Unlock(name)
    is_entrance = isinstance(step, actions.Crash | actions.Cut | actions.Lock) and is_new and state.latest is not None
    if isinstance(step, actions.Join) and step.chosen not in state.begun:
        for start in story.conversations:
            if start.chosen == step.chosen:
                yield replace(start, surface=name)
                yield SETTLED
    elif client.conversation is None and (is_entrance or isinstance(step, _NEEDS_A_CONVERSATION)):
        first = story.first_conversation(name)
        latest = state.latest or (first.chosen if first.chosen in state.begun else None)
        yield actions.Join(name, latest[1], latest[0]) if latest else first


def _problem(state: _State, step: AnyStep) -> Problem | None:
    world = state.world
    match step:
        case actions.Heal() if device_of(step) not in {None, *world.surfaces, *state.launched}:
            return "needless"
        case actions.Say() if is_empty(step):
            return "empty"
        case actions.Launch() if world.is_running(step.node):
            return "needless"
        case actions.Approve() | actions.Decline():
            client = world.surfaces[step.surface].client
            return None if client and client.question else "unasked"
        case Screenshot():
            shown = {name for name, surface in world.surfaces.items() if surface.status != "quit"}
            return None if shown and set(step.windows) <= shown | {"lab"} else "fails"
    return None


def device_of(step: AnyStep) -> str | None:
    """The surface that a step acts on."""
    if not isinstance(step, actions.Action):
        return None
    name = getattr(step, "surface", None) or getattr(step, "node", None) or getattr(step, "link", None)
    return None if name in ("runtime", "realm") else name


def _violated(header: Scenario, end: _Checkpoint) -> str | None:
    """Return the invariant that the header names if it still breaks, or else any that does."""
    world = pickle.loads(end.state).world
    Runner(replace(header, violates=_ANY_INVARIANT), world=world).finish()
    broken: list[str] = [violation.invariant for violation in world.monitor.violations]
    return header.violates if header.violates in broken else next(iter(broken), None)
