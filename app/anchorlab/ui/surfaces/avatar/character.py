"""Draws the stock robot in a pose. The origin is the middle of its head, and y grows downwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QGradient, QPainter, QPainterPath

from anchorlab.ui.surfaces.avatar.pen import (
    WHITE,
    curve,
    faded,
    fill,
    glow,
    mixed,
    oval,
    placed,
    rounded,
    shading,
    stroke,
)
from anchorlab.ui.surfaces.avatar.props import draw_props
from anchorlab.viewmodel.avatar.pose import Pose

BOUNDS = QRectF(-124, -112, 248, 244)
_VISOR = QColor("#10152A")
_BLUSH = QColor("#FF7F9E")
_SHADE = QColor("#5D6BC0")
_NECK_Y = 50


@dataclass(frozen=True)
class Palette:
    """The robot's accent and shell colours."""

    accent: QColor
    shell: QColor

    @property
    def light(self) -> QColor:
        """The accent, bright enough to shine on the dark visor."""
        return mixed(self.accent, WHITE, max(0.0, 0.62 - self.accent.lightnessF()) * 1.1)


def scale_in(area: QRectF) -> float:
    """How many pixels a drawing unit takes when the character fills that area."""
    return min(area.width() / BOUNDS.width(), area.height() / BOUNDS.height())


@contextmanager
def standing(painter: QPainter, area: QRectF, pose: Pose, accent: QColor, now_ms: float) -> Iterator[None]:
    """Draw the glow and the shadow, let the caller draw a body in drawing units, and then draw the props."""
    scale = scale_in(area)
    origin = area.center() - BOUNDS.center() * scale
    with placed(painter, origin.x(), origin.y(), scale=scale):
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        glow(painter, 0, 10, 122, accent, 0.34 * pose.glow)
        fill(painter, oval(0, 121, 42 - 0.9 * pose.lift, 5.5), faded(QColor("#05070F"), 0.24 - 0.008 * pose.lift))
        with placed(painter, 0, -pose.lift):
            yield
            draw_props(painter, pose, accent, now_ms)


def draw_character(painter: QPainter, area: QRectF, pose: Pose, palette: Palette, now_ms: float) -> None:
    with standing(painter, area, pose, palette.accent, now_ms):
        _draw_robot(painter, pose, palette)


def _draw_shell(painter: QPainter, path: QPainterPath, palette: Palette) -> None:
    box = path.boundingRect()
    lit, shaded = mixed(palette.shell, WHITE, 0.55), mixed(palette.shell, _SHADE, 0.3)
    fill(painter, path, shading(box.top(), box.bottom(), lit, shaded))
    stroke(painter, path, faded(mixed(palette.shell, _SHADE, 0.7), 0.45), 0.9)  # keeps its outline on a light theme


def _draw_robot(painter: QPainter, pose: Pose, palette: Palette) -> None:
    torso = curve((-30, 62), (0, 54, 30, 62), (38, 65, 36, 76), (32, 102, 17, 110, 0, 110))
    torso.cubicTo(-17, 110, -32, 102, -36, 76)
    torso.quadTo(-38, 65, -30, 62)
    _draw_shell(painter, torso, palette)
    glow(painter, 0, 83, 15, palette.accent, 0.55 * pose.glow)
    fill(painter, oval(0, 83, 6, 6), palette.accent)
    fill(painter, oval(-1.6, 81.2, 1.8, 1.8), faded(WHITE, 0.75))
    with placed(painter, 0, _NECK_Y + pose.head_drop, pose.head_tilt), placed(painter, 0, -_NECK_Y):
        _draw_head(painter, pose, palette)
    for x, y, angle in ((pose.left_x, pose.left_y, pose.left_angle), (pose.right_x, pose.right_y, pose.right_angle)):
        with placed(painter, x, y, angle):
            _draw_shell(painter, oval(0, 0, 9.5, 14.5), palette)


def _accent_shading(palette: Palette, top_y: float, bottom_y: float) -> QGradient:
    return shading(top_y, bottom_y, mixed(palette.accent, WHITE, 0.2), mixed(palette.accent, _VISOR, 0.18))


def _draw_head(painter: QPainter, pose: Pose, palette: Palette) -> None:
    tip_x, tip_y = 0.5 * pose.antenna_bend, -78 + 0.005 * pose.antenna_bend**2
    stroke(painter, curve((0, -52), (0, -70, tip_x, tip_y)), mixed(palette.shell, _SHADE, 0.35), 3.4)
    glow(painter, tip_x, tip_y, 18, palette.accent, 0.6 * pose.glow)
    fill(painter, oval(tip_x, tip_y, 7, 7), _accent_shading(palette, tip_y - 7, tip_y + 7))
    fill(painter, oval(tip_x - 2.2, tip_y - 2.4, 2, 2), faded(WHITE, 0.8))
    for side in (-1, 1):
        fill(painter, rounded(side * 69 - 2 * pose.gaze_x, 3, 9, 18, 8), _accent_shading(palette, -15, 21))
    _draw_shell(painter, rounded(0, 0, 67, 54, 42), palette)
    stroke(painter, curve((-49, -38), (-40, -48, -24, -49)), faded(WHITE, 0.85), 2.6)
    # The visor slides less than the face does, which reads as the head turning.
    with placed(painter, 2.5 * pose.gaze_x, 2 + 2 * pose.gaze_y):
        visor = rounded(0, 0, 54, 39, 29)
        fill(painter, visor, shading(-39, 39, mixed(_VISOR, _SHADE, 0.16), mixed(_VISOR, palette.accent, 0.06)))
        stroke(painter, curve((30, -33), (43, -31, 47, -19)), faded(WHITE, 0.16), 2.6)
        with placed(painter, 5 * pose.gaze_x, 3 * pose.gaze_y):
            for side in (-1, 1):
                fill(painter, oval(side * 35, 15, 7.5, 4.4), faded(_BLUSH, 0.72 * pose.blush))
                _draw_eye(painter, pose, palette.light, side)
            _draw_mouth(painter, pose, palette.light)


def _draw_eye(painter: QPainter, pose: Pose, light: QColor, side: int) -> None:
    openness = pose.eye_open * (1 - pose.eye_squint) if side > 0 else pose.eye_open
    width, height = 8.4 * pose.eye_size, 11 * pose.eye_size * openness
    with placed(painter, side * 22, -4):
        # A smile pushes the lower lid up past the middle, until only an arch is left.
        top, bottom = -height * (1 - 0.35 * pose.eye_smile), height * (1 - 1.55 * pose.eye_smile)
        top, bottom, corner = top * 4 / 3, bottom * 4 / 3, 3 * pose.eye_smile
        eye = curve(
            (-width, corner), (-width, top, width, top, width, corner), (width, bottom, -width, bottom, -width, corner)
        )
        glow(painter, 0, 0, 19 * pose.eye_size, light, 0.2 * openness)
        fill(painter, eye, light)
        stroke(painter, eye, light, 2.4 + 1.4 * pose.eye_smile)
        shine = faded(WHITE, 2.4 * openness - 1 - 2 * max(0.0, pose.eye_smile - 0.25))
        fill(painter, oval(2.6 + pose.gaze_x, -0.42 * height, 3.3 * pose.eye_size, 3.3 * pose.eye_size), shine)
        fill(painter, oval(-3, 0.3 * height, 1.4, 1.4), faded(shine, 0.7 * shine.alphaF()))
    brow_y = -23 - 4 * pose.brow_lift + 3 * side * pose.brow_skew
    with placed(painter, side * 22, brow_y, side * (4 + 17 * pose.brow_worry) - 9 * pose.brow_skew):
        stroke(painter, curve((-7.5, 1), (0, -3.4 + 4.2 * pose.brow_worry, 7.5, 1)), faded(light, 0.85), 2.6)


def _draw_mouth(painter: QPainter, pose: Pose, light: QColor) -> None:
    opening = pose.mouth_open
    width = 10 * pose.mouth_width * (1 - 0.14 * opening)
    bend = 6.5 * pose.smile
    upper = bend * (1 - 0.8 * opening) - 11 * opening * (1 - max(0.0, pose.smile))
    lower = bend * (1 - 0.4 * opening) + 13 * opening + 3 * opening * max(0.0, pose.smile)
    reach = width * (0.45 + 0.5 * opening)
    mouth = curve((-width, 0), (-reach, upper, reach, upper, width, 0), (reach, lower, -reach, lower, -width, 0))
    with placed(painter, 3 * pose.mouth_skew, 19.5 - 3.5 * pose.smile, -12 * pose.mouth_skew):
        fill(painter, mouth, light)
        stroke(painter, mouth, light, 3)
