"""The runtime's end of its link to Realm: messages and writes out, deletions too; edits and bars in."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from anchorlab.protocol import frames
from anchorlab.protocol.channel import Dial
from anchorlab.protocol.content import pictures_in
from anchorlab.protocol.dialer import PatientDialer
from anchorlab.protocol.events import Frame
from anchorlab.protocol.realm_frames import Append, Erase, MemoryNotice, Replicate, Verdict
from anchorlab.protocol.transfer import Uploader
from anchorlab.protocol.values import Key, Message, Record
from anchorlab.runtime.lookups import Lookups
from anchorlab.runtime.memory import told
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import Fact
from anchorlab.workspace.database import StorageError


class Replicator:
    def __init__(self, services: Services, dial: Dial, random: Random) -> None:
        self.dialer = PatientDialer(self, dial, services.timers, random)
        self._services, self._store, self._load = services, services.store, services.anchors.load
        self._replicating: dict[tuple[Key, str], Replicate] = {}
        self.lookups = Lookups(services, self.dialer)
        self._uploader = Uploader(self._picture)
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

    def erase(self, conversation: Key) -> None:
        """Send nothing more of a deleted conversation, and have Realm erase it."""
        self.lookups.refuse_deleted(conversation)
        for request in list(self.dialer.pending.values()):
            if request.conversation == conversation:
                self._settle(request)
        self._replicating = {key: write for key, write in self._replicating.items() if key[0] != conversation}
        self.dialer.request(Erase(self._next_id(), *conversation))

    def on_dialled(self) -> None:
        self._last_notice = 0
        self._uploader.start_again()

    def on_liveness(self) -> None:
        if not self.dialer.live:
            self.lookups.give_up()

    def on_sending(self, request: frames.Request) -> frames.Request:
        if isinstance(request, Append) and request.message.parts:
            self._uploader.send_ahead(self.dialer.channel, request.request_id, pictures_in(request.message.parts))
        elif isinstance(request, Replicate):
            backlog = self._store.backlog
            with suppress(StorageError), self._store.workspace.transaction():
                if entry := backlog.get(*request.conversation, request.key, request.version):
                    backlog.put(request.conversation, replace(entry, attempts=entry.attempts + 1))
        return request

    def on_frame(self, frame: Frame) -> None:
        with suppress(StorageError):  # nothing was settled or acknowledged, so it comes again
            if isinstance(frame, MemoryNotice):
                self._take_notice(frame)
            elif isinstance(frame, frames.Wanted):
                self._uploader.take(frame)
            elif isinstance(frame, frames.Answer) and (request := self.dialer.pending.get(frame.request_id)):
                if isinstance(request, Append | Replicate | Erase):
                    self._take_answer(request, frame)
                else:
                    self.lookups.take(frame)

    def _take_answer(self, request: frames.Request, answer: frames.Answer) -> None:
        with self._store.workspace.transaction():
            if isinstance(request, Append):
                self._load(request.conversation).transcript.mark_stored(request.message)
            elif isinstance(request, Replicate) and isinstance(answer, Verdict):
                self._load(request.conversation).memory.take_verdict(request.key, answer)
            elif isinstance(request, Erase):
                self._store.finish_erasing(request.conversation)
        self._settle(request)

    def _settle(self, request: frames.Request) -> None:
        self._uploader.finish(request.request_id)
        self.dialer.settle(request.request_id)

    def _picture(self, picture_id: str) -> bytes | None:
        return self._store.pictures.get(picture_id=picture_id)

    def _take_notice(self, notice: MemoryNotice) -> None:
        if notice.number > max(self._last_notice + 1, notice.oldest):
            return  # one before it was lost, and both will come again
        key = notice.conversation
        conversation = self._load(key) if key in self._services.directory.anchors else None
        with self._store.workspace.transaction():
            if conversation is not None:
                conversation.memory.take_notice(notice)
            elif not self._services.directory.is_deleted(key):
                fact = self._store.facts.get(*key, notice.key) or Fact(notice.key)
                self._store.facts.put(key, told(fact, notice.version, notice.value, notice.barred))
        self._last_notice = max(self._last_notice, notice.number)
        if self.dialer.channel is not None:
            self.dialer.channel.send(frames.Ack(notice.request_id))

    def _next_id(self) -> str:
        self._serial += 1
        return f"r{self._serial}"
