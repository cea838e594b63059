"""`anchorlab surface`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from anchorlab.cli.connecting import Locale, Theme, failing_plainly, until_signalled
from anchorlab.cli.lab import require_display
from anchorlab.sim.surface_kinds import SURFACE_KINDS, kind_names

Kind = StrEnum("Kind", list(SURFACE_KINDS))  # type: ignore[misc]


def command(
    kind: Annotated[Kind, typer.Argument(metavar="KIND", help=f"{kind_names()}.")],
    connect: Annotated[str, typer.Option(metavar="URL", help="The link that the lab or `anchorlab serve` shows.")],
    state: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where it keeps its drafts and outbox.", show_default="one for each kind and lab"
        ),
    ] = None,
    theme: Theme = "dark",
    locale: Locale = "en",
) -> None:
    """Run one surface as a process of its own, connected to a lab's gateway."""
    import asyncio

    from anchorlab.gateway.client.standalone_surface import default_folder
    from anchorlab.ui.app import create_application, create_loop
    from anchorlab.ui.connect.process import run_surface
    from anchorlab.viewmodel.look import Look

    with failing_plainly():
        folder = state or default_folder(kind.value, connect)
        require_display()
        application = create_application()
        with asyncio.Runner(loop_factory=lambda: create_loop(application)) as runner:
            runner.run(until_signalled(run_surface(kind.value, connect, folder, Look(theme, locale, audible=True))))
