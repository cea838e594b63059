"""One device's link: its open connections, and the faults that are on it."""

import asyncio
import json
import math
import random
import re
import secrets
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, Protocol
from urllib.parse import quote, quote_plus

Way = Literal["up", "down"]  # to the server, and from it
BOTH_WAYS: frozenset[Way] = frozenset({"up", "down"})

_MOST_TARGETS = 1_000


class Connection(Protocol):
    is_silent: bool  # nothing passes any more, and neither end is told

    @property
    def is_busy(self) -> bool:
        """Whether it is a tunnel, or an answer is still to come on it."""

    def abort(self) -> None: ...


@dataclass(eq=False)
class Request:
    """What may be told of a request: never its query, headers or body."""

    method: str  # CONNECT for a WebSocket or HTTPS
    target: str
    began_s: float
    status: int = 0
    outcome: Literal["open", "done", "refused", "broken", "lost"] = "open"
    ended_s: float = math.inf

    @property
    def shape(self) -> str:
        """What two requests for the same thing have in common."""
        return f"{self.method} {re.sub(r'[^/]*[0-9][^/]*', '*', self.target)}"


class SentMessage:
    """A message on its way to the server. With `is_to_lose`, the answer to the request that sends it is lost."""

    def __init__(self, text: str, *, is_to_lose: bool, preparations: Collection[str] = ()) -> None:
        spellings = {text, json.dumps(text)[1:-1], quote(text), quote_plus(text)}
        self._spellings = [spelling.encode() for spelling in spellings]
        self._preparations, self._requests = preparations, list[Request]()
        self.is_to_lose = is_to_lose
        self.taken = asyncio.Event()  # set from outside, once the server has asked the model
        self.carrier: Connection | None = None  # the one in whose plain text the send was seen

    def is_sent_by(self, request: Request, data: bytes) -> bool:
        if not any(spelling in data for spelling in self._spellings):
            return False
        if not self.taken.is_set():
            self._requests.append(request)
        return request.shape not in self._preparations

    @property
    def preparations(self) -> set[str]:
        """The requests that carried it and had ended before the last one began, such as those that save a draft."""
        last = self._requests[-1] if self._requests else None
        return {
            each.shape for each in self._requests if last and each.shape != last.shape and each.ended_s < last.began_s
        }


class Link:
    def __init__(self, watcher: Callable[[Request], object] = lambda request: None) -> None:
        self.user, self.password = secrets.token_hex(8), secrets.token_hex(16)
        self.watcher = watcher  # hears of each request's start and end
        self.connections: set[Connection] = set()
        self.requests: set[Request] = set()  # the open ones
        self.active_s = 0.0  # when a request last began or ended
        self.novel_s = 0.0  # when something was last asked for that had not been since the page began to load
        self.asked_for: set[str] = set()
        self.is_cut = False
        self.silenced: frozenset[Way] = frozenset()
        self.swallowed_bytes = 0
        self.message: SentMessage | None = None  # the last one
        self._flowing = {way: asyncio.Event() for way in BOTH_WAYS}
        self._delay_s = self._jitter_s = 0.0
        self._bytes_per_s: float | None = None
        self._free_s = dict.fromkeys(BOTH_WAYS, 0.0)
        self._flapping: asyncio.Task[None] | None = None
        self.heal()

    def cut(self) -> None:
        """Close every connection so that both ends know, and refuse new ones."""
        self.is_cut = True
        for connection in list(self.connections):
            connection.abort()

    def stall(self) -> None:
        """Silence the connections that are in use. New ones work.

        Idle ones are closed instead. Otherwise the browser would hand them to a page that reconnects as it should.
        """
        busy = {connection for connection in self.connections if connection.is_busy} or set(self.connections)
        for connection in list(self.connections):
            if connection in busy:
                connection.is_silent = True
            else:
                connection.abort()

    def blackhole(self, ways: frozenset[Way] = BOTH_WAYS) -> None:
        """Silence every connection that carries anything, new ones too."""
        self.silenced |= ways

    def hold(self, ways: frozenset[Way] = BOTH_WAYS) -> None:
        for way in ways:
            self._flowing[way].clear()

    def delay(self, by_s: float, jitter_s: float = 0) -> None:
        self._delay_s, self._jitter_s = by_s, jitter_s

    def throttle(self, bytes_per_s: float) -> None:
        self._bytes_per_s = bytes_per_s

    def flap(self, down_s: float, up_s: float) -> None:
        async def alternate() -> None:
            while True:
                self.cut()
                await asyncio.sleep(down_s)
                self.is_cut = False
                await asyncio.sleep(up_s)

        self._stop_flapping()
        self._flapping = asyncio.create_task(alternate())

    def heal(self) -> None:
        """Remove the link's faults. A silenced connection has lost bytes, so it ends as it would on a real network."""
        self._stop_flapping()
        self.is_cut, self.silenced, self.message = False, frozenset(), None
        self._delay_s, self._jitter_s, self._bytes_per_s = 0, 0, None
        self._free_s = dict.fromkeys(BOTH_WAYS, 0.0)
        for flowing in self._flowing.values():
            flowing.set()
        for connection in [connection for connection in self.connections if connection.is_silent]:
            connection.abort()

    @property
    def portion_bytes(self) -> int:
        """How much to read at once: on a slow link, a tenth of a second's worth."""
        return 262_144 if self._bytes_per_s is None else max(1, int(self._bytes_per_s / 10))

    def due_s(self, way: Way, size: int) -> float:
        """Return when bytes that set out now will arrive. All of the link's connections share its bandwidth."""
        sent_s = time.monotonic()
        if self._bytes_per_s is not None:
            sent_s = self._free_s[way] = max(sent_s, self._free_s[way]) + size / self._bytes_per_s
        return sent_s + self._delay_s + random.uniform(0, self._jitter_s)

    async def carry(self, way: Way, due_s: float) -> None:
        while (left_s := due_s - time.monotonic()) > 0 and (self._delay_s or self._jitter_s or self._bytes_per_s):
            await asyncio.sleep(min(left_s, 0.1))  # in short spells, so that healing ends the wait
        await self._flowing[way].wait()

    def begin(self, method: str, target: str) -> Request:
        request = Request(method, target, time.monotonic())
        self.requests.add(request)
        self.active_s = request.began_s
        if target not in self.asked_for and len(self.asked_for) < _MOST_TARGETS:
            self.asked_for.add(target)
            self.novel_s = request.began_s
        self.watcher(request)
        return request

    def end(self, request: Request | None, outcome: Literal["done", "refused", "broken", "lost"]) -> None:
        if request is not None and request.outcome == "open":
            request.outcome = outcome
            request.ended_s = self.active_s = time.monotonic()
            self.requests.discard(request)
            self.watcher(request)

    def _stop_flapping(self) -> None:
        if self._flapping is not None:
            self._flapping.cancel()
            self._flapping = None
