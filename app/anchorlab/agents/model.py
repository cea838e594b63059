"""A real model behind an OpenAI-compatible endpoint. Importing this takes most of a second."""

import os
import re
import sys
from collections.abc import Callable
from typing import Any, cast
from urllib.parse import urlsplit

import openai
from openai.types.chat import ChatCompletionMessageParam

from anchorlab.agents.model_prompt import ChatMessage, NoteFilter
from anchorlab.agents.model_settings import ModelSettings
from anchorlab.protocol import limits
from anchorlab.protocol.agent import Chunk

_TOO_LONG = re.compile(r"context.?(length|size|window)|too (long|large)|too many tokens", re.IGNORECASE)
_CUT_OFF = "\n\n*(Cut off at the length limit.)*"
_ENDED_EARLY = "The model's reply ended early."
_DETAIL_CHARACTERS = 300
_LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")  # reached with no proxy
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


class _Failure(Exception):
    """The turn fails, with these words as its cause."""


class Model:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.room_characters = sys.maxsize  # no endpoint says how much it takes, until it refuses a prompt
        self._key = os.environ.get(settings.key_variable, "").strip()
        is_local = urlsplit(settings.url).hostname in _LOCAL_HOSTS
        self._client = openai.AsyncOpenAI(
            base_url=settings.url,
            api_key="set in _own_headers",
            timeout=settings.timeout_s,
            max_retries=0,  # Retry is the person's to press
            http_client=openai.DefaultAsyncHttpxClient(
                trust_env=not is_local, follow_redirects=False, event_hooks={"request": [self._own_headers]}
            ),
        )
        self._completions = self._client.chat.completions  # imported on first use, which should not be a turn's

    async def _own_headers(self, request: Any) -> None:
        """The library adds headers from OPENAI_* variables, which were not meant for whatever address this is."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    async def close(self) -> None:
        await self._client.close()

    async def answer(self, messages: list[ChatMessage], facts: dict[str, str], give: Callable[[Chunk], None]) -> None:
        """Give the reply chunk by chunk; the last is `done` or has the `error`. Cancelling this ends the request."""
        notes = NoteFilter()
        try:
            ending = await self._stream(messages, notes, give)
        except _Failure as failure:
            give(Chunk(error=str(failure)))
        except openai.APIError as error:
            give(Chunk(error=self._cause(error, messages)))
        else:
            give(Chunk(text=notes.rest() + ending, remember=notes.facts | facts, done=True))

    async def _stream(self, messages: list[ChatMessage], notes: NoteFilter, give: Callable[[Chunk], None]) -> str:
        if not (self._key.isascii() and self._key.isprintable()):
            raise _Failure(f"The key in {self.settings.key_variable} holds characters that no key has.")
        stream = await self._completions.create(
            model=self.settings.model,
            messages=cast(list[ChatCompletionMessageParam], messages),
            stream=True,
        )
        written = thought = 0
        reason = None
        async with stream:
            try:
                async for piece in stream:
                    text, reasoning, reason = _parts(piece, reason)
                    written, thought = written + len(text), thought + len(reasoning)
                    if max(written, thought) > limits.MESSAGE_CHARACTERS - len(_CUT_OFF):
                        return _CUT_OFF
                    if (shown := notes.feed(text)) or reasoning:
                        give(Chunk(text=shown, reasoning=reasoning))
            except openai.APITimeoutError:
                raise
            except openai.APIConnectionError as error:
                raise _Failure(_ENDED_EARLY) from error
            except ValueError as error:
                raise _Failure("The model sent something that is not a chat completion.") from error
        if reason is None:
            raise _Failure(_ENDED_EARLY)
        if reason == "content_filter":
            raise _Failure("The model's content filter stopped the reply.")
        if not written:
            raise _Failure("The model's reply was empty.")
        return _CUT_OFF if reason == "length" else ""

    def _cause(self, error: openai.APIError, messages: list[ChatMessage]) -> str:
        settings = self.settings
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            # The server's words are left out, because they often quote part of the key.
            if self._key:
                return f"The model refused the key in {settings.key_variable}."
            return f"The model wants a key. Set {settings.key_variable} and start again."
        if isinstance(error, openai.APITimeoutError):
            return f"The model timed out: nothing came for {settings.timeout_s:g} s."
        if isinstance(error, openai.APIConnectionError):
            return f"The model at {settings.url} cannot be reached."
        body = error.body
        words = str(body.get("message", body) if isinstance(body, dict) else body or error.message)
        detail = " ".join((words.replace(self._key, "[key]") if self._key else words).split())[:_DETAIL_CHARACTERS]
        detail = _well_formed(detail)
        if isinstance(error, openai.RateLimitError):
            return f"The model's rate limit was reached: {detail}"
        if _TOO_LONG.search(f"{error.code} {error.type} {detail}"):
            sent = sum(len(message["content"]) for message in messages[1:])
            self.room_characters = min(self.room_characters, sent // 2)  # or every later turn would fail too
            return f"The prompt is too long for the model: {detail}"
        status = f" with status {error.status_code}" if isinstance(error, openai.APIStatusError) else ""
        return f"The model failed{status}: {detail}"


def _well_formed(text: str) -> str:
    """JSON can spell half of a surrogate pair, which SQLite cannot store."""
    return text.encode(errors="replace").decode()


def _parts(piece: Any, reason: str | None) -> tuple[str, str, str | None]:
    """A piece's text, reasoning and reason for finishing. The library checks nothing of a piece's shape."""
    try:
        if not piece.choices:
            return "", "", reason
        choice = piece.choices[0]
        # llama.cpp calls it reasoning_content, and Ollama reasoning.
        text, *thoughts = (
            getattr(choice.delta, name, "") or "" for name in ("content", "reasoning_content", "reasoning")
        )
        return _well_formed(text), _well_formed(thoughts[0] or thoughts[1]), choice.finish_reason or reason
    except (AttributeError, TypeError, KeyError) as error:
        raise ValueError("not a chat completion") from error
