"""The exit statuses."""

from typing import NoReturn

import typer

FAILED, BAD_INPUT = 1, 2


def refuse(cause: object) -> NoReturn:
    typer.echo(cause, err=True)
    raise typer.Exit(BAD_INPUT)
