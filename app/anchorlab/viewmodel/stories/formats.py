"""The kinds of file that a story can be exported as, and which part of it in what shape."""

from importlib.util import find_spec
from typing import NamedTuple

from anchorlab.viewmodel.stories.layout import ASPECTS, Canvas

LONGEST_CLIP_S = 3_600


class Format(NamedTuple):
    zoom: float  # its pixels for each of the canvas's
    rate: int  # frames a second
    needs_video: bool

    @property
    def is_available(self) -> bool:
        return not self.needs_video or has_video()


FORMATS = {".mp4": Format(1, 30, True), ".gif": Format(0.5, 10, True), ".html": Format(0.8, 30, False)}


def has_video() -> bool:
    """Whether the extra `video` is installed."""
    return find_spec("av") is not None


class ExportOptions(NamedTuple):
    aspect: str = "16:9"
    device: str = ""  # a surface to show alone
    first_beat: int = 1  # counted from 1, as people do
    last_beat: int | None = None
    voice: bool = False

    @property
    def canvas(self) -> Canvas:
        return ASPECTS[self.aspect]

    def arguments(self) -> list[str]:
        """The same, for `anchorlab export`."""
        beats = f"{self.first_beat}-{self.last_beat or ''}"
        device = ["--device", self.device] if self.device else []
        return ["--aspect", self.aspect, "--beats", beats, *device, *(["--voice"] if self.voice else [])]
