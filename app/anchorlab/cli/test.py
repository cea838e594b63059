"""`anchorlab test`."""

import gc
import sys
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from typer import Argument, Option

from anchorlab.own_app.consent import Consent
from anchorlab.testing.output_files import OutputFiles
from anchorlab.testing.progress import as_json, shown, summary
from anchorlab.testing.results import Result, Settings, exit_status

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # at the usual 700, collecting during imports is a tenth of a short run


class Theme(StrEnum):
    light = "light"
    dark = "dark"


class Locale(StrEnum):
    en = "en"
    zh = "zh"


def command(
    paths: Annotated[list[Path], Argument(help="Scenario files, bug bundles, or folders of scenarios.")],
    no_gui: Annotated[bool, Option("--no-gui", help="No windows and no Qt; screenshot steps are skipped.")] = False,
    update: Annotated[bool, Option("--update", help="Write the baselines that are missing or changed.")] = False,
    json: Annotated[bool, Option("--json", help="Print one JSON object; progress goes to standard error.")] = False,
    report: Annotated[Path | None, Option(metavar="DIR", help="Write an HTML report into this folder.")] = None,
    amend: Annotated[bool, Option("--amend", help="Keep the other scenarios that the report has.")] = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    jobs: Annotated[int, Option(min=1, max=256, metavar="N", help="Run this many scenarios at once.")] = 1,
    shard: Annotated[str, Option(metavar="I/N", help="Run only the Ith of N parts of the suite.")] = "1/1",
    tag: Annotated[list[str] | None, Option(help="Only scenarios with this tag. Repeat it for any of several.")] = None,
    theme: Annotated[list[Theme] | None, Option(case_sensitive=False, help="Run in this theme. Repeatable.")] = None,
    locale: Annotated[list[Locale] | None, Option(case_sensitive=False, help="In this language. Repeatable.")] = None,
    tolerance: Annotated[int, Option(min=0, max=255, help="Ignore colour differences up to this, of 255.")] = 0,
    tolerance_pixels: Annotated[int, Option(min=0, help="Let this many pixels of a picture differ.")] = 0,
    timeout: Annotated[float, Option(min=0.1, max=1e6, help="Fail a scenario after this many seconds.")] = 120,
    allow_start: Annotated[bool, Option("--allow-start", help="Let a scenario run the command of its app.")] = False,
    allow_remote: Annotated[bool, Option("--allow-remote", help="Let it drive an app on another machine.")] = False,
    local_only: Annotated[bool, Option("--local-only", help="Let a real app's pages reach no other host.")] = False,
) -> None:
    """Run scenarios off screen, and compare their screenshots with the baselines."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from anchorlab.testing.suite import SuiteError, baselines_of_no_scenario, find_cases, shard_of
    from anchorlab.testing.workers import run_cases

    def refuse(cause: str) -> NoReturn:
        typer.echo(cause, err=True)
        with suppress(OSError):  # that may be the cause
            files.write_unfinished(cause)
        if json:
            typer.echo(as_json(results, [], cause))
        raise typer.Exit(2)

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
        themes, locales = ([choice.value for choice in given or ()] for given in (theme, locale))
        cases = shard_of(find_cases(paths, tag or [], themes, locales), shard)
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
    typer.echo(summary(results, orphans, time.monotonic() - began_s, page), err=json)
    if json:
        typer.echo(as_json(results, orphans))
    raise typer.Exit(exit_status(results))
