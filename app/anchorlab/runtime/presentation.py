"""One anchor's timeline of activity, speech and mouth movement."""

from anchorlab.clock import Timer, Timers, cancel
from anchorlab.protocol import events
from anchorlab.protocol.values import Activity, Sentence, Speech
from anchorlab.runtime.feed import TurnFeed
from anchorlab.runtime.sentences import Sentences, voice

_LISTENING_MS = 200


class Presentation:
    def __init__(self, timers: Timers) -> None:
        self.activity: Activity = "idle"
        self.activity_at_ms = 0
        self.speech: Speech | None = None
        self._timers, self._clock = timers, timers.clock
        self._next_pose: Timer | None = None
        self._sentences = Sentences()
        self._speaker: TurnFeed | None = None

    @property
    def speaker(self) -> TurnFeed | None:
        """The turn whose speech is playing."""
        return self._speaker if self.speech is not None and self.speech.end_ms > self._clock.now_ms else None

    def begin(self, turn: TurnFeed) -> None:
        self._sentences = Sentences()
        self.pose(turn, "listening")
        self._next_pose = self._timers.call_later(_LISTENING_MS, self.pose, turn, "thinking")

    def hear(self, turn: TurnFeed, delta: str) -> None:
        for sentence in self._sentences.feed(delta):
            self._speak(turn, sentence)

    def end_sentence(self, turn: TurnFeed) -> None:
        """Speak what is left of the text so far, since a part or the end comes next."""
        for sentence in self._sentences.finish():
            self._speak(turn, sentence)
        self._sentences = Sentences()

    def say(self, turn: TurnFeed, text: str) -> None:
        """Speak words that are not in the reply's text, such as a question."""
        self.hear(turn, text)
        self.end_sentence(turn)

    def abandon(self) -> None:
        cancel(self._next_pose)
        self.silence()

    def finish(self, turn: TurnFeed) -> None:
        self.end_sentence(turn)
        left_ms = self.speech.end_ms - self._clock.now_ms if self.speech else 0
        if left_ms > 0:
            cancel(self._next_pose)
            self._next_pose = self._timers.call_later(left_ms, self.pose, turn, "idle")
        else:
            self.pose(turn, "idle")

    def silence(self) -> None:
        self.speech = None

    def pose(self, turn: TurnFeed, activity: Activity) -> None:
        cancel(self._next_pose)
        now_ms = self._clock.now_ms
        self.activity, self.activity_at_ms = activity, now_ms
        turn.emit(now_ms, events.ActivityRequested, activity, now_ms)

    def _speak(self, turn: TurnFeed, text: str) -> None:
        start_ms = now_ms = self._clock.now_ms
        if self.speech is None or self._speaker is not turn:
            self.speech, self._speaker = Speech(turn.turn, []), turn
        else:
            start_ms = max(now_ms, self.speech.end_ms)
        duration_ms, mouth = voice(text)
        self.speech.sentences.append(Sentence(text, start_ms, duration_ms, mouth))
        turn.emit(now_ms, events.VoiceRequested, text, start_ms, duration_ms)
        turn.emit(now_ms, events.LipsyncBatch, mouth)
