"""What each write, resolution and word from Realm must do to a conversation's memory."""

from typing import Any

from msgspec.structs import replace

from anchorlab.protocol.realm_frames import Replicate, Verdict
from anchorlab.protocol.values import NO_TURN, Keep, Key, Record


class Fact:
    """One key. Each record that it makes or changes is added to `changes`, to be announced."""

    def __init__(self, key: str, changes: list[Record]) -> None:
        self.key, self._changes = key, changes
        self.records: list[Record] = []  # version 1 first
        self.basis = 0  # the version in Realm that the next write builds on
        self.remote: tuple[int, str | None] = (0, None)  # the latest version and value that Realm told of
        self.barred: str | None = None

    @property
    def first_open(self) -> Record | None:
        return next((record for record in self.records if record.is_open), None)

    @property
    def conflict(self) -> Record | None:
        """The write that waits for a person."""
        first = self.first_open
        return first if first and first.state == "conflict" and not first.keeping_local else None

    def write(self, value: str | None, origin: str, turn_id: str = "", position: int = NO_TURN) -> None:
        state = "pending" if self.barred is None else "invalidated"
        self._add(value, state, origin, turn_id=turn_id, position=position, reason=self.barred or "")

    def resolve(self, keep: Keep) -> None:
        conflict = self.conflict
        assert conflict is not None
        if keep == "local":
            self.basis = conflict.remote_version
            self._change(conflict, keeping_local=True, basis=self.basis)
        else:
            self._withdraw_open("kept remote")
            self.catch_up()

    def hear(self, version: int, value: str | None, barred: str | None = None) -> None:
        if barred is not None:
            self.barred = barred if self.barred is None else self.barred
        elif version > self.remote[0]:
            self.remote = version, value

    def judged(self, verdict: Verdict) -> None:
        sent = self.first_open
        assert sent is not None
        if verdict.outcome == "accepted":
            remote = {"remote_version": verdict.version, "remote_value": None}
            self._change(sent, state="synced", basis=self.basis, keeping_local=False, **remote)
            self.basis = verdict.version
            self.hear(verdict.version, sent.value)
        elif verdict.outcome == "conflict":
            self.hear(verdict.version, verdict.value)
            self._show_conflict(sent)
        else:
            self.hear(0, None, verdict.reason)
        self.catch_up()

    def catch_up(self) -> None:
        """Act on what Realm has told."""
        version, value = self.remote
        if self.barred is not None:
            self._withdraw_open(self.barred)
            if self.records and self.records[-1].recallable:
                self._add(self.records[-1].value, "invalidated", "realm", reason=self.barred)
        elif self.first_open is None and version > self.basis:
            self.basis = version
            self._add(value, "synced", "realm", remote_version=version)
        elif (conflict := self.conflict) and version > conflict.remote_version:
            self._show_conflict(conflict)

    def _show_conflict(self, record: Record) -> None:
        version, value = self.remote
        self._change(record, state="conflict", keeping_local=False, remote_version=version, remote_value=value)

    def _withdraw_open(self, reason: str) -> None:
        while record := self.first_open:
            self._change(record, state="invalidated", keeping_local=False, reason=reason)

    def _add(self, value: str | None, state: Any, origin: str, **fields: Any) -> None:
        self.records.append(Record(self.key, len(self.records) + 1, value, state, origin, self.basis, **fields))
        self._changes.append(self.records[-1])

    def _change(self, record: Record, **fields: Any) -> None:
        self.records[record.version - 1] = changed = replace(record, **fields)
        self._changes.append(changed)


class MemoryRules:
    def __init__(self, conversation: Key) -> None:
        self.facts: dict[str, Fact] = {}
        self.unannounced: list[Record] = []
        self._conversation = conversation

    def __getitem__(self, key: str) -> Fact:
        return self.facts.setdefault(key, Fact(key, self.unannounced))

    def recall(self) -> dict[str, str | None]:
        newest = (fact.records[-1] for fact in self.facts.values() if fact.records)
        return {record.key: record.value for record in newest if record.recallable}

    def on_their_way(self) -> list[Replicate]:
        """Return the writes that must be on their way to Realm: each key's oldest, unless it waits for a person."""
        return [
            Replicate("", *self._conversation, key=key, version=first.version, value=first.value, basis=fact.basis)
            for key, fact in self.facts.items()
            if (first := fact.first_open) and not fact.conflict
        ]
