"""The client's end of the wire protocol."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import aiohttp
import msgspec
from msgspec.structs import replace
from yarl import URL

from anchorlab.gateway.errors import ClientRefused, LabUnreachable
from anchorlab.gateway.sockets import HEARTBEAT_S
from anchorlab.gateway.wire import codec
from anchorlab.gateway.wire.first_frames import FEATURE
from anchorlab.protocol import frames, limits, refusals
from anchorlab.protocol.events import Frame
from anchorlab.protocol.values import LOCAL_USER, Record

CONNECT_S = 5.0
_FROM_GATEWAY: "msgspec.json.Decoder[codec.FromGateway]" = msgspec.json.Decoder(codec.FromGateway)
_NOT_A_LINK = "Give the whole link that the lab shows, such as http://127.0.0.1:8765/?token=…"


def wire_url(link: str, kind: str, key: str) -> URL:
    try:
        url = URL(link)
    except ValueError:
        raise ClientRefused(_NOT_A_LINK) from None
    if url.scheme not in ("http", "ws") or not url.host or not url.query.get("token"):
        raise ClientRefused(_NOT_A_LINK)
    return url.with_path(codec.WIRE_PATH).with_query(token=url.query["token"], kind=kind, key=key, features=FEATURE)


@asynccontextmanager
async def _connected(http: aiohttp.ClientSession, url: URL) -> AsyncIterator[aiohttp.ClientWebSocketResponse]:
    lab = f"The lab at {url.host}:{url.port}"  # never the whole URL, which holds the token
    try:
        async with asyncio.timeout(CONNECT_S):
            socket = await http.ws_connect(
                url, heartbeat=HEARTBEAT_S, max_msg_size=0, timeout=aiohttp.ClientWSTimeout(ws_close=1)
            )
        async with socket:
            yield socket
    except aiohttp.WSServerHandshakeError as error:
        cause = "does not accept that link" if error.status in (401, 403) else f"does not speak version {codec.VERSION}"
        raise ClientRefused(f"{lab} {cause} (status {error.status}).") from None
    except msgspec.DecodeError:
        raise ClientRefused(f"{lab} does not speak version {codec.VERSION}.") from None
    except (aiohttp.ClientError, OSError):
        raise LabUnreachable(f"{lab} cannot be reached.") from None


async def greet(http: aiohttp.ClientSession, url: URL) -> codec.Hello:
    async with _connected(http, url) as socket:
        message = await socket.receive(CONNECT_S)
        first = _FROM_GATEWAY.decode(message.data) if message.type is aiohttp.WSMsgType.TEXT else None
    if not isinstance(first, codec.Hello):
        raise LabUnreachable(first.refusal.message if isinstance(first, frames.Error) else "The lab did not say hello.")
    return first


class SocketChannel:
    """A `Channel` that is still connecting when it is handed out. Its task ends when the connection does."""

    sender, user_id, serial, times_out = "", LOCAL_USER, 0, False

    def __init__(self, http: aiohttp.ClientSession, url: URL, take: Callable[[codec.FromGateway], None]) -> None:
        self.closed = False
        self.complaint = ""
        self._take = take
        self._unsent: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.task = asyncio.create_task(self._run(http, url))

    def send(self, frame: Frame) -> None:
        data = msgspec.json.encode(frame)
        if len(data) > limits.FRAME_BYTES and isinstance(frame, frames.Request):
            # Far enough over, the gateway could only hang up, and the request would be sent again for ever.
            asyncio.get_running_loop().call_soon(self._take, frames.Error(frame.request_id, refusals.FRAME_TOO_LARGE))
        else:
            self._unsent.put_nowait(data)

    def close(self) -> None:
        self.closed = True
        self._unsent.put_nowait(None)

    async def _run(self, http: aiohttp.ClientSession, url: URL) -> None:
        try:
            async with _connected(http, url) as socket:
                writing = asyncio.create_task(self._write(socket))
                try:
                    await self._read(socket)
                finally:
                    self._unsent.put_nowait(None)
                    await writing
        except ClientRefused as refusing:
            self.complaint = str(refusing)
        except LabUnreachable:
            pass  # the window says so

    async def _read(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        ahead: list[Record] = []
        async for message in socket:
            if self.closed or message.type is not aiohttp.WSMsgType.TEXT:
                return
            frame = _FROM_GATEWAY.decode(message.data)
            if isinstance(frame, codec.Records):
                ahead += frame.records
            elif isinstance(frame, frames.Excerpt):
                self._take(replace(frame, records=ahead + frame.records))
                ahead = []
            elif not isinstance(frame, frames.Error) or frame.request_id:  # otherwise it says why the socket closes
                self._take(frame)

    async def _write(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        with suppress(ConnectionError):
            while data := await self._unsent.get():
                await socket.send_frame(data, aiohttp.WSMsgType.TEXT)
        await socket.close()
