"""One instant of a show, apart from what is in the windows."""

from msgspec import Struct

from anchorlab.sim.world import World
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.cue import Cue, later_text
from anchorlab.viewmodel.stories.layout import Slots
from anchorlab.viewmodel.surface_labels import DAY_MS, surface_title, time_of
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge

_CAPTION_CHARACTERS = 600  # more than fits


class Slide(Struct, frozen=True):
    slots: Slots = {}
    title: str = ""
    caption: str = ""
    later: str = ""
    clock: str = ""
    troubles: tuple[Badge, ...] = ()
    scene: int = 0
    scenes: int = 0


def slide_of(world: World, look: Look, slots: Slots, title: str, cue: Cue, scenes: int) -> Slide:
    clock = time_of(world.clock.now_ms, world.setup.start_ms // DAY_MS)
    later = later_text(cue.later_ms, look) if cue.later_ms else ""
    caption = "" if later else cue.caption.strip()[:_CAPTION_CHARACTERS]
    return Slide(slots, one_line(title), caption, later, clock, _troubles(world, look), cue.scene, scenes)


def _troubles(world: World, look: Look) -> tuple[Badge, ...]:
    """What is broken where no surface's window would show it."""
    _ = look.gettext
    down = {"runtime": _("The runtime is down"), "realm": _("Realm is down")}
    texts = [text for node, text in down.items() if not world.is_running(node)]
    faulty = [surface_title(name, look) for name, link in world.links.items() if link.faults]
    if faulty:
        texts.append(_("Faulty link: {names}").format(names=", ".join(faulty)))
    if world.monitor.violations and not look.audience:
        texts.append(_("Broken invariant: {name}").format(name=world.monitor.violations[0].invariant))
    return tuple(Badge(text, "fault", "bolt") for text in texts)
