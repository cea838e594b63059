"""What a bug report holds, as its dialog lists it."""

from collections.abc import Iterable

from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.truncation import one_line


def held_lines(conversations: Iterable[tuple[str, str, int]], look: Look) -> list[str]:
    """Describe the conversations that a report holds.

    Each is a title, an agent, and how many of its messages were saved before the run.
    """
    _, lines = look.gettext, []
    for title, agent, count in conversations:
        saved = look.ngettext("{count:,} saved message", "{count:,} saved messages", count).format(count=count)
        lines.append(dotted(one_line(title), one_line(agent).title(), saved if count else _("only this run")))
    return lines or [_("none")]


def left_out_text(count: int, look: Look) -> str:
    if not count:
        return look.gettext("Their messages, facts and drafts go into the file.")
    return look.ngettext(
        "{count:,} other conversation is left out, also from the screenshots.",
        "{count:,} other conversations are left out, also from the screenshots.",
        count,
    ).format(count=count)
