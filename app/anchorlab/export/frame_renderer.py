"""Pictures of a story as presenter mode shows it. A window is painted again only when it has changed."""

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.format import Focus, expand
from anchorlab.scenario.player import Player
from anchorlab.sim.surface_kinds import surface_kind
from anchorlab.ui.stories.presenter.stage_painter import HINTS, StagePainter
from anchorlab.ui.stories.presenter.typing_animation import TypingAnimation
from anchorlab.ui.surfaces.window import SurfaceWindow, settle
from anchorlab.ui.surfaces.windows import SurfaceWindows, keep_off_screen
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.layout import HEIGHT, LAB, WIDTH, Glide, Slot, arrange
from anchorlab.viewmodel.stories.slide import Slide, slide_of

_FORMAT = QImage.Format.Format_RGB32


class FrameRenderer:
    """Make it before the story's first step."""

    def __init__(self, player: Player, look: Look, width_px: int) -> None:
        self._player, self._look, self._zoom = player, look, width_px / WIDTH
        runner = player.runner
        self._surface_windows = SurfaceWindows(runner.session, look, keep_off_screen, live=False)
        self._typing_animation, self._stage_painter, self._glide = (
            TypingAnimation(self._surface_windows),
            StagePainter(look),
            Glide(),
        )
        self._room = None
        if any(placed.step == Focus(LAB) for placed in expand(runner.scenario.steps)):
            from anchorlab.ui.control_room.window import lab_picture

            self._room = lab_picture(runner.session, look)
        self._sources: dict[str, object] = {}
        self._pictures: dict[str, QImage] = {}
        self._slide, self._frame = Slide(), QImage()

    def picture(self, elapsed_ms: int) -> QImage:
        """The same object as last time, if nothing has changed in the `elapsed_ms` since."""
        player, surface_windows = self._player, self._surface_windows
        self._typing_animation.show(player.cue.typing)
        surface_windows.draw()
        slots = self._glide.advance(arrange(list(surface_windows.windows), player.cue.focus), elapsed_ms)
        title, scenes = player.runner.scenario.title, len(player.scene_starts)
        slide = slide_of(player.runner.world, self._look, slots, title, player.cue, scenes)
        if self._paint_windows() or slide != self._slide:
            self._slide, self._frame = slide, self._compose(slide)
        return self._frame

    def close(self) -> None:
        self._surface_windows.close()
        if self._room is not None:
            self._room.deleteLater()
        settle()

    def _paint_windows(self) -> bool:
        """True if any had changed."""
        targets = self._glide.target
        sources = {name: self._source(name, slot) for name, slot in targets.items()}
        stale = {name: self._window(name) for name in targets if sources[name] != self._sources.get(name)}
        self._sources = sources
        for name, window in stale.items():
            window.resize(targets[name].width, targets[name].height)
        if self._room is not None and LAB in stale:
            self._room.draw()
        settle()
        for name in targets:
            if surface_kind(name) != "web":  # or Qt paints it a second time, for a screen that is not there
                QCoreApplication.removePostedEvents(self._window(name), QEvent.Type.UpdateRequest)
        for window in stale.values():
            if isinstance(window, SurfaceWindow):
                window.request_picture()
        # A page paints in its own process, so it gets the time that the others take.
        for name in sorted(stale, key=lambda name: surface_kind(name) == "web"):
            QCoreApplication.processEvents()
            self._pictures[name] = self._paint(name, stale[name], targets[name])
        return bool(stale)

    def _window(self, name: str) -> QWidget:
        return self._room if self._room is not None and name == LAB else self._surface_windows.windows[name]

    def _source(self, name: str, slot: Slot) -> object:
        """All that a window's picture depends on."""
        runner, typing = self._player.runner, self._player.cue.typing
        now_ms, size = runner.world.clock.now_ms, (slot.width, slot.height, slot.scale)
        if name == LAB:
            return size, now_ms, runner.index
        window = self._surface_windows.windows[name]
        is_moving = window.animated() and not self._player.cue.later_ms
        return (
            size,
            window,
            self._surface_windows.view(name),
            is_moving and now_ms,
            typing and typing.surface == name and typing,
        )

    def _paint(self, name: str, window: QWidget, slot: Slot) -> QImage:
        ratio = slot.scale * self._zoom
        size = QSize(round(slot.width * ratio), round(slot.height * ratio))
        if isinstance(window, SurfaceWindow) and surface_kind(name) == "web":
            smoothly = Qt.TransformationMode.SmoothTransformation
            return window.picture().scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, smoothly)
        picture = QImage(size, _FORMAT)
        picture.setDevicePixelRatio(ratio)
        picture.fill(self._stage_painter.backdrop)
        with QPainter(picture) as painter:
            painter.setRenderHints(HINTS)
            window.render(painter, QPoint())
        return picture

    def _compose(self, slide: Slide) -> QImage:
        zoom = self._zoom
        frame = QImage(round(WIDTH * zoom), round(HEIGHT * zoom), _FORMAT)
        frame.fill(self._stage_painter.backdrop)
        with QPainter(frame) as painter:
            painter.setRenderHints(HINTS)
            for name, slot in slide.slots.items():
                # On whole pixels, a window at rest is copied and not resampled.
                painter.drawImage(QRectF(*(round(length * zoom) for length in slot.rectangle)), self._pictures[name])
            painter.scale(zoom, zoom)
            self._stage_painter.paint(painter, slide)
        return frame
