"""A recording as it stood at one instant, and the steps that repeat it exactly. The run may go on meanwhile."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct

from anchorlab.protocol.content import Call
from anchorlab.protocol.frames import Request
from anchorlab.protocol.values import Key
from anchorlab.runtime.store import RuntimeStore
from anchorlab.scenario.expect import Unmet, unmet
from anchorlab.scenario.format import AnyStep, Expect, Wait
from anchorlab.scenario.timetravel.recording import Recording, in_time_order
from anchorlab.scenario.timetravel.state import Scope, State, state_of
from anchorlab.sim import actions
from anchorlab.sim.actions import AnyAction
from anchorlab.sim.invariants.base import Violation
from anchorlab.sim.invariants.ledger import Changes
from anchorlab.sim.setup import Setup
from anchorlab.sim.world import World
from anchorlab.surface.store import SurfaceStore
from anchorlab.viewmodel.look import Look
from anchorlab.workspace.database import Workspace

Progress = Callable[[], object]  # called often during long work, and may raise to end it
_NAMING = (
    actions.Choose | actions.Rename | actions.Delete | actions.RenameConversation | actions.DeleteConversation
    | actions.EditRemote | actions.Invalidate | Expect
)  # fmt: skip


class RecordedInstant(NamedTuple):
    at_ms: int
    ticks: int
    step: AnyAction | Expect | None  # None at the end


class RunSnapshot(Struct, frozen=True):
    setup: Setup
    start_state: bytes | None
    marks: tuple[RecordedInstant, ...]
    scope: Scope
    state: State
    violation: Violation | None  # the first
    look: Look | None = None  # in which the checks of what is on screen were made

    @property
    def broken(self) -> str | None:
        """The invariant that broke first."""
        return self.violation.invariant if self.violation else None

    def start(self) -> World:
        return World(self.setup, Workspace.in_memory(self.start_state))


class Exact(NamedTuple):
    steps: list[AnyStep]
    failing: list[tuple[Expect, list[Unmet]]]  # checks that the run itself did not pass
    times_ms: list[int]  # of each step that is not a wait
    raised: bool = False  # the lab's own code failed in the last step


def snapshot_of(recording: Recording, look: Look | None = None) -> RunSnapshot:
    world = recording.world
    marks = [
        RecordedInstant(recorded.at_ms, recorded.ticks, recorded.step) for recorded in in_time_order(recording.steps)
    ]
    start = RuntimeStore(Workspace.in_memory(recording.start_state))
    scope = {key: head.next_position if (head := start.heads.get(*key)) else 0 for key in _touched(world, start, marks)}
    return RunSnapshot(
        recording.setup,
        recording.start_state,
        (*_without_keystrokes(marks), RecordedInstant(world.clock.now_ms, world.clock.ticks, None)),
        scope,
        state_of(world, scope),
        next(iter(world.monitor.violations), None),
        look,
    )


def exact_steps(snapshot: RunSnapshot, progress: Progress = lambda: None) -> Exact:
    world, exact = snapshot.start(), Exact([], [], [])
    steps = exact.steps
    for mark in snapshot.marks:
        progress()
        before_ms = world.clock.now_ms
        try:
            steps += _waits_to(mark, world)
        except Exception:
            return exact._replace(steps=[*steps, Wait(mark.at_ms - before_ms)], raised=True)
        if isinstance(mark.step, actions.Type) and _draft_on(world, mark.step.surface) == mark.step.text:
            continue
        if mark.step is not None:
            steps.append(mark.step)
            exact.times_ms.append(mark.at_ms)
        if isinstance(mark.step, Expect) and (failures := unmet(mark.step, world, None, snapshot.look)):
            exact.failing.append((mark.step, failures))
        elif isinstance(mark.step, actions.Action):
            try:
                world.apply(mark.step)
            except Exception:
                return exact._replace(raised=True)
    return exact


def _draft_on(world: World, surface: str) -> str | None:
    client = world.surfaces[surface].client if surface in world.surfaces else None
    return client.draft if client else None


def _waits_to(mark: RecordedInstant, world: World) -> list[Wait]:
    """Return the waits that reach a place in the run exactly.

    A duration runs all that is due at its last instant, so only a mark inside an instant needs ticks.
    """
    clock = world.clock
    duration_ms = mark.at_ms - clock.now_ms
    clock.run(mark.at_ms - 1)
    ticks = mark.ticks - clock.ticks
    clock.run_to(mark.at_ms, mark.ticks)
    if clock.next_due_ms() != mark.at_ms:
        return [Wait(duration_ms)] if duration_ms or ticks else []
    waits = [Wait(duration_ms - 1)] if duration_ms > 1 else []
    return [*waits, Wait(ticks=ticks)] if ticks > 0 else waits


def _touched(world: World, start: RuntimeStore, marks: list[RecordedInstant]) -> list[Key]:
    # Every run loads the conversations with an open call or a follow-up. That alone must not put them in a report.
    waiting = {key for key, _ in (*start.calls.find(is_open=True), *start.follow_ups.find())}
    for name in world.surfaces:
        waiting -= {choice.conversation for choice in SurfaceStore(start.workspace, name).choices[-1:]}
    keys = [
        ledger.conversation
        for ledger in world.monitor.ledgers.values()
        if ledger.conversation not in waiting or any(_was_answered(changes) for changes in ledger.calls.values())
    ]
    for _, _, step in marks:
        if isinstance(step, _NAMING) and step.conversation:
            keys.append((step.agent, step.conversation))
        elif isinstance(step, actions.Transmit) and isinstance(step.frame, Request) and step.frame.conversation_id:
            keys.append(step.frame.conversation)
    clients = (surface.client for surface in world.surfaces.values())
    return list(dict.fromkeys([*keys, *(client.conversation for client in clients if client and client.conversation)]))


def _was_answered(changes: Changes[Call]) -> bool:
    return changes[0][1].answered_on != changes[-1][1].answered_on


def _without_keystrokes(marks: list[RecordedInstant]) -> Iterator[RecordedInstant]:
    """Leave out the drafts that make no difference.

    A draft counts only if something could meet it before more typing, or sending, replaced it.
    """
    kept, replaced = [], set[str]()
    for mark in reversed(marks):
        step = mark.step
        if not (isinstance(step, actions.Type) and step.surface in replaced):
            kept.append(mark)
        if isinstance(step, actions.Type | actions.Say):
            replaced.add(step.surface)
        elif isinstance(
            step, actions.Choose | actions.Leave | actions.Quit | actions.Dismiss | actions.Delete | Expect
        ):
            replaced.discard(step.surface or "")
        elif isinstance(step, actions.Crash):
            replaced.discard(step.node)
    return reversed(kept)
