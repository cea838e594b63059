"""What a person must agree to before the lab touches an app. A file never runs a command by itself."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from msgspec import Struct

from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.network.hosts import is_loopback
from anchorlab.own_app.privacy import public_address, public_command
from anchorlab.scenario.app import App


class Consent(Struct, frozen=True):
    """What was agreed to beforehand."""

    allow_start: bool = False
    allow_remote: bool = False
    local_only: bool = False  # the pages may reach no host but this machine


def questions(app: App, consent: Consent) -> Iterator[tuple[str, str]]:
    """What would happen and has not been agreed to, each with the option that agrees to it."""
    if app.start and not consent.allow_start:
        shown = "".join(each if each.isprintable() else repr(each)[1:-1] for each in app.start)
        yield f"The file wants to run this command: {shown}", "--allow-start"
    if is_remote(app) and not consent.allow_remote:
        yield (
            f"{public_address(app.address)} is not on this machine, and the lab would send it messages",
            "--allow-remote",
        )


def require_consent(app: App, consent: Consent, ask: Callable[[str], bool] = lambda what: False) -> None:
    """Check that the person allows what is about to happen.

    Raises `CannotTry` unless all was agreed to, beforehand or on being asked.
    """
    if consent.local_only and is_remote(app):
        raise CannotTry("The address is not on this machine, and --local-only lets nothing else be reached")
    for what, option in questions(app, consent):
        if not ask(what):
            raise CannotTry(public_command(what), f"Nothing was done. To agree to it, add {option}.")


def is_remote(app: App) -> bool:
    return not is_loopback(urlsplit(app.address).hostname or "")


def full_address(address: str) -> str:
    """Complete an address as a browser's address bar does. Raises `CannotTry` for what is no web address."""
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
