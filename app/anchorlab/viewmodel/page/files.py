"""The page's files and addresses."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote

from anchorlab.protocol.values import Key
from anchorlab.viewmodel.theme import RESOURCES

INDEX = RESOURCES / "web" / "index.html"
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".otf": "font/otf",
    ".ttf": "font/ttf",
}


@cache
def assets() -> dict[str, Path]:
    """All that the page may load, by its path from the page's base. A request never names a file on disk."""
    found = (path for folder in ("web", "fonts") for path in (RESOURCES / folder).iterdir())
    return {f"{path.parent.name}/{path.name}": path for path in found if path.suffix in MEDIA_TYPES}


def media_type_of(picture: bytes) -> str:
    """Return a stored picture's media type, which is PNG or JPEG."""
    return "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"


def address_of(agent: str, conversation: str) -> str:
    """Return a conversation's path. The page makes the same addresses, in `addresses.js`."""
    return f"/c/{_segment(agent)}/{_segment(conversation)}" if conversation else "/"


def conversation_at(address: str) -> Key | None:
    found = re.fullmatch(r"/?c/([^/]*)/([^/]*)/?", address)
    return (_name(found[1]), _name(found[2])) if found else None


def _segment(name: str) -> str:
    """Escape a name for a path.

    A browser takes `.` and `..` for folders however they are escaped, so they get a mark in front.
    """
    return f"={name}" if name in (".", "..") else quote(name, safe="")


def _name(segment: str) -> str:
    return segment[1:] if segment in ("=.", "=..") else unquote(segment)
