"""The three APIs that the stand-in model speaks: how each reads a prompt, and how each writes a reply."""

import json
import secrets
import time
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

Json = dict[str, Any]
MODEL_NAME = "anchorlab"


class ReceivedPrompt(NamedTuple):
    model: str
    messages: tuple[tuple[str, str], ...]  # each one's role and text; instructions have the role `system`
    is_streamed: bool
    schema: Json | None  # of the JSON that is asked for; empty for any object, None for prose

    def text_of(self, role: str) -> list[str]:
        return [text for each, text in self.messages if each == role]

    @property
    def text(self) -> str:
        return "\n".join(text for _, text in self.messages)


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content)))
    if isinstance(content, dict):
        return _text(content.get("text"))
    return content if isinstance(content, str) else ""


def _messages(instructions: Any, items: Any) -> tuple[tuple[str, str], ...]:
    listed = [{"role": "user", "content": items}] if isinstance(items, str) else items
    found = [("system", _text(instructions)), *((item.get("role", ""), _text(item.get("content"))) for item in listed)]
    return tuple(("system" if role == "developer" else role, text) for role, text in found if text)


def _schema(wanted: Json | None) -> Json | None:
    if not wanted or not wanted.get("type", "").startswith("json"):
        return None
    return wanted.get("json_schema", wanted).get("schema") or {}


def _event(kind: str, **fields: Any) -> str:
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


class Dialect(ABC):
    """One request and its answer. Raises `LookupError`, `TypeError` or `AttributeError` for a body of another shape."""

    def __init__(self, body: Json, remembered: dict[str, str]) -> None:
        self.id = secrets.token_hex(12)
        self.model = str(body.get("model") or MODEL_NAME)
        self._body, self._remembered = body, remembered
        messages, schema = self._read(body)
        self.prompt = ReceivedPrompt(self.model, messages, bool(body.get("stream")), schema)

    @abstractmethod
    def _read(self, body: Json) -> tuple[tuple[tuple[str, str], ...], Json | None]: ...

    @abstractmethod
    def whole(self, text: str) -> Json:
        """The answer to a request that is not streamed."""

    @abstractmethod
    def opening(self) -> str: ...

    @abstractmethod
    def piece(self, text: str) -> str: ...

    @abstractmethod
    def closing(self, text: str) -> str: ...

    def _tokens(self, text: str) -> tuple[int, int]:
        return len(self.prompt.text.split()), len(text.split())


class ChatCompletions(Dialect):
    def _read(self, body: Json) -> tuple[tuple[tuple[str, str], ...], Json | None]:
        return _messages(None, body["messages"]), _schema(body.get("response_format"))

    def whole(self, text: str) -> Json:
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return self._envelope("chat.completion", choices=[choice], usage=self._usage(text))

    def opening(self) -> str:
        return self._delta({"role": "assistant", "content": ""})

    def piece(self, text: str) -> str:
        return self._delta({"content": text})

    def closing(self, text: str) -> str:
        wants_usage = (self._body.get("stream_options") or {}).get("include_usage")
        usage = self._chunk(choices=[], usage=self._usage(text)) if wants_usage else ""
        return f"{self._delta({}, 'stop')}{usage}data: [DONE]\n\n"

    def _delta(self, delta: Json, finish_reason: str | None = None) -> str:
        return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    def _chunk(self, **fields: Any) -> str:
        return f"data: {json.dumps(self._envelope('chat.completion.chunk', **fields))}\n\n"

    def _envelope(self, kind: str, **fields: Any) -> Json:
        return {"id": f"chatcmpl-{self.id}", "object": kind, "created": int(time.time()), "model": self.model, **fields}

    def _usage(self, text: str) -> Json:
        read, written = self._tokens(text)
        return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


class Responses(Dialect):
    """OpenAI's Responses API.

    A client may name an earlier response or item in place of its text, so each one's text is remembered by id.
    """

    _sequence = -1

    def _read(self, body: Json) -> tuple[tuple[tuple[str, str], ...], Json | None]:
        given = body["input"]
        items = [{"role": "user", "content": given}] if isinstance(given, str) else given
        named = [{"id": body.get("previous_response_id")}, *items]
        recalled = {"role": "assistant"}
        resolved = [
            item if "role" in item else recalled | {"content": self._remembered.get(item.get("id") or "")}
            for item in named
        ]
        return _messages(body.get("instructions"), resolved), _schema((body.get("text") or {}).get("format"))

    def whole(self, text: str) -> Json:
        self._remembered[f"msg_{self.id}"] = text
        self._remembered[f"resp_{self.id}"] = f"{self.prompt.text}\n{text}"
        read, written = self._tokens(text)
        usage = {
            "input_tokens": read,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens": written,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": read + written,
        }
        return self._response("completed", [self._item("completed", [self._part(text)])]) | {"usage": usage}

    def opening(self) -> str:
        return (
            self._event("created", response=self._response("in_progress", []))
            + self._event("in_progress", response=self._response("in_progress", []))
            + self._event("output_item.added", output_index=0, item=self._item("in_progress", []))
            + self._part_event("content_part.added", part=self._part(""))
        )

    def piece(self, text: str) -> str:
        return self._part_event("output_text.delta", delta=text, logprobs=[])

    def closing(self, text: str) -> str:
        response = self.whole(text)
        return (
            self._part_event("output_text.done", text=text, logprobs=[])
            + self._part_event("content_part.done", part=self._part(text))
            + self._event("output_item.done", output_index=0, item=response["output"][0])
            + self._event("completed", response=response)
        )

    def _event(self, kind: str, **fields: Any) -> str:
        self._sequence += 1
        return _event(f"response.{kind}", sequence_number=self._sequence, **fields)

    def _part_event(self, kind: str, **fields: Any) -> str:
        return self._event(kind, item_id=f"msg_{self.id}", output_index=0, content_index=0, **fields)

    def _response(self, status: str, output: list[Json]) -> Json:
        identity = {"id": f"resp_{self.id}", "object": "response", "created_at": int(time.time()), "model": self.model}
        tools = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": False}
        return identity | tools | {"status": status, "output": output}

    def _item(self, status: str, content: list[Json]) -> Json:
        return {"id": f"msg_{self.id}", "type": "message", "role": "assistant", "status": status, "content": content}

    def _part(self, text: str) -> Json:
        return {"type": "output_text", "text": text, "annotations": []}


class Messages(Dialect):
    def _read(self, body: Json) -> tuple[tuple[tuple[str, str], ...], Json | None]:
        return _messages(body.get("system"), body["messages"]), _schema((body.get("output_config") or {}).get("format"))

    def whole(self, text: str) -> Json:
        return self._message(text, [{"type": "text", "text": text}], "end_turn")

    def opening(self) -> str:
        block = _event("content_block_start", index=0, content_block={"type": "text", "text": ""})
        return _event("message_start", message=self._message("", [], None)) + block

    def piece(self, text: str) -> str:
        return _event("content_block_delta", index=0, delta={"type": "text_delta", "text": text})

    def closing(self, text: str) -> str:
        ending, usage = {"stop_reason": "end_turn", "stop_sequence": None}, {"output_tokens": self._tokens(text)[1]}
        stop = _event("content_block_stop", index=0)
        return stop + _event("message_delta", delta=ending, usage=usage) + _event("message_stop")

    def _message(self, text: str, content: list[Json], stop_reason: str | None) -> Json:
        read, written = self._tokens(text)
        identity = {"id": f"msg_{self.id}", "type": "message", "role": "assistant", "model": self.model}
        usage = {"input_tokens": read, "output_tokens": written}
        return identity | {"content": content, "stop_reason": stop_reason, "stop_sequence": None, "usage": usage}


# By how a request's path ends: clients differ on whether the base address includes /v1.
DIALECTS: dict[str, type[Dialect]] = {"chat/completions": ChatCompletions, "responses": Responses, "messages": Messages}


def model_list() -> Json:
    """One list with the fields of both makers."""
    openai = {"id": MODEL_NAME, "object": "model", "created": 0, "owned_by": "anchorlab"}
    anthropic = {"type": "model", "display_name": "Anchor Lab's stand-in", "created_at": "1970-01-01T00:00:00Z"}
    paging = {"has_more": False, "first_id": MODEL_NAME, "last_id": MODEL_NAME}
    return {"object": "list", "data": [openai | anthropic], **paging}
