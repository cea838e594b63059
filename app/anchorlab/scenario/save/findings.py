"""What was expected of a run and what it did instead, in a person's words."""

from collections.abc import Iterable

from anchorlab.scenario.expect import Unmet
from anchorlab.scenario.format import OF_A_CONVERSATION
from anchorlab.scenario.mismatch import shared_start
from anchorlab.sim.invariants.base import Violation
from anchorlab.viewmodel.control_room.labels import flaw_words, invariant_rules, violation_words
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.recording.check_fields import field_label, value_text
from anchorlab.viewmodel.surface_labels import dotted, surface_title

_MOST_CHECKS = 5
_CONTEXT_CHARACTERS = 20


def findings_text(failures: list[Unmet], violations: Iterable[Violation], flaws: Iterable[str], look: Look) -> str:
    """A paragraph for each failed check and violation, and one for the flaws."""
    _ = look.gettext
    got = _("{happened}, but {should} ({node}, {time}, invariant `{name}`).")
    pairs = [
        *((wanted_words(each, look), found_words(each, look)) for each in failures[:_MOST_CHECKS]),
        *((invariant_rules(look)[each.invariant], violation_words(each, look, got)) for each in violations),
    ]
    paragraphs = [
        "\n".join((_("Expected: {what}").format(what=wanted), _("Got: {what}").format(what=found)))
        for wanted, found in pairs
    ]
    named = (_("Flaw: {name} ({what})").format(name=flaw, what=flaw_words(look)[flaw]) for flaw in flaws)
    return "\n\n".join(filter(None, (*paragraphs, "\n".join(named))))


def wanted_words(failure: Unmet, look: Look) -> str:
    subject = f"“{failure.subject}”" if failure.name in OF_A_CONVERSATION else surface_title(failure.subject, look)
    return dotted(subject, f"{field_label(failure.name, look)}: {_contrast(failure, look)[0]}")


def found_words(failure: Unmet, look: Look) -> str:
    return _contrast(failure, look)[1]


def _contrast(failure: Unmet, look: Look) -> tuple[str, str]:
    """The wanted and the found value. Where shortening would make them read alike, the place at which they differ."""
    name, wanted, found, place = failure.name, failure.wanted, failure.found, ""
    if name == "shows":
        return value_text(name, wanted, look), look.gettext("not on screen")
    if name == "hides":
        return value_text(name, wanted, look), look.gettext("on screen: {what}").format(
            what=value_text(name, found, look)
        )
    while (words := (value_text(name, wanted, look), value_text(name, found, look)))[0] == words[1]:
        if isinstance(wanted, dict):
            wanted, found = (tuple(f"{key} = {each.get(key)}" for key in wanted | found) for each in (wanted, found))
        at = shared_start(wanted, found)
        if isinstance(wanted, tuple):
            place = look.gettext("item {number}").format(number=at + 1)
            wanted, found = ("".join(each[at : at + 1]) for each in (wanted, found))
        elif at > _CONTEXT_CHARACTERS + 1:
            wanted, found = (f"…{each[at - _CONTEXT_CHARACTERS :]}" for each in (wanted, found))
        else:
            break  # they differ only in white space
    return dotted(place, words[0]), dotted(place, words[1])
