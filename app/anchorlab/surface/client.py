"""`SurfaceClient`: all that a surface knows and can do, over a simulated link or a real socket."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from operator import attrgetter
from random import Random
from typing import Any

from msgspec.structs import replace

from anchorlab.clock import Timers
from anchorlab.pictures import PictureFile
from anchorlab.protocol import events, frames, limits, refusals
from anchorlab.protocol.channel import Dial
from anchorlab.protocol.content import Call, Picture, pictures_in
from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.events import Event, Frame
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.parts import CORRECT, Parts
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.transfer import Uploader
from anchorlab.protocol.values import Cursor, Keep, Key, Message, Script, Speech, digest_of, message_id_of, turn_id_of
from anchorlab.surface.follower import Follower
from anchorlab.surface.lister import Lister
from anchorlab.surface.picture_cache import PictureCache
from anchorlab.surface.store import NOWHERE, Choice, Outgoing, SurfaceStore
from anchorlab.surface.thread import Thread
from anchorlab.workspace.database import StorageError, Workspace

# Requests that no person made, or whose refusal they can do nothing about.
_QUIET = (frames.Read, frames.Fetch, frames.Search)
_NOTABLE = {events.TurnAccepted, events.PartAdded, events.MessageCommitted, events.AnchorDeleted}


class SurfaceClient:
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

    # What a person does

    def open(self, conversation: Key, title: str = "", untitled: bool = False) -> None:
        with self._acting():
            number = self._enqueue(frames.Open, Choice(*conversation, 0), title=title, untitled=untitled)
            self._choose(conversation, number)

    def join(self, conversation: Key) -> None:
        with self._acting():
            self._choose(conversation, 0)

    def leave(self) -> None:
        with self._acting():
            self._set_choices([])

    def set_draft(self, text: str) -> None:
        with self._acting(keep_error=True):
            self.store.set_draft(self.follower.conversation, text)
        self.store.drafts[self.follower.conversation] = text  # typing is kept even when it cannot be stored

    def add_picture(self, file: PictureFile) -> None:
        with self._acting():
            if len(self.draft_pictures) >= limits.PICTURES:
                self._report(refusals.TOO_MANY_PICTURES)
                return
            self.store.add_picture(file)
            self.store.set_draft(self.follower.conversation, self.draft, (*self.draft_pictures, file.picture))

    def remove_picture(self, index: int) -> None:
        with self._acting():
            kept = self.draft_pictures[:index] + self.draft_pictures[index + 1 :]
            self.store.set_draft(self.follower.conversation, self.draft, kept)

    def load_picture(self, picture_id: str) -> None:
        shown = self.thread.pictures() if self.thread else []
        self.pictures.want(self.follower.conversation, [picture for picture in shown if picture.id == picture_id])
        self.revision += 1

    def say(
        self, text: str, script: Script | None = None, attach: Sequence[PictureFile] = (), spoken: bool = False
    ) -> None:
        """Send a message, with the draft's pictures and those of `attach`."""
        with self._acting():
            for file in attach:
                self.store.add_picture(file)
            pictures = (*self.draft_pictures, *(file.picture for file in attach))
            self._ask(frames.Say, text=text, script=script, pictures=pictures, spoken=spoken)
            self.store.set_draft(self.follower.conversation, "", ())
        if self.error_is_news and self.error is refusals.STORAGE:
            self.store.drafts[self.follower.conversation] = text

    def stop(self) -> None:
        if target := self.stop_target:
            with self._acting():
                self.store.workspace.after_commit(self._hush, turn_id_of(*target))
                self._ask(frames.Stop, message_id=target[0], attempt=target[1])

    def retry(self) -> None:
        with self._acting():
            self._ask(frames.Retry)

    def close(self) -> None:
        with self._acting():
            self._ask(frames.Close)

    def reopen(self) -> None:
        with self._acting():
            self._ask(frames.Reopen)

    def rename(self, title: str, conversation: Key | None = None) -> None:
        with self._acting():
            self._ask(frames.Rename, conversation, title=title)

    def delete(self, conversation: Key | None = None) -> None:
        with self._acting():
            self._ask(frames.Delete, conversation)

    def decide(self, approve: bool, call_id: str = "") -> None:
        """Answer a call: the one named, else the open question, else the last question on screen."""
        listed = [(shown.conversation, shown.call) for shown in self.listing.notifications() if shown.call]
        calls = self.thread.calls.values() if self.thread else ()
        asked = sorted((call for call in calls if call.question), key=attrgetter("position", "index"), reverse=True)
        in_thread = [(self.follower.conversation, call) for call in asked]
        if call_id:
            found = [(key, call) for key, call in (*in_thread, *listed) if call.call_id == call_id]
        else:
            found = listed if self.locked else in_thread
        with self._acting():
            if found:
                self._ask(frames.Approve if approve else frames.Decline, found[0][0], call_id=found[0][1].call_id)
            else:
                self._report(refusals.ALREADY_DECIDED if call_id else refusals.NO_QUESTION)

    def set_locked(self, locked: bool) -> None:
        self.locked = locked
        self.revision += 1
        self._mark_read()

    def search(self, text: str) -> None:
        self.lister.search(text)
        self.revision += 1

    def forget(self, key: str) -> None:
        with self._acting():
            self._ask(frames.Forget, key=key)

    def resolve(self, key: str, keep: Keep) -> None:
        with self._acting():
            self._ask(frames.Resolve, key=key, keep=keep)

    def unload(self) -> None:
        if self.thread is not None and not self.follower.history_id:  # the page would no longer meet the messages
            self.thread.unload()
            self.revision += 1

    def scroll_back(self) -> None:
        with self._acting():
            self.follower.page_back()

    def dismiss(self, text: str, edit: bool, nth: int = 1) -> None:
        """Put the nth refused message with this text away, or back into the composer."""
        with self._acting():
            for outgoing in [outgoing for outgoing in self.refused if outgoing.text == text][nth - 1 : nth]:
                if edit:
                    draft = "\n".join(filter(None, (self.draft, text)))
                    self.store.set_draft(self.follower.conversation, draft, self.draft_pictures + outgoing.pictures)
                self.store.remove(outgoing.number)

    @contextmanager
    def _acting(self, keep_error: bool = False) -> Iterator[None]:
        self.revision += 1
        self.error_is_news &= keep_error
        try:
            with self.store.workspace.transaction():
                yield
        except StorageError:
            self._report(refusals.STORAGE)

    def _report(self, refusal: Refusal) -> None:
        self.error, self.error_is_news = refusal, True

    def _hush(self, turn_id: str) -> None:
        speech = self.thread.speech if self.thread else None
        self._hushed = {turn_id, speech.turn.turn_id} if speech else {turn_id}

    def _ask(self, kind: Any, conversation: Key | None = None, **fields: object) -> None:
        """Send a numbered request about a conversation, which is the chosen one unless named."""
        if conversation is not None and conversation != self.conversation:
            self._enqueue(kind, Choice(*conversation, 0), **fields)
            return
        if self.store.choices:
            self._enqueue(kind, self.store.choices[-1], **fields)
            return
        self._report(refusals.NO_CONVERSATION)
        if kind is frames.Say:
            self.store.add(replace(self._number(kind, Choice(*NOWHERE, 0), fields), refusal=self.error))

    def _enqueue(self, kind: Any, choice: Choice, **fields: object) -> int:
        outgoing = self._number(kind, choice, fields)
        self.store.add(outgoing)
        self.store.workspace.after_commit(self.dialer.request, outgoing.request)
        return outgoing.number

    def _number(self, kind: Any, choice: Choice, fields: dict[str, object]) -> Outgoing:
        number = self.store.last_number + 1
        request = kind(f"r{number}", *choice.conversation, number=number, opened_by=choice.opened_by, **fields)
        return Outgoing(*choice.conversation, number, request, self._clock.now_ms)

    def _choose(self, conversation: Key, opened_by: int) -> None:
        choices = self.store.choices
        self._set_choices([*choices, Choice(*conversation, choices[-1].place + 1 if choices else 0, opened_by)])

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
        if refusal == refusals.DELETED:
            self._erase(request.conversation)
        if not isinstance(request, _QUIET):
            self._report(refusal)
