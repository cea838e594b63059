"""`anchorlab accept`: adopts a report's pictures as baselines."""

import sys
from pathlib import Path

import click


@click.command()
@click.argument("report_dir", type=Path, help="A folder written by `anchorlab test --report`.")
@click.argument(
    "names", nargs=-1, help="Only these: a scenario, a screenshot, NAME-WINDOW, SCENARIO/NAME, or a pattern with *."
)
def command(report_dir: Path, names: tuple[str, ...]) -> None:
    """Adopt a report's images as baselines, such as those from CI."""
    from anchorlab.testing.accept import AcceptError, accept

    try:
        written = accept(report_dir, list(names))
    except (AcceptError, OSError) as error:
        click.echo(error, err=True)
        sys.exit(2)
    for path in written:
        click.echo(f"accepted {path}")
    click.echo(f"{len(written)} accepted" if written else "Nothing to accept: no picture in this report changed.")
