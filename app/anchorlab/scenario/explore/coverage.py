"""What a set of runs reached: turn states, actions and faults, replication transitions, answers."""

from collections import Counter
from typing import Any

from anchorlab.protocol import events, frames
from anchorlab.protocol.observer import Observer
from anchorlab.sim import actions

Reached = Counter[tuple[str, str]]  # by heading and name

_FAULTS = (actions.OnLink, actions.Crash, actions.Freeze, actions.Thaw, actions.EditRemote, actions.Invalidate)


class Coverage(Observer):
    """Watches one run, and adds to a tally that many may share."""

    def __init__(self, reached: Reached) -> None:
        self._reached = reached
        self._streaming: set[str] = set()
        self._writes: dict[tuple[str, str, int], str] = {}

    def acted(self, action: Any) -> None:
        self._reached["Faults" if isinstance(action, _FAULTS) else "Actions", action.verb] += 1

    def emitted(self, event: events.Event) -> None:
        if isinstance(event, events.TextDelta):
            if event.turn_id not in self._streaming:
                self._streaming.add(event.turn_id)
                self._reached["Turn states", "streaming"] += 1
        elif isinstance(event, events.TurnInterrupted):
            self._reached["Turn states", f"interrupted ({event.turn.cause})"] += 1
        elif isinstance(event, events.TurnAccepted | events.TurnStarted | events.TurnEnded):
            self._reached["Turn states", event.turn.state] += 1
        elif isinstance(event, events.CallUpdated):
            self._reached["Tools", event.call.state] += 1
        elif isinstance(event, events.ReplicationUpdated):
            write = event.conversation_anchor_id, event.record.key, event.record.version
            self._reached["Replication", f"{self._writes.get(write, 'new')} -> {event.record.state}"] += 1
            self._writes[write] = event.record.state

    def answered(self, surface: str, answer: frames.Answer) -> None:
        if isinstance(answer, frames.Error):
            self._reached["Answers", answer.refusal.code] += 1
        elif isinstance(answer, frames.Excerpt):
            self._reached["Answers", events.name_of(type(answer))] += 1
        elif isinstance(answer, frames.Ack) and answer.replayed:
            self._reached["Answers", "replay"] += 1
