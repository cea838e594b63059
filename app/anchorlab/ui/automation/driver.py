"""Runs a scenario's steps through the surfaces' windows."""

from importlib import import_module
from types import ModuleType
from typing import cast

from anchorlab.sim.actions import Action, Choose, OnSurface, Quit, Say, Type
from anchorlab.ui.automation import chat_driver
from anchorlab.ui.automation.qt_input import visible_texts
from anchorlab.ui.surfaces.chat.shell import ConversationWindow
from anchorlab.ui.surfaces.placeholder import CrashedWindow
from anchorlab.ui.surfaces.window import SurfaceWindow, Unreachable, settle
from anchorlab.ui.surfaces.windows import SurfaceWindows
from anchorlab.viewmodel.view import Shown, SurfaceView


def perform(window: SurfaceWindow, action: Action) -> None:
    """Do through the window's real controls what a person would do to cause the action."""
    if isinstance(window, ConversationWindow):
        chat_driver.perform(window, action)
    else:
        _web_driver().perform(window, action)


def read(window: SurfaceWindow) -> Shown:
    """What the window shows at this instant."""
    if isinstance(window, ConversationWindow):
        return chat_driver.read(window)
    if isinstance(window, CrashedWindow):
        settle()
        return Shown(texts=(window.accessibleName(), *visible_texts(window)), speaking=False)
    return cast(Shown, _web_driver().read(window))


def _web_driver() -> ModuleType:
    """Imported only for a web window: the web engine takes as long to load as all the rest."""
    return import_module("anchorlab.ui.automation.web_driver")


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
        perform(window, action)
        return True

    def read(self, surface: str) -> Shown:
        return read(self._window(surface))

    def _window(self, surface: str) -> SurfaceWindow:
        self.surface_windows.draw()
        if surface not in self.surface_windows.windows:
            raise Unreachable(f"{surface} has no window")
        return self.surface_windows.windows[surface]
