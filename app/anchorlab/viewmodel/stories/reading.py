"""How long an audience needs to take in what has appeared."""

from anchorlab.protocol import events
from anchorlab.protocol.observer import Observer
from anchorlab.viewmodel.stories.cue import skimming_ms

RESULT_MS = 1_300  # the least that a result stays
_PART_MS = 1_100  # for a picture, a card or a question
_MOST_BEHIND_MS = 4_000  # nobody reads all of a very long reply
_UNSEEN = (events.ActivityRequested, events.VoiceRequested, events.LipsyncBatch, events.ReasoningDelta)


class ReadingTime(Observer):
    """Reads along as replies stream. Add it to the world's hooks."""

    def __init__(self) -> None:
        self.done_ms = 0  # in the audience's time, when all that is there has been seen
        self._text_done_ms = 0
        self._unread_ms: int | None = None

    def emitted(self, event: events.Event) -> None:
        if isinstance(event, events.TextDelta):
            self._unread_ms = (self._unread_ms or 0) + skimming_ms(event.text)
        elif isinstance(event, events.TurnEvent) and not isinstance(event, _UNSEEN):
            self._unread_ms = (self._unread_ms or 0) + (_PART_MS if isinstance(event, events.PartAdded) else 0)

    def read(self, now_ms: int) -> None:
        """Begin on what has come since the last call."""
        if self._unread_ms is not None:
            self._text_done_ms = min(max(self._text_done_ms, now_ms) + self._unread_ms, now_ms + _MOST_BEHIND_MS)
            self.done_ms = max(self.done_ms, self._text_done_ms + RESULT_MS // 2, now_ms + RESULT_MS)
            self._unread_ms = None

    def give_up(self) -> None:
        self.done_ms, self._text_done_ms, self._unread_ms = 0, 0, None
