"""A story as one web page that needs no other file: a player, which prints as a storyboard."""

from base64 import b64encode
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtGui import QImage

from anchorlab.export.filming import Filming
from anchorlab.export.frames import advance
from anchorlab.scenario.format import AnyStep, Caption, Pause, Screenshot, Wait
from anchorlab.scenario.player import LONG_WAIT_MS, Player
from anchorlab.sim.actions import Action, Say
from anchorlab.ui.stories.stage.backdrop import inks_of
from anchorlab.ui.widgets.pictures import encoded
from anchorlab.viewmodel.html_pages import templates
from anchorlab.viewmodel.stories.cue import later_text
from anchorlab.viewmodel.stories.formats import LONGEST_CLIP_S, has_video
from anchorlab.viewmodel.stories.layout import ASPECTS, Canvas

_PHONE = ASPECTS["9:16"]
_PHONE_ZOOM = 2 / 3
# With their sound and as base64, these keep a minute under 15 MB however much moves.
_KILOBITS = {"wide": 640, "tall": 420}
_STILL_QUALITY = 82


@dataclass
class _Beat:
    number: int
    caption: str
    subtitle: str
    is_card: bool
    later: str  # such as "3 hours later"
    stills_at: list[int]  # the steps before which its pictures are taken
    stills: dict[str, list[str]] = field(default_factory=dict)  # for each shape, as base64
    clips: dict[str, str] = field(default_factory=dict)
    repeats: bool = False  # its one picture is that of the beat before


def write_page(filming: Filming, path: Path) -> None:
    """Film the story, and write it as one page.

    A phone gets a second filming, in its own shape. Captions are the page's text, and not in the pictures.
    """
    from anchorlab.export.fonts import font_faces

    player, look, canvas = filming.new_player(), filming.look, filming.options.canvas
    beats = _beats(player, filming)
    shapes = {"tall": (_PHONE, _PHONE_ZOOM)} | ({} if canvas == _PHONE else {"wide": (canvas, filming.kind.zoom)})
    stills = sum(len(beat.stills_at) for beat in beats)
    has_clips = has_video() and filming.frames_to_take <= LONGEST_CLIP_S * filming.kind.rate
    filming.frames_to_take = len(shapes) * (stills + (filming.frames_to_take if has_clips else 0))
    for shape, (canvas, zoom) in shapes.items():
        _take_stills(filming, beats, shape, canvas, zoom)
        if has_clips:
            _take_clips(filming, beats, shape, canvas, zoom)
    _, scenario, inks = look.gettext, player.runner.scenario, inks_of(look)
    title = scenario.title or Path(player.runner.path).stem
    words = {"back": _("Go back"), "next": _("Go on"), "play": _("Play"), "pause": _("Pause"), "all": _("Storyboard")}
    texts = (title, scenario.about, *(beat.caption + beat.subtitle + beat.later for beat in beats))
    templates("export").get_template("player.html").stream(
        title=title,
        about=scenario.about,
        beats=beats,
        main="wide" if "wide" in shapes else "tall",
        words=words,
        locale=look.locale,
        fonts=font_faces(look, "".join(texts)),
        colours={"ground": inks.ground, **{tone: inks.colour(tone) for tone in ("text", "muted", "accent")}},
    ).dump(str(path), "utf-8")


def _beats(player: Player, filming: Filming) -> list[_Beat]:
    options, beats = filming.options, []
    for beat in range(options.first_beat - 1, options.last_beat or max(1, len(player.beat_starts))):
        start = player.beat_starts[beat] if beat else 0
        steps = player.steps[start : player.end_of(beat)]
        heading = next((step for step in steps if isinstance(step, Caption | Pause)), Pause())
        subtitle, is_card = (heading.subtitle, bool(heading.card)) if isinstance(heading, Caption) else ("", False)
        stills_at = [start + at for at in _still_places(steps)]
        waits = [step.for_ms or 0 for step in steps[: stills_at[-1] - start] if isinstance(step, Wait)]
        later_ms = sum(wait_ms for wait_ms in waits if wait_ms >= LONG_WAIT_MS)
        later = later_text(later_ms, filming.look) if later_ms else ""
        beats.append(_Beat(beat + 1, heading.text, subtitle, is_card, later, stills_at))
    return beats


def _still_places(steps: list[AnyStep]) -> list[int]:
    """Choose where a beat's still pictures are taken: at its screenshots, or else at its end.

    What follows a reply with no time to be seen is the next beat's.
    """
    if screenshots := [at for at, step in enumerate(steps) if isinstance(step, Screenshot)]:
        return screenshots
    last_wait = max((at for at, step in enumerate(steps) if isinstance(step, Wait)), default=0)
    has_reply = any(isinstance(step, Say) for step in steps[:last_wait])
    unseen = [at for at, step in enumerate(steps) if at > last_wait and isinstance(step, Action)]
    return [unseen[0] if has_reply and unseen else len(steps)]


def _take_stills(filming: Filming, beats: list[_Beat], shape: str, canvas: Canvas, zoom: float) -> None:
    player, before = filming.new_player(), QImage()
    with filming.renderer(player, canvas, zoom) as renderer:
        renderer.has_captions = False
        for beat in beats:
            for index in beat.stills_at:
                filming.count_frame()
                player.skip_to(index, wait=True)
                while not player.is_waiting:
                    advance(player, 0)
                still = renderer.still()
                beat.repeats, before = len(beat.stills_at) == 1 and still == before, still
                beat.stills.setdefault(shape, []).append(_webp(still))


def _take_clips(filming: Filming, beats: list[_Beat], shape: str, canvas: Canvas, zoom: float) -> None:
    from anchorlab.export.video import write_mp4

    player, by_number = filming.new_player(), {beat.number: beat for beat in beats}
    with filming.renderer(player, canvas, zoom) as renderer, TemporaryDirectory() as folder:
        renderer.has_captions, clip = False, Path(folder, "beat.mp4")
        for number, frames in groupby(
            filming.frames(player, renderer), lambda _: max(beats[0].number, player.cue.beat)
        ):
            write_mp4(clip, frames, filming.kind.rate, renderer.size, kilobits=_KILOBITS[shape])
            by_number[number].clips[shape] = b64encode(clip.read_bytes()).decode()


def _webp(picture: QImage) -> str:
    return b64encode(encoded(picture, "WEBP", _STILL_QUALITY)).decode()
