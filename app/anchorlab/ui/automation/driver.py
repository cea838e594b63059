"""Runs a scenario's steps through the surfaces' windows."""

from anchorlab.sim.actions import Choose, OnSurface, Quit, Say, Type
from anchorlab.ui.surfaces.window import SurfaceWindow, Unreachable
from anchorlab.ui.surfaces.windows import SurfaceWindows
from anchorlab.viewmodel.view import Shown, SurfaceView


def _is_offered(view: SurfaceView, action: OnSurface) -> bool:
    if view.asleep:  # nobody can press a sleeping laptop's keys, so the step goes straight to its client
        return False
    if isinstance(action, Type):
        return action.text != view.composer.draft
    return isinstance(action, Say | Choose) or view.control_for(action) is not None


class WindowDriver:
    def __init__(self, surface_windows: SurfaceWindows) -> None:
        self.surface_windows = surface_windows

    def perform(self, action: OnSurface) -> bool:
        window = self._window(action.surface)
        if isinstance(action, Quit):
            window.close()
            return True
        view = self.surface_windows.view(action.surface)
        if view is None or not _is_offered(view, action):
            return False
        window.perform(action)
        return True

    def read(self, surface: str) -> Shown:
        return self._window(surface).read()

    def _window(self, surface: str) -> SurfaceWindow:
        self.surface_windows.draw()
        if surface not in self.surface_windows.windows:
            raise Unreachable(f"{surface} has no window")
        return self.surface_windows.windows[surface]
