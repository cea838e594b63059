"""What the control room always says of a run: whether it is saved, and whether the invariants hold."""

from anchorlab.clock import clock_text
from anchorlab.sim.invariants.monitor import INVARIANT_NAMES
from anchorlab.sim.world import World
from anchorlab.viewmodel.control_room.labels import flaw_words, violation_words
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.view import Badge


def keeping_badge(present: World, is_rewound: bool, look: Look) -> Badge:
    _, workspace = look.gettext, present.workspace
    if workspace.path is None:
        text, tone, icon = _("Scratch"), "pending", "edit"
        about = _("No workspace holds this run. Recent runs keeps it.")
    elif workspace.failure:
        text, tone, icon, about = _("Not saving"), "fault", "warning", storage_failure(present, look)
    else:
        text, tone, icon, about = (
            _("Saved"),
            "ok",
            "save",
            _("Conversations are saved in {path}").format(path=workspace.path),
        )
    return Badge(dotted(text, _("rewound")) if is_rewound else text, tone, icon, about)


def storage_failure(world: World, look: Look) -> str:
    words = look.gettext("The workspace cannot be written ({cause}). Free some space; nothing acknowledged is lost.")
    return words.format(cause=world.workspace.failure) if world.workspace.failure else ""


def invariants_badge(world: World, look: Look) -> Badge:
    _, broken = look.gettext, list(dict.fromkeys(violation.invariant for violation in world.monitor.violations))
    if not broken:
        return Badge(_("{count} invariants hold").format(count=len(INVARIANT_NAMES)), "ok", "check")
    text = _("{name} broke").format(name=broken[0]) + (f" +{len(broken) - 1}" if broken[1:] else "")
    return Badge(text, "fault", "warning", violation_words(world.monitor.violations[0], look))


def clock_line(world: World, is_still: bool, look: Look) -> str:
    seed = look.gettext("seed {number}").format(number=world.setup.seed)
    return dotted(clock_text(world.clock.now_ms, exact=is_still), seed)


def design_badge(world: World, look: Look) -> Badge | None:
    """What sets this world apart from the usual one."""
    flaws, busy = world.setup.flaws, world.setup.busy
    text = dotted(", ".join(flaws), "" if busy == "queue" else f"busy: {busy}")
    about = " · ".join(flaw_words(look)[flaw] for flaw in flaws)
    return Badge(text, "fault" if flaws else "muted", "flag", about) if text else None
