"""What the runner asks of windows."""

from typing import TYPE_CHECKING, Protocol

from anchorlab.sim.actions import OnSurface

if TYPE_CHECKING:
    from anchorlab.viewmodel.view import Shown


class DriverError(Exception):
    """A window cannot do or tell what was asked. It fails the step."""


class Driver(Protocol):
    def perform(self, action: OnSurface) -> bool:
        """Do through the real controls what causes the action. False if the view offers no control for it.

        The runner intercepts what the controls emit, checks it, and then applies the step itself.
        """

    def read(self, surface: str, *, with_texts: bool = True) -> "Shown":
        """What the surface's window, or the placeholder of a crashed one, shows at this instant."""
