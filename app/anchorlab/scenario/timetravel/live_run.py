"""A run as a person works on it: recorded, paused by triggers and violations, rewound and branched."""

from dataclasses import dataclass, field
from uuid import uuid4

from anchorlab.protocol.values import Key
from anchorlab.scenario.format import Expect
from anchorlab.scenario.timetravel.bookmarks import Bookmark
from anchorlab.scenario.timetravel.recording import Recording
from anchorlab.scenario.timetravel.triggers import Trigger, Triggers
from anchorlab.sim.actions import Action, CannotApply
from anchorlab.sim.invariants.base import Violation
from anchorlab.sim.session import ScriptState, Session
from anchorlab.sim.world import World
from anchorlab.viewmodel.control_room.event_log import EventLog

_LONGEST_STEP_MS = 15_000


class Watcher:
    """Receives a live run's notifications. Override those that you want."""

    def run_moved(self) -> None:
        """Something that a window could show has changed."""

    def run_rewound(self) -> None:
        """`shown` is another session now."""

    def past_was_touched(self) -> None:
        """A person tried to act on a rewound window."""

    def trigger_fired(self, trigger: Trigger, failure: str) -> None:
        pass

    def invariant_broke(self, violation: Violation) -> None:
        pass


@dataclass
class Origin:
    """Where a run's conversations come from. Runs that share an origin hold copies of the same ones."""

    workspace_id: str  # of the file that the run, or the one that it branched from, is saved in
    family: str  # names a scratch run and its branches; empty for a saved run
    deleted: set[Key] = field(default_factory=set)

    def includes(self, other: "Origin") -> bool:
        return other.family == self.family if self.family else other.workspace_id == self.workspace_id

    def branch(self) -> "Origin":
        return Origin(self.workspace_id, self.family or uuid4().hex, set(self.deleted))


class _Past(Session):
    """A copy of an earlier instant. Unpaused, it plays what happened next."""

    is_rewound = True

    def __init__(self, world: World, run: "LiveRun") -> None:
        super().__init__(world)
        self.windowless, self._run, self.speed = run.session.windowless, run, run.session.speed
        self.script = _Replay(self, run)

    def act(self, action: Action) -> None:
        self._run.watcher.past_was_touched()


class _Replay:
    """The script of a past session: the recording."""

    state: ScriptState = "playing"
    runs_clock = True

    def __init__(self, past: Session, run: "LiveRun") -> None:
        self._past, self._run = past, run

    def advance(self, duration_ms: int) -> None:
        if self._run.recording.play_on(self._past.world, duration_ms):
            self._past.changed()
            self._run.watcher.run_moved()
        else:
            self._run.back_to_now()

    def step(self) -> None:
        self._run.step()

    def notice_action(self, action: Action) -> None:
        pass


class LiveRun:
    def __init__(self, session: Session, recording: Recording | None = None, event_log: EventLog | None = None) -> None:
        self.session = session  # the present
        self.past: Session | None = None  # a copy of an earlier instant, while a person looks at one
        self.recording = recording or Recording(session.world)
        self.event_log = event_log or EventLog(session.world)
        self.triggers = Triggers()
        self.title = ""
        self.bookmarks: tuple[Bookmark, ...] = ()  # in time order
        self.origin = Origin(session.world.workspace.id, "" if self.is_saved else uuid4().hex)
        self.stops_at_violations = True
        self.watcher = Watcher()
        self._violations_seen = len(self.violations)
        self._was_playing = False  # when it was rewound
        self._fired: list[tuple[Trigger, str]] = []
        self._broke: Violation | None = None
        session.world.hooks.add(self.triggers)
        session.halt_when = self.must_halt
        session.subscribe(self._follow)

    @property
    def shown(self) -> Session:
        return self.past or self.session

    @property
    def is_saved(self) -> bool:
        return self.session.world.workspace.path is not None

    @property
    def violations(self) -> list[Violation]:
        return self.session.world.monitor.violations

    def add_check(self, expect: Expect) -> int:
        """Record a check at the instant shown. Returns how many the run has."""
        self.recording.add_check(expect, self.past.world if self.past else None)
        self.session.has_been_used = True
        self.session.changed()
        return len(self.recording.checks)

    @property
    def bookmark_here(self) -> Bookmark | None:
        return next((each for each in self.bookmarks if each.at_ms == self.shown.world.clock.now_ms), None)

    def set_bookmark(self, at_ms: int, label: str) -> None:
        """Name an instant. An empty label removes its bookmark."""
        others = [each for each in self.bookmarks if each.at_ms != at_ms]
        self.bookmarks = tuple(sorted([*others, Bookmark(at_ms, label)] if label else others))
        self.session.has_been_used = True
        self.session.changed()

    def arm(self, trigger: Trigger) -> None:
        self.triggers.armed.append(trigger)
        self.watcher.run_moved()

    def disarm(self, trigger: Trigger) -> None:
        self.triggers.armed = [other for other in self.triggers.armed if other is not trigger]
        self.watcher.run_moved()

    def seek(self, at_ms: int, ticks: int | None = None) -> None:
        """Pause, and show an earlier instant. One that has not passed is the present."""
        was_playing, self.session.paused = not self.session.paused, True
        self._was_playing |= was_playing
        clock = self.session.world.clock
        if (at_ms, clock.ticks if ticks is None else ticks) >= (clock.now_ms, clock.ticks):
            self.return_to_present()
        else:
            self.past = _Past(self.recording.world_at(at_ms, ticks), self)
            self.watcher.run_rewound()

    def return_to_present(self) -> None:
        if self.past is not None:
            self.past = None
            self.watcher.run_rewound()

    def back_to_now(self) -> None:
        """Return to the present, and go on if the run was playing when it was rewound."""
        self.return_to_present()
        if self._was_playing:
            self.session.paused = False

    def step(self) -> None:
        """Pause at a story's next step, or else at the next thing that the timeline shows."""
        session = self.session
        self._was_playing &= self.past is not None
        if self.past is not None:
            clock = self.past.world.clock
            following = self.event_log.neighbour((clock.now_ms, clock.ticks + 0.5), 1)
            self.seek(*((following.at_ms, following.ticks) if following else (session.world.clock.now_ms, None)))
        elif session.script is not None and session.script.state != "free":
            session.script.step()
        else:
            session.paused = True
            revision = self.event_log.revision
            session.advance(_LONGEST_STEP_MS, lambda: self.must_halt() or self.event_log.revision != revision)

    def branch(self) -> "LiveRun":
        """A paused scratch run that goes on from the instant shown."""
        clock = self.shown.world.clock
        recording = self.recording.branch(clock.now_ms, clock.ticks)
        session = Session(recording.world)
        session.speed = self.session.speed
        branch = LiveRun(session, recording, self.event_log.continued_in(recording.world))
        branch.title, branch.origin = self.title, self.origin.branch()
        branch.bookmarks = tuple(each for each in self.bookmarks if each.at_ms <= clock.now_ms)
        return branch

    def must_halt(self) -> bool:
        """Fire the triggers that are due, and say whether the run must pause.

        Asked between clock callbacks, so a trigger's action has an exact place in the recording.
        """
        halts = False
        while due := self.triggers.take_due():
            for trigger in due:
                halts |= trigger.action is None
                self._fire(trigger)
        violations = self.violations
        for index in range(self._violations_seen, len(violations)):
            violation = violations[index]
            self.event_log.note_violation(violation)
            is_new = all(other.invariant != violation.invariant for other in violations[:index])
            if is_new and self.stops_at_violations:
                self._broke, halts = self._broke or violation, True
        self._violations_seen = len(violations)
        return halts

    def _fire(self, trigger: Trigger) -> None:
        failure = ""
        try:
            if trigger.action is not None:
                self.session.world.apply(trigger.action)
        except CannotApply as error:
            failure = str(error)
        self._fired.append((trigger, failure))

    def _follow(self) -> None:
        self.must_halt()  # for what an action or a story's player caused
        self.recording.keep_up()
        self._was_playing &= self.session.paused
        fired, self._fired, broke, self._broke = self._fired, [], self._broke, None
        for trigger, failure in fired:
            if trigger.action is None:
                self.session.paused = True
            self.watcher.trigger_fired(trigger, failure)
        if broke is not None:
            self.seek(broke.at_ms, broke.ticks)
            self._was_playing = False
            self.watcher.invariant_broke(broke)
        self.watcher.run_moved()
