"""Brings a set of windows and the slide around them to the same instant of a story."""

from anchorlab.sim.actions import OnSurface, Say
from anchorlab.ui.surfaces.windows import SurfaceWindows
from anchorlab.viewmodel.avatar.stage_time import StageTimes
from anchorlab.viewmodel.stories.animator import AT_REST_MS, Animator
from anchorlab.viewmodel.stories.cue import Cue, Tap
from anchorlab.viewmodel.stories.layout import WIDE, Canvas, Slot
from anchorlab.viewmodel.stories.slide import Point, Slide


class Staging:
    def __init__(self, surface_windows: SurfaceWindows, canvas: Canvas = WIDE, alone: str = "") -> None:
        self.surface_windows, self.animator = surface_windows, Animator(canvas, alone)
        self.sharp_slots: dict[str, Slot] = {}  # the size at which each window should paint itself
        self.mouths: dict[str, float] = {}  # how far a clip's sound opens each avatar's
        self._world = surface_windows.session.world
        self._tapped: tuple[OnSurface, Point | None] | None = None

    def cue_windows(self, cue: Cue, elapsed_ms: int, *, speaks: bool = True) -> None:
        """Draw the windows, with what is being typed. `speaks` is False while speech should stand still."""
        windows = self.surface_windows
        if windows.session.world is not self._world:
            self._world, windows.stage_times = windows.session.world, StageTimes()
        windows.stage_times.advance(self._world, elapsed_ms, speaks=speaks and not cue.later_ms)
        for name, time in windows.stage_times.items():
            time.mouth = self.mouths.get(name)
            if elapsed_ms >= AT_REST_MS:
                time.come_to_rest()
        windows.typed = {cue.typing.surface: cue.typing.draft} if cue.typing else {}
        windows.draw()

    def slide(self, cue: Cue, title: str, elapsed_ms: int) -> Slide:
        """The slide that follows the last one by `elapsed_ms`. Call `cue_windows` first."""
        windows, glide = self.surface_windows, self.animator.glide
        if cue.tap is None:
            self._tapped = None
        elif at := self._place_of(cue.tap):
            self.animator.touch(cue.tap.action.surface, at, cue.tap.share)
        slide = self.animator.advance(self._world, windows.look, title, cue, windows.windows, elapsed_ms)
        before = self.sharp_slots if glide.moving else {}
        self.sharp_slots = {
            name: max(slot, before.get(name, slot), key=lambda each: each.scale)
            for name, slot in glide.target.items()
            if slot.presence == 1
        }
        return slide

    def release(self) -> None:
        """Leave the windows as the world alone would draw them."""
        self.animator.close()
        self.surface_windows.stage_times, self.surface_windows.typed = StageTimes(), {}
        self.surface_windows.draw()

    def _place_of(self, tap: Tap) -> Point | None:
        if self._tapped is None or self._tapped[0] is not tap.action or self._tapped[1] is None:
            action, view = tap.action, self.surface_windows.view(tap.action.surface)
            control = view.control_for(action) if view else None
            name = "send" if isinstance(action, Say) else control.id if control else ""
            at = self.surface_windows.windows[action.surface].locate(name) if view and name else None
            self._tapped = action, at
        return self._tapped[1]
