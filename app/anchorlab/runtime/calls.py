"""One anchor's tool calls. Each state is committed before anything acts on it.

Methods that write run inside the caller's transaction.
"""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from anchorlab.clock import Timer, cancel
from anchorlab.protocol import events, limits, positions, refusals
from anchorlab.protocol.content import Call, Tool
from anchorlab.protocol.lifecycles import CallState
from anchorlab.protocol.values import Key
from anchorlab.runtime.feed import Feed
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import CallRow
from anchorlab.workspace.database import StorageError


class Calls:
    """Runs one anchor's tool calls.

    `on_outcome` is called, in the same transaction, when a call is done, has failed or is declined.
    """

    def __init__(
        self, services: Services, conversation: Key, feed: Feed, on_outcome: Callable[[Call, Tool], None]
    ) -> None:
        self.open: dict[str, CallRow] = {}
        self._services, self._conversation, self._feed, self._on_outcome = services, conversation, feed, on_outcome
        self._store, self._workspace, self._timers = services.store, services.store.workspace, services.timers
        self._results_due: dict[str, Timer] = {}

    @property
    def question(self) -> CallRow | None:
        return next((row for row in self.open.values() if row.call.state == "asking"), None)

    def recover(self, row: CallRow) -> None:
        """Take up a call that the last epoch left open."""
        self._note(row)
        if row.call.state == "running":
            self._run(row, self._id_after_restart(row.call))

    def begin(self, turn_id: str, position: int, index: int, tool: Tool) -> Call:
        state: CallState = "asking" if tool.ask.strip() else "running"
        call = Call(
            call_id=f"{turn_id}#{index + 1}",
            turn_id=turn_id,
            position=positions.reply_to(position),
            index=index,
            name=tool.name,
            label=tool.label or tool.name,
            question=tool.ask.strip(),
            state=state,
            at_ms=self._timers.clock.now_ms,
            button=tool.button,
        )
        self._save(CallRow(call, tool))
        return call

    def decide(self, call_id: str, approve: bool, sender: str) -> bool:
        """Return whether this answer was the first. The same answer again changes nothing."""
        row = self.open.get(call_id) or self._find(call_id)
        if row.call.state == "asking":
            self._move(row, "running" if approve else "declined", answered_on=sender)
            return True
        if not row.call.answered_on or row.call.approved != approve:
            raise refusals.Refused(refusals.ALREADY_DECIDED)
        return False

    def cancel_question(self) -> None:
        if row := self.question:
            self._move(row, "cancelled")

    def abandon(self) -> None:
        """Drop the open calls of a deleted conversation. No result is collected."""
        for call_id in self.open:
            self._services.running_calls.pop(call_id, None)
            cancel(self._results_due.pop(call_id, None))
        self.open.clear()

    def _id_after_restart(self, call: Call) -> str:
        """Return the id with which a call is made again after a restart.

        The outside world knows a call by its id, so calling again with it has no second effect.
        """
        return call.call_id

    def _find(self, call_id: str) -> CallRow:
        for row in self._store.calls.rows(*self._conversation):
            if row.call.call_id == call_id:
                return row
        raise refusals.Refused(refusals.UNKNOWN_CALL)

    def _move(self, row: CallRow, state: CallState, **changes: Any) -> None:
        call = replace(row.call, state=state, at_ms=self._timers.clock.now_ms, **changes)
        self._save(CallRow(call, row.tool if call.is_open else None))
        if state in ("done", "failed", "declined"):
            assert row.tool is not None
            self._on_outcome(call, row.tool)

    def _save(self, row: CallRow) -> None:
        self._store.calls.put(self._conversation, row)
        self._workspace.after_commit(self._saved, row)

    def _saved(self, row: CallRow) -> None:
        call = row.call
        self._note(row)
        self._feed.emit(events.CallUpdated, call.turn_id, self._feed.stream_id(call.turn_id), 0, call)
        if call.state == "running":
            self._run(row, call.call_id)

    def _note(self, row: CallRow) -> None:
        call, running = row.call, self._services.running_calls
        self.open[call.call_id], running[call.call_id] = row, self._conversation
        if not call.is_open:
            del self.open[call.call_id]
        if call.state != "running":
            del running[call.call_id]
        question = self.question
        self._services.directory.set_question(self._conversation, question.call if question else None)

    def _run(self, row: CallRow, outside_id: str) -> None:
        assert row.tool is not None
        try:
            left_ms = self._services.outside.call(self._conversation, outside_id, row.tool)
            timer = self._timers.call_later(left_ms, self._collect, row, row.tool)
        except StorageError:
            timer = self._timers.call_later(limits.RESEND_MS, self._run, row, outside_id)
        self._results_due[row.call.call_id] = timer

    def _collect(self, row: CallRow, tool: Tool) -> None:
        del self._results_due[row.call.call_id]
        try:
            with self._workspace.transaction():
                if tool.fails is None:
                    self._move(row, "done", result=tool.result)
                else:
                    self._move(row, "failed", result=tool.fails)
        except StorageError:
            self._results_due[row.call.call_id] = self._timers.call_later(limits.RESEND_MS, self._collect, row, tool)
