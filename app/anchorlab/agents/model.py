"""A real model behind an OpenAI-compatible endpoint."""

import asyncio
import json
import os
import ssl
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
import truststore
from aiohttp.http_exceptions import LineTooLong
from msgspec import Struct

from anchorlab.agents.model_errors import PicturesRefused, PromptTooLong, failure_of, safe_words, wrong_address
from anchorlab.agents.model_prompt import ChatMessage, alternating, history_size, shortened, without_earlier_pictures
from anchorlab.agents.model_reply import ModelFailure, Reply
from anchorlab.agents.model_settings import ModelSettings
from anchorlab.protocol.agent import Chunk, Prompt
from anchorlab.protocol.values import Key

_ENDED_EARLY = "The model's reply ended early."
_NOT_A_COMPLETION = "The model sent something that is not a chat completion."
_LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")  # reached with no proxy
_EVENT_BYTES = 2**20

Give = Callable[[Chunk], None]


class _Delta(Struct):
    content: str | None = None
    reasoning_content: str | None = None  # llama.cpp's name
    reasoning: str | None = None  # Ollama's
    refusal: str | None = None
    tool_calls: object = None


class _Choice(Struct):
    delta: _Delta | None = None
    message: _Delta | None = None  # from a server that does not stream
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice] | None = None
    error: object = None


class Model:
    def __init__(self, settings: ModelSettings) -> None:
        """Raises `ValueError` or `OSError` if the proxy or certificate variables cannot be used."""
        self.settings = settings
        self._key = os.environ.get(settings.key_variable, "").strip()
        self._proxy = _proxy_for(settings.url)
        self._certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._http: aiohttp.ClientSession | None = None
        self._refused: dict[Key, int] = {}  # the size of the history that was last too long, by conversation

    async def close(self) -> None:
        if self._http:
            await self._http.close()

    async def answer(self, prompt: Prompt, messages: list[ChatMessage], facts: dict[str, str], give: Give) -> None:
        """Give the reply chunk by chunk; the last is `done` or has the `error`. Cancelling this ends the request.

        No server says how much history it takes. A conversation's first refusal fails the turn, so that the person
        knows. From then on a turn that is refused asks again with half, and the next one starts with all of it.
        """
        key = prompt.anchor.conversation
        is_known = key in self._refused
        if is_known and prompt.turn.attempt > 1:
            messages = shortened(messages, self._refused[key] // 2)
        while True:
            reply, sent = Reply(), messages
            try:
                return give(reply.finish(await self._ask(sent, reply, give), facts))
            except ModelFailure as failure:
                if isinstance(failure, PromptTooLong):
                    self._refused[key] = history_size(sent)
                    messages = shortened(sent, self._refused[key] // 2) if is_known else sent
                elif isinstance(failure, PicturesRefused):  # one picture must not fail every turn after it
                    messages = without_earlier_pictures(sent)
                if reply.has_begun or messages == sent:
                    return give(Chunk(error=safe_words(str(failure), self._key)))

    async def _ask(self, messages: list[ChatMessage], reply: Reply, give: Give) -> str:
        """Stream one request into the reply, and return the model's reason for ending."""
        settings = self.settings
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelFailure(f"The key in {settings.key_variable} holds characters that no key has.")
        self._http = self._http or aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(), read_bufsize=_EVENT_BYTES)
        request = self._http.post(
            f"{settings.url.rstrip('/')}/chat/completions",
            json={"model": settings.model, "messages": [m.as_json() for m in alternating(messages)], "stream": True},
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            proxy=self._proxy,
            ssl=self._certificates,
            allow_redirects=False,
        )
        try:
            async with asyncio.timeout(settings.timeout_s) as silence, request as response:
                await self._check(response)
                return await self._read(response, reply, give, silence)
        except TimeoutError as error:
            raise ModelFailure(f"The model timed out: nothing came for {settings.timeout_s:g} s.") from error
        except aiohttp.ClientSSLError as error:
            raise ModelFailure(f"No secure connection to {settings.url} could be made.") from error
        except (aiohttp.ClientConnectorError, aiohttp.ClientResponseError, aiohttp.InvalidURL) as error:
            raise ModelFailure(f"The model at {settings.url} cannot be reached.") from error
        except aiohttp.ClientError as error:
            raise ModelFailure(_ENDED_EARLY) from error
        except (ValueError, msgspec.ValidationError, RecursionError, LineTooLong) as error:
            raise ModelFailure(_NOT_A_COMPLETION) from error

    async def _check(self, response: aiohttp.ClientResponse) -> None:
        if response.status != 200:
            body: object = (await _body(response)).decode(errors="replace")
            with suppress(ValueError, RecursionError):
                body = json.loads(str(body))
            error = body.get("error", body) if isinstance(body, dict) else body
            raise failure_of(response.status, error, self.settings, has_key=bool(self._key))
        if response.content_type == "text/html":
            raise wrong_address(self.settings, "a web page")

    async def _read(self, response: aiohttp.ClientResponse, reply: Reply, give: Give, silence: asyncio.Timeout) -> str:
        async with aclosing(_events(response)) as events:
            async for event in events:
                if event == b"[DONE]":
                    return ""
                # Python's own JSON, because msgspec's refuses half of a surrogate pair.
                completion = msgspec.convert(json.loads(event), _Completion)
                if completion.error:
                    raise failure_of(200, completion.error, self.settings, has_key=bool(self._key))
                choice = completion.choices[0] if completion.choices else _Choice()
                delta = choice.delta or choice.message or _Delta()
                text, reasoning = delta.content or "", delta.reasoning_content or delta.reasoning or ""
                if text or reasoning:  # keep-alives and empty deltas are still silence
                    silence.reschedule(asyncio.get_running_loop().time() + self.settings.timeout_s)
                reply.refusal += delta.refusal or ""
                if chunk := reply.feed(text, reasoning):
                    give(chunk)
                if delta.tool_calls:  # some servers would end this with a plain "stop"
                    return "tool_calls"
                if reply.is_full or choice.finish_reason:
                    return "length" if reply.is_full else choice.finish_reason or ""
        raise ModelFailure(_ENDED_EARLY)


async def _events(response: aiohttp.ClientResponse) -> AsyncGenerator[bytes]:
    """Yield the data of each server-sent event. A whole JSON answer counts as a stream of one."""
    if response.content_type == "application/json":
        yield await _body(response)
        yield b"[DONE]"
        return
    data = b""
    async for line in response.content:
        if line.startswith(b"data:"):
            data += line.removeprefix(b"data:")
        if len(data) > _EVENT_BYTES:
            raise ValueError("an event has no end")
        if data.strip() and (line.isspace() or response.content.at_eof()):
            yield data.strip()
            data = b""


async def _body(response: aiohttp.ClientResponse) -> bytes:
    try:
        return await response.content.readexactly(_EVENT_BYTES)
    except asyncio.IncompleteReadError as whole:
        return whole.partial


def _proxy_for(url: str) -> str | None:
    """Find the proxy that the environment names. aiohttp's `trust_env` would also send passwords from .netrc."""
    parts, proxies = urlsplit(url), getproxies()
    if parts.hostname in _LOCAL_HOSTS or proxy_bypass(parts.netloc):
        return None
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if proxy and "://" not in proxy:
        return f"http://{proxy}"
    if proxy and urlsplit(proxy).scheme not in ("http", "https"):
        raise ValueError("only an HTTP proxy can be used")
    return proxy
