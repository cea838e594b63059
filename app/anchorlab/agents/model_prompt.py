"""Writes the messages that a real model is sent."""

import json
from base64 import b64encode
from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.agents.model_reply import NOTE_CLOSE, NOTE_OPEN
from anchorlab.agents.profile import AgentProfile
from anchorlab.protocol import limits
from anchorlab.protocol.agent import Prompt
from anchorlab.protocol.content import pictures_in

_PICTURE_CHARACTERS = 4_000  # about the room that a picture takes in a prompt


class ChatMessage(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    text: str
    pictures: tuple[str, ...] = ()  # as data URLs

    @property
    def size(self) -> int:
        return len(self.text) + _PICTURE_CHARACTERS * len(self.pictures)

    def as_json(self) -> dict[str, object]:
        pictures = [{"type": "image_url", "image_url": {"url": url}} for url in self.pictures]
        text = [{"type": "text", "text": self.text}] if self.text else []
        return {"role": self.role, "content": [*pictures, *text] if pictures else self.text}


def chat_messages(
    prompt: Prompt, profile: AgentProfile | None, picture_bytes: Callable[[str], bytes | None]
) -> list[ChatMessage]:
    """Return the instructions and then the thread, with the newest of the user's pictures."""
    lines = [f"You are {profile.name if profile else prompt.anchor.agent_id}, a helpful assistant."]
    if profile and profile.about:
        lines.append(profile.about)
    lines.append(f"When the user tells you a lasting fact, end your reply with {NOTE_OPEN}topic: fact{NOTE_CLOSE}.")
    if prompt.facts:
        lines.append(f"You remember this about the user: {json.dumps(prompt.facts, ensure_ascii=False)}")
    thread = [*prompt.earlier, prompt.message]
    attached = [picture for message in thread if message.from_user for picture in pictures_in(message.parts)]
    urls = {
        picture.id: f"data:{picture.media_type};base64,{b64encode(data).decode()}"
        for picture in attached[-limits.PICTURES :]
        if (data := picture_bytes(picture.id))
    }
    messages = [ChatMessage("system", "\n".join(lines))]
    for message in thread:
        if message.from_user:
            pictures = tuple(urls[picture.id] for picture in pictures_in(message.parts) if picture.id in urls)
            messages.append(ChatMessage("user", message.text, pictures))
        else:
            messages.append(ChatMessage("assistant", message.text))
    return messages


def history_size(messages: list[ChatMessage]) -> int:
    return sum(message.size for message in messages[1:])


def shortened(messages: list[ChatMessage], size: int) -> list[ChatMessage]:
    """Leave out the oldest of the thread until the rest has that size at most. The newest message always stays."""
    while len(messages) > 2 and history_size(messages) > size:
        messages = [messages[0], *messages[2:]]
    return messages


def without_earlier_pictures(messages: list[ChatMessage]) -> list[ChatMessage]:
    return [*(replace(message, pictures=()) for message in messages[:-1]), messages[-1]]


def alternating(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Join neighbours of one role, and start with the user, as many chat templates insist."""
    joined = messages[:1]
    for message in messages[1:]:
        last = joined[-1]
        if not (message.text or message.pictures):
            continue
        if last.role == message.role:
            text = "\n\n".join(filter(None, (last.text, message.text)))
            joined[-1] = ChatMessage(last.role, text, last.pictures + message.pictures)
        elif message.role == "user" or len(joined) > 1:
            joined.append(message)
    return joined
