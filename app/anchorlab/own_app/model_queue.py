"""How the app shares its model among runs that overlap. Some answer at once, some queue, and some refuse when busy."""

import time

from anchorlab.own_app.model.turns import ModelRun, Turn

_HANDOVER_S = 1.0  # after one reply ends, a queued request comes within this time


class ModelQueue:
    def __init__(self) -> None:
        self.answers_at_once = False  # two replies were under way together
        self.takes_when_busy = False  # a message sent during another reply reached the model, at once or later
        self._open: dict[ModelRun, object] = {}  # each with the run that it belongs to
        self._ended_s: dict[object, float] = {}
        self._sent_when_busy: set[Turn] = set()

    def note_send(self, owner: object, turn: Turn) -> None:
        if any(each is not owner for each in self._open.values()):
            self._sent_when_busy.add(turn)

    def note_run(self, owner: object, turn: Turn, run: ModelRun) -> None:
        if run.ending is not None:
            self._open.pop(run, None)
            self._ended_s[owner] = time.monotonic()
        elif run not in self._open:
            self.answers_at_once |= any(each not in turn.runs for each in self._open)
            self.takes_when_busy |= self.answers_at_once or turn in self._sent_when_busy
            self._open[run] = owner

    def is_busy_beside(self, owner: object) -> bool:
        """Whether a request of this run might be waiting behind another run's."""
        recent = (each for each, ended_s in self._ended_s.items() if time.monotonic() - ended_s < _HANDOVER_S)
        return any(each is not owner for each in (*self._open.values(), *recent))
