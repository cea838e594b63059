"""The page's files and addresses."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote

from anchorlab.protocol.values import Key
from anchorlab.viewmodel.theme import RESOURCES

INDEX = RESOURCES / "web" / "index.html"
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".otf": "font/otf",
    ".ttf": "font/ttf",
    ".ttc": "font/collection",
}


@cache
def assets() -> dict[str, Path]:
    """All that the page may load, by its path from the page's base. A request never names a file on disk."""
    found = (path for folder in ("web", "fonts") for path in (RESOURCES / folder).iterdir())
    return {f"{path.parent.name}/{path.name}": path for path in found if path.suffix in MEDIA_TYPES and path != INDEX}


def address_of(agent: str, conversation: str) -> str:
    return f"/c/{quote(agent, safe='')}/{quote(conversation, safe='')}" if conversation else "/"


def conversation_at(address: str) -> Key | None:
    found = re.fullmatch(r"/?c/([^/]+)/([^/]+)/?", address)
    return (unquote(found[1]), unquote(found[2])) if found else None
