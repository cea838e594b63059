"""The lock screen and its notifications."""

from collections.abc import Mapping

from anchorlab.agents.profile import AgentProfile
from anchorlab.sim.actions import Join, Unlock
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.listing import Notification
from anchorlab.viewmodel.chat.conversations import agent_name_in
from anchorlab.viewmodel.chat.markdown import render
from anchorlab.viewmodel.chat.parts import TEXT_CHARACTERS, answer_controls
from anchorlab.viewmodel.chat.plain_text import plain_text
from anchorlab.viewmodel.chat.portrait import portrait_of
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.times import age_text, clock_digits, date_text
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Control, LockView, NotificationView

Profiles = Mapping[str, AgentProfile]


def _text(notification: Notification, look: Look) -> str:
    if notification.call:
        return notification.call.question.strip()[:TEXT_CHARACTERS]
    words = " ".join(map(plain_text, render(notification.text[:TEXT_CHARACTERS]))).strip()
    return words or look.gettext("Has something to show you")


def _notification(
    notification: Notification, client: SurfaceClient, now_ms: int, profiles: Profiles, look: Look
) -> NotificationView:
    _, call = look.gettext, notification.call
    agent, conversation = notification.conversation
    sender, title = agent_name_in(client.listing, agent), one_line(notification.title)
    answer = client.answers.get(call.call_id) if call else None
    when = {None: age_text(notification.at_ms, now_ms, look), True: _("Approving…"), False: _("Declining…")}[answer]
    opening = Unlock(client.name), Join(client.name, conversation, agent)
    return NotificationView(
        id=f"{agent}/{conversation}",
        portrait=portrait_of(profiles.get(agent) or AgentProfile(agent, sender), look),
        agent=agent,
        sender=sender,
        title=title,
        when=when,
        text=_text(notification, look),
        controls=answer_controls(call, client, look) if call else (),
        open=Control(f"open:{agent}/{conversation}", title, opening),
    )


def lock_view(client: SurfaceClient, now_ms: int, profiles: Profiles, look: Look) -> LockView:
    _ = look.gettext
    return LockView(
        date_text(now_ms, look),
        clock_digits(now_ms, look),
        tuple(_notification(each, client, now_ms, profiles, look) for each in client.listing.notifications()),
        _("No notifications"),
        Control("unlock", _("Unlock"), (Unlock(client.name),), "unlock"),
    )
