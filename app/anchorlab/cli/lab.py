"""`anchorlab` with no command: opens the lab."""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from anchorlab.cli.exits import refuse
from anchorlab.cli.options import LOCALE, THEME, model_options, model_settings
from anchorlab.ui.qt_import import import_qt

if TYPE_CHECKING:
    from anchorlab.ui.application.features import Features


@click.command()
@click.option(
    "--workspace", type=Path, metavar="FILE", help="The saved conversations.", show_default="the last one used"
)
@click.option("--theme", type=THEME, help="The colours, for this run.")
@click.option("--locale", type=LOCALE, help="The language, for this run.")
@model_options
def command(workspace: Path | None, theme: str | None, locale: str | None, **model: Any) -> None:
    """Open the lab on your saved conversations. This is what `anchorlab` alone does."""
    settings = model_settings(**model)
    run_lab(workspace=workspace, model=settings, theme=theme, locale=locale)


def run_lab(open_with: Callable[["Features"], object] | None = None, **options: Any) -> NoReturn:
    require_display()
    gc.disable()  # until the imports are done: `open_lab` turns it on again
    import_qt()
    import asyncio

    from anchorlab.ui.app import create_application, create_loop
    from anchorlab.ui.application.start import open_lab

    application = create_application()
    with asyncio.Runner(loop_factory=lambda: create_loop(application)) as runner:
        runner.run(open_lab(open_with, **options))
    sys.exit()


def require_display() -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        refuse("There is no display, so the lab cannot open its windows. `anchorlab test` runs scenarios without one.")
