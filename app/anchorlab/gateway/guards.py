"""Checks each request: it needs the link's token, one of our own host names, and one of our own pages as origin."""

from collections.abc import Collection
from hmac import compare_digest
from ipaddress import IPv4Address
from socket import AF_INET

import msgspec
import psutil
from aiohttp import hdrs, web

from anchorlab.protocol.frames import Error
from anchorlab.protocol.refusals import ErrorCode, Refusal

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page states the rest, which a <meta> cannot do for this
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def refuse(status: type[web.HTTPException], code: ErrorCode, reason: str, message: str) -> web.HTTPException:
    body = msgspec.json.encode(Error("", Refusal(code, reason, message))).decode()
    return status(text=body, content_type="application/json")


def token_of(request: web.Request) -> str:
    return request.match_info.get("token") or request.query.get("token", "")


def check(request: web.Request, tokens: Collection[str], hosts: Collection[str]) -> None:
    # A name that is not ours means that some site has pointed its own name at this machine.
    host = request.headers.get(hdrs.HOST, "").lower()
    name, _colon, port = host.partition(":")
    if name not in hosts or (port and not port.isdecimal()):
        raise refuse(web.HTTPForbidden, "permission_denied", "host", "The lab does not answer to that host name.")
    if request.headers.get(hdrs.ORIGIN, f"http://{host}").lower() != f"http://{host}":
        raise refuse(web.HTTPForbidden, "permission_denied", "origin", "Another site's page may not use the lab.")
    offered = token_of(request)
    if not offered:
        raise refuse(web.HTTPUnauthorized, "permission_denied", "no_token", "Open the whole link, with its token.")
    if not any(compare_digest(offered.encode(errors="replace"), token.encode()) for token in tokens):
        raise refuse(web.HTTPForbidden, "permission_denied", "wrong_token", "That link is not this lab's.")


def shareable_addresses() -> list[str]:
    """This machine's addresses on private networks, those of home and office networks first."""
    is_up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = (
        IPv4Address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in is_up and address.family == AF_INET
    )
    private = (ip for ip in found if not (ip.is_global or ip.is_loopback or ip.is_link_local))
    return [str(ip) for ip in sorted(private, key=lambda ip: (ip.packed[0] != 192, ip))]
