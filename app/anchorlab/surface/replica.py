"""What a surface knows, kept level with the runtime by the frames that its link brings."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from anchorlab.clock import Timers
from anchorlab.protocol import events, frames, refusals
from anchorlab.protocol.channel import Dial
from anchorlab.protocol.content import Call, Picture, pictures_in
from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.events import Event, Frame
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.parts import CORRECT, Parts
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.transfer import Uploader
from anchorlab.protocol.values import Cursor, Key, Message, Speech, digest_of, message_id_of, turn_id_of
from anchorlab.surface.follower import Follower
from anchorlab.surface.lister import Lister
from anchorlab.surface.picture_cache import PictureCache
from anchorlab.surface.store import Choice, Outgoing, SurfaceStore
from anchorlab.surface.thread import Thread
from anchorlab.workspace.database import StorageError, Workspace

# Requests that no person made, or whose refusal they can do nothing about.
_QUIET = (frames.Read, frames.Fetch, frames.Search)
_NOTABLE = {events.TurnAccepted, events.PartAdded, events.MessageCommitted, events.AnchorDeleted}


class SurfaceReplica:
    def __init__(
        self,
        name: str,
        workspace: Workspace,
        dial: Dial,
        timers: Timers,
        random: Random,
        hooks: Hooks,
        parts: Parts = CORRECT,
    ) -> None:
        self.name = name
        self.revision = 0  # grows with every change that a window could show
        self.error: Refusal | None = None  # the last refusal
        self.error_is_news = False  # until the person does something else
        self.locked = False
        self.store = SurfaceStore(workspace, name)
        self.dialer = parts[Dialer](self, dial, timers, random)
        self.follower = parts[Follower](name, self.dialer, hooks, parts[Thread])
        self.lister = parts[Lister](self.dialer)
        self.listing = self.lister.listing
        self.pictures = PictureCache(self.dialer, self.store)
        self._uploader = Uploader(self.store.picture)
        self._clock, self._hooks = timers.clock, hooks
        self._hushed: set[str] = set()  # turns that were stopped here, whether or not the runtime knows yet
        self._unechoed: list[tuple[Cursor, Outgoing]] = []
        self._deleted: set[str] = set()  # digests

    def start(self) -> None:
        for outgoing in self.store.outbox.values():
            self.dialer.request(outgoing.request)
            if isinstance(outgoing.request, frames.Stop):
                self._hushed.add(turn_id_of(outgoing.request.message_id, outgoing.request.attempt))
        if self.store.choices:
            self._follow()
        self.dialer.connect()

    def shut_down(self) -> None:
        if self.dialer.channel is not None:
            self.follower.follow(None)
            self.dialer.channel.close()

    # What it knows

    @property
    def live(self) -> bool:
        return self.dialer.live

    @property
    def conversation(self) -> Key | None:
        """The conversation last chosen here; None at the picker."""
        return self.follower.conversation if self.store.choices else None

    @property
    def thread(self) -> Thread | None:
        return self.follower.thread

    @property
    def draft(self) -> str:
        return self.store.drafts.get(self.follower.conversation, "")

    @property
    def draft_pictures(self) -> tuple[Picture, ...]:
        return self.store.draft_pictures.get(self.follower.conversation, ())

    @property
    def question(self) -> Call | None:
        """The open question on screen. On the lock screen, the newest of any conversation."""
        if self.locked:
            return next((shown.call for shown in self.listing.notifications() if shown.call), None)
        return self.thread.question if self.thread else None

    @property
    def answers(self) -> dict[str, bool]:
        """Whether each call was approved, for the answers that wait in the outbox."""
        requests = (outgoing.request for outgoing in reversed(self.store.outbox.values()))
        return {each.call_id: type(each) is frames.Approve for each in requests if isinstance(each, frames.Decide)}

    @property
    def outbox(self) -> list[Outgoing]:
        """The messages, of any conversation, that wait to be accepted."""
        waiting = [outgoing for outgoing in self.store.outbox.values() if type(outgoing.request) is frames.Say]
        if not waiting or self.thread is None:
            return waiting
        shown = {message.message_id for message in self.thread.messages}  # an event can outrun a lost ack
        return [outgoing for outgoing in waiting if message_id_of(self.name, outgoing.number) not in shown]

    @property
    def unechoed(self) -> list[Outgoing]:
        """Accepted messages that the thread here has not reached yet, so that none blinks out of view."""
        return [outgoing for head, outgoing in self._unechoed if self._is_ahead(head, outgoing)]

    @property
    def refused(self) -> list[Outgoing]:
        return list(self.store.refused.values())

    @property
    def speech(self) -> Speech | None:
        """The speech that is playing now."""
        speech = self.thread.speech if self.thread else None
        if speech is None or speech.end_ms <= self._clock.now_ms or speech.turn.turn_id in self._hushed:
            return None
        return speech

    @property
    def stop_target(self) -> tuple[str, int] | None:
        """The message and attempt that Stop would name."""
        thread = self.thread
        if thread is not None:
            own = (turn for turn in thread.queued.values() if turn.origin == self.name)
            if turn := thread.stream.turn if thread.stream else next(own, None):
                return turn.message_id, turn.attempt
        for outgoing in (*self.unechoed, *self.outbox):
            if outgoing.conversation == self.conversation:
                return message_id_of(self.name, outgoing.number), 1
        if thread is not None and (unanswered := thread.retryable):
            for outgoing in self.store.outbox.values():
                if type(outgoing.request) is frames.Retry and outgoing.conversation == self.conversation:
                    return unanswered.message_id, unanswered.attempt + 1
        speech = self.speech
        return (speech.turn.message_id, speech.turn.attempt) if speech else None

    # What changes it, whoever asks

    def _report(self, refusal: Refusal) -> None:
        self.error, self.error_is_news = refusal, True

    def _set_choices(self, choices: list[Choice]) -> None:
        moved = [choice.place for choice in choices[-1:]] != [choice.place for choice in self.store.choices[-1:]]
        self.store.set_choices(choices)
        if moved:
            self.store.workspace.after_commit(self._follow)

    def _follow(self) -> None:
        self.follower.follow(self.store.choices[-1] if self.store.choices else None)
        self.pictures.stop_fetching()

    def _mark_read(self) -> None:
        if self.thread is not None and self.live and not self.locked:
            self.lister.read(self.follower.conversation, self.thread.newest_reply)

    def _erase(self, conversation: Key) -> None:
        """A conversation was deleted. Raises `StorageError` if what is stored of it cannot be removed yet."""
        was_chosen = conversation == self.conversation
        self._deleted.add(digest_of(conversation))
        with self.store.workspace.transaction():
            self.store.erase(conversation)
        if was_chosen:
            self._follow()
        self.follower.forget(conversation)
        self.listing.remove(conversation)
        self.pictures.keep_only(self.thread.pictures() if self.thread else ())
        self._unechoed = [entry for entry in self._unechoed if entry[1].conversation != conversation]

    def _is_ahead(self, head: Cursor, outgoing: Outgoing) -> bool:
        if outgoing.conversation != self.conversation:
            return False
        return self.thread is None or (self.thread.cursor < head and not self._is_in_thread(outgoing))

    # What the link brings

    def on_dialled(self) -> None:
        self.follower.attach()
        self.lister.ask()
        self._uploader.start_again()
        self.revision += 1

    def on_liveness(self) -> None:
        self.revision += 1

    def on_sending(self, request: frames.Request) -> frames.Request:
        if type(request) is frames.Say and request.pictures:
            self._uploader.send_ahead(self.dialer.channel, request.request_id, request.pictures)
        if isinstance(request, frames.Numbered):
            return replace(request, oldest=next(iter(self.store.outbox)))
        if isinstance(request, frames.Attach):
            for hook in self._hooks.attaching:
                hook(self.name)
        return request

    def on_frame(self, frame: Frame) -> None:
        if isinstance(frame, Event):
            self.revision += 1
            self.follower.take_event(frame)
            if type(frame) in _NOTABLE:
                self._act_on(frame)
        elif isinstance(frame, frames.Pong):
            self.follower.take_pong(frame)
            self.lister.take_pong(frame)
        elif isinstance(frame, frames.Wanted):
            self._uploader.take(frame)
        elif isinstance(frame, frames.Directory) and not frame.request_id:
            if self.lister.is_next(frame):
                self.revision += 1
                with suppress(StorageError):  # the listing stays behind, and is asked for again
                    self._take_directory(frame)
        elif isinstance(frame, frames.Answer) and (request := self.dialer.pending.get(frame.request_id)):
            self.revision += 1
            try:
                self._take_answer(request, frame)
            except StorageError:  # the request is still pending, so the answer will come again
                self._report(refusals.STORAGE)
                return
            for hook in self._hooks.answered:
                hook(self.name, frame)

    def _act_on(self, event: Event) -> None:
        """Do what an event calls for beyond the thread."""
        thread = self.thread
        if thread is None or event.conversation_anchor_id != thread.anchor_id:
            return
        match event:
            case events.AnchorDeleted():
                with suppress(StorageError):  # the directory says it again
                    self._erase(self.follower.conversation)
            case events.MessageCommitted():
                self._mark_read()
            case events.PartAdded():
                self.pictures.want(self.follower.conversation, pictures_in([event.part]))
            case events.TurnAccepted(message=Message(parts=parts)) if parts:
                self.pictures.want(self.follower.conversation, pictures_in(parts))

    def _take_directory(self, directory: frames.Directory) -> None:
        if deleted := set(directory.deleted):
            self._deleted |= deleted
            for conversation in sorted(self.store.conversations() | self.listing.conversations.keys()):
                if digest_of(conversation) in deleted:
                    self._erase(conversation)
        self.listing.apply(directory)
        self._mark_read()

    def _take_answer(self, request: frames.Request, answer: frames.Answer) -> None:
        if isinstance(answer, frames.Error):
            if answer.refusal == refusals.STORAGE:  # it used up nothing: keep asking
                if not isinstance(request, _QUIET):
                    self._report(answer.refusal)
                return
            self._take_refusal(request, answer.refusal)
        elif isinstance(request, frames.Numbered) and isinstance(answer, frames.Ack):
            self._take_ack(request, answer)
        elif isinstance(request, frames.Attach):
            with self.store.workspace.transaction():
                self.store.set_choices([replace(self.store.choices[-1], opened_by=0)])
            if isinstance(answer, frames.Snapshot):
                self.follower.take_snapshot(answer)
            elif isinstance(answer, frames.Ack):
                self.follower.take_replay_end(answer)
            self.pictures.want(request.conversation, self.thread.pictures() if self.thread else [])
            self._mark_read()
        elif isinstance(answer, frames.Page):
            self.follower.take_page(answer)
            self.pictures.want(request.conversation, pictures_in(p for each in answer.messages for p in each.parts))
        elif isinstance(answer, frames.Directory):
            self._take_directory(answer)
        elif isinstance(answer, frames.Found):
            self.listing.end_search(answer)
        elif isinstance(request, frames.Fetch) and isinstance(answer, frames.Fetched):
            self.pictures.take(request, answer.data)
        self._uploader.finish(request.request_id)
        self.dialer.settle(request.request_id)

    def _take_ack(self, request: frames.Numbered, ack: frames.Ack) -> None:
        outgoing = self.store.outbox[request.number]
        self.pictures.keep(outgoing.pictures)
        if isinstance(request, frames.Delete):
            self._erase(request.conversation)
        with self.store.workspace.transaction():
            self.store.remove(request.number)
        if isinstance(request, frames.Delete):
            self.store.workspace.scrub(rebuild=False)  # the request itself named the conversation
        if self.error is not None and self.error == refusals.STORAGE:
            self.error_is_news = False
        if isinstance(request, frames.Say) and ack.head is not None:
            self._unechoed.append((ack.head, outgoing))
        if isinstance(request, frames.Stop) and self.thread is not None and self.thread.cursor == ack.head:
            self._hushed.discard(turn_id_of(request.message_id, request.attempt))  # the thread says the rest
        self._unechoed = [entry for entry in self._unechoed if self._is_ahead(*entry)]

    def _is_in_thread(self, outgoing: Outgoing) -> bool:
        message_id = message_id_of(self.name, outgoing.number)
        return self.thread is not None and any(m.message_id == message_id for m in reversed(self.thread.messages))

    def _take_refusal(self, request: frames.Request, refusal: Refusal) -> None:
        choices = self.store.choices
        is_late = isinstance(request, frames.Say) and digest_of(request.conversation) in self._deleted
        if is_late and refusal != refusals.NAME_OF_DELETED:
            refusal = refusals.DELETED  # or the refused message would stay filed under what is gone
        with self.store.workspace.transaction():
            if isinstance(request, frames.Say):
                self.store.refuse(request.number, refusal)
            elif isinstance(request, frames.Numbered):
                self.store.remove(request.number)
            if isinstance(request, frames.Open):
                self._set_choices([choice for choice in choices if choice.opened_by != request.number])
            elif isinstance(request, frames.Attach):
                self._set_choices(choices[:-1])
        if isinstance(request, frames.History):
            self.follower.history_id = ""
        elif isinstance(request, frames.Fetch):
            self.pictures.take(request, None)
        if refusal in (refusals.DELETED, refusals.NAME_OF_DELETED):
            try:
                self._erase(request.conversation)
            except StorageError:  # the request is done with, so the directory must say it again
                self.lister.ask()
        if not isinstance(request, _QUIET):
            self._report(refusal)
