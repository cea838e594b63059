"""One surface in a process of its own: the lab's `SurfaceClient`, over a real socket, on the lab's time."""

import asyncio
import logging
import secrets
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import cast

import aiohttp
import msgspec
from platformdirs import user_data_path
from yarl import URL

from anchorlab.agents.builtin import profiles_with
from anchorlab.clock import Clock, Timers
from anchorlab.fileio import write_atomically
from anchorlab.gateway.client.socket_channel import SocketChannel, greet, wire_url
from anchorlab.gateway.errors import ClientRefused, LabUnreachable
from anchorlab.gateway.wire import codec
from anchorlab.protocol.channel import Channel, Peer
from anchorlab.protocol.observer import Hooks
from anchorlab.sim.actions import Action, CannotApply, Crash, OnSurface, Quit
from anchorlab.sim.links import Link
from anchorlab.sim.session import Session
from anchorlab.sim.setup import wall_time_ms
from anchorlab.sim.surfaces import Surface
from anchorlab.sim.trace import Trace
from anchorlab.sim.world import World
from anchorlab.surface.client import SurfaceClient
from anchorlab.workspace.files import open_workspace

DRIFT_S = 1.0
_log = logging.getLogger(__name__)


class Identity(msgspec.Struct, frozen=True):
    key: str
    surface: str


def default_folder(kind: str, link: str) -> Path:
    """Return where a surface keeps its files: a folder for each lab, so that no message goes to another lab."""
    lab = sha256(wire_url(link, kind, "").query["token"].encode()).hexdigest()[:12]
    return user_data_path("anchorlab", appauthor=False) / "surfaces" / f"{kind}-{lab}"


class _ClientWorld:
    """As much of a world as a session and a window ask for: a clock and one surface."""

    def __init__(self, standalone: "StandaloneSurface", name: str, now_ms: int) -> None:
        self.clock, self.profiles, self._standalone = Clock(now_ms), profiles_with(()), standalone
        hooks, timers = Hooks(), Timers(self.clock)
        self.surface = Surface(name, Link(name, lambda: None, self.clock, hooks, Trace(), 0))
        self.surfaces = {name: self.surface}
        self.surface.launch(SurfaceClient(name, standalone.workspace, standalone.dial, timers, Random(), hooks), timers)

    def apply(self, action: Action) -> None:
        if isinstance(action, Crash) and action.node == self.surface.name:
            self._standalone.quit.set()  # its page's renderer died
            return
        if not isinstance(action, OnSurface) or action.surface != self.surface.name or self.surface.client is None:
            raise CannotApply("a surface in its own process can act only as itself")
        self.surface.perform(action)
        if isinstance(action, Quit):
            self._standalone.quit.set()


class StandaloneSurface:
    def __init__(self, kind: str, link: str, folder: Path) -> None:
        """Raises `WorkspaceError` if the folder is in use, and `ClientRefused` if the link is not one."""
        wire_url(link, kind, "")
        self.quit = asyncio.Event()
        self.workspace = open_workspace(folder / "surface.sqlite")
        self._kind, self._link, self._identity_file = kind, link, folder / "identity.json"
        self._http = aiohttp.ClientSession()
        self._channels: set[SocketChannel] = set()
        self._complaint = ""

    async def open(self) -> Session:
        """Open the surface's files, connect, and return its session.

        Raises `ClientRefused`, or `LabUnreachable` if the lab has never been reached from this folder.
        """
        file = self._identity_file
        try:
            known = msgspec.json.decode(file.read_bytes(), type=Identity) if file.exists() else None
        except msgspec.DecodeError as error:
            raise ClientRefused(f"{file} is damaged ({error}).") from error
        key = known.key if known else secrets.token_urlsafe(18)
        self._url: URL = wire_url(self._link, self._kind, key)
        try:
            hello = await greet(self._http, self._url)
        except LabUnreachable:
            if known is None:
                raise
            hello = codec.Hello(codec.VERSION, known.surface, wall_time_ms(), 1.0)
        if known is None:
            write_atomically(file, msgspec.json.encode(Identity(key, hello.surface)), private=True)
        elif known.surface != hello.surface:
            raise ClientRefused(
                f"{file.parent} holds the drafts of {known.surface} in another lab. Choose another folder."
            )
        self.name = hello.surface
        self._client_world = _ClientWorld(self, self.name, hello.now_ms)
        self.session = Session(cast(World, self._client_world))
        self.session.paused = False
        return self.session

    async def close(self) -> None:
        for channel in self._channels:
            channel.close()
        await asyncio.gather(*(channel.task for channel in self._channels))
        await self._http.close()
        self.workspace.close()

    def dial(self, peer: Peer) -> Channel:
        channel = SocketChannel(self._http, self._url, lambda frame: self._take(peer, channel, frame))
        self._channels.add(channel)
        channel.task.add_done_callback(lambda _task: self._lose(peer, channel))
        return channel

    def _take(self, peer: Peer, channel: SocketChannel, frame: codec.FromGateway) -> None:
        self.session.catch_up()
        if isinstance(frame, codec.Hello) and frame.surface != self.name:
            channel.close()  # some other lab has taken the port and the token
        elif isinstance(frame, codec.Hello | codec.Clock):
            self._keep_time(channel, frame)
        else:
            peer.receive(channel, frame)
        self.session.changed()

    def _keep_time(self, channel: SocketChannel, lab: codec.Hello | codec.Clock) -> None:
        session = self.session
        behind_ms = lab.now_ms - self._client_world.clock.now_ms
        if abs(behind_ms) > DRIFT_S * 1000 * max(1.0, session.speed):
            # Timers cannot jump, but a client can always be made again from what it has stored.
            channel.close()
            self._client_world = _ClientWorld(self, self.name, lab.now_ms)
            session.replace_world(cast(World, self._client_world))
            return
        session.advance(max(0, behind_ms))
        session.paused, session.speed = not lab.speed, lab.speed or session.speed

    def _lose(self, peer: Peer, channel: SocketChannel) -> None:
        self._channels.discard(channel)
        if channel.complaint not in ("", self._complaint):
            self._complaint = channel.complaint
            _log.warning("%s", channel.complaint)
        if not channel.closed:
            self.session.paused, self.session.speed = False, 1.0
            peer.closed(channel)
            self.session.changed()
