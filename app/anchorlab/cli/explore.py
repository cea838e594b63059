"""`anchorlab explore`: looks for failures in random schedules."""

import json
import re
import shlex
import sys
import time
from collections import Counter
from difflib import get_close_matches
from pathlib import Path

import click
from msgspec.structs import replace
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from anchorlab.cli.exits import FAILED, refuse
from anchorlab.scenario.explore.coverage import Reached
from anchorlab.scenario.explore.explorer import Batch, Finding, explore, replay
from anchorlab.scenario.explore.shrinker import shrink
from anchorlab.scenario.yaml_io.writer import scenario_text, write_scenario
from anchorlab.sim.flaws import FLAWS

_HEADINGS = ("Turn states", "Faults", "Replication", "Tools", "Actions", "Answers")
_LOG_EVERY_S = 10
_ATTEMPT_S = 1  # of processor time, after which one of the shrinker's attempts counts as a hang


@click.command()
@click.option("--seeds", default="0:2000", metavar="A:B", help="From seed A up to, but not including, B.")
@click.option("--flaw", multiple=True, metavar="NAME", help=f"One of: {', '.join(FLAWS)}.")
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", default=1, help="Processes to use.")
@click.option("--out", type=Path, metavar="DIR", help="Save the shrunk scenario here.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(seeds: str, flaw: tuple[str, ...], jobs: int, out: Path | None, as_json: bool) -> None:
    """Run random schedules until an invariant breaks, and shrink what broke it."""
    flaws, span = tuple(_flaw(name) for name in flaw), _span(seeds)
    if out is not None:
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            refuse(f"{out} cannot be made a folder: {error.strerror}")
    started = time.perf_counter()
    total = _search(span, flaws, jobs)
    seconds = time.perf_counter() - started
    found = _shrunk(total.finding, out) if total.finding else None
    if as_json:
        reached = {heading: dict(_under(heading, total.reached)) for heading in _HEADINGS}
        figures = {"schedules": total.schedules, "steps": total.steps, "seconds": round(seconds, 3)}
        print(json.dumps(figures | {"reached": reached, "finding": found}))
    else:
        Console(markup=False).print(_table(total.reached))
        print(
            f"{total.schedules:,} schedules and {total.steps:,} steps in {seconds:.1f} s: "
            f"{total.schedules / seconds:,.0f} schedules and {total.steps / seconds:,.0f} steps a second."
        )
        if found is None:
            print("No violation was found.")
        else:
            print(f"\nSeed {found['seed']}: {found['message']}\n\n{found['scenario']}\nReplay it: {found['replay']}")
    sys.exit(FAILED if found else 0)


def _flaw(name: str) -> str:
    if name.lower() not in FLAWS:
        refuse(f"There is no flaw `{name}`. Did you mean `{get_close_matches(name, FLAWS, 1, 0)[0]}`?")
    return name.lower()


def _span(seeds: str) -> range:
    match = re.fullmatch(r"(\d{1,18})(?::(\d{1,18}))?", seeds.strip())
    span = range(int(match[1]), int(match[2] or int(match[1]) + 1)) if match else None
    if not span:
        refuse(f"--seeds takes A:B with A below B, such as 0:1000, not `{seeds}`.")
    return span


def _search(seeds: range, flaws: tuple[str, ...], jobs: int) -> Batch:
    total, console, logged = Batch(Counter()), Console(stderr=True), time.monotonic()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Exploring", total=len(seeds))
        for batch in explore(seeds, flaws, jobs):
            total.reached.update(batch.reached)
            total = Batch(total.reached, total.schedules + batch.schedules, total.steps + batch.steps, batch.finding)
            progress.advance(task, batch.schedules)
            if progress.disable and time.monotonic() - logged > _LOG_EVERY_S:
                console.print(f"{total.schedules:,} of {len(seeds):,} seeds")
                logged = time.monotonic()
    return total


def _shrunk(finding: Finding, out: Path | None) -> dict[str, object]:
    scenario = shrink(finding.scenario, limit_s=_ATTEMPT_S) or finding.scenario
    broken = finding.outcome.violation
    name = f"{'-'.join(scenario.flaws) or broken or 'exception'}-seed-{finding.seed}"
    message = replay(scenario, name).message.partition(": ")[2]
    scenario = replace(scenario, title=f"{broken} breaks" if broken else "The lab fails", about=message.splitlines()[0])
    flags = "".join(f" --flaw {flaw}" for flaw in finding.scenario.flaws)
    command_line, path = f"anchorlab explore --seeds {finding.seed}{flags} --out findings", None
    if out is not None:
        path = out / f"{name}.yaml"
        try:
            write_scenario(scenario, path)
        except OSError as error:
            refuse(f"{path} cannot be written: {error.strerror}")
        command_line = shlex.join(["anchorlab", "test", "--no-gui", str(path)])
    return {
        "seed": finding.seed,
        "violation": broken,
        "message": message,
        "steps": len(scenario.steps),
        "scenario": scenario_text(scenario),
        "path": path and str(path),
        "replay": command_line,
    }


def _under(heading: str, reached: Reached) -> list[tuple[str, int]]:
    return sorted((name, count) for (under, name), count in reached.items() if under == heading)


def _table(reached: Reached) -> Table:
    table = Table("Reached", "", Column("Times", justify="right"))
    for heading in _HEADINGS:
        for index, (name, count) in enumerate(_under(heading, reached)):
            table.add_row("" if index else heading, name, f"{count:,}")
        table.add_section()
    return table
