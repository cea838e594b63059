"""The `anchorlab` command. Only the subcommand that is asked for is imported."""

import sys
from importlib import import_module
from io import TextIOWrapper

import typer

COMMANDS = (
    "lab",
    "play",
    "check",
    "test",
    "accept",
    "explore",
    "shrink",
    "export",
    "voice",
    "serve",
    "surface",
    "conversations",
    "schema",
    "doctor",
    "desktop-entry",
)
_HELP = "One AI conversation across a desktop chat, an avatar and a web panel. With no command, it opens the lab."


def main() -> None:
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, TextIOWrapper):  # a file or a pipe gets UTF-8, whatever the system's code page
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(f"anchorlab {version('anchorlab')}")
        return
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "lab")
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        rich_markup_mode=None,
    )
    app.callback(help=_HELP)(lambda: None)
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        app.command(name)(import_module(f"anchorlab.cli.{name.replace('-', '_')}").command)
    app(arguments, prog_name="anchorlab")
