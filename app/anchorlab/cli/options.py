"""The options that several commands share."""

from collections.abc import Callable
from math import isnan
from typing import Any

import click

from anchorlab.agents.model_settings import DEFAULT_KEY_VARIABLE, DEFAULT_TIMEOUT_S, ModelSettings

THEME = click.Choice(("dark", "light"), case_sensitive=False)
LOCALE = click.Choice(("en", "zh"), case_sensitive=False)
_MODEL_OPTIONS = (
    click.option(
        "--model-url", "url", metavar="URL", help="An OpenAI-compatible endpoint, such as http://127.0.0.1:8080/v1."
    ),
    click.option("--model", "name", metavar="NAME", help="The model's name at that endpoint."),
    click.option(
        "--model-key-env",
        "key_variable",
        metavar="VARIABLE",
        show_default=DEFAULT_KEY_VARIABLE,
        help="The environment variable that holds the key.",
    ),
    click.option(
        "--model-timeout",
        "timeout_s",
        type=float,
        metavar="SECONDS",
        show_default=f"{DEFAULT_TIMEOUT_S:g}",
        help="How long the model may be silent.",
    ),
)


class Seconds(click.FloatRange):
    """A range that also refuses `nan`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds = super().convert(value, param, ctx)
        if isnan(seconds):
            self.fail(f"{value} is not a number of seconds.", param, ctx)
        return seconds


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose a real model. Their values are the arguments of `model_settings`."""
    for option in reversed(_MODEL_OPTIONS):
        command = option(command)
    return command


def model_settings(
    url: str | None, name: str | None, key_variable: str | None, timeout_s: float | None
) -> ModelSettings | None:
    if (url, name, key_variable, timeout_s) == (None,) * 4:
        return None
    if url is None or name is None:
        raise click.BadParameter("A real model needs both --model-url and --model.")
    try:
        return ModelSettings(
            url, name, key_variable or DEFAULT_KEY_VARIABLE, DEFAULT_TIMEOUT_S if timeout_s is None else timeout_s
        )
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
