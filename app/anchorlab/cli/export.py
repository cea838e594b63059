"""`anchorlab export`: writes a story as a clip, a GIF or a page."""

import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from anchorlab.cli.exits import FAILED, INTERRUPTED, refuse
from anchorlab.cli.options import LOCALE, THEME


@click.command()
@click.argument("scenario", type=Path, help="A scenario file or a bug bundle.")
@click.option("--output", "-o", type=Path, required=True, metavar="FILE", help="A .mp4, .gif or .html file.")
@click.option("--aspect", type=click.Choice(("16:9", "9:16", "1:1")), default="16:9", help="The shape of the picture.")
@click.option("--device", default="", show_default=False, metavar="NAME", help="Show this device alone, such as web.")
@click.option("--beats", default="1-", metavar="RANGE", help="Only these beats: 3, 2-5, or 4- to the end.")
@click.option("--voice", is_flag=True, help="Let the avatar speak; see `anchorlab voice`.")
@click.option("--theme", type=THEME, help="Instead of the story's theme.")
@click.option("--locale", type=LOCALE, help="Instead of the story's language.")
@click.option("--brand", type=Path, metavar="FILE", help="For a story with no brand of its own.")
@click.option("--audience", is_flag=True, help="Hide the technical labels.")
@click.option("--percent", is_flag=True, help="Print progress as one number a line, for a program.")
def command(
    scenario: Path,
    output: Path,
    aspect: str,
    device: str,
    beats: str,
    voice: bool,
    theme: str | None,
    locale: str | None,
    brand: Path | None,
    audience: bool,
    percent: bool,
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

    options = ExportOptions(aspect, device.strip(), *_range_of(beats), voice)
    try:
        look = look_of(
            read_playable(scenario).scenario, Look(brand=read_brand(brand) if brand else None, audience=audience)
        )
        look = replace(look, theme=theme or look.theme, locale=locale or look.locale)
        with _printed() if percent else _bar() as show:
            seconds = export(scenario, output, look, options, _until_signalled(show))
    except (ScenarioError, ExportError) as error:
        refuse(error)
    except (StoryFailed, DriverError) as error:
        if isinstance(error, StoryFailed) and error.outcome.failure == "input":
            refuse(error)
        click.echo(error, err=True)
        sys.exit(FAILED)
    if not percent:
        click.echo(f"{output}: {seconds:.0f} s of story, {output.stat().st_size / 1e6:.1f} MB")


def _range_of(text: str) -> tuple[int, int | None]:
    if (found := re.fullmatch(r"\s*(\d{0,9})\s*(?:(-|–|\.\.)\s*(\d{0,9})\s*)?", text)) and (found[1] or found[3]):
        first = int(found[1] or 1)
        last = int(found[3]) if found[3] else None if found[2] else first
        if 1 <= first <= (first if last is None else last):
            return first, last
    raise click.BadParameter(f"{text!r} is no range of beats. Write it as 3, 2-5 or 4-", param_hint="--beats")


def _until_signalled(show: Callable[[float], None]) -> Callable[[float], None]:
    """Wrap the progress callback so that SIGINT or SIGTERM ends the export.

    Qt swallows an exception that is raised inside its callbacks, so a signal takes effect between frames.
    """
    signalled: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: signalled.append(number))

    def progress(share: float) -> None:
        if signalled:
            click.echo("Cancelled. Nothing was written.", err=True)
            sys.exit(INTERRUPTED)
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
            click.echo(percent)

    yield show
