"""The lab: one run at a time, shown by the surfaces' windows and the control room. It is the features' `Host`."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMenu, QWidget

from anchorlab.agents.profile import AgentProfile
from anchorlab.preferences import Preferences
from anchorlab.scenario.timetravel.live_run import LiveRun, Watcher
from anchorlab.scenario.timetravel.recording import Recording
from anchorlab.scenario.timetravel.triggers import Trigger
from anchorlab.sim.actions import Action, CannotApply
from anchorlab.sim.invariants.base import Violation
from anchorlab.sim.session import Session
from anchorlab.sim.setup import Setup, wall_time_ms
from anchorlab.sim.surface_kinds import SURFACE_KINDS
from anchorlab.sim.world import World
from anchorlab.ui.application.error_reporter import ErrorReporter
from anchorlab.ui.application.menus import fill_menu
from anchorlab.ui.application.pacer import Pacer
from anchorlab.ui.application.tiling import Tiler
from anchorlab.ui.commands import Command, Commands
from anchorlab.ui.connect.connections import Connections
from anchorlab.ui.control_room.window import ControlRoom
from anchorlab.ui.host import Closer, Guard
from anchorlab.ui.surfaces.window import settle
from anchorlab.ui.surfaces.windows import Place, SurfaceWindows
from anchorlab.ui.widgets.basic import discard
from anchorlab.viewmodel.control_room.labels import action_words
from anchorlab.viewmodel.control_room.opening import opening
from anchorlab.viewmodel.look import Look
from anchorlab.workspace.database import Workspace


class Lab(QObject, Watcher):
    """Holds the present run and its windows.

    It begins with an empty scratch run. `Host` describes the methods that features use.
    """

    run_changed = Signal()
    look_changed = Signal()
    finished = Signal()
    deleted_from_file = Signal(object, object)  # a conversation, and the id of its idle workspace

    def __init__(self, look: Look, preferences: Preferences | None = None) -> None:
        super().__init__()
        self.look = self.own_look = look
        self.preferences = preferences or Preferences()
        self.workspace: Workspace | None = None
        self.agents: tuple[AgentProfile, ...] = ()
        self.clean_setup = Setup()
        self.opens_with: tuple[str, ...] = tuple(SURFACE_KINDS)
        self._previous: LiveRun | None = None
        self._guards: list[Guard] = []
        self._closers: list[Closer] = []
        self._give_windows_back: Callable[[], object] | None = None
        self.run = LiveRun(Session(World()))
        self.room = ControlRoom(self.run, look)
        self._tiler = Tiler(self.room)
        self.surface_windows = SurfaceWindows(self.session, look, self._tiler.place)
        self.commands = Commands(self.room)
        self.commands.add(self._commands)
        self.error_reporter = ErrorReporter(self)
        self._pacer = Pacer(self.error_reporter.report)
        self.connections = Connections(self)
        self.surface_windows.windows_changed.connect(lambda: self._tiler.follow(self.surface_windows))
        self.room.asked.connect(self.commands.trigger)
        self.room.menu_asked.connect(self._fill_menu)
        self.room.pressed.connect(self.apply)
        self.room.closing.connect(self.quit)
        self._adopt(self.run)

    def _commands(self) -> list[Command]:
        _ = self.look.gettext
        return [Command("tile", _("Tile the windows"), self.show), Command("quit", _("Quit"), self.quit, "Ctrl+Q")]

    @property
    def session(self) -> Session:
        return self.run.session

    @property
    def window(self) -> QWidget:
        return self.room

    @property
    def has_previous(self) -> bool:
        return self._previous is not None

    # Runs

    def begin(self, session: Session, *, title: str = "", is_meant_to_break: bool = False) -> None:
        run = LiveRun(session)
        run.title, run.stops_at_violations = title, not is_meant_to_break
        self._adopt(run)

    def begin_clean(self, setup: Setup | None = None) -> None:
        self.clean_setup = setup or self.clean_setup
        self._open(LiveRun(Session(World(replace(self.clean_setup, agents=self.agents)))))

    def begin_saved(self, workspace: Workspace) -> None:
        """Make a run on that workspace the present one.

        Raises `StorageError`, and changes nothing, if the workspace cannot be written.
        """
        start_state = workspace.image()
        world = World(Setup(agents=self.agents, start_ms=wall_time_ms()), workspace)
        self.session.halt()  # the world before must not write another row
        left, self.workspace = self.workspace, workspace
        self._open(LiveRun(Session(world, keeps_real_time=True), Recording(world, start_state)))
        if left is not None and left is not workspace:
            left.close()

    def take_up(self, run: LiveRun) -> None:
        self._adopt(run)
        self.set_look(self.own_look)

    def restart(self) -> None:
        if self.workspace is not None and self.run.is_saved:
            self.begin_saved(self.workspace)
        else:
            self.begin_clean()

    def continue_from_here(self, *, paused: bool = False) -> None:
        _, was_saved = self.look.gettext, self.run.is_saved
        self._adopt(self.run.branch())
        self.session.paused = paused
        if was_saved:
            self.tell(_("This branch is scratch. The saved conversations are unchanged."), "pending")

    def return_to_previous(self) -> None:
        if self._previous is not None:
            self._adopt(self._previous)

    def bring_in(self, surface: str) -> None:
        try:
            self.session.set_up(opening(self.session.world, surface, self.look))
        except CannotApply as error:
            self.tell(str(error), "fault")

    # What the control room asks for

    def _fill_menu(self, name: str, menu: QMenu) -> None:
        self.commands.refresh()
        fill_menu(menu, name, self.commands, self.look)

    def apply(self, actions: Iterable[Action]) -> None:
        """Apply the actions, branching first if the run is rewound."""
        if self.run.past is not None:
            self.continue_from_here(paused=True)
        try:
            for action in actions:
                self.session.act(action)
        except CannotApply as error:
            self.tell(str(error), "fault")

    def toggle_pause(self) -> None:
        """Pause or play what is shown, which may be the past."""
        shown = self.run.shown
        shown.paused = not shown.paused
        if not shown.paused:
            self.tell("")
        if not self.session.paused:
            self.room.follow_present()
        self.room.draw()

    def go_to(self, violation: Violation) -> None:
        self.run.seek(violation.at_ms, violation.ticks)
        self.invariant_broke(violation)

    # Windows

    def show(self) -> None:
        give_back, self._give_windows_back = self._give_windows_back, None
        if give_back is not None:
            give_back()
            self.surface_windows.set_place(self._tiler.place)
        self._tiler.follow(self.surface_windows, always=True)
        self.room.show()

    def borrow_windows(self, place: Place, give_back: Callable[[], object]) -> None:
        self._give_windows_back = give_back
        self.surface_windows.set_place(place)

    def set_look(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.surface_windows.set_look(look)
            self.room.set_look(look)
            self.commands.refresh()
            self.look_changed.emit()

    def tell(self, text: str, tone: str = "muted") -> None:
        self.room.tell(text, tone)

    def dock(self, widget: QWidget | None) -> None:
        height_px = self.room.height()
        self.room.dock(widget)
        if self.room.minimumHeight() > height_px and self._give_windows_back is None:
            self._tiler.follow(self.surface_windows, always=True)  # or it would grow off the screen

    def set_strip(self, widget: QWidget | None) -> None:
        self.room.set_strip(widget)

    def pictures(self) -> dict[str, QImage]:
        self.room.draw()
        return self.surface_windows.pictures() | {"lab": self.room.grab().toImage()}

    # Leaving

    def ask_before_leaving(self, guard: Guard) -> None:
        self._guards.append(guard)

    def on_close(self, closer: Closer) -> None:
        self._closers.append(closer)

    def quit(self, passed: int = 0) -> None:
        if passed < len(self._guards):
            self._guards[passed](partial(self.quit, passed + 1))
        else:
            self.finished.emit()

    async def close(self) -> None:
        self.run.watcher = Watcher()
        self.session.paused = True
        self._pacer.set_session(None)
        for closer in reversed(self._closers):
            if (closing := closer()) is not None:
                await closing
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
        self._pacer.set_session(self.run.shown)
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
        """Show a run, and start its clock. The surfaces are launched first, so that their windows stay open."""
        for surface in self.opens_with:
            run.session.set_up(opening(run.session.world, surface, self.own_look))
        self.take_up(run)
        run.session.paused = False

    def _adopt(self, run: LiveRun) -> None:
        left, self.run = self.run, run
        left.watcher, run.watcher = Watcher(), self
        if left is not run:
            left.session.paused = left.shown.paused = True
            # A saved run is never taken up again: another world may have written its workspace since.
            candidates = [
                other for other in (left, self._previous) if other and other is not run and not other.is_saved
            ]
            used = [other for other in candidates if other.session.has_been_used]
            self._previous = next((other for other in used or candidates if other.recording.actions), None)
        self.surface_windows.set_session(run.shown)
        self.room.set_run(run)
        self._pacer.set_session(run.shown)
        self.commands.refresh()
        self.run_changed.emit()
