"""The stand-in model's server, on loopback."""

import asyncio
import os
from collections.abc import Callable

from aiohttp import web

from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.model.dialects import DIALECTS, Dialect, ReceivedPrompt, model_list
from anchorlab.own_app.model.side_requests import is_side_request, side_answer
from anchorlab.own_app.model.turns import ModelRun, Turn, squeezed

DEFAULT_PORT = 8400
DUMMY_KEY = "anchorlab-stand-in"
_REQUEST_BYTES = 64_000_000
# Some pages ask the model themselves. It has nothing to give away: no route returns a prompt.
_CROSS_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*, authorization"}

Watcher = Callable[[Turn, ModelRun], object]


class StandInModel:
    def __init__(self) -> None:
        self.port = 0
        self.prompts: list[ReceivedPrompt] = []  # every one, the side requests too
        self.unknown_paths: list[str] = []
        self.plan_unexpected: Callable[[str], object] | None = None  # called with a message that nobody planned
        self._planned: dict[Turn, Watcher] = {}
        self._remembered: dict[str, str] = {}
        self._streams_turns = False
        application = web.Application(client_max_size=_REQUEST_BYTES)
        application.router.add_route("*", "/{path:.*}", self._route)
        self._runner = web.AppRunner(application, handler_cancellation=True, shutdown_timeout=0.01, access_log=None)

    @property
    def environment(self) -> dict[str, str]:
        """What points an app at this model."""
        root = f"http://127.0.0.1:{self.port}"
        openai = dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE_URL", "OPENAI_API_BASE"), f"{root}/v1")
        return openai | {"ANTHROPIC_BASE_URL": root, "OPENAI_API_KEY": DUMMY_KEY, "ANTHROPIC_API_KEY": DUMMY_KEY}

    async def start(self, port: int = DEFAULT_PORT) -> None:
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, "127.0.0.1", port).start()
        except OSError as error:
            cause = f"The stand-in model cannot listen on port {port}: {os.strerror(error.errno or 0).lower()}"
            raise CannotTry(cause, "End what uses that port, or choose another with --model-port.") from error
        self.port = self._runner.addresses[0][1]

    async def close(self) -> None:
        await self._runner.cleanup()

    def plan(self, turn: Turn, watcher: Watcher = lambda turn, run: None) -> None:
        """Answer this turn's message with its reply. `watcher` hears of each run's start, words and end."""
        self._planned[turn] = watcher

    def forget(self, turn: Turn) -> None:
        turn.released.set()
        self._planned.pop(turn, None)

    async def _route(self, request: web.Request) -> web.StreamResponse:
        path = request.path.rstrip("/")
        if request.method == "OPTIONS":
            return web.Response(status=204, headers=_CROSS_ORIGIN)
        if path.endswith("/models"):
            return web.json_response(model_list(), headers=_CROSS_ORIGIN)
        if "/models/" in path:
            return web.json_response(model_list()["data"][0], headers=_CROSS_ORIGIN)
        kind = next((kind for ending, kind in DIALECTS.items() if path.endswith(f"/{ending}")), None)
        if kind is None:
            self.unknown_paths.append(path)
            return _refusal(404, f"The stand-in model has no {path}. It has: models, {', '.join(DIALECTS)}.")
        try:
            dialect = kind(await request.json(), self._remembered)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            return _refusal(400, f"This is not a request of that API ({error!r}).")
        self.prompts.append(dialect.prompt)
        turn = self._turn_asked_by(dialect.prompt) or Turn("", side_answer(dialect.prompt), words_per_s=1000)
        return await self._answer(request, dialect, turn)

    def _turn_asked_by(self, prompt: ReceivedPrompt) -> Turn | None:
        said = prompt.text_of("user")
        if not said or (self._streams_turns and not prompt.is_streamed):
            return None
        last = squeezed(said[-1])
        if self.plan_unexpected and not is_side_request(prompt, ""):
            self.plan_unexpected(last)
        turn = next((turn for turn in reversed(self._planned) if squeezed(turn.message) in last), None)
        if turn is None or is_side_request(prompt, turn.message):
            return None
        if turn.runs and squeezed(turn.reply) in last.replace(squeezed(turn.message), ""):
            return None  # it quotes the reply, so it asks about it and not for it
        self._streams_turns |= prompt.is_streamed
        return turn

    async def _answer(self, request: web.Request, dialect: Dialect, turn: Turn) -> web.StreamResponse:
        run, watcher = ModelRun(dialect.prompt), self._planned.get(turn, lambda turn, run: None)
        turn.runs.append(run)
        watcher(turn, run)
        response: web.StreamResponse
        try:
            if dialect.prompt.is_streamed:
                response = web.StreamResponse(headers={"Content-Type": "text/event-stream", **_CROSS_ORIGIN})
                await _stream(request, response, dialect, turn, run, watcher)
            elif turn.fail_after is not None and run is turn.runs[0]:
                response, run.ending = _refusal(500, "The model failed."), "broken"
            else:
                response = web.json_response(dialect.whole(turn.reply), headers=_CROSS_ORIGIN)
                run.written, run.ending = len(turn.words), "finished"
        except ConnectionError:
            pass
        finally:
            run.ending = run.ending or "cancelled"
            watcher(turn, run)
        return response


async def _stream(
    request: web.Request, response: web.StreamResponse, dialect: Dialect, turn: Turn, run: ModelRun, watcher: Watcher
) -> None:
    await response.prepare(request)
    await response.write(dialect.opening().encode())
    is_first = run is next(each for each in turn.runs if each.prompt.is_streamed)
    for piece in turn.pieces:
        if run.written == turn.hold_at:
            await turn.released.wait()
        await asyncio.sleep(1 / turn.words_per_s)
        if run.written == turn.fail_after and is_first:
            run.ending = "broken"
            assert request.transport is not None
            request.transport.close()
            return
        await response.write(dialect.piece(piece).encode())
        run.written += 1
        watcher(turn, run)
    run.ending = "finished"
    await response.write_eof(dialect.closing(turn.reply).encode())


def _refusal(status: int, message: str) -> web.Response:
    body = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
    return web.json_response(body, status=status, headers=_CROSS_ORIGIN)
