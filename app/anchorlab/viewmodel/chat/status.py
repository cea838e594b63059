"""What a surface says about itself: its connection, its banners, and what stands in for an empty thread."""

from anchorlab.surface.client import SurfaceClient
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import picker_notice, refusal_text
from anchorlab.viewmodel.theme import anchor_tone
from anchorlab.viewmodel.view import Badge, Notice, SurfaceView


def connection_badge(client: SurfaceClient, look: Look, *, asleep: bool, rewound: bool) -> Badge:
    _ = look.gettext
    if rewound:
        return Badge(_("Rewound"), "pending", "rewind")
    if asleep:
        return Badge(_("Asleep"), "pending", "moon")
    if client.live:
        return Badge(_("Live"), "ok", "dot")
    if client.dialer.failures:
        return Badge(_("Reconnecting"), "fault", "ring")
    return Badge(_("Connecting"), "pending", "ring")


def shows_connection(view: SurfaceView, look: Look) -> bool:
    """Whether to show the connection's state.

    A product mentions its connection only when something is wrong with it.
    """
    return not look.audience or not view.live or view.inert


def _link_banner(client: SurfaceClient, look: Look, retry_s: int, asleep: bool) -> Badge | None:
    _ = look.gettext
    if asleep:
        return Badge(_("This device is asleep. It will catch up when it wakes."), "pending", "moon")
    if not retry_s and not client.dialer.failures:
        return None
    if look.audience:
        return Badge(_("You are offline. What you write is sent once you are back."), "pending", "bolt")
    if retry_s:
        return Badge(_("Connection lost. Trying again in {seconds} s.").format(seconds=retry_s), "fault", "bolt")
    return Badge(_("Connection lost. Trying again now."), "fault", "bolt")


def banners(client: SurfaceClient, look: Look, retry_s: int, *, asleep: bool, rewound: bool) -> tuple[Badge, ...]:
    _, error = look.gettext, client.error
    found = [
        Badge(_("This is how it looked then. Press Back to now to go on."), "pending", "rewind") if rewound else None
    ]
    found.append(_link_banner(client, look, retry_s, asleep))
    closed = client.thread is not None and client.thread.anchor.status == "closed"
    if error and client.error_is_news and not (closed and error.reason == "closed"):
        found.append(Badge(refusal_text(error, look), "fault", "warning", "" if look.audience else error.code))
    if closed:
        found.append(
            Badge(_("The conversation is closed. Reopen it from its menu, or start a new one."), "muted", "lock")
        )
    return tuple(filter(None, found))


def caught_up_text(client: SurfaceClient, look: Look) -> str:
    follower = client.follower
    if look.audience or client.thread is None:
        return ""
    if follower.caught_up_by == "replay":
        words = look.ngettext("Replayed {count} event", "Replayed {count} events", follower.replayed)
        return words.format(count=follower.replayed) if follower.replayed else look.gettext("Back, with nothing missed")
    # The anchor is the snapshot's own, so this asks whether there was anything to catch up with.
    return look.gettext("Rejoined from a snapshot") if client.thread.anchor.last_message_id else ""


def empty_notice(client: SurfaceClient, agent_name: str, look: Look) -> Notice:
    _ = look.gettext
    if client.conversation is None:
        return picker_notice(bool(client.listing.conversations), look)
    if client.thread is None:
        if client.dialer.failures:
            return Notice("bolt", _("Waiting for a connection"), _("You can write now. It is sent once you are back."))
        return Notice("clock", _("Opening the conversation…"), _("You can start writing."))
    if client.thread.anchor.status == "closed":
        return Notice("lock", _("Nothing was said here"), _("Choose another conversation."))
    tone = anchor_tone(client.thread.anchor.metadata.ordinal)
    return Notice("chat", _("Say hello to {agent}").format(agent=agent_name), _("Write below and press Enter."), tone)


def placeholder_text(agent_name: str, look: Look, *, asleep: bool, rewound: bool) -> str:
    _ = look.gettext
    if rewound:
        return _("The past cannot be written in.")
    if asleep:
        return _("Wake this device to write.")
    return _("Message {agent}…").format(agent=agent_name) if agent_name else _("Choose a conversation first.")
