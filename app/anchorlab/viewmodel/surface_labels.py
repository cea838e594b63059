"""The surfaces' fixed words."""

import re
from functools import lru_cache

from anchorlab.protocol import limits
from anchorlab.protocol.refusals import Refusal
from anchorlab.sim.actions import Launch
from anchorlab.sim.surface_kinds import SURFACE_KINDS, surface_kind
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Control, Notice


def labels(look: Look) -> dict[str, str]:
    _ = look.gettext
    return {
        "send": _("Send"),
        "stop": _("Stop"),
        "copy": _("Copy"),
        "select-all": _("Select all"),
        "transcript": _("Transcript"),
        "memory-and-more": _("Memory and more"),
        "more": _("More"),
        "composer": _("Message"),
        "thread": _("Messages"),
        "new-messages": _("New messages"),
        "reasoning": _("Reasoning"),
        "loading-older": _("Loading earlier messages…"),
        "conversations": _("Conversations"),
        "new-conversation": _("New conversation"),
        "open-by-id": _("Open by id…"),
        "search": _("Search"),
        "attach": _("Attach a picture"),
        "picture": _("Picture"),
        "copied": _("Copied"),
        "notifications": _("Notifications"),
        "unread": _("Unread"),
        "agent": _("Agent"),
        "conversation-id": _("Conversation id"),
        "open": _("Open"),
        "start": _("Start"),
        "continue-on": _("Continue on…"),
        "memory": _("Memory"),
        "no-memory": _("Nothing is remembered yet"),
        "no-memory-hint": _("Say “my seat is aisle”, and it will appear here."),
    }


def crashed_notice(surface: str, look: Look) -> tuple[Notice, Control]:
    _ = look.gettext
    notice = Notice("bolt", _("Crashed."), _("The conversation goes on without it. Relaunch to pick it up."), "fault")
    return notice, Control("relaunch", _("Relaunch"), (Launch(surface),), "retry")


def picker_notice(has_conversations: bool, look: Look) -> Notice:
    _ = look.gettext
    if has_conversations:
        return Notice(
            "anchor", _("Choose a conversation"), _("Carry one on from any device, or start another."), "accent"
        )
    return Notice("anchor", _("Start a conversation"), _("It will follow you to every device."), "accent")


@lru_cache(maxsize=512)
def surface_title(surface: str, look: Look) -> str:
    """ "Web 2" for `web-2`. A name of no known kind stays as it is."""
    _ = look.gettext
    kind, _dash, suffix = surface.partition("-")
    title = _("Realm") if kind == "realm" else _(SURFACE_KINDS[kind].title) if kind in SURFACE_KINDS else ""
    if outside := re.fullmatch(r"(tab|app)(\d+)", suffix):
        suffix = (_("tab {number}") if outside[1] == "tab" else _("app {number}")).format(number=outside[2])
    return f"{title} {suffix}".strip() if title else surface


@lru_cache(maxsize=512)
def device_text(surface: str, look: Look) -> str:
    """A surface in the middle of a sentence: "Web 2" in the lab's voice, and "your phone" in the product's."""
    _, named = look.gettext, one_line(look.device_name(surface), 40)
    if not look.audience:
        return named or surface_title(surface, look)
    if named:
        is_common_noun = named.isascii() and named.isalpha() and named.istitle()  # "Laptop", but not "Ada's iPad"
        return f"your {named.lower()}" if is_common_noun and look.locale == "en" else named
    kind = SURFACE_KINDS.get(surface_kind(surface))
    return _(kind.owned) if kind and kind.owned else _("another device")


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def refusal_text(refusal: Refusal, look: Look) -> str:
    """What was refused, and what to do next."""
    _ = look.gettext
    words = {
        "missing_id": _("Name both an agent and a conversation."),
        "empty_message": _("The message is empty. Type something first."),
        "malformed": _("The request could not be read. Try again."),
        "unknown_agent": _("There is no such agent. Choose one from the list."),
        "unknown_conversation": _("There is no such conversation. Check the id, or start a new one."),
        "foreign_turn": _("That reply belongs to another conversation."),
        "exists": _("That conversation already exists. Open it, or choose another id."),
        "other_user": _("That conversation belongs to someone else. Choose one of yours."),
        "closed": _("The conversation is closed. Reopen it from its menu, or start a new one."),
        "no_conversation": _("Choose a conversation first."),
        "busy": _("The agent is still answering. Wait, or press Stop."),
        "nothing_to_retry": _("The last message needs no new answer."),
        "no_conflict": _("That fact has no conflict to resolve."),
        "message_too_long": _("A message holds at most {count:,} characters. Shorten it.").format(
            count=limits.MESSAGE_CHARACTERS
        ),
        "name_too_long": _("A name holds at most {count} characters. Shorten it.").format(count=limits.NAME_CHARACTERS),
        "queue_full": _("{count} messages are already waiting. Let the agent catch up.").format(
            count=limits.QUEUED_TURNS
        ),
        "frame_too_large": _("That is too large to send. Shorten it."),
        "empty_title": _("The title is empty. Type one first."),
        "not_a_picture": _("That is not a PNG, JPEG or WebP picture."),
        "picture_damaged": _("The picture is damaged. Choose another copy."),
        "picture_too_large": _("The picture is larger than 20 MB. Choose a smaller one."),
        "picture_too_many_pixels": _("The picture has more than 100 megapixels. Choose a smaller one."),
        "too_many_pictures": _("A message holds at most {count} pictures. Remove one.").format(count=limits.PICTURES),
        "unknown_picture": _("That picture is no longer there."),
        "deleted": _("The conversation was deleted."),
        "name_of_deleted": _("A deleted conversation had that id. Choose another."),
        "not_closed": _("The conversation is open already."),
        "unknown_call": _("That question is no longer there."),
        "no_question": _("There is no question to answer."),
        "already_decided": _("Your answer came too late. That question was settled already."),
        "realm_away": _("Earlier messages cannot be reached just now. Try again later."),
        "storage": _("The workspace cannot be written. Check the disk space and the folder's permissions."),
    }
    return words.get(refusal.reason, refusal.message)
