"""`SurfaceClient`: all that a surface knows and can do, over a simulated link or a real socket."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

from msgspec.structs import replace

from anchorlab.clock import Timers
from anchorlab.protocol import frames, refusals
from anchorlab.protocol.channel import Dial
from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.events import Event, Frame
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.parts import CORRECT, Parts
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Cursor, Keep, Key, Script, Speech, message_id_of, turn_id_of
from anchorlab.surface.follower import Follower
from anchorlab.surface.listing import Listing
from anchorlab.surface.store import NOWHERE, Choice, Outgoing, SurfaceStore
from anchorlab.surface.thread import Thread
from anchorlab.workspace.database import StorageError, Workspace

_LIST = frames.List("list")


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
        self.store = SurfaceStore(workspace, name)
        self.listing = Listing()
        self.dialer = parts[Dialer](self, dial, timers, random)
        self.follower = parts[Follower](name, self.dialer, hooks, parts[Thread])
        self._clock, self._hooks = timers.clock, hooks
        self._hushed: set[str] = set()  # turns that were stopped here, whether or not the runtime knows yet
        self._unechoed: list[tuple[Cursor, Outgoing]] = []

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

    def open(self, conversation: Key, title: str = "") -> None:
        with self._acting():
            number = self._enqueue(frames.Open, Choice(*conversation, 0), title=title)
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

    def say(self, text: str, script: Script | None = None) -> None:
        with self._acting():
            self._ask(frames.Say, text=text, script=script)
            self.store.set_draft(self.follower.conversation, "")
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

    def forget(self, key: str) -> None:
        with self._acting():
            self._ask(frames.Forget, key=key)

    def resolve(self, key: str, keep: Keep) -> None:
        with self._acting():
            self._ask(frames.Resolve, key=key, keep=keep)

    def scroll_back(self) -> None:
        with self._acting():
            self.follower.page_back()

    def dismiss(self, text: str, edit: bool) -> None:
        """Put a refused message away, or back into the composer."""
        number = next((outgoing.number for outgoing in self.refused if outgoing.text == text), None)
        with self._acting():
            if number is not None:
                self.store.remove(number)
                if edit:
                    self.store.set_draft(self.follower.conversation, "\n".join(filter(None, (self.draft, text))))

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

    def _ask(self, kind: Any, **fields: object) -> None:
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
        self.listing.unread.discard(self.follower.conversation)

    def _is_ahead(self, head: Cursor, outgoing: Outgoing) -> bool:
        if outgoing.conversation != self.conversation:
            return False
        return self.thread is None or (self.thread.cursor < head and not self._is_in_thread(outgoing))

    # What the link brings

    def on_dialled(self) -> None:
        self.follower.attach()
        self.dialer.request(_LIST)
        self.revision += 1

    def on_liveness(self) -> None:
        self.revision += 1

    def on_sending(self, request: frames.Request) -> frames.Request:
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
        elif isinstance(frame, frames.Pong):
            self.follower.take_pong(frame)
            if frame.directory_revision > self.listing.revision:
                self._list_again()
        elif isinstance(frame, frames.Directory) and not frame.request_id:
            self._take_push(frame)
        elif isinstance(frame, frames.Answer) and (request := self.dialer.pending.get(frame.request_id)):
            self.revision += 1
            try:
                self._take_answer(request, frame)
            except StorageError:  # the request is still pending, so the answer will come again
                self._report(refusals.STORAGE)
                return
            for hook in self._hooks.answered:
                hook(self.name, frame)

    def _list_again(self) -> None:
        if _LIST.request_id not in self.dialer.pending:
            self.dialer.request(_LIST)

    def _take_push(self, directory: frames.Directory) -> None:
        if directory.revision > self.listing.revision + 1:
            self._list_again()
        elif directory.revision > self.listing.revision and _LIST.request_id not in self.dialer.pending:
            self.listing.apply(directory, self.follower.conversation)
            self.revision += 1

    def _take_answer(self, request: frames.Request, answer: frames.Answer) -> None:
        if isinstance(answer, frames.Error):
            if answer.refusal == refusals.STORAGE:  # it used up nothing: keep asking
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
        elif isinstance(answer, frames.Page):
            self.follower.take_page(answer)
        elif isinstance(answer, frames.Directory):
            self.listing.apply(answer, self.follower.conversation)
        self.dialer.settle(request.request_id)

    def _take_ack(self, request: frames.Numbered, ack: frames.Ack) -> None:
        outgoing = self.store.outbox[request.number]
        with self.store.workspace.transaction():
            self.store.remove(request.number)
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
        self._report(refusal)
