"""`anchorlab play`: opens the lab on a scenario, a bug report or a checklist."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from anchorlab.cli.exits import refuse

if TYPE_CHECKING:
    from anchorlab.ui.application.features import Features


@click.command()
@click.argument("path", type=Path, help="A scenario, a bug bundle, or a folder of scenarios.")
@click.option("--present", is_flag=True, help="Show the story in one 16:9 window.")
def command(path: Path, present: bool) -> None:
    """Play a scenario or a bug bundle live, with captions. A folder opens as a checklist."""
    from anchorlab.cli.lab import run_lab
    from anchorlab.scenario.format import ScenarioError
    from anchorlab.scenario.save.bundle import read_playable

    if path.is_dir():
        if present:
            refuse(f"{path}: --present takes one story, and this is a folder")
        run_lab(lambda features: features.checklist.open(path))
    try:
        read_playable(path)  # a mistake is reported before any window opens
    except ScenarioError as error:
        refuse(error)

    def play(features: "Features") -> None:
        features.stories.play(path)
        if present:
            features.stories.present()

    run_lab(play)
