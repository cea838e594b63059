"""What floats around the character: thought bubbles, confetti, a tear. Each fades with its joint of the pose."""

from math import pi, sin

from PySide6.QtGui import QColor, QPainter, QPainterPath

from anchorlab.ui.surfaces.avatar.pen import WHITE, curve, faded, fill, oval, placed, rounded, stroke
from anchorlab.viewmodel.avatar.pose import Pose

_GOLD = QColor("#F5B94A")
_ALARM = QColor("#FF7A66")
_WATER = QColor("#6FBFFF")
_CONFETTI = (_GOLD, QColor("#FF7F9E"), QColor("#B48CFF"), _WATER, QColor("#4ED38A"))


def draw_props(painter: QPainter, pose: Pose, accent: QColor, now_ms: float) -> None:
    props = (
        (pose.thought, _thought),
        (pose.hearing, _hearing),
        (pose.confetti, _confetti),
        (pose.sparkle, _sparkle),
        (pose.question, _question),
        (pose.startle, _startle),
        (pose.sweat, _sweat),
        (pose.tear, _tear),
        (pose.tick, _tick),
        (pose.waving, _waving),
        (pose.snore, _snore),
        (pose.searching, _searching),
    )
    for presence, draw in props:
        if presence > 0:
            with placed(painter, 0, 0):
                painter.setOpacity(painter.opacity() * presence)
                draw(painter, accent, now_ms / 1000)


def _pulse(turns: float) -> float:
    return (1 + sin(2 * pi * turns)) / 2


def _drop() -> QPainterPath:
    return curve((0, -8), (3, -3, 5, 0, 5, 3), (5, 9, -5, 9, -5, 3), (-5, 0, -3, -3, 0, -8))


def _thought(painter: QPainter, accent: QColor, seconds: float) -> None:
    for bubble in (oval(60, -55, 3, 3), oval(68, -63, 4.5, 4.5), rounded(88, -83, 25, 14, 14)):
        fill(painter, bubble, faded(accent, 0.26))
    for dot in range(3):
        bounce = _pulse(seconds * 1.1 - dot * 0.18)
        fill(painter, oval(76 + 12 * dot, -81 - 4 * bounce, 3.6, 3.6), faded(accent, 0.55 + 0.45 * bounce))


def _hearing(painter: QPainter, accent: QColor, seconds: float) -> None:
    for ring in range(3):
        x, half = 96 + 8 * ring, 7 + 5 * ring
        arc = curve((x, 8 - half), (x + 0.7 * half, 8, x, 8 + half))
        stroke(painter, arc, faded(accent, 0.3 + 0.7 * _pulse(seconds * 0.9 + ring * 0.22)), 3)


def _confetti(painter: QPainter, accent: QColor, seconds: float) -> None:
    colours = (accent, *_CONFETTI)
    for piece in range(26):
        # Irrational strides scatter the pieces evenly with no random source.
        fall = (seconds * (0.3 + 0.04 * (piece % 4)) + piece * 0.7549) % 1
        x = 220 * (piece * 0.618 % 1) - 110 + 6 * sin(3 * seconds + piece)
        with placed(painter, x, -98 + 200 * fall, 140 * seconds + 47 * piece):
            over_face = max(0.0, min(1.0, (max(abs(x), abs(200 * fall - 98) + 12) - 52) / 14))
            colour = faded(colours[piece % len(colours)], min(over_face, 3 * sin(pi * fall)))
            fill(painter, rounded(0, 0, 4, 2.1, 1) if piece % 3 else oval(0, 0, 2.6, 2.6), colour)


def _sparkle(painter: QPainter, accent: QColor, seconds: float) -> None:
    star = curve((0, -10), (1.4, -1.4, 10, 0), (1.4, 1.4, 0, 10), (-1.4, 1.4, -10, 0), (-1.4, -1.4, 0, -10))
    for index, (x, y, size) in enumerate(((-84, -54, 1.2), (86, -60, 1.4), (103, -28, 0.7), (-100, 30, 0.8))):
        with placed(painter, x, y, scale=size * (0.6 + 0.4 * _pulse(seconds * 1.2 + index * 0.3))):
            fill(painter, star, accent if index == 2 else _GOLD)


def _question(painter: QPainter, accent: QColor, seconds: float) -> None:
    with placed(painter, -76, -64, -14 + 7 * sin(2.4 * seconds), 1.15):
        stroke(painter, curve((-7, -8), (-7, -18, 9, -18, 8, -8), (7, -2, 0, -3, 0, 4)), accent, 4)
        fill(painter, oval(0, 12, 2.6, 2.6), accent)


def _startle(painter: QPainter, _accent: QColor, seconds: float) -> None:
    for angle in (-60, -46, -32, 32, 46, 60):
        with placed(painter, 0, 0, angle):
            start = -90 - 3 * _pulse(seconds * 1.6)
            stroke(painter, curve((0, start), (0, start - (14 if abs(angle) == 46 else 8))), _GOLD, 3.4)


def _sweat(painter: QPainter, _accent: QColor, seconds: float) -> None:
    with placed(painter, 57, -42 + 5 * _pulse(seconds * 0.5), -12, 1.45):
        fill(painter, _drop(), _WATER)
        fill(painter, oval(-1.6, 3, 1.1, 1.8), faded(WHITE, 0.8))


def _tear(painter: QPainter, _accent: QColor, seconds: float) -> None:
    fall = seconds * 0.45 % 1
    with placed(painter, -27, 24 + 14 * fall * fall, scale=0.72):
        fill(painter, _drop(), faded(_WATER, 3 * sin(pi * fall)))


def _tick(painter: QPainter, accent: QColor, seconds: float) -> None:
    with placed(painter, 84, -62, 6, 0.95 + 0.1 * _pulse(seconds * 1.3)):
        fill(painter, oval(0, 0, 15, 15), faded(accent, 0.26))
        stroke(painter, curve((-6.5, 0.5), (-2, 5), (7, -5)), accent, 3.6)


def _waving(painter: QPainter, accent: QColor, seconds: float) -> None:
    with placed(painter, 94, 0, 28):
        for line, (height, half) in enumerate(((-24, 8), (-33, 12))):
            colour = faded(accent, 0.45 + 0.55 * _pulse(seconds * 1.8 - 0.2 * line))
            stroke(painter, curve((-half, height + 2), (0, height - 4, half, height + 2)), colour, 3)


def _snore(painter: QPainter, accent: QColor, _seconds: float) -> None:
    letter = curve((-5, -5), (5, -5), (-5, 5), (5, 5))
    for x, y, size in ((72, -48, 0.7), (86, -64, 1), (103, -85, 1.35)):
        with placed(painter, x, y, 10, size):
            stroke(painter, letter, faded(accent, 0.35 + 0.45 * size), 2.6)


def _searching(painter: QPainter, _accent: QColor, seconds: float) -> None:
    with placed(painter, 82, -52, 24):
        fill(painter, oval(0, 0, 2.8, 2.8), _ALARM)
        for ring in range(1, 4):
            half, height = 2 + 5 * ring, -7 * ring
            arc = curve((-half, height + 0.25 * half), (0, height - 0.6 * half, half, height + 0.25 * half))
            stroke(painter, arc, faded(_ALARM, 0.25 + 0.75 * _pulse(seconds * 0.8 - ring * 0.2)), 3)
