"""Steps through the part of a story that is to be exported, one frame at a time."""

from collections.abc import Iterator

from anchorlab.scenario.player import Player
from anchorlab.scenario.runner import Outcome
from anchorlab.viewmodel.stories.animator import AT_REST_MS
from anchorlab.viewmodel.stories.formats import ExportOptions


class ExportError(Exception):
    """The export cannot be made as asked."""


class StoryFailed(Exception):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.message)
        self.outcome = outcome


def advance(player: Player, duration_ms: int) -> None:
    player.advance(duration_ms)
    if player.outcome is not None and not player.outcome.passed:
        raise StoryFailed(player.outcome)


def frame_durations(player: Player, rate: int, options: ExportOptions) -> Iterator[int]:
    """Move the story on frame by frame, and yield the milliseconds since the frame before."""
    player.skip_to(player.beat_starts[options.first_beat - 1] if options.first_beat > 1 else 0)
    while player.skipping:
        advance(player, 0)
    number = 0
    while True:
        duration_ms = (number + 1) * 1000 // rate - number * 1000 // rate
        advance(player, duration_ms)
        if number and (player.outcome is not None or (options.last_beat and player.cue.beat > options.last_beat)):
            return
        yield duration_ms if number else AT_REST_MS  # the first frame is the thumbnail, so nothing fades in
        number += 1
