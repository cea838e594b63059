"""`anchorlab test`: runs scenarios, and compares their screenshots."""

import gc
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import click

from anchorlab.cli.options import LOCALE, THEME, Seconds
from anchorlab.own_app.consent import Consent
from anchorlab.testing.output_files import OutputFiles
from anchorlab.testing.progress import as_json, shown, summary
from anchorlab.testing.results import Result, Settings, exit_status

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # at the usual 700, collecting during imports is a tenth of a short run


@click.command()
@click.argument(
    "paths", type=Path, nargs=-1, required=True, help="Scenario files, bug bundles, or folders of scenarios."
)
@click.option("--no-gui", is_flag=True, help="No windows and no Qt; screenshot steps are skipped.")
@click.option("--update", is_flag=True, help="Write the baselines that are missing or changed.")
@click.option("--json", is_flag=True, help="Print one JSON object; progress goes to standard error.")
@click.option("--report", type=Path, metavar="DIR", help="Write an HTML report into this folder.")
@click.option("--amend", is_flag=True, help="Keep the other scenarios that the report has.")
@click.option("--junit", type=Path, metavar="FILE", help="Write JUnit XML.")
@click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Run this many scenarios at once.")
@click.option("--shard", default="1/1", metavar="I/N", help="Run only the Ith of N parts of the suite.")
@click.option("--tag", multiple=True, help="Only scenarios with this tag. Repeat it for any of several.")
@click.option("--theme", type=THEME, multiple=True, help="Run in this theme. Repeatable.")
@click.option("--locale", type=LOCALE, multiple=True, help="In this language. Repeatable.")
@click.option(
    "--tolerance",
    type=click.IntRange(0, 255),
    metavar="N",
    default=0,
    help="Ignore colour differences up to this, of 255.",
)
@click.option(
    "--tolerance-pixels",
    type=click.IntRange(0),
    metavar="N",
    default=0,
    help="Let this many pixels of a picture differ.",
)
@click.option(
    "--timeout",
    type=Seconds(0.1, 1_000_000),
    metavar="SECONDS",
    default=120,
    help="Fail a scenario after this many seconds.",
)
@click.option("--allow-start", is_flag=True, help="Let a scenario run the command of its app.")
@click.option("--allow-remote", is_flag=True, help="Let it drive an app on another machine.")
@click.option("--local-only", is_flag=True, help="Let a real app's pages reach no other host.")
def command(
    paths: tuple[Path, ...],
    no_gui: bool,
    update: bool,
    json: bool,
    report: Path | None,
    amend: bool,
    junit: Path | None,
    jobs: int,
    shard: str,
    tag: tuple[str, ...],
    theme: tuple[str, ...],
    locale: tuple[str, ...],
    tolerance: int,
    tolerance_pixels: int,
    timeout: float,
    allow_start: bool,
    allow_remote: bool,
    local_only: bool,
) -> None:
    """Run scenarios off screen, and compare their screenshots with the baselines."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from anchorlab.testing.suite import SuiteError, baselines_of_no_scenario, find_cases, shard_of
    from anchorlab.testing.workers import run_cases

    def refuse(cause: str) -> NoReturn:
        click.echo(cause, err=True)
        with suppress(OSError):  # that may be the cause
            files.write_unfinished(cause)
        if json:
            click.echo(as_json(results, [], cause))
        sys.exit(2)

    results: list[Result] = []
    began_s = time.monotonic()
    consent = Consent(allow_start, allow_remote, local_only)
    settings = Settings(not no_gui, update, tolerance, tolerance_pixels, timeout, report, amend, consent)
    files = OutputFiles(settings, junit, shard)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if no_gui and update:
        refuse("--update needs windows to take pictures of; leave out --no-gui")
    try:
        files.write_unfinished("It is still running, or it was stopped.")
        cases = shard_of(find_cases(paths, tag, theme, locale), shard)
        for folder in filter(None, (report, junit and junit.parent)):
            folder.mkdir(parents=True, exist_ok=True)
        finished = shown(run_cases(cases, settings, jobs), len(cases), settings, to_stderr=json)
        by_case = {result.case: result for result in finished}
        results = [by_case[case] for case in cases]
        orphans = [orphan for result in results for orphan in result.orphans]
        orphans = sorted({*orphans, *(() if no_gui else baselines_of_no_scenario(paths))})
        page = files.write(results, orphans)
    except SuiteError as error:
        refuse(str(error))
    except OSError as error:
        refuse(f"{error.filename or 'anchorlab test'}: {error.strerror}")
    click.echo(summary(results, orphans, time.monotonic() - began_s, page), err=json)
    if json:
        click.echo(as_json(results, orphans))
    sys.exit(exit_status(results))
