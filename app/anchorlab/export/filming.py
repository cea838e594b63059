"""Films a story on the stage, as often and in as many shapes as a file needs."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QImage

from anchorlab.export.frames import frame_durations
from anchorlab.export.soundtrack import Soundtrack
from anchorlab.scenario.player import Player
from anchorlab.ui.stories.stage.renderer import FrameRenderer
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.formats import ExportOptions, Format
from anchorlab.viewmodel.stories.layout import Canvas


@dataclass
class Filming:
    new_player: Callable[[], Player]
    look: Look
    options: ExportOptions
    kind: Format
    frames_to_take: int  # in all its passes
    progress: Callable[[float], None]
    soundtrack: Soundtrack | None
    frames_taken: int = 0

    def renderer(self, player: Player, canvas: Canvas, zoom: float) -> "closing[FrameRenderer]":
        return closing(FrameRenderer(player, self.look, canvas, round(canvas.width * zoom), self.options.device))

    def frames(self, player: Player, renderer: FrameRenderer) -> Iterator[tuple[QImage, bytes]]:
        """Each frame's picture, and its sound if the clip has any."""
        frame_ms, sound = 1000 / self.kind.rate, b""
        for number, duration_ms in enumerate(frame_durations(player, self.kind.rate, self.options)):
            self.count_frame()
            if self.soundtrack is not None:
                renderer.staging.mouths = self.soundtrack.mouths(number * frame_ms)
                sound = self.soundtrack.between(number * frame_ms, (number + 1) * frame_ms)
            yield renderer.picture(duration_ms), sound

    def count_frame(self) -> None:
        self.progress(min(0.99, self.frames_taken / self.frames_to_take))
        self.frames_taken += 1

    def write_mp4(self, path: Path) -> None:
        from anchorlab.export.video import write_mp4

        player = self.new_player()
        with self.renderer(player, self.options.canvas, self.kind.zoom) as renderer:
            write_mp4(path, self.frames(player, renderer), self.kind.rate, renderer.size)

    def write_gif(self, path: Path) -> None:
        from anchorlab.export.video import write_gif

        player = self.new_player()
        with self.renderer(player, self.options.canvas, self.kind.zoom) as renderer:
            pictures = (picture for picture, _sound in self.frames(player, renderer))
            write_gif(path, pictures, self.kind.rate, renderer.size)
