"""Still pictures of a story's beats."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from anchorlab.scenario.checkpoints import Checkpoints, affects_world
from anchorlab.scenario.format import Focus, Scenario, expand
from anchorlab.scenario.player import beat_ends, beat_starts
from anchorlab.ui.stories.stage.renderer import FrameRenderer
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.layout import ASPECTS

_TYPING_PAUSE_MS = 350


class _BeatPainter:
    """Keeps its windows and its checkpoints from one picture to the next."""

    def __init__(self, width_px: int) -> None:
        self._width_px, self._checkpoints = width_px, Checkpoints()
        self._renderer: FrameRenderer | None = None
        self._made_for: object = None

    def paint(self, scenario: Scenario, path: Path | str, look: Look, end: int, aspect: str) -> Iterator[QImage | None]:
        """Yield None after each slice of the work, and at last the picture."""
        player = None
        for player in self._checkpoints.run_to(scenario, path, end):  # noqa: B007
            yield None
        assert player is not None
        if self._renderer is None or self._made_for != (look, aspect):
            self.close()
            self._renderer = FrameRenderer(player, replace(look, audible=False), ASPECTS[aspect], self._width_px)
            self._made_for = look, aspect
        else:
            self._renderer.follow(player)
        yield self._renderer.still()

    def close(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
        self._renderer = None


class BeatThumbnails(QObject):
    """Draws each beat that has changed, a little at each turn of the event loop."""

    ready = Signal(int, QImage)

    def __init__(self, width_px: int = 240) -> None:
        super().__init__()
        self._painter = _BeatPainter(width_px)
        self._drawn_from: dict[int, object] = {}
        self._work: Iterator[None] = iter(())
        self._is_working = self._is_closed = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work_on)

    def request(self, scenario: Scenario, path: Path | str, look: Look, aspect: str = "16:9", first: int = 0) -> None:
        self._work, self._is_closed = self._draw(scenario, path, look, aspect, first), False
        self._timer.start(_TYPING_PAUSE_MS if self._drawn_from else 0)

    def forget(self) -> None:
        """Have the next request draw every beat."""
        self._drawn_from.clear()

    def cancel(self) -> None:
        self._work = iter(())

    def close(self) -> None:
        self.cancel()
        self._is_closed = True
        if not self._is_working:
            self._painter.close()

    def _work_on(self) -> None:
        if self._is_working:  # waiting for a page to paint runs the event loop
            return
        self._is_working, work = True, self._work
        try:
            has_more = next(work, False) is None
        finally:
            self._is_working = False
        if self._is_closed:
            self._painter.close()
        elif (has_more or work is not self._work) and not self._timer.isActive():
            self._timer.start(0)

    def _draw(self, scenario: Scenario, path: Path | str, look: Look, aspect: str, first: int) -> Iterator[None]:
        steps, ends = [placed.step for placed in expand(scenario.steps)], beat_ends(scenario)
        starts, setup, work = beat_starts(scenario) or [0], scenario.setup, self._work
        for beat in sorted(range(len(ends)), key=lambda beat: beat < first):
            before = [step for step in steps[: starts[beat]] if affects_world(step) or isinstance(step, Focus)]
            source = (setup, scenario.title, look, aspect, before, steps[starts[beat] : ends[beat]])
            if self._drawn_from.get(beat) != source:
                for picture in self._painter.paint(scenario, path, look, ends[beat], aspect):
                    if picture is not None and work is self._work:
                        self._drawn_from[beat] = source
                        self.ready.emit(beat, picture)
                    yield None
