"""The kinds of file that a story can be exported as."""

from importlib.util import find_spec
from typing import NamedTuple


class Format(NamedTuple):
    width_px: int
    rate: int  # frames a second; a storyboard has none

    @property
    def size(self) -> tuple[int, int]:
        return self.width_px, self.width_px * 9 // 16

    @property
    def is_available(self) -> bool:
        return not self.rate or find_spec("av") is not None


FORMATS = {".mp4": Format(1920, 30), ".gif": Format(960, 10), ".html": Format(1920, 0)}
