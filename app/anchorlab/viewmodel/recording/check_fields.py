"""The fields of a check, and their values, in a person's words."""

from typing import Any

from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line

_TEXT_CHARACTERS = 60
_LISTED = 6
_TEXT_FIELDS = (
    *("conversation", "messages", "streaming", "outbox", "refused", "draft", "shows", "hides"),
    *("asking", "conversations", "unread", "notifications", "stored", "recall", "effects"),
)


def field_label(name: str, look: Look) -> str:
    _ = look.gettext
    return {
        "connection": _("Connection"),
        "conversation": _("Conversation"),
        "messages": _("Messages"),
        "count": _("Number of messages"),
        "streaming": _("Reply so far"),
        "outbox": _("Waiting to be sent"),
        "refused": _("Refused messages"),
        "draft": _("Draft"),
        "error": _("Last refusal"),
        "can_stop": _("Stop is offered"),
        "speaking": _("Speech is playing"),
        "caught_up_by": _("Caught up by"),
        "shows": _("On screen"),
        "hides": _("Not on screen"),
        "asking": _("Open question"),
        "pictures": _("Number of pictures"),
        "conversations": _("Conversations"),
        "unread": _("Unread"),
        "notifications": _("Notifications"),
        "turns": _("States of the turns"),
        "stored": _("Stored in Realm"),
        "memory": _("States of the facts"),
        "recall": _("Recalled next"),
        "tools": _("States of the tools"),
        "effects": _("Tools that acted"),
    }[name]


def value_text(name: str, value: Any, look: Look) -> str:
    """Put a field's value in words.

    A long list is told by its end. States keep the names that a scenario file gives them.
    """
    _ = look.gettext
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, int):
        return f"{value:,}"
    if not value:
        return _("none")
    if isinstance(value, dict):
        items = [f"{one_line(key, _TEXT_CHARACTERS)} = {value_text(name, item, look)}" for key, item in value.items()]
    elif isinstance(value, tuple):
        items = [value_text(name, item, look) for item in value[-_LISTED - 1 :]]
    else:
        return f"“{one_line(value, _TEXT_CHARACTERS)}”" if name in _TEXT_FIELDS else str(value)
    return ", ".join(["…", *items[-_LISTED:]] if len(items) > _LISTED else items)
