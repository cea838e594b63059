"""Shows a message being typed. Only the window is told, so the world and its trace stay as they are."""

from msgspec.structs import replace

from anchorlab.ui.stage import Stage
from anchorlab.viewmodel.show.cue import Typing


class Typist:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._typing: Typing | None = None
        stage.drawn.connect(self._draw)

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
        if (view := self._stage.view(surface)) is not None:
            shown = view if draft is None else replace(view, composer=replace(view.composer, draft=draft))
            self._stage.windows[surface].draw(shown, self._stage.session.world.clock.now_ms)
