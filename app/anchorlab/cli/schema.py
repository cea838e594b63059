"""`anchorlab schema`."""

import json
from typing import Annotated, Literal

import typer

from anchorlab.scenario.yaml_io.schema import schema_of


def command(kind: Annotated[Literal["scenario", "agent", "brand"], typer.Argument()] = "scenario") -> None:
    """Print the JSON Schema of a kind of file, for completion in an editor."""
    print(json.dumps(schema_of(kind), indent=1))
