"""The controls that rename, close, reopen and delete a conversation, and lock the screen."""

from anchorlab.protocol.values import Anchor
from anchorlab.sim.actions import Close, Delete, Lock, Rename, Reopen
from anchorlab.viewmodel.chat.conversations import anchor_title
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Control, ControlPrompt, ConversationItem

_TITLE_CHARACTERS = 60


def _rename(action: Rename, title: str, look: Look) -> Control:
    _ = look.gettext
    prompt = ControlPrompt(_("Rename the conversation"), _("The new title shows on every device."), _("Rename"), title)
    return Control("rename-conversation", _("Rename…"), (action,), "edit", prompt)


def _delete(action: Delete, title: str, look: Look) -> Control:
    _ = look.gettext
    question = _("Delete “{title}”?").format(title=one_line(title, _TITLE_CHARACTERS))
    body = _("Its messages, pictures and facts are erased on every device. This cannot be undone.")
    return Control("delete-conversation", _("Delete…"), (action,), "trash", ControlPrompt(question, body, _("Delete")))


def _close(surface: str, title: str, look: Look) -> Control:
    _ = look.gettext
    question = _("Close “{title}”?").format(title=one_line(title, _TITLE_CHARACTERS))
    body = _("It can still be read, but takes no more messages on any device until you reopen it.")
    label = _("Close conversation")
    return Control("close-conversation", label, (Close(surface),), "lock", ControlPrompt(question, body, label))


def manage_controls(surface: str, anchor: Anchor | None, look: Look) -> tuple[Control, ...]:
    _ = look.gettext
    lock = Control("lock", _("Lock screen"), (Lock(surface),), "moon")
    if anchor is None:
        return (lock,)
    title, reopen = anchor_title(anchor), Control("reopen", _("Reopen conversation"), (Reopen(surface),), "unlock")
    return (
        _rename(Rename(surface, ""), title, look),
        reopen if anchor.status == "closed" else _close(surface, title, look),
        _delete(Delete(surface), title, look),
        lock,
    )


def controls_of_item(surface: str, item: ConversationItem, look: Look) -> tuple[Control, ...]:
    """Return Rename and Delete for a conversation in the list, which need not be the open one."""
    return (
        _rename(Rename(surface, "", item.conversation, item.agent), item.title, look),
        _delete(Delete(surface, item.conversation, item.agent), item.title, look),
    )
