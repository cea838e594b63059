"""Memory writes, as a surface shows them."""

from collections.abc import Collection
from functools import lru_cache

from anchorlab.protocol.values import Record
from anchorlab.sim.actions import Forget, Resolve
from anchorlab.surface.thread import Thread
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted, surface_title
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge, Control, FactView

KEY_CHARACTERS = 32
CHIPS = 12  # under one reply


@lru_cache(maxsize=32)
def state_badge(state: str, look: Look) -> Badge:
    _ = look.gettext
    return {
        "pending": Badge(_("saving") if look.audience else _("pending"), "pending", "clock"),
        "synced": Badge(_("remembered") if look.audience else _("synced"), "ok", "check"),
        "conflict": Badge(_("conflict"), "fault", "warning"),
        "invalidated": Badge(_("not kept") if look.audience else _("invalidated"), "muted", "barred"),
    }[state]


def _detail(record: Record, look: Look) -> str:
    _ = look.gettext
    if record.state == "conflict":
        if record.keeping_local:
            return _("Keeping this value. Waiting for it to be accepted.")
        if record.remote_value is None:
            return _("Another device forgot it.")
        return _("Another device has: {value}").format(value=one_line(record.remote_value))
    if record.state == "invalidated":
        return one_line(record.reason)
    if look.audience:
        return ""
    origin = _("from {surface}").format(surface=surface_title(record.origin, look))
    return dotted(_("version {number}").format(number=record.version), origin)


def fact_view(record: Record, thread: Thread, surface: str, look: Look) -> FactView:
    _ = look.gettext
    key, controls = record.key, []
    if record.state == "conflict" and not record.keeping_local:
        controls.append(Control(f"keep-local:{key}", _("Keep local"), (Resolve(surface, key, "local"),)))
        controls.append(Control(f"keep-remote:{key}", _("Keep remote"), (Resolve(surface, key, "remote"),)))
    newest = thread.facts.get(key, record)
    if newest.version == record.version and record.recallable:
        controls.append(Control(f"forget:{key}", _("Forget"), (Forget(surface, key),), "trash"))
    state = state_badge(record.state, look)
    value = _("forgotten") if record.value is None else record.value
    chip = Badge(f"{one_line(key, KEY_CHARACTERS)} {state.text}", state.tone, state.icon, f"{key}: {value}")
    if newest.value is None and record.state != "conflict":
        chip = Badge(f"{one_line(key, KEY_CHARACTERS)} {_('forgotten')}", "muted", "trash")
    return FactView(key, value, chip, state, _detail(record, look), tuple(controls))


def chips(records: Collection[Record], thread: Thread, surface: str, look: Look) -> tuple[FactView, ...]:
    """Make the memory chips under a reply.

    Of too many, conflicts are kept first, and one last chip stands for the rest. Any chip opens the memory sheet.
    """
    if len(records) <= CHIPS:
        return tuple(fact_view(record, thread, surface, look) for record in records)
    kept = sorted(records, key=lambda record: record.state != "conflict")[: CHIPS - 1]
    rest = Badge(look.gettext("{count:,} more facts").format(count=len(records) - len(kept)), "muted", "more")
    return (*chips(kept, thread, surface, look), FactView("", "", rest, rest, "", ()))


def all_facts(thread: Thread, surface: str, look: Look) -> tuple[FactView, ...]:
    """List the facts: conflicts first, as they wait for a person, and then each key's newest record."""
    newest = (record for _key, record in sorted(thread.facts.items()) if record.state != "conflict")
    return tuple(fact_view(record, thread, surface, look) for record in (*thread.conflicts.values(), *newest))
