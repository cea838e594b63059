"""What each action of a person, and each frame from the runtime, must do to a surface."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from anchorlab.clock import Clock
from anchorlab.protocol import events, frames, limits, refusals
from anchorlab.protocol.content import Call, Picture, pictures_in
from anchorlab.protocol.events import Frame
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import NO_REPLY, Cursor, Key, Speech, digest_of, message_id_of, turn_id_of
from anchorlab.sim import actions
from anchorlab.sim.audits.asking import Asking
from anchorlab.sim.audits.following_rules import FollowingRules, PictureRules
from anchorlab.sim.audits.listing_rules import ListingRules
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.store import NOWHERE
from anchorlab.surface.thread import Thread

Draft = tuple[str, tuple[Picture, ...]]
NO_DRAFT: Draft = ("", ())
_PLAIN_REQUESTS: dict[type, type[frames.Numbered]] = {
    actions.Retry: frames.Retry,
    actions.Close: frames.Close,
    actions.Reopen: frames.Reopen,
}


@dataclass(eq=False)
class Choice:
    conversation: Key
    opened_by: int = 0


class SurfaceRules:
    """Works out the state that a surface must be in.

    The messages in the surface's thread are read from it, because `surface_checks` compares those on their own.
    """

    def __init__(self, name: str, clock: Clock) -> None:
        self.name, self._clock = name, clock
        # What outlasts a crash.
        self.last_number = 0
        self.drafts: dict[Key, Draft] = {}
        self.outbox: dict[int, frames.Numbered] = {}
        self.refused: dict[int, tuple[frames.Say, Refusal]] = {}
        self.choices: list[Choice] = []  # the last is the current one, and a refusal leads back to those before it

    def launch(self, client: SurfaceClient) -> None:
        self.client = client
        self.error: Refusal | None = None
        self.error_is_news = self.locked = False
        self.asking = Asking("once", self.name)
        self.following, self.pictures = FollowingRules(self.asking), PictureRules(self.name)
        self.listing = ListingRules(self.name, self.asking)
        self._accepted: list[tuple[Cursor, frames.Say]] = []  # each with the cursor at which the thread has it
        self._deleted: set[str] = set()  # the digests of the conversations that it knows to be gone
        stops = (request for request in self.outbox.values() if isinstance(request, frames.Stop))
        self._hushed = {turn_id_of(stop.message_id, stop.attempt) for stop in stops}
        self.asking.become([replace(request, request_id="") for request in self.outbox.values()])
        if self.choices:
            self._follow()
        if client.dialer.channel is not None:
            self.dialled()

    def dialled(self) -> None:
        self.following.attach()
        self.listing.ask()

    # What it must show

    @property
    def conversation(self) -> Key | None:
        return self.choices[-1].conversation if self.choices else None

    @property
    def draft(self) -> Draft:
        return self.drafts.get(self.conversation or NOWHERE, NO_DRAFT)

    @property
    def _thread(self) -> Thread | None:
        return self.client.thread

    def stored_pictures(self) -> set[str]:
        says = (*self.outbox.values(), *(say for say, _ in self.refused.values()))
        lists = (*(say.pictures for say in says if isinstance(say, frames.Say)), *(d[1] for d in self.drafts.values()))
        return {picture.id for pictures in lists for picture in pictures}

    def waiting(self) -> list[frames.Say]:
        return [say for say in self.outbox.values() if isinstance(say, frames.Say) and not self._is_shown(say)]

    def unechoed(self) -> list[frames.Say]:
        """Accepted here, and not in the thread here yet."""
        cursor = self.following.cursor
        here = ((head, say) for head, say in self._accepted if say.conversation == self.conversation)
        return [say for head, say in here if cursor is None or (cursor < head and not self._is_shown(say))]

    def speech(self) -> Speech | None:
        speech = self._thread.speech if self._thread else None
        is_heard = speech and speech.end_ms > self._clock.now_ms and speech.turn.turn_id not in self._hushed
        return speech if is_heard else None

    def stop_target(self) -> tuple[str, int] | None:
        """The running turn; else its own oldest queued or unsent message here; else the turn being spoken."""
        thread, speech = self._thread, self.speech()
        turns = [thread.stream.turn] if thread and thread.stream else []
        turns += [turn for turn in thread.queued.values() if turn.origin == self.name] if thread else []
        targets = [(turn.message_id, turn.attempt) for turn in turns]
        unsent = (say for say in (*self.unechoed(), *self.waiting()) if say.conversation == self.conversation)
        targets += [(message_id_of(self.name, say.number), 1) for say in unsent]
        retries = (request for request in self.outbox.values() if isinstance(request, frames.Retry))
        if thread and any(retry.conversation == self.conversation for retry in retries) and (last := thread.retryable):
            targets.append((last.message_id, last.attempt + 1))
        targets += [(speech.turn.message_id, speech.turn.attempt)] if speech else []
        return targets[0] if targets else None

    def questions(self, everywhere: bool = False) -> list[tuple[Key, Call]]:
        """List the questions on screen, answered or not, newest first."""
        calls = sorted(self._thread.calls.values(), key=lambda c: (-c.position, -c.index)) if self._thread else []
        in_thread = [(self.following.conversation, call) for call in calls if call.question]
        if everywhere:
            return in_thread + self.listing.questions()
        return self.listing.questions() if self.locked else in_thread

    def _is_shown(self, say: frames.Say) -> bool:
        message_id = message_id_of(self.name, say.number)
        return any(message.message_id == message_id for message in (self._thread.messages if self._thread else ()))

    # What a person does

    def acted(self, action: actions.OnSurface) -> None:
        thread = self._thread
        match action:
            case actions.Type():
                self._set_draft(action.text, self.draft[1])
            case actions.Lock() | actions.Unlock():
                self.locked = isinstance(action, actions.Lock)
                self._mark_read()
            case actions.Search():
                self.listing.search(action.text)
            case actions.LoadPicture():
                self._want([each for each in (thread.pictures() if thread else ()) if each.id == action.picture])
            case actions.Stop():
                if target := self.stop_target():
                    self._stop(*target)
            case actions.Unload():
                pass
            case _:
                self.error_is_news = False  # the person has moved on
                self._do(action)

    def _do(self, action: actions.OnSurface) -> None:
        text, pictures = self.draft
        match action:
            case actions.Start():
                number = self._send(frames.Open, Choice(action.chosen), title=action.title, untitled=action.untitled)
                self._choose([*self.choices, Choice(action.chosen, number)])
            case actions.Join():
                self._choose([*self.choices, Choice(action.chosen)])
            case actions.Leave():
                self._choose([])
            case actions.Say():
                pictures += tuple(file.picture for file in action.attach)
                self._ask(frames.Say, text=action.text, script=action.script, pictures=pictures, spoken=action.spoken)
                self._set_draft(*NO_DRAFT)
            case actions.AddPicture() if len(pictures) >= limits.PICTURES:
                self._report(refusals.TOO_MANY_PICTURES)
            case actions.AddPicture():
                self._set_draft(text, (*pictures, action.file.picture))
            case actions.RemovePicture():
                self._set_draft(text, tuple(each for index, each in enumerate(pictures) if index != action.index))
            case actions.Dismiss():
                alike = [say for say, _ in self.refused.values() if say.text == action.text]
                if len(alike) >= action.nth:
                    say, _ = self.refused.pop(alike[action.nth - 1].number)
                    if action.edit:
                        self._set_draft("\n".join(filter(None, (text, say.text))), pictures + say.pictures)
            case actions.ScrollBack():
                self.following.page_back(
                    self._thread.messages[0].position if self._thread and self._thread.messages else 0
                )
            case actions.Decide():
                self._decide(action)
            case actions.Forget():
                self._ask(frames.Forget, key=action.key)
            case actions.Resolve():
                self._ask(frames.Resolve, key=action.key, keep=action.keep)
            case actions.Rename():
                self._ask(frames.Rename, action, title=action.title)
            case actions.Delete():
                self._ask(frames.Delete, action)
            case _:
                self._ask(_PLAIN_REQUESTS[type(action)])

    def _stop(self, message_id: str, attempt: int) -> None:
        speech = self._thread.speech if self._thread else None
        self._hushed = {turn_id_of(message_id, attempt), *([speech.turn.turn_id] if speech else [])}
        self.error_is_news = False
        self._ask(frames.Stop, message_id=message_id, attempt=attempt)

    def _decide(self, action: actions.Decide) -> None:
        for key, call in self.questions(everywhere=bool(action.call)):
            if action.call in ("", call.call_id):
                kind = frames.Approve if isinstance(action, actions.Approve) else frames.Decline
                self._send(kind, self._choice_of(key), call_id=call.call_id)
                return
        self._report(refusals.ALREADY_DECIDED if action.call else refusals.NO_QUESTION)

    def _ask(self, kind: Any, about: actions.Rename | actions.Delete | None = None, **fields: Any) -> None:
        key = (about.agent, about.conversation) if about and about.conversation else self.conversation
        if key is not None:
            self._send(kind, self._choice_of(key), **fields)
            return
        self._report(refusals.NO_CONVERSATION)
        if kind is frames.Say:
            self.last_number += 1
            self.refused[self.last_number] = kind("", number=self.last_number, **fields), refusals.NO_CONVERSATION

    def _choice_of(self, key: Key) -> Choice:
        return self.choices[-1] if key == self.conversation else Choice(key)

    def _send(self, kind: Any, choice: Choice, **fields: object) -> int:
        number = self.last_number = self.last_number + 1
        self.outbox[number] = kind("", *choice.conversation, number=number, opened_by=choice.opened_by, **fields)
        self.asking.ask(self.outbox[number])
        return number

    def _set_draft(self, text: str, pictures: tuple[Picture, ...]) -> None:
        self.drafts[self.conversation or NOWHERE] = text, pictures

    def _report(self, refusal: Refusal) -> None:
        self.error, self.error_is_news = refusal, True

    def _choose(self, choices: list[Choice]) -> None:
        before, self.choices = self.choices, choices
        if before[-1:] != choices[-1:]:
            self._follow()

    def _follow(self) -> None:
        self.following.follow(self.conversation or NOWHERE, self.choices[-1].opened_by if self.choices else None)
        self.pictures.loading.clear()

    # What the link brings

    def received(self, frame: Frame, fetches: dict[str, frames.Fetch]) -> None:
        """Apply a frame from the runtime. `fetches` are those that it was asking before the frame came."""
        following = self.following
        match frame:
            case events.Event():
                if following.follows(frame.conversation_anchor_id):
                    following.take_event(frame)
                    self._act_on(frame)
            case frames.Pong():
                if frame.head and following.follows(frame.conversation_anchor_id):
                    following.hear_of(frame.head)
                if frame.directory_revision > self.listing.revision:
                    self.listing.ask()
            case frames.Directory(request_id=""):
                if frame.revision > self.listing.revision + 1:
                    self.listing.ask()
                elif frame.revision > self.listing.revision and not self.asking.has(frames.List):
                    self._take_directory(frame)
            case frames.Wanted():
                pass
            case frames.Answer() if fetch := fetches.get(frame.request_id):
                self.pictures.take(fetch, frame)
                if isinstance(frame, frames.Error):
                    self._take_refusal(fetch, frame.refusal)
            case frames.Error() if request := self.asking.by_id.pop(frame.request_id, None):
                self._take_refusal(request, frame.refusal)
            case frames.Answer() if request := self.asking.by_id.pop(frame.request_id, None):
                self._take_answer(request, frame)

    def _act_on(self, event: events.Event) -> None:
        match event:
            case events.AnchorDeleted():
                self._erase(self.following.conversation)
            case events.MessageCommitted():
                self._mark_read()
            case events.PartAdded():
                self._want(pictures_in([event.part]))
            case events.TurnAccepted() if event.message:
                self._want(pictures_in(event.message.parts))

    def _take_answer(self, request: frames.Request, answer: frames.Answer) -> None:
        if isinstance(request, frames.Numbered) and isinstance(answer, frames.Ack):
            self._take_ack(request, answer.head)
        elif isinstance(request, frames.Attach):
            self.choices = self.choices[-1:]
            self.choices[0].opened_by = 0
            self.following.take_answer(answer)
            self._want(self._thread.pictures() if self._thread else [])
            self._mark_read()
        elif isinstance(answer, frames.Page):
            self._want(pictures_in(part for message in answer.messages for part in message.parts))
        elif isinstance(answer, frames.Directory):
            self._take_directory(answer)
        elif isinstance(answer, frames.Found):
            self.listing.found(answer)

    def _take_ack(self, request: frames.Numbered, head: Cursor | None) -> None:
        del self.outbox[request.number]
        if isinstance(request, frames.Say):
            self.pictures.keep(request.pictures)
            self._accepted += [(head, request)] if head else []
        elif isinstance(request, frames.Delete):
            self._erase(request.conversation)
        elif isinstance(request, frames.Stop) and head and self.following.cursor == head:
            self._hushed.discard(turn_id_of(request.message_id, request.attempt))
        unechoed = self.unechoed()
        self._accepted = [(head, say) for head, say in self._accepted if say in unechoed]

    def _take_refusal(self, request: frames.Request, refusal: Refusal) -> None:
        if isinstance(request, frames.Numbered):
            del self.outbox[request.number]
        if isinstance(request, frames.Say):
            if digest_of(request.conversation) in self._deleted and refusal != refusals.NAME_OF_DELETED:
                refusal = refusals.DELETED
            is_homeless = refusal in (refusals.DELETED, refusals.NAME_OF_DELETED)
            say = replace(request, agent_id="", conversation_id="") if is_homeless else request
            self.refused[request.number] = say, refusal
        elif isinstance(request, frames.Open):
            self._choose([choice for choice in self.choices if choice.opened_by != request.number])
        elif isinstance(request, frames.Attach):
            self._choose(self.choices[:-1])
        if refusal in (refusals.DELETED, refusals.NAME_OF_DELETED):
            self._erase(request.conversation)
        if not isinstance(request, frames.Read | frames.Fetch | frames.Search):  # no person made those
            self._report(refusal)

    def _take_directory(self, directory: frames.Directory) -> None:
        if directory.deleted:
            self._deleted.update(directory.deleted)
            drafted = (key for key, draft in self.drafts.items() if draft != NO_DRAFT)
            chosen = (choice.conversation for choice in self.choices)
            known = {*drafted, *chosen, *(say.conversation for say, _ in self.refused.values()), *self.listing.entries}
            for key in sorted(known):
                if digest_of(key) in directory.deleted:
                    self._erase(key)
        self.listing.apply(directory)
        self._mark_read()

    def erase_stored(self, key: Key) -> None:
        self.drafts.pop(key, None)
        self.choices = [choice for choice in self.choices if choice.conversation != key]
        self.refused = {number: each for number, each in self.refused.items() if each[0].conversation != key}

    def _erase(self, key: Key) -> None:
        was_chosen = key == self.conversation
        self._deleted.add(digest_of(key))
        self.erase_stored(key)
        if was_chosen:
            self._follow()
        self.following.forget(key)
        self.listing.remove(key)
        self.pictures.held &= {picture.id for picture in (self._thread.pictures() if self._thread else ())}
        self._accepted = [(head, say) for head, say in self._accepted if say.conversation != key]

    def _mark_read(self) -> None:
        if self._thread and self.client.live and not self.locked:
            replies = (message.position for message in self._thread.messages if not message.from_user)
            self.listing.read(self.following.conversation, max(replies, default=NO_REPLY))

    def _want(self, pictures: list[Picture]) -> None:
        if pictures:
            self.pictures.want(pictures, self.stored_pictures())
