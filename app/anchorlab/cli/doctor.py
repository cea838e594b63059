"""`anchorlab doctor`: checks that this machine can draw the windows."""

import platform
import sys
from importlib.metadata import version

import click


@click.command()
@click.option("--packages", is_flag=True, help="Only list the Debian packages that Qt needs.")
def command(packages: bool) -> None:
    """Check that this machine can draw the windows, and name what is missing."""
    from anchorlab.testing.doctor import debian_libraries, missing_libraries, trial_capture

    if packages:
        click.echo(" ".join(dict.fromkeys(package for _, package in debian_libraries())))
        return
    click.echo(f"Python {platform.python_version()}, PySide6 {version('PySide6-Addons')}, {platform.platform()}")
    missing = missing_libraries(debian_libraries()) if sys.platform == "linux" else {}
    for soname, package in missing.items():
        click.echo(f"missing  {soname} (Debian package {package})")
    if missing:
        click.echo(f"Install them with: sudo apt-get install {' '.join(dict.fromkeys(missing.values()))}")
        sys.exit(1)
    click.echo("ok       system libraries")
    problem = trial_capture()
    click.echo(
        f"failed   trial screenshots: {problem}" if problem else "ok       trial screenshots of all three surfaces"
    )
    sys.exit(1 if problem else 0)
