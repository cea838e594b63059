"""`anchorlab check`: tests a real chat app under faults."""

import sys
import tempfile
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

import click

from anchorlab.cli.exits import INTERRUPTED
from anchorlab.cli.options import Seconds

if TYPE_CHECKING:
    from anchorlab.own_app.cases import AppCase
    from anchorlab.scenario.app import App


@click.command()
@click.argument("address", required=False, help="The chat page, such as http://localhost:3000.")
@click.option("--start", metavar="COMMAND", help="Start the app with this command, pointed at the stand-in model.")
@click.option(
    "--model-port", type=click.IntRange(0, 65535), metavar="N", help="The stand-in model's port.", show_default="8400"
)
@click.option("--case", multiple=True, metavar="ID", help="Only this case, or a scenario file of your own. Repeatable.")
@click.option(
    "--app", "app_file", type=Path, metavar="FILE", help="YAML with the address, log-in steps, selectors and more."
)
@click.option("--example", is_flag=True, help="Check the small example app, which has four bugs.")
@click.option("--bug", multiple=True, metavar="NAME", help="With --example: this bug instead, or none. Repeatable.")
@click.option("--patience", type=Seconds(1, 3600), metavar="SECONDS", help="For a page to recover.", show_default="15")
@click.option("--local-only", is_flag=True, help="Let the pages reach no host but this machine.")
@click.option("--allow-start", is_flag=True, help="Run the app file's command without asking.")
@click.option("--allow-remote", is_flag=True, help="Check an app on another machine unasked.")
@click.option("--watch", is_flag=True, help="Show the windows, and run one case at a time.")
@click.option("--json", is_flag=True, help="Print one JSON object; progress goes to standard error.")
@click.option("--report", type=Path, metavar="DIR", help="Write the scorecard into this folder.")
@click.option("--junit", type=Path, metavar="FILE", help="Write JUnit XML.")
def command(
    address: str | None,
    start: str | None,
    model_port: int | None,
    case: tuple[str, ...],
    app_file: Path | None,
    example: bool,
    bug: tuple[str, ...],
    patience: float | None,
    local_only: bool,
    allow_start: bool,
    allow_remote: bool,
    watch: bool,
    json: bool,
    report: Path | None,
    junit: Path | None,
) -> None:
    """Put a real chat app under 15 faults, and say what it loses, doubles or leaves stuck."""
    from msgspec.structs import replace

    from anchorlab.own_app.cases import CASE_IDS
    from anchorlab.own_app.consent import Consent, full_address, require_consent
    from anchorlab.own_app.errors import CannotTry
    from anchorlab.own_app.results import Scorecard
    from anchorlab.scenario.app import App
    from anchorlab.scenario.format import ScenarioError
    from anchorlab.scenario.yaml_io.reader import read_app
    from anchorlab.testing.check_output import CheckOutput, check_command

    output = CheckOutput(json, report, junit, named=case)
    with tempfile.TemporaryDirectory(prefix="anchorlab-example-") as folder:
        try:
            if example and (address or start or app_file):
                raise CannotTry("--example brings its own app", "Leave out the address, --start and --app.")
            if bug and not example:
                raise CannotTry("--bug goes with --example")
            app = _example(bug, Path(folder)) if example else read_app(app_file) if app_file else App()
            cases = _cases(case, app)
            if not (address or app.address) and cases[-1].id not in CASE_IDS:
                app = cases[-1].scenario.app or app  # a scenario file of one's own says where its app is
            if not (address or app.address):
                raise CannotTry("Give the app's address", "To see what a check is like, try --example.")
            app = replace(
                app,
                address=full_address(address or app.address),
                model_port=app.model_port if model_port is None else model_port,
                patience_ms=app.patience_ms if patience is None else round(patience * 1000),
            )
            if start is not None:
                app = replace(app, start=start, folder="")
            if app.own_model:
                raise CannotTry("The cases need the stand-in model", "Take `own_model` out of the app file.")
            consent = Consent(allow_start or example or start is not None, allow_remote, local_only)
            require_consent(app, consent, _confirm)
            output.prepare(cases, check_command(sys.argv[1:]))
            card = output.run(app, cases, local_only=local_only or example, is_shown=watch)
        except (CannotTry, ScenarioError) as error:
            card = Scorecard("", error=str(error))
        except KeyboardInterrupt:
            click.echo("Interrupted. Everything that the check started has been ended.", err=True)
            sys.exit(INTERRUPTED)
    sys.exit(output.finish(card))


def _example(bugs: tuple[str, ...], folder: Path) -> "App":
    from anchorlab.own_app.errors import CannotTry
    from anchorlab.own_app.example import BUGS, USUAL_BUGS, example_app

    chosen = [bug for bug in bugs or USUAL_BUGS if bug != "none"]
    for bug in chosen:
        if bug not in BUGS:
            raise CannotTry(f"The example app has no bug `{bug}`", f"It has: {', '.join(BUGS)}.")
    return example_app(chosen, folder)


def _cases(names: tuple[str, ...], app: "App") -> "list[AppCase]":
    from anchorlab.own_app.cases import CASE_IDS, FIRST, load_case
    from anchorlab.own_app.errors import CannotTry
    from anchorlab.scenario.format import SUFFIXES

    for name in (*names, *app.accepted):
        if name not in CASE_IDS and not name.lower().endswith(SUFFIXES):
            nearest = get_close_matches(name, CASE_IDS, 1, 0)[0]
            raise CannotTry(
                f"There is no case `{name}`", f"Did you mean `{nearest}`? There are: {', '.join(CASE_IDS)}."
            )
    built_in = [name for name in CASE_IDS if name in (FIRST, *names) or not names]
    return [load_case(name) for name in dict.fromkeys((*built_in, *names))]


def _confirm(what: str) -> bool:
    return sys.stdin.isatty() and click.confirm(f"{what}\nGo ahead?", err=True)
