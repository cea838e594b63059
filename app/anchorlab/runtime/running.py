"""The turn that is running, and the reply that it has produced so far."""

from msgspec.structs import replace

from anchorlab.clock import Clock
from anchorlab.protocol import events, positions
from anchorlab.protocol.agent import Chunk
from anchorlab.protocol.content import Part, ToolStep
from anchorlab.protocol.values import Message, Stream
from anchorlab.runtime.feed import Feed, TurnFeed
from anchorlab.runtime.presentation import Presentation
from anchorlab.runtime.store import TurnRow


class RunningTurn:
    """The running turn and its reply so far.

    A turn that used a tool before a restart goes on from what its row has kept.
    """

    def __init__(self, row: TurnRow, feed: Feed, presentation: Presentation, clock: Clock) -> None:
        self.row = row
        self.stream = replace(row.kept) if row.kept else Stream(row.turn, clock.now_ms)
        self.feed = TurnFeed(feed, row.turn, self.stream.started_ms)
        self.pictures: dict[str, bytes] = {}  # the bytes of those that are not committed yet
        self._presentation, self._clock = presentation, clock

    @property
    def reply_position(self) -> int:
        return positions.reply_to(self.row.position)

    @property
    def is_empty(self) -> bool:
        return not self.stream.parts and not self.stream.text.strip()

    @property
    def tool_steps(self) -> int:
        return sum(isinstance(part, ToolStep) for part in self.stream.parts)

    def write(self, chunk: Chunk) -> None:
        feed, stream = self.feed, self.stream
        if chunk.reasoning:
            stream.reasoning += chunk.reasoning
            feed.emit(self._clock.now_ms, events.ReasoningDelta, chunk.reasoning)
        if chunk.emotion or (chunk.text and not stream.text):
            self._presentation.pose(feed, chunk.emotion or "neutral")
        if chunk.text:
            stream.text += chunk.text
            feed.emit(self._clock.now_ms, events.TextDelta, chunk.text)
            self._presentation.hear(feed, chunk.text)

    def placed(self, part: Part) -> Part:
        """The part, set after the text so far."""
        return replace(part, at=len(self.stream.text))

    def add(self, part: Part) -> None:
        self._presentation.end_sentence(self.feed)
        self.stream.parts += (part,)
        self.feed.emit(self._clock.now_ms, events.PartAdded, part)


def reply_of(stream: Stream, now_ms: int, stopped: bool) -> Message:
    turn = stream.turn
    position = positions.reply_to(turn.position)
    return Message(turn.turn_id, position, stream.text, turn.origin, now_ms, stream.reasoning, stopped, stream.parts)
