"""A story as one page that needs no other file: a picture for each caption and each screenshot step."""

from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment
from PySide6.QtCore import QBuffer, QRect
from PySide6.QtGui import QImage, QImageWriter

from anchorlab.export.frame_renderer import FrameRenderer
from anchorlab.scenario.format import Caption, Focus, Pause, Placed, Screenshot, Wait
from anchorlab.scenario.player import LONG_WAIT_MS, Player
from anchorlab.sim.actions import Action
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.cue import later_text
from anchorlab.viewmodel.stories.layout import BOTTOM, HEIGHT, MARGIN, MOVE_MS
from anchorlab.viewmodel.theme import RESOURCES


class _Panel(NamedTuple):
    caption: str
    png: str  # empty for a line between pictures, such as "3 hours later"


def write_storyboard(
    path: Path, player: Player, renderer: FrameRenderer, look: Look, tell: Callable[[int], None]
) -> None:
    """A caption's picture is taken when its steps are done. `tell` is given the number of steps so far."""
    runner = player.runner
    panels: list[_Panel] = []
    is_due = False  # the present caption has no picture yet

    def take() -> None:
        nonlocal is_due
        is_due = False
        panels.append(_Panel(player.cue.caption, _without_caption(renderer.picture(MOVE_MS))))

    def before_step(placed: Placed) -> None:
        nonlocal is_due
        step = placed.step
        tell(runner.index)
        begins_scene = isinstance(step, Caption | Pause) and bool(step.text)
        if isinstance(step, Screenshot) or (is_due and begins_scene):
            take()
        if isinstance(step, Wait) and step.for_ms and step.for_ms >= LONG_WAIT_MS:
            if is_due:
                take()
            panels.append(_Panel(later_text(step.for_ms, look), ""))
        is_due |= begins_scene or (isinstance(step, Action | Focus) and not player.scene_starts)

    runner.before_step = before_step
    player.skip_to(2**63)
    while player.skipping:
        player.advance(0)
        tell(runner.index)
    if is_due or not panels:
        take()
    template = Environment(autoescape=True).from_string((RESOURCES / "export" / "storyboard.html").read_text("utf-8"))
    scenario = runner.scenario
    title = scenario.title or Path(runner.path).stem
    template.stream(title=title, about=scenario.about, panels=panels, look=look).dump(str(path), "utf-8")


def _without_caption(picture: QImage) -> str:
    """The page sets the caption as text."""
    buffer = QBuffer()
    height = picture.height() * (BOTTOM + MARGIN // 3) // HEIGHT
    QImageWriter(buffer, b"png").write(picture.copy(QRect(0, 0, picture.width(), height)))
    return b64encode(buffer.data().data()).decode()
