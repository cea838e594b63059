"""The lab: one run at a time, shown by the surfaces' windows and the control room."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage, QShortcut
from PySide6.QtWidgets import QWidget

from anchorlab.agents.model_settings import ModelSettings
from anchorlab.agents.profile import AgentProfile
from anchorlab.preferences import Preferences
from anchorlab.scenario.timetravel.live_run import LiveRun, Transport, Watcher
from anchorlab.scenario.timetravel.recording import Recording
from anchorlab.scenario.timetravel.triggers import Trigger
from anchorlab.sim.actions import Action, CannotApply
from anchorlab.sim.invariants.base import Violation
from anchorlab.sim.session import Session
from anchorlab.sim.setup import Setup, wall_time_ms
from anchorlab.sim.surface_kinds import SURFACE_KINDS
from anchorlab.sim.world import World
from anchorlab.ui.application.commands import commands, fill_menu
from anchorlab.ui.application.error_reporter import ErrorReporter
from anchorlab.ui.application.tiling import Tiler
from anchorlab.ui.connect.connections import Connections
from anchorlab.ui.control_room.window import ControlRoom
from anchorlab.ui.surfaces.window import settle
from anchorlab.ui.surfaces.windows import SurfaceWindows
from anchorlab.ui.widgets.basic import discard
from anchorlab.viewmodel.control_room.labels import action_words
from anchorlab.viewmodel.control_room.opening import opening
from anchorlab.viewmodel.look import Look
from anchorlab.workspace.database import Workspace

if TYPE_CHECKING:
    from anchorlab.ui.recording.run_saver import RunSaver
    from anchorlab.ui.stories.controller import StoryController

Guard = Callable[[Callable[[], None]], None]


class Lab(QObject, Watcher):
    """It begins with an empty scratch run, or on a workspace. Time passes only if it is made in a running loop."""

    run_changed = Signal()
    look_changed = Signal()
    finished = Signal()

    def __init__(self, look: Look, workspace: Workspace | None = None, preferences: Preferences | None = None) -> None:
        super().__init__()
        self.look = self.own_look = look  # a story may give the windows another look for a while
        self.preferences = preferences or Preferences()
        self.workspace: Workspace | None = None
        self.agents: tuple[AgentProfile, ...] = ()
        self.clean_setup = Setup()
        self.opens_with: tuple[str, ...] = tuple(SURFACE_KINDS)
        self.error_reporter = ErrorReporter(self)
        self.run = LiveRun(Session(World()))
        self.room = ControlRoom(self.run, look)
        self._tiler = Tiler(self.room)
        self.surface_windows = SurfaceWindows(self.session, look, self._tiler.place)
        self.connections = Connections(self.session, look, self.room, None)
        self._previous: LiveRun | None = None
        self._model_on_hold: ModelSettings | None = None
        self._guards: list[Guard] = []
        self._pacer: asyncio.Task[None] | None = None
        self.surface_windows.windows_changed.connect(lambda: self._tiler.follow(self.surface_windows))
        self.room.asked.connect(self.command)
        self.room.menu_asked.connect(partial(fill_menu, self))
        self.room.pressed.connect(self.apply)
        self.room.closing.connect(self.quit)
        for name, command in commands(self).items():
            if command.keys:
                shortcut = QShortcut(command.keys, self.room, partial(self.command, name))
                shortcut.setContext(Qt.ShortcutContext.ApplicationShortcut)
        self._adopt(self.run)
        if workspace is not None:
            self.begin_saved(workspace)

    @property
    def session(self) -> Session:
        return self.run.session

    @property
    def recording(self) -> Recording:
        return self.run.recording

    @property
    def transport(self) -> Transport:
        return self.run.transport

    @property
    def title(self) -> str:
        return self.run.title

    @property
    def is_saved(self) -> bool:
        return self.run.is_saved

    @property
    def has_previous(self) -> bool:
        return self._previous is not None

    @cached_property
    def story_controller(self) -> StoryController:
        from anchorlab.ui.stories.controller import StoryController

        return StoryController(self)

    @cached_property
    def run_saver(self) -> RunSaver:
        from anchorlab.ui.recording.run_saver import RunSaver

        return RunSaver(self)

    # Runs

    def begin(
        self, session: Session, *, title: str = "", transport: Transport | None = None, is_meant_to_break: bool = False
    ) -> None:
        """Make a fresh session in memory the present. A story passes its player as the transport."""
        run = LiveRun(session)
        run.title, run.transport = title, transport or run.transport
        run.stops_at_violations = not is_meant_to_break
        self._adopt(run, is_story=transport is not None)

    def begin_clean(self, setup: Setup | None = None) -> None:
        self.clean_setup = setup or self.clean_setup
        self._open(LiveRun(Session(World(replace(self.clean_setup, agents=self.agents)))))

    def begin_saved(self, workspace: Workspace) -> None:
        """Raises `StorageError`, and changes nothing, if the workspace cannot be written."""
        start_state = workspace.image()
        world = World(Setup(agents=self.agents, start_ms=wall_time_ms()), workspace)
        self.session.halt()  # the world before must not write another row
        left, self.workspace = self.workspace, workspace
        self.connections.set_workspace(workspace.path)
        self._open(LiveRun(Session(world), Recording(world, start_state)))
        if left is not None and left is not workspace:
            left.close()

    def restart(self) -> None:
        self.begin_saved(self.workspace) if self.workspace and self.is_saved else self.begin_clean()

    def continue_from_here(self, *, paused: bool = False) -> None:
        _, was_saved = self.look.gettext, self.is_saved
        self._adopt(self.run.branch())
        self.session.paused = paused
        self.tell(_("This branch is scratch. The saved conversations are unchanged.") * was_saved, "pending")

    def return_to_previous(self) -> None:
        if self._previous is not None:
            self._adopt(self._previous)

    def bring_in(self, surface: str) -> None:
        self.apply(opening(self.session.world, surface, self.look))

    # What the control room asks for

    def command(self, name: str) -> None:
        commands(self)[name].run()

    def apply(self, actions: Iterable[Action]) -> None:
        """A fault in the past has to be a branch, so it makes one."""
        if self.run.past is not None:
            self.continue_from_here(paused=True)
        try:
            for action in actions:
                self.session.act(action)
        except CannotApply as error:
            self.tell(str(error), "fault")

    def toggle_pause(self) -> None:
        self.run.return_to_present()
        self.transport.paused = not self.transport.paused
        if not self.transport.paused:
            self.tell("")
            self.room.timeline.follow()
        self.room.draw()

    def go_to(self, violation: Violation) -> None:
        self.run.seek(violation.at_ms, violation.ticks)
        self.invariant_broke(violation)

    # Windows

    def show(self) -> None:
        if "story_controller" in vars(self) and self.story_controller.release_windows():
            self.surface_windows.set_place(self._tiler.place)
        self._tiler.follow(self.surface_windows, always=True)
        self.room.show()

    def set_look(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            for dressed in (self.surface_windows, self.room, self.connections):
                dressed.set_look(look)
            self.look_changed.emit()

    def tell(self, text: str, tone: str = "muted") -> None:
        self.room.tell(text, tone)

    def dock(self, widget: QWidget | None) -> None:
        self.room.dock(widget)

    def pictures(self) -> dict[str, QImage]:
        self.room.draw()
        return self.surface_windows.pictures() | {"lab": self.room.grab().toImage()}

    # Leaving

    def ask_before_leaving(self, guard: Guard) -> None:
        """The guard is given the way on, and takes it at once or after asking."""
        self._guards.append(guard)

    def quit(self, passed: int = 0) -> None:
        if passed < len(self._guards):
            self._guards[passed](partial(self.quit, passed + 1))
        else:
            self.finished.emit()

    async def close(self) -> None:
        self.run.watcher = Watcher()
        self.session.paused = True
        for name in ("run_saver", "story_controller"):
            if name in vars(self):
                getattr(self, name).close()
        await self.connections.close()
        if self._pacer is not None:
            self._pacer.cancel()
            await asyncio.wait([self._pacer])
        self.surface_windows.close()
        discard(self.room)
        settle()
        if self.workspace is not None:
            self.workspace.close()

    # What the run reports

    def run_moved(self) -> None:
        self.room.request_frame()

    def run_rewound(self) -> None:
        self.surface_windows.set_session(self.run.shown)
        self.tell("")
        self.room.draw()

    def past_was_touched(self) -> None:
        self.tell(self.look.gettext("This is the past. Continue from here, or go back to now."), "pending")

    def trigger_fired(self, trigger: Trigger, failure: str) -> None:
        _ = self.look.gettext
        what = failure or (action_words(trigger.action, self.look) if trigger.action else _("paused"))
        self.tell(_("At {frame}, {what}").format(frame=trigger.frame, what=what), "fault" if failure else "pending")

    def invariant_broke(self, violation: Violation) -> None:
        self.room.show_violation(violation)
        self.tell(self.look.gettext("Paused where {name} broke.").format(name=violation.invariant), "fault")

    def _open(self, run: LiveRun) -> None:
        """The surfaces are launched first, so that their windows stay open."""
        for surface in self.opens_with:
            for action in opening(run.session.world, surface, self.own_look):
                run.session.act(action)
        self._adopt(run)
        self.set_look(self.own_look)
        run.session.paused = False

    def _adopt(self, run: LiveRun, *, is_story: bool = False) -> None:
        left, self.run = self.run, run
        left.watcher, run.watcher = Watcher(), self
        if left is not run:
            left.transport.paused = left.session.paused = True
            left.release_transport()
            # A saved run is never taken up again: another world may have written its workspace since.
            self._previous = left if left.recording.actions and not left.is_saved else None
        self._connect(run.session, is_story)
        self.surface_windows.set_session(run.shown)
        self.room.set_run(run)
        if self._pacer is not None:
            self._pacer.cancel()
        with suppress(RuntimeError):  # no loop runs
            self._pacer = asyncio.get_running_loop().create_task(self._pace(run.session))
        self.run_changed.emit()

    def _connect(self, session: Session, is_story: bool) -> None:
        """A story plays as it was written, so a real model sits it out."""
        if is_story and self.connections.model:
            self._model_on_hold = self.connections.model
            self.connections.use_model(None)
        self.connections.set_session(session)
        if not is_story and self._model_on_hold:
            self.connections.use_model(self.connections.model or self._model_on_hold)
            self._model_on_hold = None

    async def _pace(self, session: Session) -> None:
        while True:
            try:
                await session.pace()
            except Exception as error:
                session.halt()
                self.error_reporter.report(error)
                await asyncio.sleep(0)
