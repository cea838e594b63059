"""`anchorlab check`."""

import sys
import tempfile
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

if TYPE_CHECKING:
    from anchorlab.own_app.cases import Case
    from anchorlab.scenario.app import App

_INTERRUPTED = 130


def command(
    address: Annotated[str | None, Argument(help="The chat page, such as http://localhost:3000.")] = None,
    start: Annotated[
        str | None, Option(metavar="COMMAND", help="Start the app with this command, pointed at the stand-in model.")
    ] = None,
    model_port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help="The stand-in model's port.", show_default="8400")
    ] = None,
    case: Annotated[
        list[str] | None, Option(metavar="ID", help="Only this case, or a scenario file of your own. Repeatable.")
    ] = None,
    app_file: Annotated[
        Path | None, Option("--app", metavar="FILE", help="YAML with the address, log-in steps, selectors and more.")
    ] = None,
    example: Annotated[bool, Option("--example", help="Check the small example app, which has four bugs.")] = False,
    bug: Annotated[
        list[str] | None, Option(metavar="NAME", help="With --example: this bug instead, or none. Repeatable.")
    ] = None,
    patience: Annotated[
        float | None, Option(min=1, max=3600, metavar="SECONDS", help="For a page to recover.", show_default="15")
    ] = None,
    local_only: Annotated[bool, Option("--local-only", help="Let the pages reach no host but this machine.")] = False,
    allow_start: Annotated[bool, Option("--allow-start", help="Run the app file's command without asking.")] = False,
    allow_remote: Annotated[bool, Option("--allow-remote", help="Check an app on another machine unasked.")] = False,
    watch: Annotated[bool, Option("--watch", help="Show the windows, and run one case at a time.")] = False,
    json: Annotated[bool, Option("--json", help="Print one JSON object; progress goes to standard error.")] = False,
    report: Annotated[Path | None, Option(metavar="DIR", help="Write the scorecard into this folder.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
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

    output = CheckOutput(json, report, junit, named=case or ())
    with tempfile.TemporaryDirectory(prefix="anchorlab-example-") as folder:
        try:
            if example and (address or start or app_file):
                raise CannotTry("--example brings its own app", "Leave out the address, --start and --app.")
            if bug and not example:
                raise CannotTry("--bug goes with --example")
            app = _example(bug, Path(folder)) if example else read_app(app_file) if app_file else App()
            cases = _cases(case or [], app)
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
            typer.echo("Interrupted. Everything that the check started has been ended.", err=True)
            raise typer.Exit(_INTERRUPTED) from None
    raise typer.Exit(output.finish(card))


def _example(bugs: list[str] | None, folder: Path) -> "App":
    from anchorlab.own_app.errors import CannotTry
    from anchorlab.own_app.example import BUGS, USUAL_BUGS, example_app

    chosen = [bug for bug in bugs or USUAL_BUGS if bug != "none"]
    for bug in chosen:
        if bug not in BUGS:
            raise CannotTry(f"The example app has no bug `{bug}`", f"It has: {', '.join(BUGS)}.")
    return example_app(chosen, folder)


def _cases(names: list[str], app: "App") -> "list[Case]":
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
    return sys.stdin.isatty() and typer.confirm(f"{what}\nGo ahead?", err=True)
