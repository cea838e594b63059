"""`anchorlab accept`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    report_dir: Annotated[Path, typer.Argument(help="A folder written by `anchorlab test --report`.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Only these: a scenario, a screenshot, NAME-WINDOW, SCENARIO/NAME, or a pattern with *."),
    ] = None,
) -> None:
    """Adopt a report's images as baselines, such as those from CI."""
    from anchorlab.testing.accept import AcceptError, accept

    try:
        written = accept(report_dir, names or [])
    except (AcceptError, OSError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(2) from None
    for path in written:
        typer.echo(f"accepted {path}")
    typer.echo(f"{len(written)} accepted" if written else "Nothing to accept: no picture in this report changed.")
