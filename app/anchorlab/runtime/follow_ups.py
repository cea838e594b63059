"""One anchor's scheduled follow-ups. Each stays a row until it becomes a turn, in one transaction, so it comes once.

Methods that write run inside the caller's transaction.
"""

from collections.abc import Callable

from anchorlab.clock import Timer, cancel
from anchorlab.protocol import limits
from anchorlab.protocol.values import Key
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import FollowUpRow
from anchorlab.workspace.database import StorageError


class FollowUps:
    """Schedules one anchor's follow-ups. `accept` makes a turn of one that is due."""

    def __init__(self, services: Services, conversation: Key, accept: Callable[[FollowUpRow], None]) -> None:
        self._store, self._timers, self._conversation, self._accept = (
            services.store,
            services.timers,
            conversation,
            accept,
        )
        self._alarms: dict[int, Timer] = {}  # by the position of the reply that scheduled each

    def schedule(self, row: FollowUpRow) -> None:
        self._store.follow_ups.put(self._conversation, row)
        self._store.workspace.after_commit(self._set_alarm, row)

    def recover(self, row: FollowUpRow) -> None:
        if row.due_ms <= self._timers.clock.now_ms:
            self._take(row)
        else:
            self._set_alarm(row)

    def cancel_all(self) -> None:
        self._store.follow_ups.delete(*self._conversation)
        self._store.workspace.after_commit(self.abandon)

    def abandon(self) -> None:
        while self._alarms:
            cancel(self._alarms.popitem()[1])

    def _set_alarm(self, row: FollowUpRow, at_least_ms: int = 0) -> None:
        left_ms = max(at_least_ms, row.due_ms - self._timers.clock.now_ms)
        self._alarms[row.position] = self._timers.call_later(left_ms, self._take, row)

    def _take(self, row: FollowUpRow) -> None:
        self._alarms.pop(row.position, None)
        try:
            with self._store.workspace.transaction():
                self._store.follow_ups.delete(*self._conversation, row.position)
                self._accept(row)
        except StorageError:
            self._set_alarm(row, limits.RESEND_MS)
