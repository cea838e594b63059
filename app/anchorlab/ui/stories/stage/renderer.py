"""Pictures of the stage, with no window on screen. Only what has changed is painted again."""

from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QPoint, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.format import Focus
from anchorlab.scenario.player import Player
from anchorlab.ui.control_room.window import ControlRoom, lab_picture
from anchorlab.ui.stories.stage.brushes import HINTS
from anchorlab.ui.stories.stage.painter import StagePainter
from anchorlab.ui.stories.stage.staging import Staging
from anchorlab.ui.surfaces.window import SurfaceWindow, settle
from anchorlab.ui.surfaces.windows import SurfaceWindows, keep_off_screen
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.animator import AT_REST_MS
from anchorlab.viewmodel.stories.layout import LAB, Canvas
from anchorlab.viewmodel.stories.slide import Slide, Words

_FORMAT = QImage.Format.Format_RGB32


class FrameRenderer:
    def __init__(self, player: Player, look: Look, canvas: Canvas, width_px: int, alone: str = "") -> None:
        """For the control room to show the whole run, make it before the story's first step."""
        self.has_captions = True
        self._windows = SurfaceWindows(player.runner.session, look, keep_off_screen, live=False)
        self.staging = Staging(self._windows, canvas, alone)
        self._painter = StagePainter(look, canvas, width_px / canvas.width)
        self._room: ControlRoom | None = None
        self._sources: dict[str, tuple[QSize, object]] = {}
        self._pictures: dict[str, QImage] = {}
        self._slide: Slide | None = None
        self._frame = QImage()
        self.follow(player)

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of its pictures. With no captions they end above the caption's place."""
        whole, painter = self._painter.whole, self._painter
        return whole.width(), whole.height() if self.has_captions else int(
            painter.canvas.caption_top * painter.zoom
        ) // 2 * 2

    def follow(self, player: Player) -> None:
        """Show another run, in the same windows."""
        self._player, session = player, player.runner.session
        self._windows.set_session(session)
        self._drop_room()
        if Focus(LAB) in player.steps:
            self._room = lab_picture(session, self._windows.look)

    def still(self) -> QImage:
        """The stage once all motion has come to rest."""
        return self.picture(AT_REST_MS)

    def picture(self, elapsed_ms: int) -> QImage:
        """The next frame. It is the same object as the last one if nothing has changed."""
        cue = self._player.cue
        self.staging.cue_windows(cue, elapsed_ms)
        slide = self.staging.slide(cue, self._player.runner.scenario.title, elapsed_ms)
        if not self.has_captions:
            slide = replace(slide, caption=Words())
        before, self._slide = self._slide, slide
        painted = self._paint_windows() if slide.card.opacity < 1 else []
        if before is None:
            return self.repaint()
        changed = self._painter.changes(before, slide)
        for name in painted:
            changed += self._painter.mask(name, slide.devices[name])
        if not changed.isEmpty():
            self._compose(slide, changed)
        return self._frame

    def repaint(self) -> QImage:
        """The last frame, painted afresh from edge to edge."""
        assert self._slide is not None
        self._compose(self._slide, QRegion(self._painter.whole))
        return self._frame

    def close(self) -> None:
        self.staging.animator.close()
        self._windows.close()
        self._drop_room()
        settle()

    def _drop_room(self) -> None:
        if self._room is not None:
            self._room.deleteLater()
        self._room = None

    def _paint_windows(self) -> list[str]:
        """Paint the windows that have changed, and name them."""
        slots = self.staging.sharp_slots
        sizes = {name: self._painter.screen(slot).size().expandedTo(QSize(1, 1)) for name, slot in slots.items()}
        sources = {name: (size, self._source(name)) for name, size in sizes.items()}
        stale = {name: self._window(name) for name in slots if sources[name] != self._sources.get(name)}
        self._sources = sources
        for name, window in stale.items():
            if isinstance(window, SurfaceWindow):
                window.fit_stage(slots[name].width, slots[name].height, sizes[name])
            elif isinstance(window, ControlRoom):
                window.resize(slots[name].width, slots[name].height)
                window.draw()
        settle()
        remote = {
            name: window
            for name, window in stale.items()
            if isinstance(window, SurfaceWindow) and window.paints_elsewhere
        }
        for name in slots:
            if not getattr(self._window(name), "paints_elsewhere", False):
                # Or Qt paints it a second time, for a screen that is not there.
                QCoreApplication.removePostedEvents(self._window(name), QEvent.Type.UpdateRequest)
        for page in remote.values():  # it paints in its own process, while the others paint here
            page.request_picture()
        for name in stale.keys() - remote.keys():
            if remote:
                QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            self._pictures[name] = _render(stale[name], sizes[name])
        for name, page in remote.items():
            smoothly = Qt.TransformationMode.SmoothTransformation
            self._pictures[name] = page.picture().scaled(sizes[name], Qt.AspectRatioMode.IgnoreAspectRatio, smoothly)
        return list(stale)

    def _window(self, name: str) -> QWidget:
        return self._room if self._room is not None and name == LAB else self._windows.windows[name]

    def _source(self, name: str) -> object:
        """All that a window's picture depends on."""
        runner = self._player.runner
        if name == LAB:
            return self._room, runner.world.clock.now_ms, runner.index
        window, time = self._windows.windows[name], self._windows.stage_times.get(name)
        is_moving = window.animated() and self._slide is not None and self._slide.later.opacity < 1
        return window, self._windows.view(name), is_moving and (time.shown_ms if time else runner.world.clock.now_ms)

    def _compose(self, slide: Slide, changed: QRegion) -> None:
        # The last frame may still be in use, and painting on a copy leaves it as it is.
        self._frame = QImage(*self.size, _FORMAT) if self._frame.isNull() else QImage(self._frame)
        with QPainter(self._frame) as painter:
            painter.setClipRegion(changed)
            painter.setRenderHints(HINTS)
            for name in self.staging.sharp_slots if slide.card.opacity < 1 else ():
                painter.drawImage(self._painter.screen(slide.devices[name].slot), self._pictures[name])
            self._painter.paint(painter, slide, changed)


def _render(window: QWidget, size: QSize) -> QImage:
    picture = QImage(size, _FORMAT)
    picture.setDevicePixelRatio(size.width() / window.width())
    picture.fill(window.palette().window().color())
    with QPainter(picture) as painter:
        painter.setRenderHints(HINTS)
        window.render(painter, QPoint())
    return picture
