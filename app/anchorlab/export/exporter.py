"""Exporting a story: a dry run with no windows, then the real one. The file is whole or untouched."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from anchorlab.fileio import replacing
from anchorlab.scenario.format import Screenshot, expand
from anchorlab.scenario.player import Player
from anchorlab.scenario.runner import Outcome
from anchorlab.scenario.save.bundle import open_runner
from anchorlab.ui.hermetic import pin_environment
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.formats import FORMATS, Format
from anchorlab.viewmodel.stories.layout import MOVE_MS

if TYPE_CHECKING:
    from PySide6.QtGui import QImage

    from anchorlab.export.frame_renderer import FrameRenderer

LONGEST_CLIP_S = 3_600
MOST_PANELS = 500
_DRY_RUN_RATE = 10  # for a storyboard, which has no frames of its own
Progress = Callable[[float], None]  # is given the share that is done, and may raise to cancel


class ExportError(Exception):
    """The export cannot be made as asked."""


class StoryFailed(Exception):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.message)
        self.outcome = outcome


def export(story: Path, output: Path, look: Look, progress: Progress) -> float:
    """Returns the seconds that the story takes to show. It starts Qt, so call it in a process that has not."""
    kind = _format_of(output)
    try:
        with replacing(output) as partial:
            dry_run = Player(open_runner(story))
            frames = _dry_run(dry_run, kind, progress)
            _write_clip(Player(open_runner(story)), partial, output.suffix.lower(), look, progress, frames, dry_run)
    except OSError as error:
        raise ExportError(f"{output}: cannot be written: {error.strerror}") from error
    return frames / (kind.rate or _DRY_RUN_RATE)


def _format_of(output: Path) -> Format:
    if (kind := FORMATS.get(output.suffix.lower())) is None:
        raise ExportError(f"{output}: the name must end in one of {', '.join(FORMATS)}")
    if not kind.is_available:
        raise ExportError(f"{output.suffix} needs PyAV. Install it with: pip install 'anchorlab[video]'")
    if output.is_dir():
        raise ExportError(f"{output}: this is a folder")
    return kind


def _dry_run(player: Player, kind: Format, progress: Progress) -> int:
    """Counts the frames, and finds a failure before any time is spent on pictures."""
    path, frames = player.runner.path, 0
    pictures = len(player.scene_starts) + sum(
        isinstance(p.step, Screenshot) for p in expand(player.runner.scenario.steps)
    )
    if not kind.rate and pictures > MOST_PANELS:
        raise ExportError(f"{path}: the storyboard would have more than the limit of {MOST_PANELS} pictures")
    for frames, _ in enumerate(_ticks(player, kind.rate or _DRY_RUN_RATE), 1):
        progress(0)
        if kind.rate and frames > LONGEST_CLIP_S * kind.rate:
            raise ExportError(f"{path}: the clip would be longer than the limit of {LONGEST_CLIP_S // 60} minutes")
    return frames


def _ticks(player: Player, rate: int) -> Iterator[int]:
    """Moves the story on frame by frame, and gives each frame's milliseconds. The closing checks are not shown."""
    number = 0
    while True:
        duration_ms = (number + 1) * 1000 // rate - number * 1000 // rate
        player.advance(duration_ms)
        if player.outcome is not None and not player.outcome.passed:
            raise StoryFailed(player.outcome)
        if player.outcome is not None:
            return
        yield duration_ms if number else MOVE_MS  # the first frame is the thumbnail, so nothing fades in
        number += 1


def _write_clip(
    player: Player, path: Path, suffix: str, look: Look, progress: Progress, frames: int, dry_run: Player
) -> None:
    kind = FORMATS[suffix]
    pin_environment()
    os.environ["QT_SCALE_FACTOR"] = "2" if kind.width_px > 1280 else "1"  # the web page is drawn at this scale
    from anchorlab.export.frame_renderer import FrameRenderer
    from anchorlab.ui.app import create_application

    create_application(offscreen=True)
    with closing(FrameRenderer(player, look, kind.width_px)) as renderer:
        if kind.rate:
            from anchorlab.export.video import write_gif, write_mp4

            pictures = _pictures(player, renderer, kind.rate, lambda number: progress(number / frames))
            (write_mp4 if suffix == ".mp4" else write_gif)(path, pictures, kind.rate, kind.size)
        else:
            from anchorlab.export.storyboard import write_storyboard

            write_storyboard(path, player, renderer, look, lambda done: progress(done / max(1, dry_run.runner.index)))
    progress(1)


def _pictures(player: Player, renderer: "FrameRenderer", rate: int, tell: Callable[[int], None]) -> Iterator["QImage"]:
    for number, duration_ms in enumerate(_ticks(player, rate)):
        tell(number)
        yield renderer.picture(duration_ms)
