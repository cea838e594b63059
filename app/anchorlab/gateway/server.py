"""The gateway: the page and the wire protocol over real sockets."""

import os
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from anchorlab.gateway import guards
from anchorlab.gateway.client_registry import ClientRegistry
from anchorlab.gateway.errors import GatewayError
from anchorlab.gateway.page_routes import PageRoutes
from anchorlab.gateway.sockets import Closing, Socket, Sockets
from anchorlab.gateway.tabs import Tabs
from anchorlab.gateway.wire.codec import VERSION, WIRE_PATH
from anchorlab.gateway.wire.connections import WireConnections
from anchorlab.protocol import limits, refusals
from anchorlab.protocol.refusals import Refusal
from anchorlab.sim.session import Session
from anchorlab.sim.surface_kinds import SURFACE_KINDS
from anchorlab.viewmodel.look import Look

CONNECTIONS = 256
_FULL = Refusal("resource_exhausted", "too_many_connections", f"The lab takes at most {CONNECTIONS} connections.")
_REVOKED = Refusal("permission_denied", "wrong_token", "This link was revoked. Open the lab's new one.")


class Gateway:
    """Listens from `start` to `stop`, and on loopback alone until it is shared."""

    def __init__(self, session: Session, look: Look, workspace: Path | None = None) -> None:
        self._session, self._registry = session, ClientRegistry(workspace)
        self.port = 0
        self.shared_at = ""
        self.on_connections: Callable[[], None] = lambda: None
        self.sockets = Sockets()
        self.tabs = Tabs(session, look, self._registry)
        self.wire_connections = WireConnections(session)
        self._shared_site: web.TCPSite | None = None
        self._page_routes = PageRoutes(self.tabs, self._registry.lab_id)
        application = web.Application(middlewares=[self._guard], client_max_size=limits.PICTURE_BYTES + 1)
        application.add_routes(
            [
                *self._page_routes.routes(),
                web.get(f"/v{VERSION}/page", self._tab),
                web.get(WIRE_PATH, self._program),
                web.get(r"/v{version:\d+}/{socket}", self._other_version),
            ]
        )
        application.on_response_prepare.append(self._add_headers)
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)  # a log would hold the token

    @property
    def link(self) -> str:
        token = self._registry.shared_token if self.shared_at else self._registry.local_token
        return f"http://{self.shared_at or guards.LOOPBACK}:{self.port}/?token={token}"

    async def start(self, port: int | None = None) -> None:
        """Listen. With no port it takes the last one if that is free, so that open pages find the lab again."""
        self.tabs.resume()
        await self._runner.setup()
        try:
            await self._listen(guards.LOOPBACK, self._registry.port if port is None else port)
        except GatewayError:
            if port is not None:
                raise
            await self._listen(guards.LOOPBACK, 0)
        self.port = self._registry.port = self._runner.addresses[0][1]

    async def share(self, address: str) -> None:
        """Listen on one more of this machine's addresses. With "", stop sharing and revoke the shared link."""
        if self._shared_site is not None:
            if not address:
                self._registry.renew_shared_token()
                self._drop_revoked()
            site, self._shared_site, before, self.shared_at = self._shared_site, None, self.shared_at, ""
            for socket in [socket for socket in self.sockets.open if socket.local_address == before]:
                socket.close(Closing.GOING_AWAY)
            await site.stop()
        if address:
            self._shared_site = await self._listen(address, self.port)
            self.shared_at = address

    def revoke_link(self) -> None:
        self._registry.renew_local_token()
        self._registry.renew_shared_token()
        self._drop_revoked()

    def _drop_revoked(self) -> None:
        for socket in self.sockets.open:
            if socket.token not in (self._registry.local_token, self._registry.shared_token):
                socket.close(Closing.GOING_AWAY, _REVOKED)

    def set_session(self, session: Session) -> None:
        self._session = session
        self.tabs.set_session(session)
        self.wire_connections.set_session(session)

    async def stop(self) -> None:
        for site in self._runner.sites:
            await site.stop()
        await self.sockets.close_all()
        await self._runner.cleanup()
        self.tabs.close()
        self.wire_connections.close()
        self._registry.close()

    async def _listen(self, address: str, port: int) -> web.TCPSite:
        site = web.TCPSite(self._runner, address, port, backlog=CONNECTIONS)
        try:
            await site.start()
        except OSError as error:
            await site.stop()
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise GatewayError(f"Cannot listen on {address}:{port}: {cause}.") from error
        return site

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        tokens = [self._registry.shared_token]
        if request.get_extra_info("sockname", ("",))[0] == guards.LOOPBACK:
            tokens.append(self._registry.local_token)
        try:
            guards.check(request, tokens, {guards.LOOPBACK, "localhost", self.shared_at or guards.LOOPBACK})
        except web.HTTPException as refusal:
            if "text/html" in request.headers.get(hdrs.ACCEPT, ""):
                return self._page_routes.dead_link_page(refusal.status)
            raise
        return await handler(request)

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(guards.HEADERS)

    async def _other_version(self, request: web.Request) -> web.Response:
        raise guards.refuse(
            web.HTTPNotFound, "not_found", "version", f"This lab speaks version {VERSION}, at {WIRE_PATH}."
        )

    async def _tab(self, request: web.Request) -> web.StreamResponse:
        keys, zone = _keys(request), request.query.get("zone", "0")
        if not re.fullmatch(r"-?\d{1,3}", zone, re.ASCII):
            raise guards.refuse(web.HTTPBadRequest, "invalid_argument", "zone", "`zone` is in minutes east of UTC.")
        return await self._connect(
            request, lambda socket: self.tabs.serve(keys, "own" in request.query, int(zone), socket)
        )

    async def _program(self, request: web.Request) -> web.StreamResponse:
        kind = request.query.get("kind", "web")
        if kind not in SURFACE_KINDS:
            raise guards.refuse(web.HTTPBadRequest, "invalid_argument", "kind", "`kind` is desktop, avatar or web.")
        key = _keys(request)[0]

        async def serve(socket: Socket) -> None:
            name = self._registry.surface_of(key, kind, "app", self._session.world.workspace)
            await self.wire_connections.serve(name, socket, request.query.get("features", "").split(","))

        return await self._connect(request, serve)

    async def _connect(self, request: web.Request, serve: Callable[[Socket], Awaitable[None]]) -> web.StreamResponse:
        socket = await self.sockets.accept(request)
        try:
            # Refusals come over the socket, because a browser does not tell a page why a handshake failed.
            if len(self.sockets.open) > CONNECTIONS:
                socket.close(Closing.TRY_LATER, _FULL)
            else:
                self.on_connections()
                await serve(socket)
        except GatewayError:
            socket.close(Closing.TRY_LATER, refusals.STORAGE)
        finally:
            await self.sockets.release(socket)
            self.on_connections()
        return socket.response


def _keys(request: web.Request) -> list[str]:
    keys = request.query.getall("key", [""])
    if not all(re.fullmatch(r"[\w-]{16,128}", key, re.ASCII) for key in keys):
        message = "`key` is your own secret: 16 to 128 letters, digits, dashes or underscores."
        raise guards.refuse(web.HTTPBadRequest, "invalid_argument", "key", message)
    return keys
