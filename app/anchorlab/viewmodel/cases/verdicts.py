"""How a case's status is shown."""

from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge


def status_badges(look: Look) -> dict[str, Badge]:
    _ = look.gettext
    return {
        "pass": Badge(_("Passed"), "ok", "check"),
        "fail": Badge(_("Failed"), "fault", "close"),
        "bad": Badge(_("Bad file"), "pending", "warning"),
        "open": Badge(_("To do"), "muted", "ring"),
    }
