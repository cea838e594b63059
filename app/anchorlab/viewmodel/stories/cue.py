"""What a story shows besides the world, and how long people need to take it in."""

from unicodedata import east_asian_width

from msgspec import Struct

from anchorlab.sim.actions import OnSurface
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.times import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS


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
    """Measure a text in letters. A Chinese character says, and takes to type, about as much as three letters."""
    return sum(3 if east_asian_width(character) in "WF" else 1 for character in text)


def skimming_ms(text: str) -> int:
    return 45 * _letters(text)


def reading_ms(text: str) -> int:
    return min(10_000, 900 + skimming_ms(text)) if text.strip() else 0


def typing_ms(text: str) -> int:
    return min(2_000, 40 * _letters(text))


def later_text(duration_ms: int, look: Look) -> str:
    """Word a wait, such as "3 hours later", in the largest unit that is within a tenth of the truth."""
    units = (DAY_MS, HOUR_MS, MINUTE_MS)
    unit = next((u for u in units if abs(round(duration_ms / u) * u - duration_ms) <= duration_ms / 10), SECOND_MS)
    count = round(duration_ms / unit)
    return {
        DAY_MS: look.ngettext("{count} day later", "{count} days later", count),
        HOUR_MS: look.ngettext("{count} hour later", "{count} hours later", count),
        MINUTE_MS: look.ngettext("{count} minute later", "{count} minutes later", count),
        SECOND_MS: look.ngettext("{count} second later", "{count} seconds later", count),
    }[unit].format(count=count)
