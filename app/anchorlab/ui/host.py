"""What a feature may ask of the application that it runs in."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from anchorlab.preferences import Preferences
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.sim.session import Session
from anchorlab.ui.commands import Commands
from anchorlab.ui.surfaces.windows import Place, SurfaceWindows
from anchorlab.viewmodel.look import Look

Guard = Callable[[Callable[[], None]], None]  # it is given the way on, and takes it at once or after asking
Closer = Callable[[], Awaitable[None] | None]


class Host(Protocol):
    run: LiveRun
    look: Look
    own_look: Look  # the person's; a story may give the windows another for a while
    preferences: Preferences
    commands: Commands
    surface_windows: SurfaceWindows

    @property
    def run_changed(self) -> SignalInstance: ...

    @property
    def look_changed(self) -> SignalInstance: ...

    @property
    def session(self) -> Session:
        """The run's present, even while the windows show its past."""

    @property
    def window(self) -> QWidget:
        """The control room, which is the parent of dialogs."""

    def begin(self, session: Session, *, title: str = "", is_meant_to_break: bool = False) -> None:
        """Make a new session in memory the run."""

    def take_up(self, run: LiveRun) -> None:
        """Make a run that has been going for a while the present one."""

    def toggle_pause(self) -> None: ...

    def set_look(self, look: Look) -> None: ...

    def tell(self, text: str, tone: str = "muted") -> None:
        """Show a line at the foot of the control room."""

    def dock(self, widget: QWidget | None) -> None:
        """Show a panel at the control room's right edge. Its owner deletes it."""

    def set_strip(self, widget: QWidget | None) -> None:
        """Show a row under the toolbar. The one before it is deleted."""

    def borrow_windows(self, place: Place, give_back: Callable[[], object]) -> None:
        """Place the surfaces' windows until the next `show`, which first calls `give_back`."""

    def show(self) -> None:
        """Tile the windows on the screen."""

    def pictures(self) -> dict[str, QImage]: ...

    def ask_before_leaving(self, guard: Guard) -> None: ...

    def on_close(self, closer: Closer) -> None: ...
