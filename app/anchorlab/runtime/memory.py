"""One conversation's memory bank. Methods that write run inside the caller's transaction."""

from typing import Any

from msgspec.structs import replace

from anchorlab.protocol import events, refusals
from anchorlab.protocol.lifecycles import WriteState
from anchorlab.protocol.realm_frames import MemoryNotice, Verdict
from anchorlab.protocol.values import NO_TURN, Keep, Key, Record
from anchorlab.runtime.feed import Feed
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import BacklogEntry, Fact

KEPT_REMOTE = "kept remote"


def told(fact: Fact, version: int, value: str | None, barred: str | None) -> Fact:
    """A fact after word from Realm, which may be old or repeated."""
    if barred is not None:
        return fact if fact.barred is not None else replace(fact, barred=barred)
    return replace(fact, remote_version=version, remote_value=value) if version > fact.remote_version else fact


class MemoryBank:
    def __init__(self, services: Services, conversation: Key, feed: Feed) -> None:
        self._services, self._store, self._conversation, self._feed = services, services.store, conversation, feed
        self._recalled: dict[str, str] | None = None  # read from the table once, and then kept level with it

    def recall(self) -> dict[str, str]:
        if self._recalled is None:
            self._recalled = self._store.recall(self._conversation)
        return self._recalled.copy()

    def write(self, key: str, value: str | None, origin: str, turn_id: str = "", position: int = NO_TURN) -> None:
        fact = self._fact(key)
        state: WriteState = "pending" if fact.barred is None else "invalidated"
        self._save(self._add(fact, value, state, origin, turn_id=turn_id, position=position, reason=fact.barred or ""))

    def resolve(self, key: str, keep: Keep) -> None:
        fact, first = self._fact(key), self._first_open(key)
        if first is None or first.state != "conflict" or first.keeping_local:
            raise refusals.Refused(refusals.NO_CONFLICT)
        if keep == "local":
            fact = replace(fact, basis=first.remote_version)
            self._save(self._put(fact, replace(first, keeping_local=True, basis=fact.basis)))
        else:
            self._reconcile(self._invalidate_open(fact, KEPT_REMOTE))

    def take_notice(self, notice: MemoryNotice) -> None:
        self._reconcile(told(self._fact(notice.key), notice.version, notice.value, notice.barred))

    def take_verdict(self, key: str, verdict: Verdict) -> None:
        fact, first = self._fact(key), self._first_open(key)
        assert first is not None
        if verdict.outcome == "accepted":
            synced = replace(first, state="synced", basis=fact.basis, remote_version=verdict.version, remote_value=None)
            fact = self._put(replace(fact, basis=verdict.version), replace(synced, keeping_local=False))
            fact = told(fact, verdict.version, first.value, None)
        elif verdict.outcome == "conflict":
            fact = self._mark_conflict(told(fact, verdict.version, verdict.value, None), first)
        else:
            fact = told(fact, 0, None, verdict.reason)
        self._reconcile(fact)

    def adopt_early_edits(self) -> None:
        """Realm may have edited keys before the conversation was opened."""
        for fact in self._store.facts.rows(*self._conversation):
            self._reconcile(fact)

    def replicate(self, key: str) -> None:
        """Have the key's oldest open write on its way to Realm, unless that waits for a person."""
        first = self._first_open(key)
        sendable = first if first is not None and (first.state == "pending" or first.keeping_local) else None
        self._services.replicator.replicate(self._conversation, key, sendable, self._fact(key).basis)

    def _reconcile(self, fact: Fact) -> None:
        first = self._first_open(fact.key)
        if fact.barred is not None:
            fact = self._invalidate_open(fact, fact.barred)
            if fact.newest is not None and fact.newest.recallable:
                fact = self._add(fact, fact.newest.value, "invalidated", "realm", reason=fact.barred)
        elif first is None:
            if fact.remote_version > fact.basis:
                fact = replace(fact, basis=fact.remote_version)
                fact = self._add(fact, fact.remote_value, "synced", "realm", remote_version=fact.basis)
        elif first.state == "conflict" and not first.keeping_local and fact.remote_version > first.remote_version:
            fact = self._mark_conflict(fact, first)
        self._save(fact)

    def _mark_conflict(self, fact: Fact, record: Record) -> Fact:
        theirs = {"remote_version": fact.remote_version, "remote_value": fact.remote_value}
        return self._put(fact, replace(record, state="conflict", keeping_local=False, **theirs))

    def _invalidate_open(self, fact: Fact, reason: str) -> Fact:
        for record in self._store.open_records(self._conversation, fact.key):
            fact = self._put(fact, replace(record, state="invalidated", keeping_local=False, reason=reason))
        return fact

    def _add(self, fact: Fact, value: str | None, state: WriteState, origin: str, **fields: Any) -> Fact:
        version = fact.newest.version + 1 if fact.newest else 1
        record = Record(fact.key, version, value, state, origin, fact.basis, **fields)
        if record.is_open:
            self._store.backlog.put(self._conversation, BacklogEntry(fact.key, version, record.position))
        return self._put(fact, record)

    def _put(self, fact: Fact, record: Record) -> Fact:
        self._store.records.put(self._conversation, record)
        if not record.is_open:
            self._store.backlog.delete(*self._conversation, record.key, record.version)
        self._store.workspace.after_commit(self._feed.emit, events.ReplicationUpdated, record)
        return fact if fact.newest and fact.newest.version > record.version else replace(fact, newest=record)

    def _save(self, fact: Fact) -> None:
        self._store.facts.put(self._conversation, fact)
        self._store.workspace.after_commit(self._saved, fact)

    def _saved(self, fact: Fact) -> None:
        if self._recalled is not None:
            self._recalled.pop(fact.key, None)
            if fact.newest is not None and fact.newest.recallable:
                self._recalled[fact.key] = fact.newest.value or ""
        self.replicate(fact.key)

    def _fact(self, key: str) -> Fact:
        return self._store.facts.get(*self._conversation, key) or Fact(key)

    def _first_open(self, key: str) -> Record | None:
        entry = self._store.backlog.get(*self._conversation, key)
        return self._store.record_of(self._conversation, entry) if entry else None
