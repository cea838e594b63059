"""`anchorlab serve`: runs the gateway with no windows."""

import sys
from pathlib import Path
from typing import Any

import click

from anchorlab.cli.connecting import failing_plainly, until_signalled
from anchorlab.cli.options import LOCALE, THEME, model_options, model_settings


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any free one.", show_default="the last one used"
)
@click.option("--workspace", type=Path, metavar="FILE", help="The saved conversations.", show_default="the lab's own")
@click.option("--share", is_flag=True, help="Listen on your network too, and print a QR code.")
@click.option("--address", metavar="IP", help="Which of this machine's IPv4 addresses --share uses.")
@click.option("--theme", type=THEME, default="dark", help="The colours.")
@click.option("--locale", type=LOCALE, default="en", help="The language.")
@model_options
def command(
    port: int | None, workspace: Path | None, share: bool, address: str | None, theme: str, locale: str, **model: Any
) -> None:
    """Serve the web page and the wire protocol with no windows, and print the link."""
    import asyncio

    import segno

    from anchorlab.gateway.headless import serve
    from anchorlab.viewmodel.look import Look
    from anchorlab.workspace.files import default_path

    settings = model_settings(**model)
    shared_at = _shared_address(share, address)

    def announce(link: str) -> None:
        click.echo(link)
        if shared_at:
            segno.make_qr(link).terminal(out=sys.stderr, compact=True)
            click.echo("Whoever has this link can read and write your conversations. Nothing is encrypted.", err=True)
        click.echo("Serving. Ctrl+C stops it.", err=True)

    serving = serve(workspace or default_path(), Look(theme, locale), port, shared_at, settings, announce)
    with failing_plainly():
        asyncio.run(until_signalled(serving))


def _shared_address(share: bool, address: str | None) -> str:
    from ipaddress import IPv4Address

    from anchorlab.gateway.guards import shareable_addresses

    if address is None:
        found = shareable_addresses() if share else [""]
        if not found:
            raise click.BadParameter("This machine is on no private network. Name an address with --address.")
        return found[0]
    if not share:
        raise click.BadParameter("--address needs --share.")
    try:
        if not IPv4Address(address).is_unspecified:
            return address
    except ValueError:
        pass
    raise click.BadParameter("--address takes one of this machine's IPv4 addresses, such as 192.168.1.20.")
