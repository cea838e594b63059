"""The `anchorlab` command. Only the subcommand that is asked for is imported."""

import sys
from importlib import import_module
from io import TextIOWrapper

import click

from anchorlab.cli.exits import INTERRUPTED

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


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # the commonest first, where Click would sort them

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)  # Click would give the status of a failed test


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
    group = _Commands(
        help=_HELP,
        context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 120},
    )
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        group.add_command(import_module(f"anchorlab.cli.{name.replace('-', '_')}").command, name)
    group(arguments, prog_name="anchorlab")
