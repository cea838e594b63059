"""The flags that choose a real model, for the lab and for `serve`."""

from typing import Annotated

import typer

from anchorlab.agents.model_settings import DEFAULT_KEY_VARIABLE, DEFAULT_TIMEOUT_S, ModelSettings

_PANEL = "A real model"
ModelUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL", help="An OpenAI-compatible endpoint, such as http://127.0.0.1:8080/v1.", rich_help_panel=_PANEL
    ),
]
ModelName = Annotated[
    str | None, typer.Option(metavar="NAME", help="The model's name at that endpoint.", rich_help_panel=_PANEL)
]
KeyVariable = Annotated[
    str | None,
    typer.Option(
        metavar="VARIABLE",
        help="The environment variable that holds the key.",
        show_default=DEFAULT_KEY_VARIABLE,
        rich_help_panel=_PANEL,
    ),
]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help="How long the model may be silent.",
        show_default=f"{DEFAULT_TIMEOUT_S:g}",
        rich_help_panel=_PANEL,
    ),
]


def model_settings(
    url: str | None, name: str | None, key_variable: str | None, timeout_s: float | None
) -> ModelSettings | None:
    if (url, name, key_variable, timeout_s) == (None,) * 4:
        return None
    if url is None or name is None:
        raise typer.BadParameter("A real model needs both --model-url and --model.")
    try:
        return ModelSettings(
            url, name, key_variable or DEFAULT_KEY_VARIABLE, DEFAULT_TIMEOUT_S if timeout_s is None else timeout_s
        )
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
