"""The words that a page needs when no view can give them: before it is let in, and while its socket is dead."""

from anchorlab.protocol import limits, refusals
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import labels, refusal_text
from anchorlab.viewmodel.view import Badge, Notice


def dead_link_notice(look: Look) -> Notice:
    _ = look.gettext
    body = _("It is incomplete, or it was revoked. Choose “Open on my phone” in the lab for the current one.")
    return Notice("lock", _("This link does not work"), body, "fault")


def connecting_text(look: Look) -> str:
    return look.gettext("Connecting to the lab…")


def page_labels(look: Look) -> dict[str, str]:
    _ = look.gettext
    return labels(look) | {
        "message-agent": _("Message {agent}…"),
        "close": _("Close"),
        "detach": _("Remove the picture"),
        "cancel": _("Cancel"),
    }


def offline_words(look: Look) -> dict[str, object]:
    _ = look.gettext
    return {
        "connection": Badge(_("Reconnecting"), "fault", "ring"),
        "banner": Badge(_("The lab cannot be reached. Trying again."), "fault", "bolt"),
        "revoked": _("This link was revoked. Open the new one, and what waits here will be sent."),
        "sending": Badge(_("Sending…"), "pending", "clock"),
        "waiting": Badge(_("will send when back online"), "pending", "clock"),
        "waiting_notice": Notice(
            "bolt", _("Waiting for a connection"), _("You can write now. It is sent once you are back.")
        ),
        "opening_notice": Notice("clock", _("Opening the conversation…"), _("You can start writing.")),
        "oversized": refusal_text(refusals.MESSAGE_TOO_LONG, look),
        "storage_full": _("This browser’s storage is full. Keep this tab open until everything is sent."),
    }


def picture_rules(look: Look) -> dict[str, object]:
    """The limits that a page can check by itself, each with its refusal."""
    return {
        "bytes": limits.PICTURE_BYTES,
        "too_large": refusal_text(refusals.PICTURE_TOO_LARGE, look),
        "pixels": limits.PICTURE_PIXELS,
        "too_many_pixels": refusal_text(refusals.PICTURE_TOO_MANY_PIXELS, look),
        "count": limits.PICTURES,
        "too_many": refusal_text(refusals.TOO_MANY_PICTURES, look),
        "not_a_picture": refusal_text(refusals.NOT_A_PICTURE, look),
    }
