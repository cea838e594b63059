"""`SurfaceClient`: all that a person can do on a surface, over a simulated link or a real socket."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from anchorlab.pictures import PictureFile
from anchorlab.protocol import frames, limits, refusals
from anchorlab.protocol.values import Keep, Key, Script, turn_id_of
from anchorlab.surface.replica import SurfaceReplica
from anchorlab.surface.store import NOWHERE, Choice, Outgoing
from anchorlab.workspace.database import StorageError


class SurfaceClient(SurfaceReplica):
    """Carries out a person's actions on one surface.

    Each action is committed to the surface's tables before anything is shown or sent.
    """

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
