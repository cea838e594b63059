"""Runs a scenario's steps through the surfaces' windows."""

from importlib import import_module
from types import ModuleType
from typing import cast

from anchorlab.protocol import limits
from anchorlab.sim.actions import Action, AddPicture, Choose, Lock, OnSurface, Quit, Rename, Say, Search, Type
from anchorlab.ui.automation import chat_driver, chat_reader
from anchorlab.ui.automation.painted_text import texts_in
from anchorlab.ui.surfaces.chat.conversation_window import ConversationWindow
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


def read(window: SurfaceWindow, *, with_texts: bool = True) -> Shown:
    """What the window paints at this instant. Reading every text on it is the slowest part."""
    if isinstance(window, ConversationWindow):
        return chat_reader.read(window, with_texts=with_texts)
    if isinstance(window, CrashedWindow):
        settle()
        return Shown(texts=(window.accessibleName(), *texts_in(window)), speaking=False)
    return cast(Shown, _web_driver().read(window))


def _web_driver() -> ModuleType:
    """Imported only for a web window: the web engine takes as long to load as all the rest."""
    return import_module("anchorlab.ui.automation.web_driver")


def _is_offered(view: SurfaceView, action: OnSurface) -> bool:
    """Whether an enabled control causes the action. A step that has none goes straight to the client."""
    if view.inert:
        return False
    if view.lock:
        return view.control_for(action) is not None
    match action:
        case Type():
            return action.text != view.composer.draft
        case Say():
            return bool(action.text.strip() or view.composer.pictures)
        case Search():
            return view.search is not None and action.text != view.search.query and _fits_a_field(action.text)
        case Rename() if not (action.title.strip() and _fits_a_field(action.title)):
            return False
        case Lock() if not view.conversation:  # its button is in a conversation's menu
            return False
    return isinstance(action, Choose | AddPicture) or view.control_for(action) is not None


def _fits_a_field(text: str) -> bool:
    return text.isprintable() and len(text) <= limits.NAME_CHARACTERS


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

    def read(self, surface: str, *, with_texts: bool = True) -> Shown:
        return read(self._window(surface), with_texts=with_texts)

    def _window(self, surface: str) -> SurfaceWindow:
        self.surface_windows.draw()
        if surface not in self.surface_windows.windows:
            raise Unreachable(f"{surface} has no window")
        return self.surface_windows.windows[surface]
