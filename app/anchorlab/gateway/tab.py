"""One browser tab: an ordinary surface of the world, whose window is at the far end of a socket."""

import asyncio
from collections import deque
from contextlib import suppress

from msgspec.structs import replace

from anchorlab.gateway.client_registry import ClientRegistry
from anchorlab.gateway.errors import GatewayError
from anchorlab.gateway.sockets import Closing, Socket, framed
from anchorlab.protocol import refusals
from anchorlab.protocol.values import turn_id_of
from anchorlab.sim import actions
from anchorlab.sim.session import Session
from anchorlab.surface.client import SurfaceClient
from anchorlab.viewmodel.chat.presenter import SurfacePresenter
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.page import gestures
from anchorlab.viewmodel.page.files import address_of, conversation_at
from anchorlab.viewmodel.page.patches import Patch, Patcher, plain
from anchorlab.viewmodel.page.uploads import Uploads
from anchorlab.viewmodel.surface_labels import crashed_notice
from anchorlab.viewmodel.view import SurfaceView

HELD_GESTURES = 256  # the page has fewer than this unconfirmed at a time


class Tab:
    def __init__(self, name: str, session: Session, look: Look, registry: ClientRegistry, uploads: Uploads) -> None:
        self.name, self.session = name, session
        self.key = ""
        self.zone_minutes = 0
        self.socket: Socket | None = None
        self.absence: asyncio.TimerHandle | None = None
        self._registry, self._uploads = registry, uploads
        self._held: deque[gestures.AnyGesture] = deque()  # until the surface can act on them
        self._moved_for: gestures.AnyGesture | None = None
        self._confirmed: list[str] = []
        self._is_ready = False
        self._is_seen = False
        self._put_to_sleep = self._locked_unseen = False
        self.set_look(look)

    def set_look(self, look: Look) -> None:
        self._look, self.presenter, self._patcher = look, SurfacePresenter(self.name, look), Patcher(look)
        self._told: Patch = {}

    @property
    def client(self) -> SurfaceClient | None:
        surface = self.session.world.surfaces.get(self.name)
        return surface.client if surface else None

    @property
    def is_sending(self) -> bool:
        return self.client is not None and bool(self.client.store.outbox)

    @property
    def _is_frozen(self) -> bool:
        return self.session.world.surfaces[self.name].frozen

    def act(self, action: actions.Action) -> None:
        with suppress(actions.CannotApply):  # the world may have moved on while a gesture was on its way
            self.session.act(action)

    def arrive(self, socket: Socket) -> None:
        if self.socket:
            self.socket.close(Closing.REPLACED)
        if self.absence:
            self.absence.cancel()
        self.socket, self.absence = socket, None
        self._is_ready = self._is_seen = False
        self._held.clear()  # the page sends them again
        self.launch()
        if self._put_to_sleep:
            self._put_to_sleep = False
            self.act(actions.Thaw(self.name))

    def depart(self) -> None:
        self.socket, self._is_seen = None, False
        self._lock_while_unseen()

    def launch(self) -> None:
        self.session.windowless.add(self.name)
        if self.client is None:
            self._locked_unseen = False
            self.act(actions.Launch(self.name))
        self._lock_while_unseen()

    def sleep(self) -> None:
        if self.client and not self._is_frozen:
            self._put_to_sleep = True
            self.act(actions.Freeze(self.name))

    def set_seen(self, is_seen: bool) -> None:
        """Note whether the tab is visible.

        The page says this after the gestures that it had waiting, so its first view comes after them too.
        """
        self._is_ready, self._is_seen = True, is_seen
        self._lock_while_unseen()

    def _lock_while_unseen(self) -> None:
        """Lock the surface while nobody can see the tab, so that nothing is marked as read."""
        if (client := self.client) is None:
            return
        if not self._is_seen and not client.locked:
            self._locked_unseen = True
            self.act(actions.Lock(self.name))
        elif self._is_seen and self._locked_unseen and not self._held:
            self._locked_unseen = False
            self.act(actions.Unlock(self.name))

    def take(self, gesture: gestures.AnyGesture) -> None:
        self._held.append(gesture)
        if len(self._held) > HELD_GESTURES:
            self._start_over()
        self._apply_held()

    def _start_over(self, refusal: refusals.Refusal | None = None) -> None:
        """Close the socket. The page comes back, and sends again all that was not confirmed."""
        self._held.clear()
        if self.socket:
            self.socket.close(Closing.TRY_LATER, refusal)

    def _apply_held(self) -> None:
        try:
            while self._held and (client := self.client) and not self._is_frozen and self._apply(self._held[0], client):
                self._confirmed.append(self._held.popleft().id)
        except GatewayError:
            self._start_over(refusals.STORAGE)

    def _apply(self, gesture: gestures.AnyGesture, client: SurfaceClient) -> bool:
        """Act on a gesture in the conversation that it names. False if it has to wait."""
        is_request = isinstance(gesture, gestures.Start | gestures.Say | gestures.Press)
        is_repeat = is_request and self._registry.has_receipt(gesture.id)
        moves_itself = isinstance(gesture, gestures.Start) and not is_repeat
        if not moves_itself and client.conversation != conversation_at(gesture.at):
            if gesture is self._moved_for:  # the runtime has refused that conversation
                return True
            self._moved_for = gesture
            self.act(gestures.move_to(gesture.at, self.name))
        if is_repeat or isinstance(gesture, gestures.Visit):
            return True
        pictures = gesture.pictures if isinstance(gesture, gestures.Say) else ()
        if not self._uploads.holds(pictures):  # the lab has restarted since they were uploaded
            self._start_over()
            return False
        meant = gestures.actions_of(gesture, self._view(client), self._look, self._uploads.files(pictures))
        if isinstance(gesture, gestures.Press):
            if gesture.control == "stop" and gesture.turn != _turn(client):  # it must not hit a later turn
                meant = ()
            if not meant:
                return not _is_loading(client)  # or else its control may be about to appear
        request = client.store.last_number + 1
        if is_request:
            self._registry.write_receipt(gesture.id, self.name, request)
        for action in meant:
            self.act(action)
        if is_request and client.store.workspace.failure and client.store.last_number < request:
            self._registry.drop_unfulfilled_receipt(lambda _name: client.store.last_number)
            self._start_over(refusals.STORAGE)  # the page keeps it until the workspace can be written
            return False
        return True

    def _view(self, client: SurfaceClient) -> SurfaceView:
        """Make the tab's view. It offers no "Continue on", because a tab acts only as itself."""
        world = self.session.world
        view = self.presenter.view(client, world.clock.now_ms, self._is_frozen, None, world.profiles)
        return replace(view, lock=None) if self._locked_unseen else view

    def _is_about_to_load(self, client: SurfaceClient) -> bool:
        """Whether to hold the view back for data that is on its way.

        A page's first view waits for its list and thread, so it has them even if its socket then dies.
        """
        world = self.session.world
        is_hindered = self._is_frozen or world.link(self.name).faults or not world.is_running("runtime")
        return self.session.clock_runs and not is_hindered and (_is_loading(client) or not client.listing.loaded)

    def draw(self) -> None:
        if self.socket is None or not self._is_ready:
            return
        if self.name not in self.session.world.surfaces and not self.session.paused:
            self.launch()  # the lab began another run
        self._apply_held()
        self._lock_while_unseen()
        state: Patch
        if client := self.client:
            if not self._told and self._is_about_to_load(client):
                return
            patch = self._patcher.patch(self._view(client))
            first = next(iter(self.session.world.profiles.values()))
            state = {
                "turn": _turn(client),
                "loading": _is_loading(client),
                "drafts": _other_drafts(client),
                "down": None,
                # A message that is written under the list starts a conversation with this agent.
                "first_agent": {"agent": first.id, "name": first.name},
            }
        elif self._told:
            notice, relaunch = crashed_notice(self.name, self._look)
            patch, state = {}, {"down": {"notice": plain(notice), "relaunch": plain(relaunch)}}
        else:
            return
        if changed := {name: value for name, value in state.items() if (name, value) not in self._told.items()}:
            self._told |= changed
            patch["view"] = patch.get("view", {}) | changed
        if self._confirmed:
            patch["confirmed"], self._confirmed = self._confirmed, []
        if patch:
            self.socket.send(framed(patch))


def _turn(client: SurfaceClient) -> str:
    return turn_id_of(*target) if (target := client.stop_target) else ""


def _is_loading(client: SurfaceClient) -> bool:
    return client.thread is None if client.conversation else not client.listing.loaded


def _other_drafts(client: SurfaceClient) -> dict[str, str]:
    """Return other conversations' drafts by address, so that a page with no connection can show them."""
    here = client.follower.conversation
    return {address_of(*key): text for key, text in client.store.drafts.items() if text and key != here}
