"""Exports a story: a dry run with no windows, then the real one. The file is whole or untouched."""

from collections.abc import Callable
from pathlib import Path

from anchorlab.export.frames import ExportError, advance, frame_durations
from anchorlab.export.soundtrack import Soundtrack
from anchorlab.fileio import replacing
from anchorlab.scenario.format import Screenshot
from anchorlab.scenario.player import Player, surfaces_of
from anchorlab.scenario.save.bundle import open_runner
from anchorlab.ui.hermetic import pin_environment
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.formats import FORMATS, LONGEST_CLIP_S, ExportOptions, Format, has_video
from anchorlab.viewmodel.surface_labels import surface_title

MOST_PANELS = 500
Progress = Callable[[float], None]  # is given the share that is done, and may raise to cancel


def export(story: Path, output: Path, look: Look, options: ExportOptions, progress: Progress) -> float:
    """Export a story to `output`, and return the seconds that it takes to show.

    It starts Qt, so call it in a process that has not.
    """
    suffix = output.suffix.lower()
    kind = _format_of(output)
    player = Player(open_runner(story))
    options = _checked(options, player, look, suffix)
    soundtrack = Soundtrack(options.device) if options.voice else None
    try:
        with replacing(output) as partial:
            frames = _dry_run(player, kind, options, soundtrack, progress)
            if soundtrack is not None:
                soundtrack.record()
            pin_environment()
            from anchorlab.export.filming import Filming
            from anchorlab.export.page import write_page
            from anchorlab.ui.app import create_application

            create_application(offscreen=True)
            filming = Filming(lambda: Player(open_runner(story)), look, options, kind, frames, progress, soundtrack)
            write = write_page if suffix == ".html" else Filming.write_mp4 if suffix == ".mp4" else Filming.write_gif
            write(filming, partial)
            progress(1)
    except OSError as error:
        raise ExportError(f"{output}: cannot be written: {error.strerror}") from error
    return frames / kind.rate


def _format_of(output: Path) -> Format:
    if (kind := FORMATS.get(output.suffix.lower())) is None:
        raise ExportError(f"{output}: the name must end in one of {', '.join(FORMATS)}")
    if not kind.is_available:
        raise ExportError(f"{output.suffix} needs PyAV. Install it with: pip install 'anchorlab[video]'")
    if output.is_dir():
        raise ExportError(f"{output}: this is a folder")
    return kind


def _checked(options: ExportOptions, player: Player, look: Look, suffix: str) -> ExportOptions:
    """Check the options, and return them with the device named as its surface."""
    path, beats = player.runner.path, max(1, len(player.beat_starts))
    if (wanted := max(options.first_beat, options.last_beat or 0)) > beats:
        raise ExportError(f"{path}: there is no beat {wanted}; the last is {beats}")
    if suffix == ".html" and beats + sum(isinstance(step, Screenshot) for step in player.steps) > MOST_PANELS:
        raise ExportError(f"{path}: the page would have more than the limit of {MOST_PANELS} pictures")
    if options.voice and (suffix == ".gif" or not has_video()):
        raise ExportError("--voice needs a .mp4, or a .html with the extra `video`: nothing else holds sound")
    if not options.device:
        return options
    surfaces = surfaces_of(player.runner.scenario)
    for surface in surfaces:
        if options.device.casefold() in (
            surface,
            surface_title(surface, look).casefold(),
            look.device_name(surface).casefold(),
        ):
            return options._replace(device=surface)
    raise ExportError(f"{path}: there is no device {options.device!r}; the story has {', '.join(surfaces) or 'none'}")


def _dry_run(
    player: Player, kind: Format, options: ExportOptions, soundtrack: Soundtrack | None, progress: Progress
) -> int:
    """Count the frames, and find a failure before any time is spent on pictures."""
    frames = 0
    for frames, _ in enumerate(frame_durations(player, kind.rate, options), 1):
        progress(0)
        if soundtrack is not None:
            soundtrack.listen(player, (frames - 1) * 1000 // kind.rate)
        if frames > LONGEST_CLIP_S * kind.rate and (kind.needs_video or options.voice):
            minutes = LONGEST_CLIP_S // 60
            raise ExportError(f"{player.runner.path}: the clip would be longer than the limit of {minutes} minutes")
    player.skip_to(len(player.steps))
    while player.outcome is None:
        progress(0)
        advance(player, 1000)
    return frames
