"""How the character stands at an instant: a pure function of virtual time, its cue and its mouth opening."""

from math import cos, pi, sin
from typing import NamedTuple

TRANSITION_MS = 380
BLINK_MS = 170
_BLINK_GAPS_MS = (2900, 4100, 380, 3500, 4700)  # uneven, with one double blink, so that it does not look like a clock
_GLANCES = ((0.0, 0.0), (0.55, -0.15), (0.0, 0.0), (-0.5, 0.2), (0.1, 0.1), (0.0, 0.0), (-0.35, -0.25))
_GLANCE_MS = 2300
_SACCADE_MS = 220


class Pose(NamedTuple):
    """Every joint of the character. Lengths are drawing units, angles degrees, and the rest run from 0 (or -1) to 1."""

    lift: float = 0
    head_tilt: float = 0
    head_drop: float = 0
    antenna_bend: float = 0
    gaze_x: float = 0
    gaze_y: float = 0
    eye_size: float = 1
    eye_open: float = 1
    eye_smile: float = 0
    eye_squint: float = 0  # the right eye only
    brow_lift: float = 0
    brow_worry: float = 0
    brow_skew: float = 0
    smile: float = 0.5
    mouth_open: float = 0
    mouth_width: float = 1
    mouth_skew: float = 0
    blush: float = 0.45
    left_x: float = -54
    left_y: float = 84
    left_angle: float = 16
    right_x: float = 54
    right_y: float = 84
    right_angle: float = -16
    glow: float = 0.6
    thought: float = 0
    hearing: float = 0
    confetti: float = 0
    sparkle: float = 0
    question: float = 0
    startle: float = 0
    sweat: float = 0
    tear: float = 0
    tick: float = 0
    waving: float = 0
    snore: float = 0
    searching: float = 0


Joints = dict[str, float]


def _hands(x: float, y: float, angle: float) -> Joints:
    return {"left_x": -x, "left_y": y, "left_angle": -angle} | _right_hand(x, y, angle)


def _right_hand(x: float, y: float, angle: float) -> Joints:
    return {"right_x": x, "right_y": y, "right_angle": angle}


def _wave(now_ms: float, period_ms: float) -> float:
    return sin(2 * pi * now_ms / period_ms)


def _emotion_joints(emotion: str, now_ms: float) -> Joints:
    match emotion:
        case "neutral":
            return Joints(smile=0.25, brow_lift=0.25, blush=0.3, glow=0.7) | _right_hand(62, 76, 52)
        case "happy":
            face = Joints(smile=1, blush=0.9, eye_smile=0.22, brow_lift=0.45, head_tilt=-5, glow=0.85)
            return face | _right_hand(66, 66, 38)
        case "sad":
            face = Joints(smile=-0.8, blush=0.15, eye_open=0.78, brow_worry=1, gaze_y=0.7, mouth_width=0.8, tear=1)
            return face | Joints(head_drop=6, head_tilt=4, antenna_bend=42, lift=-4, glow=0.25) | _hands(46, 94, -4)
        case "surprised":
            face = Joints(smile=0, mouth_open=0.75, mouth_width=0.58, eye_size=1.24, brow_lift=1, blush=0.3, startle=1)
            return face | Joints(head_drop=-4, lift=5, glow=0.9) | _hands(70, 54, 28)
        case "confused":
            face = Joints(smile=-0.2, mouth_skew=1, mouth_width=0.75, brow_skew=1, eye_squint=0.42, gaze_x=-0.4)
            return face | Joints(head_tilt=11, antenna_bend=-26, question=1, blush=0.25) | _hands(66, 76, 72)
        case "worried":
            face = Joints(smile=-0.45, mouth_width=0.7, brow_worry=1, brow_lift=0.45, eye_size=1.06, blush=0.2, sweat=1)
            fidget = _hands(13 + _wave(now_ms, 420), 74, -48)
            return face | Joints(gaze_x=0.5 * _wave(now_ms, 1700), antenna_bend=14, glow=0.4) | fidget
        case "excited":
            face = Joints(smile=1, mouth_open=0.45, mouth_width=1.2, eye_size=1.17, brow_lift=0.9, blush=1, sparkle=1)
            hop = abs(_wave(now_ms, 900))
            return face | Joints(lift=6 * hop, glow=1) | _hands(64, 64 - 6 * hop, 30)
    return {}


def _activity_joints(activity: str, now_ms: float) -> Joints:
    match activity:
        case "listening":
            return Joints(head_tilt=8, eye_size=1.1, brow_lift=0.6, hearing=1, glow=0.8) | _right_hand(83, 42, 12)
        case "thinking":
            face = Joints(gaze_x=0.75, gaze_y=-0.85, brow_skew=-0.6, smile=0.05, mouth_width=0.55, mouth_skew=-0.6)
            return face | Joints(head_tilt=-7, thought=1) | _right_hand(24, 60, -52)
        case "greet":
            swing = _wave(now_ms, 560)
            face = Joints(smile=1, brow_lift=0.7, blush=0.8, head_tilt=-7, glow=0.85, waving=1)
            return face | _right_hand(92 + 5 * swing, 2, 20 + 22 * swing)
        case "agree":
            nod = max(0.0, _wave(now_ms, 760))
            return Joints(smile=0.9, eye_smile=1, head_drop=6 * nod, gaze_y=0.6 * nod, tick=1) | _right_hand(52, 70, 4)
        case "celebrating":
            hop = abs(_wave(now_ms, 1100))
            face = Joints(smile=1, mouth_open=0.6, mouth_width=1.25, eye_smile=1, brow_lift=0.8, blush=1, confetti=1)
            sway = Joints(lift=10 * hop, head_tilt=5 * _wave(now_ms, 1100), glow=1)
            return face | sway | _hands(92, 22 - 10 * hop, 32)
    return {}


def _own_joints(state: str, now_ms: float) -> Joints:
    """States that the surface knows by itself, with no word from the runtime."""
    match state:
        case "asleep":
            face = Joints(eye_open=0.04, smile=0.2, mouth_width=0.55, brow_lift=-0.5, gaze_y=1, snore=1)
            return face | Joints(head_tilt=9, head_drop=6, antenna_bend=50, lift=-5, glow=0.1) | _hands(46, 94, -4)
        case "offline":
            face = Joints(smile=-0.1, mouth_width=0.6, brow_worry=0.6, blush=0.15, gaze_x=0.6, gaze_y=-0.8, searching=1)
            return face | Joints(antenna_bend=9 * _wave(now_ms, 1500), glow=0.15) | _hands(50, 90, -8)
    return {}


def _cued_pose(cue: str, now_ms: float) -> Pose:
    return Pose(**(_emotion_joints(cue, now_ms) | _activity_joints(cue, now_ms) | _own_joints(cue, now_ms)))


def _ease(progress: float) -> float:
    return (1 - cos(pi * min(1.0, max(0.0, progress)))) / 2


def _eyelid(now_ms: float) -> float:
    """1 when the eyes are open, 0 in the middle of a blink."""
    phase_ms = now_ms % sum(_BLINK_GAPS_MS)
    for gap_ms in _BLINK_GAPS_MS:
        if phase_ms < gap_ms:
            return 1 - sin(pi * max(0.0, phase_ms - gap_ms + BLINK_MS) / BLINK_MS)
        phase_ms -= gap_ms
    return 1


def _glance(now_ms: float) -> tuple[float, float]:
    index, phase_ms = divmod(now_ms, _GLANCE_MS)
    (from_x, from_y), (to_x, to_y) = (_GLANCES[(int(index) + step) % len(_GLANCES)] for step in (-1, 0))
    moved = _ease(phase_ms / _SACCADE_MS)
    return from_x + (to_x - from_x) * moved, from_y + (to_y - from_y) * moved


def pose_at(now_ms: float, cue: str, previous: str, since_ms: float, mouth: float | None) -> Pose:
    """The pose `now_ms`, eased from `previous` to `cue` since `since_ms`. `mouth` is None when nothing is spoken."""
    moved = _ease((now_ms - since_ms) / TRANSITION_MS)
    ends = zip(_cued_pose(previous, now_ms), _cued_pose(cue, now_ms), strict=True)
    pose = Pose(*(start + (end - start) * moved for start, end in ends))
    breath, trailing_breath = _wave(now_ms, 3600), _wave(now_ms - 450, 3600)
    glance_x, glance_y = _glance(now_ms)
    roaming = 1 - min(1.0, abs(pose.gaze_x) + abs(pose.gaze_y))
    voice = mouth or 0.0
    return pose._replace(
        lift=pose.lift + 2.4 * breath,
        head_tilt=pose.head_tilt + 1.3 * _wave(now_ms, 5900),
        head_drop=pose.head_drop - 0.9 * trailing_breath - 1.2 * voice,
        antenna_bend=pose.antenna_bend + 4 * _wave(now_ms - 700, 2950),
        gaze_x=pose.gaze_x + roaming * glance_x,
        gaze_y=pose.gaze_y + roaming * glance_y,
        eye_open=pose.eye_open * _eyelid(now_ms),
        mouth_open=pose.mouth_open if mouth is None else mouth,
        left_y=pose.left_y - 2 * trailing_breath,
        right_y=pose.right_y - 2 * trailing_breath,
        glow=pose.glow + 0.12 * voice,
    )
