"""A stand-in for an OpenAI-compatible server, on loopback. Each request plays the next script."""

import asyncio
import json
from contextlib import asynccontextmanager

from aiohttp import web

FINISH = {"choices": [{"delta": {}, "finish_reason": "stop"}]}
HANG, BREAK = object(), object()


class Endlessly(bytes):
    """Bytes that are sent again and again, as keep-alives are."""


class StandIn:
    """A script is `(status, body)`, or a list of texts, raw pieces, raw bytes, `Endlessly`, `HANG` and `BREAK`."""

    def __init__(self, scripts):
        self.scripts, self.requests, self.headers = list(scripts), [], []
        self.hung_up = asyncio.Event()

    async def complete(self, request):
        self.requests.append(await request.json())
        self.headers.append(request.headers)
        script = self.scripts.pop(0)
        if isinstance(script, tuple):
            return web.json_response({"error": script[1]}, status=script[0])
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for step in script:
            if step is HANG:
                try:
                    await asyncio.Future()
                finally:
                    self.hung_up.set()
            elif isinstance(step, Endlessly):
                while True:
                    await response.write(step)
                    await asyncio.sleep(0.05)
            elif step is BREAK:
                request.transport.close()
            else:
                piece = {"choices": [{"delta": {"content": step}}]} if isinstance(step, str) else step
                await response.write(
                    b"data: %b\n\n" % (piece if isinstance(piece, bytes) else json.dumps(piece).encode())
                )
        return response


@asynccontextmanager
async def stand_in(*scripts):
    server, application = StandIn(scripts), web.Application()
    application.router.add_post("/v1/chat/completions", server.complete)
    runner = web.AppRunner(application, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    try:
        yield server
    finally:
        await runner.cleanup()
