"""Turns a world and a cue into one slide after another, with all the motion between them."""

from collections.abc import Iterable

from msgspec.structs import replace

from anchorlab.sim.surface_kinds import kind_of
from anchorlab.sim.world import World
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.cue import Cue, later_text
from anchorlab.viewmodel.stories.fades import Crossfade, towards
from anchorlab.viewmodel.stories.layout import LAB, UNLIT, Canvas, Glide, arrange
from anchorlab.viewmodel.stories.slide import Device, Point, Slide, Touch, Words
from anchorlab.viewmodel.stories.threads import Threads
from anchorlab.viewmodel.surface_labels import surface_title
from anchorlab.viewmodel.times import moment_text
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge

AT_REST_MS = 60_000  # after this long, nothing is left to move
_CAPTION_CHARACTERS = 600  # more than fits
_GLOW_MS, _RIPPLE_MS = 400, 420


class Animator:
    def __init__(self, canvas: Canvas, alone: str = "") -> None:
        """With `alone`, only that surface is shown."""
        self.canvas, self.glide = canvas, Glide()
        self._alone = alone
        self._world: World | None = None
        self._threads = Threads()
        self._caption, self._later, self._card = Crossfade(140, 320), Crossfade(260, 260), Crossfade(480, 520)
        self._glows: dict[str, float] = {}
        self._touch: Touch | None = None

    def advance(
        self, world: World, look: Look, title: str, cue: Cue, surfaces: Iterable[str], elapsed_ms: int
    ) -> Slide:
        """The slide that follows the last one by `elapsed_ms`."""
        self._watch(world)
        names = [name for name in surfaces if name not in cue.arriving and self._alone in ("", name)]
        focus = "all" if self._alone else cue.active if cue.focus == "all" and self.canvas.is_close else cue.focus
        target = arrange([self._alone] if self._alone else names, focus, self.canvas)
        if self._alone and not names:  # until it is launched, it stands there switched off
            target = {name: replace(slot, presence=UNLIT) for name, slot in target.items()}
        slots = self.glide.advance(target, elapsed_ms)
        self._threads.advance(world, look, names, elapsed_ms)
        has_threads = LAB not in slots and not self._alone
        strands, hubs = self._threads.lay_out(slots, self.canvas, look) if has_threads else ({}, ())
        self._glows = {
            name: towards(self._glows.get(name, 0), name == cue.active and has_threads, elapsed_ms / _GLOW_MS)
            for name in slots
        }
        devices = {
            name: Device(
                slot,
                device_label(name, look) if has_threads else "",
                self._threads.tone_of(name),
                self._glows[name],
                is_label_below=len(slots) > 1 and slot.centre_y > self.canvas.lane,
            )
            for name, slot in slots.items()
        }
        self._spread_ripple(cue, elapsed_ms)
        caption = cue.caption.strip()[:_CAPTION_CHARACTERS]
        later = (later_text(cue.later_ms, look), "") if cue.later_ms and not cue.card else None
        return Slide(
            self.canvas,
            devices,
            strands,
            hubs,
            self._threads.pulses() if has_threads else (),
            self._touch,
            one_line(title or (look.brand.name if look.brand else "")),
            moment_text(world.clock.now_ms, look),
            _troubles(world, look),
            Words(*self._caption.advance(None if cue.card else (caption, ""), elapsed_ms)),
            Words(*self._later.advance(later, elapsed_ms)),
            Words(*self._card.advance((caption, cue.subtitle) if cue.card else None, elapsed_ms)),
        )

    def touch(self, surface: str, at: Point, share: float) -> None:
        """Put a finger over that point of a surface's window."""
        if slot := self.glide.slots.get(surface):
            left, top, _width, _height = slot.rectangle
            self._touch = Touch((left + at[0] * slot.scale, top + at[1] * slot.scale), share)

    def close(self) -> None:
        self._watch(None)

    def _spread_ripple(self, cue: Cue, elapsed_ms: int) -> None:
        if self._touch is not None and cue.tap is None:
            share = max(1, self._touch.share) + elapsed_ms / _RIPPLE_MS
            self._touch = Touch(self._touch.at, share) if share < 2 else None

    def _watch(self, world: World | None) -> None:
        if world is not self._world:
            if self._world is not None:
                self._world.hooks.remove(self._threads)
            if world is not None:
                world.hooks.add(self._threads)
            self._world = world


def device_label(name: str, look: Look) -> str:
    """A device's name: the story's, or else "Laptop" in the product's voice and "Desktop" in the lab's."""
    if named := one_line(look.device_name(name), 60):
        return named
    if not look.audience:
        return surface_title(name, look)
    _, suffix = look.gettext, name.partition("-")[2]
    device = {"laptop": _("Laptop"), "display": _("Display"), "phone": _("Phone")}[kind_of(name).device]
    return f"{device} {suffix}".strip()


def _troubles(world: World, look: Look) -> tuple[Badge, ...]:
    """What is broken in the machinery. A story in the product's voice leaves that to its captions."""
    if look.audience:
        return ()
    _ = look.gettext
    down = {"runtime": _("The runtime is down"), "realm": _("Realm is down")}
    texts = [text for node, text in down.items() if not world.is_running(node)]
    faulty = [device_label(name, look) for name, link in world.links.items() if link.faults]
    if faulty:
        texts.append(_("Faulty link: {names}").format(names=", ".join(faulty)))
    if world.monitor.violations:
        texts.append(_("Broken invariant: {name}").format(name=world.monitor.violations[0].invariant))
    return tuple(Badge(text, "fault", "bolt") for text in texts)
