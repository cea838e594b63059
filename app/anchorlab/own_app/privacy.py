"""Keeping secrets out of what the lab prints and saves."""

import os
import re
from collections.abc import Iterable
from urllib.parse import urlsplit, urlunsplit

HIDDEN = "…"
_SECRET_NAME = re.compile(r"key|token|secret|passw|credential", re.IGNORECASE)
_ASSIGNED = re.compile(rf"""((?:{_SECRET_NAME.pattern})\w*["']?[=: ] ?)("[^"]*"|'[^']*'|\S+)""", re.IGNORECASE)
_ADDRESS = re.compile(r"""https?://[^\s"'<>]+""")
_OPAQUE = re.compile(r"(?=[\w-]*\d)[\w-]{20,}")
_SHORTEST_SECRET = 4


def public_path(path: str) -> str:
    """A long opaque part of a path may be a token."""
    return _OPAQUE.sub(HIDDEN, path)[:120]


def public_address(address: str) -> str:
    """Return the address without its user name, password and the values in its query and fragment."""
    try:
        url = urlsplit(address)
    except ValueError:
        return HIDDEN
    query, fragment = (re.sub(r"=[^&]*", f"={HIDDEN}", public_path(part)) for part in (url.query, url.fragment))
    return urlunsplit((url.scheme, url.netloc.rpartition("@")[2], public_path(url.path), query, fragment))


def public_command(command: str) -> str:
    return _ASSIGNED.sub(rf"\1{HIDDEN}", command)


def public_text(text: str, secrets: Iterable[str]) -> str:
    """Words of the page or the server, without the given secrets and those that the environment holds."""
    held = (value for name, value in os.environ.items() if _SECRET_NAME.search(name) and len(value) >= 8)
    for secret in sorted({*secrets, *held}, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return _ADDRESS.sub(lambda match: public_address(match[0]), text)
