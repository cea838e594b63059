"""Shows a message being typed. Only the window is told, so the world and its trace stay as they are."""

from msgspec.structs import replace

from anchorlab.ui.surfaces.windows import SurfaceWindows
from anchorlab.viewmodel.stories.cue import Typing


class TypingAnimation:
    def __init__(self, surface_windows: SurfaceWindows) -> None:
        self._surface_windows = surface_windows
        self._typing: Typing | None = None
        surface_windows.drawn.connect(self._draw)

    def show(self, typing: Typing | None) -> None:
        before, self._typing = self._typing, typing
        if before is not None and (typing is None or typing.surface != before.surface):
            self._put(before.surface, None)
        if typing != before:
            self._draw()

    def _draw(self) -> None:
        if self._typing is not None:
            self._put(self._typing.surface, self._typing.draft)

    def _put(self, surface: str, draft: str | None) -> None:
        if (view := self._surface_windows.view(surface)) is not None:
            shown = view if draft is None else replace(view, composer=replace(view.composer, draft=draft))
            self._surface_windows.windows[surface].draw(shown, self._surface_windows.session.world.clock.now_ms)
