"""`anchorlab serve`."""

from pathlib import Path
from typing import Annotated

import typer

from anchorlab.cli.connecting import Locale, Theme, failing_plainly, until_signalled
from anchorlab.cli.model_options import KeyVariable, ModelName, ModelUrl, Timeout, model_settings


def command(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="0 takes any free one.", show_default="the last one used")
    ] = None,
    workspace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The saved conversations.", show_default="the lab's own")
    ] = None,
    share: Annotated[bool, typer.Option("--share", help="Listen on your network too, and print a QR code.")] = False,
    address: Annotated[
        str | None, typer.Option(metavar="IP", help="Which of this machine's IPv4 addresses --share uses.")
    ] = None,
    theme: Theme = "dark",
    locale: Locale = "en",
    model_url: ModelUrl = None,
    model: ModelName = None,
    model_key_env: KeyVariable = None,
    model_timeout: Timeout = None,
) -> None:
    """Serve the web page and the wire protocol with no windows, and print the link."""
    import asyncio

    import segno

    from anchorlab.gateway.headless import serve
    from anchorlab.viewmodel.look import Look
    from anchorlab.workspace.files import default_path

    settings = model_settings(model_url, model, model_key_env, model_timeout)
    shared_at = _shared_address(share, address)

    def announce(link: str) -> None:
        typer.echo(link)
        if shared_at:
            segno.make_qr(link).terminal(out=typer.get_text_stream("stderr"), compact=True)
            typer.echo("Whoever has this link can read and write your conversations. Nothing is encrypted.", err=True)
        typer.echo("Serving. Ctrl+C stops it.", err=True)

    serving = serve(workspace or default_path(), Look(theme, locale), port, shared_at, settings, announce)
    with failing_plainly():
        asyncio.run(until_signalled(serving))


def _shared_address(share: bool, address: str | None) -> str:
    from ipaddress import IPv4Address

    from anchorlab.gateway.guards import shareable_addresses

    if address is None:
        found = shareable_addresses() if share else [""]
        if not found:
            raise typer.BadParameter("This machine is on no private network. Name an address with --address.")
        return found[0]
    if not share:
        raise typer.BadParameter("--address needs --share.")
    try:
        if not IPv4Address(address).is_unspecified:
            return address
    except ValueError:
        pass
    raise typer.BadParameter("--address takes one of this machine's IPv4 addresses, such as 192.168.1.20.")
