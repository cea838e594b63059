"""What a person must agree to before the lab touches an app. A file never runs a command by itself."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.network.hosts import is_loopback
from anchorlab.own_app.privacy import public_address
from anchorlab.scenario.app import App


class Question(NamedTuple):
    what: str  # that would happen
    option: str  # that agrees to it beforehand


def questions(app: App, *, allow_start: bool, allow_remote: bool) -> Iterator[Question]:
    if app.start and not allow_start:
        shown = "".join(each if each.isprintable() else repr(each)[1:-1] for each in app.start)
        yield Question(f"The file wants to run this command: {shown}", "--allow-start")
    if is_remote(app) and not allow_remote:
        what = f"{public_address(app.address)} is not on this machine, and the lab would send it messages"
        yield Question(what, "--allow-remote")


def is_remote(app: App) -> bool:
    return not is_loopback(urlsplit(app.address).hostname or "")


def full_address(address: str) -> str:
    """As a browser's address bar takes it. Raises `CannotTry` for what is no web address."""
    full = address.strip() if "://" in address else f"http://{address.strip()}"
    with suppress(ValueError):
        url = urlsplit(full)
        if (
            url.scheme in ("http", "https")
            and url.hostname
            and " " not in url.netloc
            and url.port != 0
            and "\\" not in url.netloc
        ):
            return full
    raise CannotTry("The app's address is not a web address", "Give one such as http://localhost:3000.")
