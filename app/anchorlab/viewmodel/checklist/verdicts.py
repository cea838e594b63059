"""What a checklist says of its cases."""

from typing import Literal, NamedTuple

from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge

Phase = Literal["playing", "paused", "checked", "ended", "broken", "unreadable", "stopped", "noting", "done", "unsaved"]


class CaseInstruction(NamedTuple):
    state: Badge
    text: str
    offer: Literal["", "skip", "go-on", "export"] = ""


def status_badges(look: Look) -> dict[str, Badge]:
    _ = look.gettext
    return {
        "pass": Badge(_("Passed"), "ok", "check"),
        "fail": Badge(_("Failed"), "fault", "close"),
        "blocked": Badge(_("Blocked"), "pending", "barred"),
        "skipped": Badge(_("Skipped"), "muted", "step"),
        "bad": Badge(_("Bad file"), "pending", "warning"),
        "open": Badge(_("To do"), "muted", "ring"),
    }


def prompt_of(phase: Phase, text: str, status: str, look: Look) -> CaseInstruction:
    """Say what the tester should do now. `text` is the case's own: what it is about, asks for, or found."""
    _, badges = look.gettext, status_badges(look)
    noting = _("Write a note, or save a bug report. Enter in the note goes to the next case.")
    prompts: dict[Phase, CaseInstruction] = {
        "playing": CaseInstruction(Badge(_("Playing"), "accent", "play"), text, "skip"),
        "paused": CaseInstruction(
            Badge(_("Your turn"), "pending", "pause"), text or _("Look around, then go on."), "go-on"
        ),
        "checked": CaseInstruction(Badge(_("Its checks hold"), "ok", "checks"), text or _("Does it look right?")),
        "ended": CaseInstruction(Badge(_("Played, with no checks"), "muted", "stop"), text or _("Does it look right?")),
        "broken": CaseInstruction(Badge(_("It stopped on a failure"), "fault", "warning"), text),
        "unreadable": CaseInstruction(badges["bad"], text),
        "stopped": CaseInstruction(
            Badge(_("Not playing"), "muted", "stop"), _("Another run is on screen. Play this case again to judge it.")
        ),
        "noting": CaseInstruction(badges[status], "\n".join(filter(None, (noting, text)))),
        "done": CaseInstruction(
            Badge(_("All judged"), "ok", "checks"),
            _("The results are saved. Choose any case to see it again."),
            "export",
        ),
        "unsaved": CaseInstruction(Badge(_("Not saved"), "fault", "warning"), text),
    }
    return prompts[phase]
