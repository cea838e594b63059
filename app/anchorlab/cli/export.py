"""`anchorlab export`."""

import re
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from anchorlab.cli.exits import FAILED, refuse
from anchorlab.cli.test import Locale, Theme

_CANCELLED = 130


class Aspect(StrEnum):
    WIDE = "16:9"
    TALL = "9:16"
    SQUARE = "1:1"


def command(
    scenario: Annotated[Path, Argument(help="A scenario file or a bug bundle.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .mp4, .gif or .html file.")],
    aspect: Annotated[Aspect, Option(help="The shape of the picture.")] = Aspect.WIDE,
    device: Annotated[str, Option(metavar="NAME", help="Show this device alone, such as web.")] = "",
    beats: Annotated[str, Option(metavar="RANGE", help="Only these beats: 3, 2-5, or 4- to the end.")] = "1-",
    voice: Annotated[bool, Option("--voice", help="Let the avatar speak; see `anchorlab voice`.")] = False,
    theme: Annotated[Theme | None, Option(case_sensitive=False, help="Instead of the story's theme.")] = None,
    locale: Annotated[Locale | None, Option(case_sensitive=False, help="Instead of the story's language.")] = None,
    brand: Annotated[Path | None, Option(metavar="FILE", help="For a story with no brand of its own.")] = None,
    audience: Annotated[bool, Option("--audience", help="Hide the technical labels.")] = False,
    percent: Annotated[bool, Option("--percent", help="Print progress as one number a line, for a program.")] = False,
) -> None:
    """Film a story as a 1080p clip, a GIF, or a one-file web page that plays it."""
    from anchorlab.export.exporter import export
    from anchorlab.export.frames import ExportError, StoryFailed
    from anchorlab.scenario.driver import DriverError
    from anchorlab.scenario.format import ScenarioError
    from anchorlab.scenario.player import look_of
    from anchorlab.scenario.save.bundle import read_playable
    from anchorlab.scenario.yaml_io.reader import read_brand
    from anchorlab.viewmodel.look import Look
    from anchorlab.viewmodel.stories.formats import ExportOptions

    options = ExportOptions(aspect.value, device.strip(), *_range_of(beats), voice)
    try:
        look = look_of(
            read_playable(scenario).scenario, Look(brand=read_brand(brand) if brand else None, audience=audience)
        )
        look = replace(look, theme=str(theme or look.theme), locale=str(locale or look.locale))
        with _printed() if percent else _bar() as show:
            seconds = export(scenario, output, look, options, _until_signalled(show))
    except (ScenarioError, ExportError) as error:
        refuse(error)
    except (StoryFailed, DriverError) as error:
        if isinstance(error, StoryFailed) and error.outcome.failure == "input":
            refuse(error)
        typer.echo(error, err=True)
        raise typer.Exit(FAILED) from error
    if not percent:
        typer.echo(f"{output}: {seconds:.0f} s of story, {output.stat().st_size / 1e6:.1f} MB")


def _range_of(text: str) -> tuple[int, int | None]:
    if (found := re.fullmatch(r"\s*(\d{0,9})\s*(?:(-|–|\.\.)\s*(\d{0,9})\s*)?", text)) and (found[1] or found[3]):
        first = int(found[1] or 1)
        last = int(found[3]) if found[3] else None if found[2] else first
        if 1 <= first <= (first if last is None else last):
            return first, last
    raise typer.BadParameter(f"{text!r} is no range of beats. Write it as 3, 2-5 or 4-", param_hint="--beats")


def _until_signalled(show: Callable[[float], None]) -> Callable[[float], None]:
    """Qt swallows an exception that is raised inside its callbacks, so a signal takes effect between frames."""
    signalled: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: signalled.append(number))

    def progress(share: float) -> None:
        if signalled:
            typer.echo("Cancelled. Nothing was written.", err=True)
            raise typer.Exit(_CANCELLED)
        show(share)

    return progress


@contextmanager
def _bar() -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Filming", total=1)
        yield lambda share: bar.update(task, completed=share)


@contextmanager
def _printed() -> Iterator[Callable[[float], None]]:
    last = -1

    def show(share: float) -> None:
        nonlocal last
        if (percent := int(share * 100)) != last:
            last = percent
            typer.echo(percent)

    yield show
