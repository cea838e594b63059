"""What a browser fetches over HTTP: the page, its files and pictures, and the notice that a link does not work."""

import asyncio
from html import escape
from string import Template

from aiohttp import hdrs, web

from anchorlab.gateway import guards
from anchorlab.gateway.tabs import Tabs
from anchorlab.pictures import BadPicture, picture_from
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.page.files import INDEX, MEDIA_TYPES, assets, media_type_of
from anchorlab.viewmodel.page.words import connecting_text, dead_link_notice
from anchorlab.viewmodel.surface_labels import refusal_text
from anchorlab.viewmodel.theme import icon_svg


class PageRoutes:
    def __init__(self, tabs: Tabs, lab_id: str) -> None:
        self._tabs, self._lab_id = tabs, lab_id

    def routes(self) -> list[web.RouteDef]:
        # The token is in the files' path: a cookie would also go to every other port of this host.
        return [
            web.get("/", self._page),
            web.get(r"/c/{conversation:[\s\S]*}", self._page),
            web.post("/files/{token}/pictures", self._upload),
            web.get("/files/{token}/pictures/{id}", self._picture),
            web.get("/files/{token}/{name:.+}", self._file),
        ]

    def dead_link_page(self, status: int) -> web.Response:
        """Tells a person, and not a program, that the link does not let them in."""
        look = self._tabs.look
        notice = dead_link_notice(look)
        page = Template(INDEX.with_name("dead_link.html").read_text("utf-8")).substitute(
            locale=look.locale,
            colours=look.css_variables(),
            icon=icon_svg(notice.icon),
            title=escape(notice.title),
            body=escape(notice.body),
            # With no token the bundled fonts cannot be fetched, and the device may have none for this language.
            english="" if look.locale == "en" else escape(dead_link_notice(Look()).title),
        )
        return web.Response(status=status, text=page, content_type="text/html")

    async def _page(self, request: web.Request) -> web.Response:
        look = self._tabs.look
        root = (
            f'<html lang="{look.locale}" data-theme="{look.theme}" data-connecting="{escape(connecting_text(look))}">'
        )
        base = f'<base href="/files/{guards.token_of(request)}/" data-lab="{self._lab_id}">'
        page = INDEX.read_text("utf-8").replace('<html lang="en">', root).replace('<base href="/">', base)
        return web.Response(text=page, content_type="text/html", headers={hdrs.CACHE_CONTROL: "no-store"})

    async def _file(self, request: web.Request) -> web.StreamResponse:
        path = assets().get(request.match_info["name"])
        if path is None:
            raise web.HTTPNotFound
        headers = {hdrs.CONTENT_TYPE: MEDIA_TYPES[path.suffix], hdrs.CACHE_CONTROL: "private, no-cache"}
        return web.FileResponse(path, headers=headers)

    async def _picture(self, request: web.Request) -> web.Response:
        data = self._tabs.picture(request.match_info["id"])
        if data is None:
            raise web.HTTPNotFound
        # Never stored, so that a deleted conversation leaves no picture in the browser's cache.
        return web.Response(body=data, content_type=media_type_of(data), headers={hdrs.CACHE_CONTROL: "no-store"})

    async def _upload(self, request: web.Request) -> web.Response:
        try:
            file = await asyncio.to_thread(picture_from, await request.read())
        except BadPicture as bad:
            return web.json_response({"refusal": refusal_text(bad.refusal, self._tabs.look)})
        return web.json_response({"name": self._tabs.uploads.add(file)})
