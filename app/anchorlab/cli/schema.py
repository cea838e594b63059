"""`anchorlab schema`: prints the JSON Schema of a kind of file."""

import json

import click

from anchorlab.scenario.yaml_io.schema import schema_of


@click.command()
@click.argument("kind", type=click.Choice(("scenario", "agent", "brand")), default="scenario")
def command(kind: str) -> None:
    """Print the JSON Schema of a kind of file, for completion in an editor."""
    print(json.dumps(schema_of(kind), indent=1))
