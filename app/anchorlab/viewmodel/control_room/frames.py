"""An event log as rows of the table of frames, with each request paired with its answer."""

from functools import cache, partial

from anchorlab.protocol import frames
from anchorlab.protocol.events import name_of
from anchorlab.sim.actions import Action
from anchorlab.sim.invariants.base import Violation
from anchorlab.viewmodel.control_room.event_log import EventLog, Mark
from anchorlab.viewmodel.control_room.labels import fault_word, gist, node_title, violation_words
from anchorlab.viewmodel.frames import FrameRow
from anchorlab.viewmodel.look import Look


class LoggedFrames:
    """Turns an event log's marks into rows. Each call of `rows` words only the marks that are new."""

    def __init__(self, look: Look) -> None:
        self._look, self._title = look, cache(partial(node_title, look=look))
        self._marks: list[Mark] = []
        self._rows: list[FrameRow] = []
        self._unanswered: dict[tuple[str, str, str], list[int]] = {}  # by sender, receiver and request id

    def rows(self, event_log: EventLog) -> list[FrameRow]:
        if event_log.in_order is not self._marks:
            self._marks, self._rows, self._unanswered = event_log.in_order, [], {}
        for mark in self._marks[len(self._rows) :]:
            self._rows.append(self._row(mark))
        return self._rows

    def _row(self, mark: Mark) -> FrameRow:
        look, _, item, lane = self._look, self._look.gettext, mark.item, self._title(mark.lane)
        if isinstance(item, Violation):
            return FrameRow(mark.at_ms, lane, "", item.invariant, violation_words(item, look), "fault", mark)
        if isinstance(item, Action):
            return FrameRow(mark.at_ms, lane, "", item.verb, fault_word(item, look), mark.tone, mark)
        route = (self._title(mark.source), lane) if mark.source else (lane, "")
        tone = "fault" if mark.tone == "fault" else "text"
        row = FrameRow(mark.at_ms, *route, name_of(type(item)), gist(item, look), tone, mark)
        if mark.lost:
            row.answer = _("lost")
        elif isinstance(item, frames.Request):
            row.answer = _("no answer")
            self._unanswered.setdefault((mark.source, mark.lane, item.request_id), []).append(len(self._rows))
        if isinstance(item, frames.Answer):
            self._pair(row, mark, (mark.lane, mark.source, item.request_id))
        return row

    def _pair(self, answer: FrameRow, mark: Mark, key: tuple[str, str, str]) -> None:
        """Pair an answer with its request.

        A request may be sent again, so an answer belongs to the last copy that had arrived when it left.
        """
        waiting = self._unanswered.get(key, [])
        index = next((at for at in reversed(waiting) if self._rows[at].at_ms <= mark.sent_ms), None)
        if index is None:
            return
        waiting.remove(index)
        if not waiting:
            del self._unanswered[key]
        request, _ = self._rows[index], self._look.gettext
        request.partner, answer.partner = len(self._rows), index
        if mark.lost:
            request.answer, request.tone = _("{frame} lost").format(frame=answer.name), "fault"
        else:
            assert isinstance(request.item, Mark)
            request.answer, request.took_ms = answer.name, mark.at_ms - request.item.sent_ms
            answer.answer = _("to {frame}").format(frame=request.name)
