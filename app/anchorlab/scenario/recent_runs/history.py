"""Keeps each run that a person has worked on, as it goes, and replays a kept one."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from uuid import uuid4
from weakref import WeakKeyDictionary

from anchorlab.protocol import frames
from anchorlab.protocol.observer import Observer
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Key
from anchorlab.scenario.format import Expect
from anchorlab.scenario.recent_runs.redaction import image_without, setup_without, step_without
from anchorlab.scenario.recent_runs.store import HistoryError, ListedRun, RunStart, RunStore, RunSummary, RunTooLarge
from anchorlab.scenario.timetravel.live_run import LiveRun, Origin
from anchorlab.scenario.timetravel.recording import RecordedStep, Recording, in_time_order
from anchorlab.scenario.timetravel.run_snapshot import Progress
from anchorlab.sim.actions import CannotApply
from anchorlab.sim.session import Session
from anchorlab.sim.world import World
from anchorlab.workspace.files import WorkspaceError, open_image

_log = logging.getLogger(__name__)


class Deletions(Observer):
    """Calls back with each conversation that the runtime deletes."""

    def __init__(self, deleted: Callable[[Key], object]) -> None:
        self._deleted = deleted

    def decided(self, sender: str, request: frames.Numbered, refusal: Refusal | None) -> None:
        if isinstance(request, frames.Delete) and refusal is None:
            self._deleted(request.conversation)


def erase_deletions(world: World) -> None:
    """Erase from the history whatever is deleted in a saved world that has no lab around it."""

    def erase(conversation: Key) -> None:
        try:
            RunStore().erase(conversation, workspace_id=world.workspace.id)
        except HistoryError as error:
            _log.error("The deleted conversation is still in %s: %s", RunStore().path, error)

    world.hooks.add(Deletions(erase))


class _Kept:
    """How much of a run is in the store."""

    def __init__(self) -> None:
        self.id = uuid4().hex
        self.asked: object = None  # the state of the run at the last request to save it
        self.steps: int | None = None  # None until the run has begun there
        self.is_too_large = False


class RunHistory:
    """Saves runs as they go, and reopens them.

    It writes on a thread of its own, in order. `on_failure` is called there, once for each new cause.
    """

    def __init__(self, on_failure: Callable[[str], object]) -> None:
        self.store, self._on_failure, self._failure = RunStore(), on_failure, ""
        self._kept: WeakKeyDictionary[LiveRun, _Kept] = WeakKeyDictionary()
        self._writer = ThreadPoolExecutor(1, "recent-runs")

    def watch(self, run: LiveRun) -> None:
        if run not in self._kept:
            self._kept[run] = _Kept()
            run.session.world.hooks.add(Deletions(partial(self.erase, origin=run.origin)))

    def id_of(self, run: LiveRun) -> str:
        return self._kept[run].id

    def save(self, run: LiveRun) -> None:
        """Write what is new in a run, unless nobody has worked on it. It returns at once."""
        kept, recording, world = self._kept[run], run.recording, run.session.world
        state = len(recording.steps), run.event_log.revision, run.bookmarks
        if not run.session.has_been_used or kept.is_too_large or kept.asked == state:
            return
        kept.asked, setup, origin = state, recording.setup, run.origin
        summary = RunSummary(
            id=kept.id,
            workspace=str(world.workspace.path or ""),
            workspace_id=origin.workspace_id,
            family=origin.family,
            is_saved=run.is_saved,
            title=run.title,
            flaws=setup.flaws,
            start_ms=setup.start_ms,
            end_ms=world.clock.now_ms,
            end_ticks=world.clock.ticks,
            violation=run.violations[0].invariant if run.violations else "",
            bookmarks=run.bookmarks,
        )
        start = RunStart(setup, recording.start_state)
        self._submit(partial(self._write, kept, summary, start, recording.steps, state[0], frozenset(origin.deleted)))

    def erase(self, conversation: Key, origin: Origin) -> None:
        """Take a conversation out of the runs that share its origin, also those that are still in memory."""
        for run in self._kept:
            if origin.includes(run.origin):
                run.origin.deleted.add(conversation)
        if origin.family:
            self._submit(partial(self.store.erase, conversation, family=origin.family))
        else:
            self._submit(partial(self.store.erase, conversation, workspace_id=origin.workspace_id))
        self.flush()

    def listed(self) -> list[ListedRun]:
        """List the kept runs. Raises `HistoryError`."""
        self.flush()
        return self.store.listed()

    def reopen(self, run_id: str, progress: Progress = lambda: None) -> LiveRun:
        """Replay a kept run, as a scratch run that is paused at its end. Raises `HistoryError`."""
        summary, start, steps = self.store.load(run_id)
        try:
            workspace = open_image(start.image) if start.image else None
        except WorkspaceError as error:
            raise HistoryError(str(error)) from error
        image = workspace.image() if workspace else None
        world = World(start.setup, workspace)
        run = LiveRun(Session(world), Recording(world, image))
        run.title, run.origin = summary.title, Origin(summary.workspace_id, summary.family or uuid4().hex)
        run.bookmarks = summary.bookmarks
        for recorded in in_time_order(steps):
            progress()
            world.clock.run_to(recorded.at_ms, recorded.ticks)
            if isinstance(recorded.step, Expect):
                run.recording.add_check(recorded.step)
            else:
                with suppress(CannotApply):  # it may have needed a conversation that has been deleted since
                    world.apply(recorded.step)
        world.clock.run_to(summary.end_ms, summary.end_ticks)
        run.stops_at_violations = False  # at those that it has had
        run.session.changed()
        run.stops_at_violations = True
        return run

    def flush(self) -> None:
        """Wait until all that was asked for is written."""
        self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self._writer.shutdown()

    def _submit(self, work: Callable[[], object]) -> None:
        def attempt() -> None:
            try:
                work()
            except Exception as error:  # nobody waits for the result, so it must be told here
                if str(error) != self._failure:
                    self._failure = str(error)
                    self._on_failure(self._failure)
            else:
                self._failure = ""

        self._writer.submit(attempt)

    def _write(
        self,
        kept: _Kept,
        summary: RunSummary,
        start: RunStart,
        steps: list[RecordedStep],
        count: int,
        deleted: frozenset[Key],
    ) -> None:
        """Store a run's new steps.

        After a failure, the next write makes up for this one. A run that was removed begins again.
        """

        def save(start: RunStart | None, first: int) -> bool:
            left = (step_without(step, deleted) for step in steps[first:count])
            return self.store.save(summary, start, filter(None, left))

        try:
            if kept.steps is None or not save(None, kept.steps):
                image = image_without(start.image, deleted) if start.image and deleted else start.image
                save(RunStart(setup_without(start.setup, deleted), image), 0)
        except RunTooLarge:
            kept.is_too_large = True
            raise
        kept.steps = count
