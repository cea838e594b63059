"""`anchorlab doctor`."""

import platform
import sys
from importlib.metadata import version
from typing import Annotated

import typer


def command(
    packages: Annotated[bool, typer.Option("--packages", help="Only list the Debian packages that Qt needs.")] = False,
) -> None:
    """Check that this machine can draw the windows, and name what is missing."""
    from anchorlab.testing.doctor import debian_libraries, missing_libraries, trial_capture

    if packages:
        typer.echo(" ".join(dict.fromkeys(package for _, package in debian_libraries())))
        return
    typer.echo(f"Python {platform.python_version()}, PySide6 {version('PySide6')}, {platform.platform()}")
    missing = missing_libraries(debian_libraries()) if sys.platform == "linux" else {}
    for soname, package in missing.items():
        typer.echo(f"missing  {soname} (Debian package {package})")
    if missing:
        typer.echo(f"Install them with: sudo apt-get install {' '.join(dict.fromkeys(missing.values()))}")
        raise typer.Exit(1)
    typer.echo("ok       system libraries")
    problem = trial_capture()
    typer.echo(
        f"failed   trial screenshots: {problem}" if problem else "ok       trial screenshots of all three surfaces"
    )
    raise typer.Exit(1 if problem else 0)
