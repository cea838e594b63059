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
from anchorlab.gateway.sockets import Closing, Socket, Sockets
from anchorlab.gateway.tabs import Tabs
from anchorlab.gateway.wire.codec import VERSION, WIRE_PATH
from anchorlab.gateway.wire.connections import WireConnections
from anchorlab.protocol import refusals
from anchorlab.protocol.refusals import Refusal
from anchorlab.sim.session import Session
from anchorlab.sim.surface_kinds import SURFACE_KINDS, kind_names
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.page.files import INDEX, MEDIA_TYPES, assets

CONNECTIONS = 256
_FULL = Refusal("resource_exhausted", "too_many_connections", f"The lab takes at most {CONNECTIONS} connections.")
_REVOKED = Refusal("permission_denied", "wrong_token", "This link was revoked. Open the lab's new one.")


class Gateway:
    """Listens from `start` to `stop`, and on loopback alone until it is shared."""

    def __init__(self, session: Session, look: Look, workspace: Path | None = None) -> None:
        self._registry = ClientRegistry(workspace)
        self.port = 0
        self.shared_at = ""
        self.on_connections: Callable[[], None] = lambda: None
        self.sockets = Sockets()
        self.tabs = Tabs(session, look, self._registry)
        self.wire_connections = WireConnections(session)
        self._shared_site: web.TCPSite | None = None
        application = web.Application(middlewares=[self._guard])
        application.add_routes(
            [
                web.get("/", self._page),
                web.get("/c/{conversation:.*}", self._page),
                web.get("/files/{token}/{name:.+}", self._file),
                web.get(f"/v{VERSION}/page", self._tab),
                web.get(WIRE_PATH, self._program),
                web.get(r"/v{version:\d+}/{socket}", self._other_version),
            ]
        )
        application.on_response_prepare.append(self._add_headers)
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)  # a log would hold the token

    @property
    def link(self) -> str:
        return f"http://{self.shared_at or guards.LOOPBACK}:{self.port}/?token={self._registry.token}"

    async def start(self, port: int | None = None) -> None:
        """With no port, the last one if that is free, so that open pages find the lab again."""
        await self._runner.setup()
        try:
            await self._listen(guards.LOOPBACK, self._registry.port if port is None else port)
        except GatewayError:
            if port is not None:
                raise
            await self._listen(guards.LOOPBACK, 0)
        self.port = self._registry.port = self._runner.addresses[0][1]

    async def share(self, address: str) -> None:
        """Listen on one more of this machine's addresses, or with "" on loopback alone again."""
        if self._shared_site is not None:
            site, self._shared_site, before, self.shared_at = self._shared_site, None, self.shared_at, ""
            for socket in [socket for socket in self.sockets.open if socket.local_address == before]:
                socket.close(Closing.GOING_AWAY)
            await site.stop()
        if address:
            self._shared_site = await self._listen(address, self.port)
            self.shared_at = address

    def revoke_link(self) -> None:
        self._registry.renew_token()
        for socket in self.sockets.open:
            socket.close(Closing.GOING_AWAY, _REVOKED)

    def set_session(self, session: Session) -> None:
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
        guards.check(request, self._registry.token, {guards.LOOPBACK, "localhost", self.shared_at or guards.LOOPBACK})
        return await handler(request)

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(guards.HEADERS)

    async def _page(self, request: web.Request) -> web.Response:
        # The token is in the files' path: a cookie would also go to every other port of this host.
        page = INDEX.read_text("utf-8").replace('<base href="/">', f'<base href="/files/{self._registry.token}/">')
        return web.Response(text=page, content_type="text/html", headers={hdrs.CACHE_CONTROL: "no-store"})

    async def _file(self, request: web.Request) -> web.StreamResponse:
        path = assets().get(request.match_info["name"])
        if path is None:
            raise web.HTTPNotFound
        headers = {hdrs.CONTENT_TYPE: MEDIA_TYPES[path.suffix], hdrs.CACHE_CONTROL: "private, no-cache"}
        return web.FileResponse(path, headers=headers)

    async def _other_version(self, request: web.Request) -> web.Response:
        raise guards.refuse(
            web.HTTPNotFound, "not_found", "version", f"This lab speaks version {VERSION}, at {WIRE_PATH}."
        )

    async def _tab(self, request: web.Request) -> web.StreamResponse:
        return await self._connect(request, "web", "tab", self.tabs.serve)

    async def _program(self, request: web.Request) -> web.StreamResponse:
        kind = request.query.get("kind", "web")
        if kind not in SURFACE_KINDS:
            raise guards.refuse(web.HTTPBadRequest, "invalid_argument", "kind", f"`kind` is {kind_names()}.")
        return await self._connect(request, kind, "app", self.wire_connections.serve)

    async def _connect(
        self, request: web.Request, kind: str, family: str, serve: Callable[[str, Socket], Awaitable[None]]
    ) -> web.StreamResponse:
        key = request.query.get("key", "")
        if not re.fullmatch(r"[\w-]{16,128}", key, re.ASCII):
            message = "`key` is your own secret: 16 to 128 letters, digits, dashes or underscores."
            raise guards.refuse(web.HTTPBadRequest, "invalid_argument", "key", message)
        socket = await self.sockets.accept(request)
        try:
            # Refusals come over the socket, because a browser does not tell a page why a handshake failed.
            if len(self.sockets.open) > CONNECTIONS:
                socket.close(Closing.TRY_LATER, _FULL)
            else:
                self.on_connections()
                await serve(self._registry.surface_of(key, kind, family), socket)
        except GatewayError:
            socket.close(Closing.TRY_LATER, refusals.STORAGE)
        finally:
            await self.sockets.release(socket)
            self.on_connections()
        return socket.response
