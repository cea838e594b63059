"""Browser tabs. Each is an ordinary surface of the world, whose window is at the far end of a socket."""

import asyncio
from collections import deque
from contextlib import suppress

import msgspec

from anchorlab.gateway.client_registry import ClientRegistry
from anchorlab.gateway.errors import GatewayError
from anchorlab.gateway.sockets import Closing, Socket, framed
from anchorlab.gateway.wire import codec
from anchorlab.protocol import refusals
from anchorlab.protocol.values import turn_id_of
from anchorlab.sim.actions import Action, CannotApply, Freeze, Launch, Quit, Thaw
from anchorlab.sim.session import Session
from anchorlab.surface.client import SurfaceClient
from anchorlab.viewmodel.chat.presenter import SurfacePresenter
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.page import gestures
from anchorlab.viewmodel.page.patches import Patch, Patcher, plain
from anchorlab.viewmodel.surface_labels import crashed_notice
from anchorlab.viewmodel.view import SurfaceView

FRAME_S = 0.016
SLEEP_AFTER_S = 2.0  # a reload is back before this; a locked phone is not
QUIT_AFTER_S = 300.0
ABSENT_TABS = 16
HELD_GESTURES = 32


class _Ping(msgspec.Struct, tag="ping"):
    """A page cannot see a WebSocket's own pings, so it asks."""


class _Relaunch(msgspec.Struct, tag="relaunch"):
    """Not a gesture: those wait for a running surface."""


_FROM_PAGE = msgspec.json.Decoder(_Ping | _Relaunch | gestures.AnyGesture)
_PONG = framed({"type": "pong"})


class Tab:
    def __init__(self, name: str, session: Session, look: Look, registry: ClientRegistry) -> None:
        self.name, self.session = name, session
        self.socket: Socket | None = None
        self.absence: asyncio.TimerHandle | None = None
        self._registry = registry
        self._confirmed: int | None = None
        self._held: deque[gestures.AnyGesture] = deque()  # while the surface is crashed or frozen
        self._put_to_sleep = False
        self.wear(look)

    def wear(self, look: Look) -> None:
        self._look, self.presenter, self._patcher = look, SurfacePresenter(self.name, look), Patcher(look)
        self._told: Patch = {}

    @property
    def client(self) -> SurfaceClient | None:
        surface = self.session.world.surfaces.get(self.name)
        return surface.client if surface else None

    def act(self, action: Action) -> None:
        with suppress(CannotApply):  # the world may have moved on while a gesture was on its way
            self.session.act(action)

    def arrive(self, socket: Socket) -> None:
        if self.socket:
            self.socket.close(Closing.REPLACED)
        if self.absence:
            self.absence.cancel()
        self.socket, self.absence = socket, None
        self._held.clear()  # the page sends them again
        self.wear(self._look)
        self.launch()
        if self._put_to_sleep:
            self._put_to_sleep = False
            self.act(Thaw(self.name))

    def launch(self) -> None:
        self.session.windowless.add(self.name)
        if self.client is None:
            self.act(Launch(self.name))

    def sleep(self) -> None:
        if self.client and not self.session.world.surfaces[self.name].frozen:
            self._put_to_sleep = True
            self.act(Freeze(self.name))

    def take(self, gesture: gestures.AnyGesture) -> None:
        assert self.socket is not None
        if len(self._held) == HELD_GESTURES:
            self.socket.close(Closing.TRY_LATER)
        else:
            self._held.append(gesture)
            self._apply_held()

    def _apply_held(self) -> None:
        while self._held and (client := self.client) and not self.session.world.surfaces[self.name].frozen:
            gesture = self._held.popleft()
            if gesture.number <= self._last_confirmed(client):
                continue
            if not isinstance(gesture, gestures.Type):
                try:
                    self._registry.expect(self.name, gesture.number, client.store.last_number + 1)
                except GatewayError:
                    self._held.clear()
                    assert self.socket is not None
                    self.socket.close(Closing.TRY_LATER, refusals.STORAGE)
                    return
            self._confirmed = gesture.number
            # A Stop that waited out a dead socket must not hit a later turn.
            if isinstance(gesture, gestures.Press) and gesture.control == "stop" and gesture.turn != _turn(client):
                continue
            for action in gestures.actions_of(gesture, self._view(client)):
                self.act(action)

    def _view(self, client: SurfaceClient) -> SurfaceView:
        """With no word of what else runs, it offers no "Continue on": a tab acts only as itself."""
        world = self.session.world
        return self.presenter.view(client, world.clock.now_ms, world.surfaces[self.name].frozen, None, world.profiles)

    def _last_confirmed(self, client: SurfaceClient) -> int:
        if self._confirmed is None:
            self._confirmed = self._registry.confirmed(self.name, client.store.last_number)
        return self._confirmed

    def draw(self) -> None:
        if self.socket is None:
            return
        if self.name not in self.session.world.surfaces and not self.session.paused:
            self.launch()  # the lab began another run
        self._apply_held()
        if client := self.client:
            patch = self._patcher.patch(self._view(client))
            state = {"confirmed": self._last_confirmed(client), "turn": _turn(client), "down": None}
        else:
            notice, relaunch = crashed_notice(self.name, self._look)
            patch, state = {}, {"down": {"notice": plain(notice), "relaunch": plain(relaunch)}}
        patch |= {name: value for name, value in state.items() if name not in self._told or self._told[name] != value}
        self._told |= state
        if patch and (client or "confirmed" in self._told):
            self.socket.send(framed(patch))


def _turn(client: SurfaceClient) -> str:
    return turn_id_of(*target) if (target := client.stop_target) else ""


class Tabs:
    def __init__(self, session: Session, look: Look, registry: ClientRegistry) -> None:
        self._session, self._look, self._registry = session, look, registry
        self._tabs: dict[str, Tab] = {}
        self._loop = asyncio.get_running_loop()
        self._frame: asyncio.TimerHandle | None = None
        self._frame_s = self._frame_due_s = 0.0
        self._unsubscribe = session.subscribe(self._request_frame)

    def set_session(self, session: Session) -> None:
        self._unsubscribe()
        self._session, self._unsubscribe = session, session.subscribe(self._request_frame)
        session.windowless.update(self._tabs)
        for tab in self._tabs.values():
            tab.session = session
        self._request_frame()

    def set_look(self, look: Look) -> None:
        self._look = look
        for tab in self._tabs.values():
            tab.wear(look)
        self._request_frame()

    def close(self) -> None:
        self._unsubscribe()
        for tab in list(self._tabs.values()):
            self._quit(tab)
        if self._frame:
            self._frame.cancel()

    async def serve(self, name: str, socket: Socket) -> None:
        known = self._tabs.pop(name, None)  # and put back last, so that they stay in order of arrival
        tab = self._tabs[name] = known or Tab(name, self._session, self._look, self._registry)
        try:
            tab.arrive(socket)
            tab.draw()
            async for data in socket.messages():
                self._take(tab, socket, data)
        finally:
            if tab.socket is socket:
                self._miss(tab)

    def _take(self, tab: Tab, socket: Socket, data: bytes) -> None:
        try:
            message = codec.decode(_FROM_PAGE, data)
        except codec.BadFrame as bad:
            socket.send(framed(bad.answer))
            return
        if isinstance(message, _Ping):
            socket.send(_PONG)
        elif isinstance(message, _Relaunch):
            tab.launch()
        else:
            tab.take(message)
            self._request_frame()

    def _miss(self, tab: Tab) -> None:
        tab.socket, tab.absence = None, self._loop.call_later(SLEEP_AFTER_S, self._sleep, tab)
        for oldest in [other for other in self._tabs.values() if other.socket is None][:-ABSENT_TABS]:
            self._quit(oldest)

    def _sleep(self, tab: Tab) -> None:
        tab.absence = self._loop.call_later(QUIT_AFTER_S, self._quit, tab)
        tab.sleep()

    def _quit(self, tab: Tab) -> None:
        """Its draft and outbox stay in the workspace, for when it comes back."""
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
        if changes_ms and not session.paused:
            self._request_frame((min(changes_ms) - session.world.clock.now_ms) / 1000 / session.speed)
