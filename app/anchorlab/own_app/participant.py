"""A device's part in a run: its page, the conversation that it is in, and what it has been seen to show."""

import re
from collections import Counter
from dataclasses import dataclass

from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.device import Storage
from anchorlab.own_app.faults import LinkFaults
from anchorlab.own_app.model.turns import Turn
from anchorlab.own_app.notices import Notices
from anchorlab.own_app.page import Page
from anchorlab.own_app.sightings import Sighting, letters, sighting
from anchorlab.own_app.timeline import Entry, Timeline

_PAUSE_S = 1.0  # on the timeline, words that come after such a pause get a bar of their own


@dataclass(eq=False)
class Exchange:
    """A message that a step sent, and its reply."""

    turn: Turn
    sender: str
    earlier_messages: int = 0  # copies of the same text that the page had before
    earlier_replies: int = 0
    is_refused: bool = False  # the page offered no way to write it
    words_at_stop: int | None = None


class Participant:
    def __init__(
        self, name: str, app: AppUnderTest, timeline: Timeline, storage: Storage, conversation: list[Exchange]
    ) -> None:
        self.name, self.conversation = name, conversation
        self.faults = LinkFaults(name, timeline)
        self.page = Page(name, app, self.faults.link, storage)
        self.notices: Notices | None = None  # from the first fault on
        self.text = ""  # the thread's letters, at the last look
        self.crossed: set[Exchange] = set()  # from other conversations, yet seen here
        self.is_crashed = self.is_asleep = False
        self._app, self._timeline = app, timeline
        self._words: Counter[Exchange] = Counter()
        self._showing: Entry | None = None

    def reply(self, exchange: Exchange) -> Sighting:
        return sighting(exchange.turn, self.text, exchange.earlier_replies)

    def copies(self, exchange: Exchange) -> int:
        """Count the copies of the user's message in the thread."""
        message = letters(exchange.turn.message)
        others = (text for each in self.conversation for text in (each.turn.message, each.turn.reply))
        quoted = sum(letters(text).count(message) for text in others if letters(text) in self.text) - 1
        return max(0, self.text.count(message) - exchange.earlier_messages - max(0, quoted))

    def has_draft_of(self, exchange: Exchange) -> bool:
        return letters(exchange.turn.message) in letters(self.page.view.draft)

    def watch_for_notices(self) -> None:
        if self.notices is None:
            self.notices = Notices(self.page.view, self._app.habits.usual_lines, self.page.device.pop_ups)

    def take_in_view(self, everything: list[Exchange], is_said: re.Pattern[str]) -> None:
        """Notes what the page shows now. `everything` is the run's exchanges, in whichever conversation."""
        self.text = letters(self.page.view.thread)
        for exchange in everything:
            words = self.reply(exchange).words
            if exchange in self.conversation:
                self._draw_words(exchange, words)
            elif any(each.turn.runs for each in self.conversation) and (words or self.copies(exchange)):
                self.crossed.add(exchange)
        if self.notices is not None:
            known = len(self.notices.seen)
            self.notices.update(self.page.view, is_said)
            for line in self.notices.seen[known:][:1]:
                self._timeline.mark("page", self.name, "event", f"“{self._app.public(line)[:60]}”")

    def _draw_words(self, exchange: Exchange, words: int) -> None:
        before, self._words[exchange] = self._words[exchange], words
        has_paused = self._showing is not None and self._timeline.now_s - (self._showing.end_s or 0) > _PAUSE_S
        if exchange is self.conversation[-1] and (words < before or (words == before and has_paused)):
            self._showing = None
        elif words > before and exchange is self.conversation[-1]:
            now_s = self._timeline.now_s
            if self._showing is None or before == 0:
                self._showing = self._timeline.mark("page", self.name, "work", "")
            self._showing.end_s, self._showing.label = now_s, f"{words} of {len(exchange.turn.words)} words shown"
