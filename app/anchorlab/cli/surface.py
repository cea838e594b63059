"""`anchorlab surface`: runs one surface in a process of its own."""

from pathlib import Path

import click

from anchorlab.cli.connecting import failing_plainly, until_signalled
from anchorlab.cli.lab import require_display
from anchorlab.cli.options import LOCALE, THEME
from anchorlab.sim.surface_kinds import SURFACE_KINDS, kind_names


@click.command()
@click.argument("kind", type=click.Choice(list(SURFACE_KINDS)), metavar="KIND", help=f"{kind_names()}.")
@click.option("--connect", required=True, metavar="URL", help="The link that the lab or `anchorlab serve` shows.")
@click.option(
    "--state",
    type=Path,
    metavar="DIR",
    help="Where it keeps its drafts and outbox.",
    show_default="one for each kind and lab",
)
@click.option("--theme", type=THEME, default="dark", help="The colours.")
@click.option("--locale", type=LOCALE, default="en", help="The language.")
def command(kind: str, connect: str, state: Path | None, theme: str, locale: str) -> None:
    """Run one surface as a process of its own, connected to a lab's gateway."""
    import asyncio

    from anchorlab.gateway.client.standalone_surface import default_folder
    from anchorlab.ui.app import create_application, create_loop
    from anchorlab.ui.connect.standalone_window import run_surface
    from anchorlab.viewmodel.look import Look

    with failing_plainly():
        folder = state or default_folder(kind, connect)
        require_display()
        application = create_application()
        with asyncio.Runner(loop_factory=lambda: create_loop(application)) as runner:
            runner.run(until_signalled(run_surface(kind, connect, folder, Look(theme, locale, audible=True))))
