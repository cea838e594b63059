"""What a story shows besides the world, and how long people need to take it in."""

from unicodedata import east_asian_width

from msgspec import Struct

from anchorlab.sim.actions import OnSurface
from anchorlab.viewmodel.look import Look

_SECOND_MS, _MINUTE_MS, _HOUR_MS, _DAY_MS = 1_000, 60_000, 3_600_000, 86_400_000


class Typing(Struct, frozen=True):
    surface: str
    draft: str


class Tap(Struct, frozen=True):
    """A finger on its way to the control that causes an action."""

    action: OnSurface
    share: float  # of the way


class Cue(Struct, frozen=True):
    caption: str = ""
    subtitle: str = ""
    card: str = ""  # "title" or "end", while the caption fills the stage
    focus: str = "all"
    active: str = ""  # the surface where things happen
    arriving: frozenset[str] = frozenset()  # launched, and kept off the stage until they have something to show
    typing: Typing | None = None
    tap: Tap | None = None
    later_ms: int = 0  # a long wait is passing
    beat: int = 0  # how many beats have begun


def _letters(text: str) -> int:
    """A Chinese character says, and takes to type, about as much as three letters."""
    return sum(3 if east_asian_width(character) in "WF" else 1 for character in text)


def skimming_ms(text: str) -> int:
    return 45 * _letters(text)


def reading_ms(text: str) -> int:
    return min(10_000, 900 + skimming_ms(text)) if text.strip() else 0


def typing_ms(text: str) -> int:
    return min(2_000, 40 * _letters(text))


def later_text(duration_ms: int, look: Look) -> str:
    """In the largest unit that is within a tenth of the truth."""
    units = (_DAY_MS, _HOUR_MS, _MINUTE_MS)
    unit = next((u for u in units if abs(round(duration_ms / u) * u - duration_ms) <= duration_ms / 10), _SECOND_MS)
    count = round(duration_ms / unit)
    return {
        _DAY_MS: look.ngettext("{count} day later", "{count} days later", count),
        _HOUR_MS: look.ngettext("{count} hour later", "{count} hours later", count),
        _MINUTE_MS: look.ngettext("{count} minute later", "{count} minutes later", count),
        _SECOND_MS: look.ngettext("{count} second later", "{count} seconds later", count),
    }[unit].format(count=count)
