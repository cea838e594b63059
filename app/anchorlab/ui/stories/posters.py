"""A story's poster: a real picture of its last beat with devices in it. Posters are kept on disk once drawn."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QObject, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from anchorlab.fileio import write_atomically
from anchorlab.scenario.format import Caption, Pause, Scenario, expand
from anchorlab.scenario.player import look_of
from anchorlab.scenario.story.library import library_folder
from anchorlab.ui.stories.stage.thumbnails import BeatThumbnails
from anchorlab.ui.widgets.pictures import encoded
from anchorlab.viewmodel.look import Look

POSTER_PX = 1024

_KEPT = 100
_SETTLE_MS = 200  # a person who runs down the list wants none of the posters on the way
Show = Callable[[QImage], object]


def paint_poster(painter: QPainter, area: QRectF, poster: QImage | None, look: Look, radius_px: int = 8) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(area, radius_px, radius_px)
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.fillPath(outline, QColor(look.tokens.backdrop))
    if poster is not None:
        ratio, keep = painter.device().devicePixelRatioF(), Qt.AspectRatioMode.KeepAspectRatio
        sharp = poster.scaled((area.size() * ratio).toSize(), keep, Qt.TransformationMode.SmoothTransformation)
        target = QRectF(area.topLeft(), sharp.size().toSizeF() / ratio)
        target.moveCenter(area.center())
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.drawImage(target, sharp)
    painter.restore()
    painter.strokePath(outline, QColor(look.tokens.line))


class PosterView(QWidget):
    def __init__(self, look: Look, height_px: int) -> None:
        super().__init__()
        self._look = look
        self.poster: QImage | None = None
        self.setFixedSize(height_px * 16 // 9, height_px)

    def show_poster(self, poster: QImage | None) -> None:
        self.poster = poster
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_poster(painter, QRectF(self.rect()), self.poster, self._look, 12)


class Posters(QObject):
    """Draws posters one at a time, between events."""

    def __init__(self, look: Look, parent: QObject) -> None:
        super().__init__(parent)
        self._look = look
        self._wanted: list[tuple[Path, Scenario, Show]] = []
        self._urgent: list[tuple[Path, Scenario, Show]] = []
        self._drawing: tuple[Path, Scenario, Show] | None = None
        self._thumbnails = BeatThumbnails(POSTER_PX)
        self._thumbnails.ready.connect(self._take)
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._draw_next)

    def request(self, path: Path, scenario: Scenario, show: Show, *, at_once: bool = False) -> None:
        """Ask for a story's poster.

        Of the requests that are wanted `at_once`, only the latest is kept, and it goes first.
        """
        if at_once:
            self._urgent = []
        if not self._show_kept(scenario, show):
            (self._urgent if at_once else self._wanted).append((path, scenario, show))
            self._timer.start()

    def close(self) -> None:
        self._wanted, self._urgent, self._drawing = [], [], None
        self._timer.stop()
        thumbnails = self._thumbnails
        thumbnails.cancel()
        QTimer.singleShot(0, lambda: thumbnails.close())  # closing it now would delete a dialog that is still closing

    def _file(self, scenario: Scenario) -> Path:
        digest = sha256(repr((version("anchorlab"), scenario, look_of(scenario, self._look))).encode(errors="replace"))
        return library_folder() / ".posters" / f"{digest.hexdigest()[:32]}.jpg"

    def _show_kept(self, scenario: Scenario, show: Show) -> bool:
        poster = QImage(str(self._file(scenario)))
        if not poster.isNull():
            show(poster)
        return not poster.isNull()

    def _draw_next(self) -> None:
        while (self._urgent or self._wanted) and self._drawing is None:
            path, scenario, show = wanted = (self._urgent or self._wanted).pop(0)
            if not self._show_kept(scenario, show):
                self._drawing = wanted
                self._thumbnails.forget()
                self._thumbnails.request(scenario, path, look_of(scenario, self._look), first=_best_beat(scenario))

    def _take(self, _beat: int, poster: QImage) -> None:
        self._thumbnails.cancel()
        if self._drawing is not None:
            (_path, scenario, show), self._drawing = self._drawing, None
            self._keep(self._file(scenario), poster)
            show(poster)
            self._timer.start()

    def _keep(self, file: Path, poster: QImage) -> None:
        with suppress(OSError):  # it is drawn again next time
            write_atomically(file, encoded(poster, "JPEG", 92))
            for old in sorted(file.parent.glob("*.jpg"), key=lambda path: -path.stat().st_mtime_ns)[_KEPT:]:
                old.unlink()


def _best_beat(scenario: Scenario) -> int:
    captions = [placed.step for placed in expand(scenario.steps) if isinstance(placed.step, Caption | Pause)]
    return max((at for at, step in enumerate(captions) if not getattr(step, "card", None)), default=0)
