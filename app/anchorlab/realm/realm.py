"""Realm: the chat thread with its pictures, the remote copy of memory, and moderation."""

from contextlib import suppress
from itertools import islice
from typing import Any

from msgspec.structs import replace

from anchorlab.clock import Timer, Timers, cancel
from anchorlab.protocol import frames, limits, refusals
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.content import pictures_in
from anchorlab.protocol.events import Frame
from anchorlab.protocol.realm_frames import Append, Erase, MemoryNotice, Replicate, ThreadPage, Verdict
from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.transfer import Assembler, chunk_of
from anchorlab.protocol.values import Key, digest_of
from anchorlab.realm.store import PictureUse, RealmStore, RemoteFact
from anchorlab.workspace.database import StorageError, Workspace


class Realm:
    def __init__(self, workspace: Workspace, timers: Timers, sizes: Sizes) -> None:
        self._store, self._timers, self._sizes = RealmStore(workspace), timers, sizes
        self.notices = {notice.request_id: notice for notice in self._store.notices.rows()}  # unacknowledged
        self._last_number = max((notice.number for notice in self.notices.values()), default=0)
        self._erased = {tombstone.digest for tombstone in self._store.tombstones.rows()}
        self._channel: Channel | None = None
        self._assembler = Assembler()
        self._resend: Timer | None = None

    def edit(self, conversation: Key, key: str, value: str) -> None:
        fact = self._fact(conversation, key)
        fact = replace(fact, version=fact.version + 1, value=value)
        self._announce(conversation, fact, version=fact.version, value=value)

    def bar(self, conversation: Key, key: str, reason: str) -> None:
        self._announce(conversation, replace(self._fact(conversation, key), barred=reason), barred=reason)

    def receive(self, channel: Channel, frame: Frame) -> None:
        if channel is not self._channel:
            if self._channel is not None and self._channel.serial > channel.serial:
                return
            if self._channel is not None:
                self._channel.close()
            self._channel, self._assembler = channel, Assembler()
            self._send_notices()
        if isinstance(frame, frames.Ping):
            channel.send(frames.Pong(frame.serial))
            return
        if isinstance(frame, frames.PictureChunk):
            self._assembler.take(frame)
            return
        with suppress(StorageError):  # unanswered, it comes again
            with self._store.workspace.transaction():
                answer = self._take(frame)
            if answer is not None:
                channel.send(answer)

    def closed(self, channel: Channel) -> None:
        if channel is self._channel:
            self._channel = None

    def _take(self, frame: Frame) -> Frame | None:
        match frame:
            case Append() | Replicate() | Erase() if self._is_erased(frame.conversation):
                return frames.Ack(frame.request_id)  # a late copy
            case Append():
                return self._append(frame)
            case Erase():
                self._store.erase(frame.conversation)
                self._store.workspace.after_commit(self._forget, frame.conversation)
                return frames.Ack(frame.request_id)
            case frames.Search():
                return frames.Found(frame.request_id, self._store.search(frame.text))
            case frames.Fetch():
                data = self._store.picture(frame.conversation, frame.picture_id)
                if data is None:
                    return frames.Error(frame.request_id, refusals.UNKNOWN_PICTURE)
                return frames.Fetched(frame.request_id, chunk_of(data, frame.index))
            case Replicate():
                return self._judge(frame)
            case frames.History():
                older = self._store.messages.before(frame.conversation, frame.before, self._sizes.page)
                return ThreadPage(frame.request_id, older)
            case frames.Ack() if frame.request_id in self.notices:
                self._store.notices.delete(self.notices[frame.request_id].number)
                self._store.workspace.after_commit(self.notices.pop, frame.request_id)
        return None

    def _append(self, append: Append) -> frames.Answer:
        pictures = pictures_in(append.message.parts)
        new = [picture for picture in pictures if not self._store.pictures.row_keys(picture.id)]
        missing = self._assembler.missing(new)
        whole = [picture for picture in pictures if picture.id not in missing]  # kept at once, so that any number fit
        for picture in whole:
            self._store.picture_uses.put(append.conversation, PictureUse(picture.id))
        for picture in new:
            if picture.id not in missing:
                self._store.pictures.put((picture.id,), self._assembler.assemble(picture))
        self._store.workspace.after_commit(self._assembler.release, whole)
        if missing:
            return frames.Wanted(append.request_id, missing)
        self._store.append(append.conversation, append.message)
        return frames.Ack(append.request_id)

    def _is_erased(self, conversation: Key) -> bool:
        return bool(self._erased) and digest_of(conversation) in self._erased

    def _forget(self, conversation: Key) -> None:
        self._erased.add(digest_of(conversation))
        self.notices = {name: notice for name, notice in self.notices.items() if notice.conversation != conversation}

    def _judge(self, write: Replicate) -> Verdict:
        fact = self._fact(write.conversation, write.key)
        if write.version <= fact.last_write:
            return Verdict(write.request_id, "accepted", fact.last_write_became)
        if fact.barred is not None:
            return Verdict(write.request_id, "barred", fact.version, reason=fact.barred)
        if self._has_moved_past(fact, write):
            return Verdict(write.request_id, "conflict", fact.version, fact.value)
        version = fact.version + 1
        self._store.facts.put(
            write.conversation, RemoteFact(write.key, version, write.value, None, write.version, version)
        )
        return Verdict(write.request_id, "accepted", version)

    def _has_moved_past(self, fact: RemoteFact, write: Replicate) -> bool:
        return fact.version > write.basis

    def _announce(self, conversation: Key, fact: RemoteFact, **change: Any) -> None:
        if self._is_erased(conversation):
            return
        number = self._last_number + 1
        notice = MemoryNotice(f"n{number}", *conversation, number=number, key=fact.key, **change)
        with self._store.workspace.transaction():
            self._store.facts.put(conversation, fact)
            self._store.notices.put((), notice)
        self._last_number, self.notices[notice.request_id] = number, notice
        if len(self.notices) == 1:
            self._send_notices()
        elif len(self.notices) <= limits.REQUESTS_IN_FLIGHT:
            self._send(notice)

    def _send_notices(self) -> None:
        cancel(self._resend)
        if self.notices and self._channel is not None:
            for notice in islice(self.notices.values(), limits.REQUESTS_IN_FLIGHT):
                self._send(notice)
            self._resend = self._timers.call_later(limits.RESEND_MS, self._send_notices)

    def _send(self, notice: MemoryNotice) -> None:
        if self._channel is not None:
            self._channel.send(replace(notice, oldest=next(iter(self.notices.values())).number))

    def _fact(self, conversation: Key, key: str) -> RemoteFact:
        return self._store.facts.get(*conversation, key) or RemoteFact(key)
