"""How Realm must answer the runtime, and when it must tell of its own edits."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from anchorlab.protocol import frames, limits, refusals
from anchorlab.protocol.content import pictures_in
from anchorlab.protocol.events import Frame
from anchorlab.protocol.realm_frames import Append, Erase, MemoryNotice, Replicate, ThreadPage, Verdict
from anchorlab.protocol.transfer import chunk_of
from anchorlab.protocol.values import Key, Message
from anchorlab.sim.actions import EditRemote, Invalidate
from anchorlab.sim.audits.mismatch import Mismatch, require_equal
from anchorlab.sim.audits.outgoing import Chunks, Outgoing
from anchorlab.sim.audits.replication_rules import newest_hit
from anchorlab.sim.links import End

if TYPE_CHECKING:
    from anchorlab.sim.world import World


class _Fact(NamedTuple):
    version: int = 0
    value: str | None = None
    barred: str | None = None
    accepted: tuple[int, int] = (0, 0)  # the runtime's last write, and the version that it became


class RealmRules:
    def __init__(self, world: "World", threads: dict[Key, dict[int, Message]], pictures: dict[str, bytes]) -> None:
        self.outgoing = Outgoing("realm")
        self._world, self._threads, self._pictures = world, threads, pictures
        self._facts: dict[tuple[Key, str], _Fact] = {}
        self._erased: set[Key] = set()
        self._notices: list[MemoryNotice] = []  # unacknowledged
        self._replaced: End | None = None
        self.restart()

    def restart(self) -> None:
        self._last_number = max((notice.number for notice in self._notices), default=0)
        self._end: End | None = None
        self._chunks = Chunks()
        self._resend_ms: int | None = None

    def changed(self, change: EditRemote | Invalidate) -> None:
        key, self._last_number = (change.agent, change.conversation), self._last_number + 1
        fact = self._facts.get((key, change.key), _Fact())
        notice = MemoryNotice(f"n{self._last_number}", *key, number=self._last_number, key=change.key)
        if key in self._erased:
            self._last_number -= 1
            return
        if isinstance(change, EditRemote):
            self._facts[key, change.key] = fact._replace(version=fact.version + 1, value=change.value)
            self._notices.append(replace(notice, version=fact.version + 1, value=change.value))
        else:
            self._facts[key, change.key] = fact._replace(barred=change.reason)
            self._notices.append(replace(notice, barred=change.reason))
        if len(self._notices) == 1:
            self._send_all()
        else:
            self._send(self._notices[len(self._notices) - 1 : limits.REQUESTS_IN_FLIGHT])

    def resend_if_due(self) -> None:
        """Expect the notices again, if their time has come.

        Call this when Realm sends a notice that nothing else called for.
        """
        if self._resend_ms == self._world.clock.now_ms:
            self._send_all()

    def check_nothing_overdue(self) -> None:
        self.outgoing.check()
        if self._resend_ms is not None and self._resend_ms < self._world.clock.now_ms:
            self._resend_ms = None
            if self._notices and self._end is not None:
                raise Mismatch("replication", "realm", "it stopped resending an edit", "that is not acknowledged")

    def check_tables(self) -> None:
        store = self._world.realm_store
        held = sorted(picture_id for (picture_id,) in store.pictures.row_keys())
        require_equal("durable", "realm", "the pictures that it holds", held, sorted(self._picture_ids(*self._threads)))
        notices = [notice.number for notice in store.notices.rows()]
        require_equal("durable", "realm", "the edits that it keeps", notices, [each.number for each in self._notices])

    def closed(self, end: End) -> None:
        if end is self._end:
            self._end = None

    def receiving(self, end: End, frame: Frame) -> None:
        if end is not self._end:
            if self._end is not None and self._end.serial > end.serial:
                return
            self._replaced, self._end, self._chunks = self._end, end, Chunks()
            self._send_all()
        if answer := self._take(frame):
            self.outgoing.expect(end, answer)

    def received(self) -> None:
        if self._replaced is not None and self._replaced.peer is not None:
            raise Mismatch("freshness", "realm", "the runtime has two connections", "one replaced the other")

    def _take(self, frame: Frame) -> Frame | None:
        match frame:
            case frames.Ping():
                return frames.Pong(frame.serial)
            case frames.PictureChunk():
                self._chunks.take(frame)
            case frames.Ack():
                self._notices = [notice for notice in self._notices if notice.request_id != frame.request_id]
            case Append() | Replicate() if frame.conversation in self._erased:
                return frames.Ack(frame.request_id)
            case Append():
                return self._append(frame)
            case Replicate():
                return self._judge(frame)
            case Erase():
                self._erased.add(frame.conversation)
                self._threads.pop(frame.conversation, None)
                self._notices = [notice for notice in self._notices if notice.conversation != frame.conversation]
                return frames.Ack(frame.request_id)
            case frames.History():
                older = sorted(
                    item for item in self._threads.get(frame.conversation, {}).items() if item[0] < frame.before
                )
                return ThreadPage(frame.request_id, [message for _, message in older[-self._world.setup.sizes.page :]])
            case frames.Search():
                hits = (
                    hit for key, thread in self._threads.items() for hit in newest_hit(key, thread.values(), frame.text)
                )
                return frames.Found(frame.request_id, list(hits))
            case frames.Fetch() if frame.picture_id in self._picture_ids(frame.conversation):
                return frames.Fetched(frame.request_id, chunk_of(self._pictures[frame.picture_id], frame.index))
            case frames.Fetch():
                return frames.Error(frame.request_id, refusals.UNKNOWN_PICTURE)
        return None

    def _append(self, append: Append) -> frames.Answer:
        if pictures := pictures_in(append.message.parts):
            held = self._picture_ids(*self._threads)
            if missing := self._chunks.missing([picture for picture in pictures if picture.id not in held]):
                return frames.Wanted(append.request_id, missing)
            self._chunks.use(pictures)
        self._threads.setdefault(append.conversation, {})[append.message.position] = append.message
        return frames.Ack(append.request_id)

    def _judge(self, write: Replicate) -> Verdict:
        fact = self._facts.get((write.conversation, write.key), _Fact())
        if write.version > fact.accepted[0]:
            if fact.barred is not None:
                return Verdict(write.request_id, "barred", fact.version, reason=fact.barred)
            if fact.version > write.basis:
                return Verdict(write.request_id, "conflict", fact.version, fact.value)
            fact = _Fact(fact.version + 1, write.value, None, (write.version, fact.version + 1))
            self._facts[write.conversation, write.key] = fact
        return Verdict(write.request_id, "accepted", fact.accepted[1])

    def _picture_ids(self, *keys: Key) -> set[str]:
        parts = (part for key in keys for message in self._threads.get(key, {}).values() for part in message.parts)
        return {picture.id for picture in pictures_in(parts)}

    def _send_all(self) -> None:
        self._send(self._notices[: limits.REQUESTS_IN_FLIGHT])
        self._resend_ms = self._world.clock.now_ms + limits.RESEND_MS if self._notices and self._end else None

    def _send(self, notices: list[MemoryNotice]) -> None:
        if self._end is not None:
            self.outgoing.expect(self._end, *(replace(notice, oldest=self._notices[0].number) for notice in notices))
