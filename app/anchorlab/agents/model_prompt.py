"""Writes the messages that a real model is sent."""

import json
from typing import Literal, TypedDict

from anchorlab.agents.model_reply import NOTE_CLOSE, NOTE_OPEN
from anchorlab.agents.profile import AgentProfile
from anchorlab.protocol.agent import Prompt


class ChatMessage(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


def chat_messages(prompt: Prompt, profile: AgentProfile | None, room_characters: int) -> list[ChatMessage]:
    """Return the prompt, without its oldest messages until the rest fit the room. The newest is always sent."""
    lines = [f"You are {profile.name if profile else prompt.anchor.agent_id}, a helpful assistant."]
    if profile and profile.about:
        lines.append(profile.about)
    lines.append(f"When the user tells you a lasting fact, end your reply with {NOTE_OPEN}topic: fact{NOTE_CLOSE}.")
    if prompt.facts:
        lines.append(f"You remember this about the user: {json.dumps(prompt.facts, ensure_ascii=False)}")
    messages = [ChatMessage(role="system", content="\n".join(lines))]
    thread = [*prompt.earlier, prompt.message]
    while len(thread) > 1 and sum(len(message.text) for message in thread) > room_characters:
        del thread[0]
    for message in thread:
        role: Literal["user", "assistant"] = "user" if message.from_user else "assistant"
        if messages[-1]["role"] == role:  # a turn left no reply, and many chat templates insist that roles alternate
            messages[-1]["content"] += f"\n\n{message.text}"
        elif role == "user" or len(messages) > 1:
            messages.append(ChatMessage(role=role, content=message.text))
    return messages


def history_size(messages: list[ChatMessage]) -> int:
    return sum(len(message["content"]) for message in messages[1:])
