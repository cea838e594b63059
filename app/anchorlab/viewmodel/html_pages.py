"""Renders the HTML pages that the lab writes as files: reports, scorecards, checklist results and stories."""

import shlex
from base64 import b64encode
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from anchorlab.viewmodel.theme import RESOURCES, adaptive_css


def png_address(png: bytes) -> str:
    """Return a data URL, so that the page needs no other file."""
    return f"data:image/png;base64,{b64encode(png).decode()}"


@cache
def templates(folder: str) -> Environment:
    """Return the templates in that folder of resources/. They escape every value, and get the theme as `tokens`."""
    environment = Environment(
        loader=FileSystemLoader(RESOURCES / folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["tokens"] = adaptive_css()
    environment.filters |= {"picture": png_address, "percent": "{:.2%}".format, "quoted": shlex.quote}
    return environment
