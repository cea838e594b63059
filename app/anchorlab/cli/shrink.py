"""`anchorlab shrink`: cuts a failing scenario down."""

from pathlib import Path

import click
from msgspec.structs import replace

from anchorlab.cli.exits import refuse
from anchorlab.fileio import write_atomically
from anchorlab.scenario.explore.shrinker import shrink, way_of
from anchorlab.scenario.format import Scenario, ScenarioError, expand
from anchorlab.scenario.runner import Runner, run_scenario
from anchorlab.scenario.save.bundle import SUFFIX, Bundle, is_bundle, read_playable
from anchorlab.scenario.yaml_io.writer import scenario_text, write_scenario


@click.command()
@click.argument("path", type=Path, metavar="SCENARIO", help="A failing scenario or bug report.")
@click.option(
    "--output", "-o", type=Path, help=f"Write here, not to standard output. NAME{SUFFIX} keeps a report a report."
)
def command(path: Path, output: Path | None) -> None:
    """Find the fewest steps that still fail in the same way."""
    try:
        source = read_playable(path)
    except ScenarioError as error:
        refuse(error)
    scenario, wants_report = source.scenario, output is not None and output.suffix.lower() == ".zip"
    outcome = Runner(scenario, path, source.world()).run()
    if outcome.failure == "input":
        refuse(outcome.message)
    if wants_report and not is_bundle(path):
        refuse(f"{path} is a scenario, so it shrinks to a scenario; give --output NAME.yaml")
    needs_start = is_bundle(path) and (wants_report or way_of(run_scenario(scenario)) != way_of(outcome))
    if needs_start and not wants_report and not outcome.passed:
        refuse(f"{path} fails only from its saved start, which a scenario cannot hold; give --output NAME{SUFFIX}")
    shrunk = shrink(scenario, source.world if needs_start else None)
    if shrunk is None:
        refuse(f"{path}:1: it passes, so there is nothing to shrink")
    if output is None:
        print(scenario_text(shrunk, path.parent), end="")
    else:
        try:
            write_atomically(output, _report(source, shrunk)) if wants_report else write_scenario(shrunk, output)
        except OSError as error:
            refuse(f"{output} cannot be written: {error.strerror}")
    click.echo(f"Shrunk from {sum(1 for _ in expand(scenario.steps)):,} steps to {len(shrunk.steps):,}.", err=True)


def _report(source: Bundle, shrunk: Scenario) -> bytes:
    """Make a bug report of the shrunk scenario.

    The screenshots and bookmarks are left out, because they belong to the longer run.
    """
    from anchorlab.scenario.save.bug_report import BugReport
    from anchorlab.scenario.save.findings import findings_text
    from anchorlab.viewmodel.look import Look

    world = source.world(shrunk)
    Runner(shrunk, world=world).run()
    look = Look(locale=shrunk.locale or "en")
    findings = findings_text([], world.monitor.violations[:1], shrunk.flaws, look)
    bundle = replace(source, scenario=shrunk, manifest=replace(source.manifest, findings=findings, bookmarks=()))
    return BugReport(bundle, [placed.step for placed in shrunk.steps], []).content(look, shrunk.title, shrunk.about, {})
