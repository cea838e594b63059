"""The exit statuses."""

import sys
from typing import NoReturn

import click

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def refuse(cause: object) -> NoReturn:
    click.echo(cause, err=True)
    sys.exit(BAD_INPUT)
