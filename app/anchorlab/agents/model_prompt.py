"""What a real model is told, and how it asks for a fact to be remembered."""

import json
import re
from typing import Literal, TypedDict

from anchorlab.agents.profile import AgentProfile
from anchorlab.protocol import limits
from anchorlab.protocol.agent import Prompt

_OPEN, _CLOSE = "<remember>", "</remember>"
_NOTE_CHARACTERS = 2_000
_FACT = re.compile(r"\s*([^:：\n]+?)\s*[:：]\s*(.+?)\s*", re.DOTALL)


class ChatMessage(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


def chat_messages(prompt: Prompt, profile: AgentProfile | None, room_characters: int) -> list[ChatMessage]:
    """The oldest messages are left out until the rest fit the room. The newest is always sent."""
    lines = [f"You are {profile.name if profile else prompt.anchor.agent_id}, a helpful assistant."]
    if profile and profile.about:
        lines.append(profile.about)
    lines.append(f"When the user tells you a lasting fact, end your reply with {_OPEN}topic: fact{_CLOSE}.")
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


class NoteFilter:
    """Takes the model's notes out of its reply as that streams, however the chunks cut them."""

    def __init__(self) -> None:
        self.facts: dict[str, str] = {}
        self._held = ""

    def feed(self, text: str) -> str:
        """The text that is now known to be for the reader."""
        shown, rest = "", self._held + text
        while (start := rest.find(_OPEN)) >= 0:
            shown, rest = shown + rest[:start], rest[start:]
            end = rest.find(_CLOSE, 0, _NOTE_CHARACTERS)
            if end < 0 and len(rest) < _NOTE_CHARACTERS:
                self._held = rest
                return shown
            taken = len(_OPEN) if end < 0 else end + len(_CLOSE)
            fact = _FACT.fullmatch(rest, len(_OPEN), end) if end >= 0 else None
            if fact and fact[1].strip() and len(fact[1]) <= limits.NAME_CHARACTERS:
                self.facts[fact[1].lower()] = fact[2]
            else:
                shown += rest[:taken]  # it was no note after all
            rest = rest[taken:]
        start = rest.rfind("<")
        cut = start if start >= 0 and _OPEN.startswith(rest[start:]) else len(rest)
        self._held = rest[cut:]
        return shown + rest[:cut]

    def rest(self) -> str:
        """What was held back when the reply ended."""
        return self._held
