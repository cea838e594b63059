"""`anchorlab`, with no command."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn

import typer

from anchorlab.cli.exits import refuse
from anchorlab.cli.model_options import KeyVariable, ModelName, ModelUrl, Timeout, model_settings

if TYPE_CHECKING:
    from anchorlab.ui.application.features import Features


def command(
    workspace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The saved conversations.", show_default="the last one used")
    ] = None,
    theme: Annotated[Literal["dark", "light"] | None, typer.Option(help="The colours, for this run.")] = None,
    locale: Annotated[Literal["en", "zh"] | None, typer.Option(help="The language, for this run.")] = None,
    model_url: ModelUrl = None,
    model: ModelName = None,
    model_key_env: KeyVariable = None,
    model_timeout: Timeout = None,
) -> None:
    """Open the lab on your saved conversations. This is what `anchorlab` alone does."""
    settings = model_settings(model_url, model, model_key_env, model_timeout)
    run_lab(workspace=workspace, model=settings, theme=theme, locale=locale)


def run_lab(open_with: Callable[["Features"], object] | None = None, **options: Any) -> NoReturn:
    require_display()
    import asyncio

    from anchorlab.ui.app import create_application, create_loop
    from anchorlab.ui.application.start import open_lab

    application = create_application()
    with asyncio.Runner(loop_factory=lambda: create_loop(application)) as runner:
        runner.run(open_lab(open_with, **options))
    raise typer.Exit


def require_display() -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        refuse("There is no display, so the lab cannot open its windows. `anchorlab test` runs scenarios without one.")
