"""The browser tabs: which surface each is, what becomes of one that goes away, and when they are drawn."""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta

import msgspec

from anchorlab.gateway.client_names import ClientNames
from anchorlab.gateway.client_registry import ClientRegistry
from anchorlab.gateway.sockets import Socket, framed
from anchorlab.gateway.tab import Tab
from anchorlab.gateway.wire import codec
from anchorlab.sim.actions import LoadPicture, Quit
from anchorlab.sim.session import Session
from anchorlab.surface.store import SurfaceStore
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.page import gestures
from anchorlab.viewmodel.page.uploads import Uploads

FRAME_S = 0.016
SLEEP_AFTER_S = 2.0  # a reload is back before this; a locked phone is not
QUIT_AFTER_S = 300.0
ABSENT_TABS = 16


class _Ping(msgspec.Struct, tag="ping"):
    """A page's check that its socket is alive. It cannot see a WebSocket's own pings."""


class _Visibility(msgspec.Struct, tag="visibility"):
    hidden: bool


class _Relaunch(msgspec.Struct, tag="relaunch"):
    """A page's request to launch its surface again. It is no gesture, since those wait for a running surface."""


_FROM_PAGE = msgspec.json.Decoder(_Ping | _Visibility | _Relaunch | gestures.Load | gestures.AnyGesture)
_PONG = framed({"type": "pong"})


class Tabs:
    def __init__(self, session: Session, look: Look, registry: ClientRegistry) -> None:
        self.look, self.uploads = look, Uploads()
        self._session, self._registry = session, registry
        self._tabs: dict[str, Tab] = {}
        self._loop = asyncio.get_running_loop()
        self._frame: asyncio.TimerHandle | None = None
        self._frame_s = self._frame_due_s = 0.0
        self._unsubscribe = session.subscribe(self._request_frame)

    def resume(self) -> None:
        """Finish what the lab had taken from tabs when it was killed, since those tabs may never come back."""
        workspace = self._session.world.workspace
        self._registry.drop_unfulfilled_receipt(lambda name: SurfaceStore(workspace, name).last_number)
        for name in ClientNames(workspace):
            if SurfaceStore(workspace, name).outbox:
                tab = self._tab(name)
                tab.launch()
                self._miss(tab)

    def set_session(self, session: Session) -> None:
        self._unsubscribe()
        self._session, self._unsubscribe = session, session.subscribe(self._request_frame)
        session.windowless.update(self._tabs)
        for tab in self._tabs.values():
            tab.session = session
        self._request_frame()

    def set_look(self, look: Look) -> None:
        self.look = look
        for tab in self._tabs.values():
            tab.set_look(self._look_in(tab.zone_minutes))
        self._request_frame()

    def close(self) -> None:
        self._unsubscribe()
        for tab in list(self._tabs.values()):
            self._quit(tab)
        if self._frame:
            self._frame.cancel()

    def picture(self, name: str) -> bytes | None:
        """The bytes of a picture that has reached any tab's surface."""
        clients = filter(None, (tab.client for tab in self._tabs.values()))
        return next(filter(None, (client.pictures.get(name) for client in clients)), None)

    async def serve(self, keys: list[str], owns_first: bool, zone_minutes: int, socket: Socket) -> None:
        """A page offers the keys of its browser's earlier tabs and then a new one, and gets the first that is free.

        So a tab that is opened again is the surface that it was, and a copy of a tab that is open is a new one.
        """
        in_use = {tab.key for tab in self._tabs.values() if tab.socket}
        key = keys[0] if owns_first else next((key for key in keys if key not in in_use), keys[-1])
        tab = self._tab(self._registry.surface_of(key, "web", "tab", self._session.world.workspace))
        tab.key, tab.zone_minutes = key, zone_minutes
        try:
            tab.set_look(self._look_in(zone_minutes))
            tab.arrive(socket)
            socket.send(framed({"type": "welcome", "key": key}))
            async for data in socket.messages():
                self._take(tab, socket, data)
        finally:
            if tab.socket is socket:
                self._miss(tab)

    def _tab(self, name: str) -> Tab:
        known = self._tabs.pop(name, None)  # and put back last, so that they stay in order of arrival
        tab = self._tabs[name] = known or Tab(name, self._session, self.look, self._registry, self.uploads)
        return tab

    def _look_in(self, zone_minutes: int) -> Look:
        """Return a tab's look: the product's voice, in the device's own time zone.

        Virtual time is in this machine's.
        """
        shift = timedelta(minutes=zone_minutes) - (datetime.now().astimezone().utcoffset() or timedelta())
        return replace(self.look, audience=True, time_shift_ms=shift // timedelta(milliseconds=1))

    def _take(self, tab: Tab, socket: Socket, data: bytes) -> None:
        try:
            message = codec.decode(_FROM_PAGE, data)
        except codec.BadFrame as bad:
            socket.send(framed(bad.answer))
            return
        match message:
            case _Ping():
                socket.send(_PONG)
                return
            case _Visibility():
                tab.set_seen(not message.hidden)
            case _Relaunch():
                tab.launch()
            case gestures.Load():
                tab.act(LoadPicture(tab.name, message.picture))
            case _:
                tab.take(message)
        self._request_frame()

    def _miss(self, tab: Tab) -> None:
        tab.depart()
        tab.absence = self._loop.call_later(SLEEP_AFTER_S, self._sleep, tab)
        idle = [other for other in self._tabs.values() if other.socket is None and not other.is_sending]
        for oldest in idle[:-ABSENT_TABS]:
            self._quit(oldest)

    def _sleep(self, tab: Tab) -> None:
        if tab.is_sending:  # a closed tab's last message must still arrive
            tab.absence = self._loop.call_later(SLEEP_AFTER_S, self._sleep, tab)
        else:
            tab.absence = self._loop.call_later(QUIT_AFTER_S, self._quit, tab)
            tab.sleep()

    def _quit(self, tab: Tab) -> None:
        """Close a tab's surface. Its drafts stay in the workspace, for when it comes back."""
        if tab.absence:
            tab.absence.cancel()
        tab.socket = None
        del self._tabs[tab.name]
        tab.act(Quit(tab.name))

    def _request_frame(self, after_s: float = 0) -> None:
        if not self._tabs:
            return
        due_s = max(self._loop.time() + after_s, self._frame_s + FRAME_S)
        if self._frame is None or self._frame_due_s > due_s:
            if self._frame:
                self._frame.cancel()
            self._frame, self._frame_due_s = self._loop.call_at(due_s, self._draw), due_s

    def _draw(self) -> None:
        session = self._session
        session.catch_up()
        self._frame, self._frame_s = None, self._loop.time()
        present = [tab for tab in self._tabs.values() if tab.socket]
        for tab in present:
            tab.draw()
        changes_ms = [at_ms for tab in present if tab.client and (at_ms := tab.presenter.next_change_ms) is not None]
        if changes_ms and session.clock_runs:
            self._request_frame((min(changes_ms) - session.world.clock.now_ms) / 1000 / session.speed)
