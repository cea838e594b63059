"""The runtime's end of its link to Realm: messages and writes out, edits and bars in, history on request."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from anchorlab.protocol import frames, refusals
from anchorlab.protocol.channel import Channel, Dial
from anchorlab.protocol.dialer import PatientDialer
from anchorlab.protocol.events import Frame
from anchorlab.protocol.realm_frames import Append, MemoryNotice, Replicate, ThreadPage, Verdict
from anchorlab.protocol.values import Key, Message, Record
from anchorlab.runtime.conversation import Conversation
from anchorlab.runtime.memory import told
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import Fact, MessageRow
from anchorlab.workspace.database import StorageError


class Replicator:
    def __init__(self, services: Services, dial: Dial, random: Random) -> None:
        self.dialer = PatientDialer(self, dial, services.timers, random)
        self._services, self._store, self._load = services, services.store, services.anchors.load
        self._replicating: dict[tuple[Key, str], Replicate] = {}
        self._paging: dict[str, tuple[Channel, str, list[MessageRow]]] = {}
        self._serial = 0
        self._last_notice = 0

    def append(self, conversation: Key, message: Message) -> None:
        self.dialer.request(Append(self._next_id(), *conversation, message=message))

    def replicate(self, conversation: Key, key: str, record: Record | None, basis: int) -> None:
        """Make this the one write of its key that is being sent."""
        current = self._replicating.get((conversation, key))
        if current is not None:
            if record is not None and (current.version, current.basis) == (record.version, basis):
                return
            del self._replicating[conversation, key]
            self.dialer.settle(current.request_id)
        if record is not None:
            request = Replicate(
                self._next_id(), *conversation, key=key, version=record.version, value=record.value, basis=basis
            )
            self._replicating[conversation, key] = request
            self.dialer.request(request)

    def page(self, channel: Channel, request: frames.History, conversation: Conversation) -> None:
        if not self.dialer.live and self.dialer.failures:
            raise refusals.Refused(refusals.REALM_AWAY)
        asked = frames.History(self._next_id(), *conversation.key, before=request.before)
        held = conversation.transcript.last(self._services.sizes.page, request.before)
        self._paging[asked.request_id] = channel, request.request_id, held
        self.dialer.request(asked)

    def on_dialled(self) -> None:
        self._last_notice = 0

    def on_liveness(self) -> None:
        if not self.dialer.live:
            paging, self._paging = self._paging, {}
            for own_id, (channel, request_id, _) in paging.items():
                self.dialer.settle(own_id)
                channel.send(frames.Error(request_id, refusals.REALM_AWAY))

    def on_sending(self, request: frames.Request) -> frames.Request:
        if isinstance(request, Replicate):
            backlog = self._store.backlog
            with suppress(StorageError), self._store.workspace.transaction():
                if entry := backlog.get(*request.conversation, request.key, request.version):
                    backlog.put(request.conversation, replace(entry, attempts=entry.attempts + 1))
        return request

    def on_frame(self, frame: Frame) -> None:
        with suppress(StorageError):  # nothing was settled or acknowledged, so it comes again
            if isinstance(frame, MemoryNotice):
                self._take_notice(frame)
            elif isinstance(frame, frames.Answer) and (request := self.dialer.pending.get(frame.request_id)):
                self._take_answer(request, frame)

    def _take_answer(self, request: frames.Request, answer: frames.Answer) -> None:
        conversation = self._load(request.conversation)
        with self._store.workspace.transaction():
            if isinstance(request, Append):
                conversation.transcript.mark_stored(request.message)
            elif isinstance(request, Replicate) and isinstance(answer, Verdict):
                conversation.memory.take_verdict(request.key, answer)
            elif isinstance(answer, ThreadPage):
                channel, request_id, held = self._paging.pop(request.request_id)
                channel.send(conversation.page(request_id, answer.messages, held))
        self.dialer.settle(request.request_id)

    def _take_notice(self, notice: MemoryNotice) -> None:
        if notice.number > max(self._last_notice + 1, notice.oldest):
            return  # one before it was lost, and both will come again
        key = notice.conversation
        conversation = self._load(key) if key in self._services.directory.anchors else None
        with self._store.workspace.transaction():
            if conversation is not None:
                conversation.memory.take_notice(notice)
            else:
                fact = self._store.facts.get(*key, notice.key) or Fact(notice.key)
                self._store.facts.put(key, told(fact, notice.version, notice.value, notice.barred))
        self._last_notice = max(self._last_notice, notice.number)
        if self.dialer.channel is not None:
            self.dialer.channel.send(frames.Ack(notice.request_id))

    def _next_id(self) -> str:
        self._serial += 1
        return f"r{self._serial}"
