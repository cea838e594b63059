"""`anchorlab shrink`."""

from pathlib import Path
from typing import Annotated

import typer

from anchorlab.cli.exits import refuse
from anchorlab.scenario.format import ScenarioError, expand
from anchorlab.scenario.reader import read_scenario
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.shrinker import shrink
from anchorlab.scenario.writer import scenario_text, write_scenario


def command(
    path: Annotated[Path, typer.Argument(metavar="SCENARIO", help="A failing scenario or bug bundle.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")] = None,
) -> None:
    """Find the fewest steps that still fail in the same way."""
    try:
        scenario = read_scenario(path)
    except ScenarioError as error:
        refuse(error)
    outcome = run_scenario(scenario, path)
    if outcome.failure == "input":
        refuse(outcome.message)
    shrunk = shrink(scenario)
    if shrunk is None:
        refuse(f"{path}:1: it passes, so there is nothing to shrink")
    if output is None:
        print(scenario_text(shrunk, path.parent), end="")
    else:
        try:
            write_scenario(shrunk, output)
        except OSError as error:
            refuse(f"{output} cannot be written: {error.strerror}")
    typer.echo(f"Shrunk from {sum(1 for _ in expand(scenario.steps)):,} steps to {len(shrunk.steps):,}.", err=True)
