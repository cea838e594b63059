"""The far end of a link whose surface is another program. Its frames arrive as actions, so a run replays alone."""

from typing import Any, Protocol

from anchorlab.protocol.channel import Channel
from anchorlab.protocol.events import Frame
from anchorlab.sim.links import Link


class Outlet(Protocol):
    """The real socket."""

    def send(self, frame: Frame) -> None: ...

    def close(self) -> None: ...


class RemoteSurface:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.channel: Channel | None = None
        self.outlet: Outlet | None = None
        # The socket brings its own latency, and is kept alive on wall time.
        link.latency_ms, link.times_out = 0, False

    def connect(self) -> None:
        """Dial the runtime. `channel` stays None if the link is cut or the runtime is down."""
        self.disconnect()
        self.channel = self.link.dial(self)

    def transmit(self, frame: Frame) -> None:
        if self.channel is not None:
            self.channel.send(frame)

    def disconnect(self) -> None:
        if self.channel is not None:
            self.channel.close()
            self.channel = None

    def receive(self, channel: Channel, frame: Frame) -> None:
        if self.outlet is not None:
            self.outlet.send(frame)

    def closed(self, channel: Channel) -> None:
        self.channel = None
        if self.outlet is not None:
            self.outlet.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"outlet": None}
