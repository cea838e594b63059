"""Keeps a surface's thread level with the runtime: attaching, applying events, noticing gaps, paging."""

from typing import Literal

from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.events import Event
from anchorlab.protocol.frames import Ack, Attach, Detach, History, Page, Pong, Snapshot
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.values import Key
from anchorlab.surface.store import NOWHERE, Choice
from anchorlab.surface.thread import Thread


class Follower:
    def __init__(self, name: str, dialer: Dialer, hooks: Hooks, thread_type: type[Thread]) -> None:
        self.conversation: Key = NOWHERE
        self.thread: Thread | None = None  # None at the picker, and until the first snapshot
        self.caught_up_by: Literal["", "snapshot", "replay"] = ""
        self.replayed = 0
        self.attach_id = ""  # of the attach that is not answered yet
        self.history_id = ""
        self._name, self._dialer, self._hooks, self._thread_type = name, dialer, hooks, thread_type
        self._choice: Choice | None = None
        self._left: tuple[Key, Thread] | None = None  # kept in case the next choice is refused
        self._serial = 0

    def follow(self, choice: Choice | None) -> None:
        conversation = choice.conversation if choice else NOWHERE
        if conversation != self.conversation:
            returning = self._left[1] if self._left and self._left[0] == conversation else None
            if self.thread is not None:
                self._left = self.conversation, self.thread
            self.conversation, self.thread = conversation, returning
            self._drop_history()
        self._choice = choice
        if choice is None:
            self._dialer.settle(self.attach_id)
            self.attach_id, self._left = "", None
            self._dialer.request(Detach(self._next_id(), serial=self._serial))
        else:
            self.attach()

    def forget(self, conversation: Key) -> None:
        """Drop the thread of a deleted conversation, if it was kept."""
        if self._left is not None and self._left[0] == conversation:
            self._left = None

    def attach(self) -> None:
        if self._choice is None:
            return
        self._dialer.settle(self.attach_id)
        self.attach_id = self._next_id()
        self._dialer.request(
            Attach(
                self.attach_id,
                *self.conversation,
                serial=self._serial,
                cursor=self.thread.cursor if self.thread else None,
                opened_by=self._choice.opened_by,
            )
        )

    def page_back(self) -> None:
        if self.thread is not None and self.thread.has_older and not self.history_id:
            self.history_id = self._next_id()
            self._dialer.request(History(self.history_id, *self.conversation, before=self.thread.messages[0].position))

    def take_event(self, event: Event) -> None:
        thread = self.thread
        if thread is None or event.conversation_anchor_id != thread.anchor_id:
            return
        if event.sequence == thread.sequence + 1 and event.epoch == thread.epoch:
            thread.apply(event)
            for hook in self._hooks.applied:
                hook(self._name, event)
        else:
            self._take_out_of_turn(thread, event)

    def take_snapshot(self, snapshot: Snapshot) -> None:
        self.attach_id, self._left = "", None
        self.thread = self._thread_type(snapshot)
        self.caught_up_by, self.replayed = "snapshot", 0
        if self.history_id:  # it asked for what came before messages that are now gone
            self._drop_history()
            self.page_back()

    def take_replay_end(self, ack: Ack) -> None:
        self.attach_id, self._left = "", None
        self.caught_up_by, self.replayed = "replay", ack.replayed
        if self.thread is None or ack.head is None or ack.head > self.thread.cursor:
            self.attach()

    def take_page(self, page: Page) -> None:
        self.history_id = ""
        if self.thread is not None:
            self.thread.prepend(page)

    def take_pong(self, pong: Pong) -> None:
        thread = self.thread
        if thread is None or self.attach_id:
            return
        if pong.conversation_anchor_id == thread.anchor_id and pong.head is not None and pong.head > thread.cursor:
            self.attach()

    def _take_out_of_turn(self, thread: Thread, event: Event) -> None:
        if event.cursor > thread.cursor and not self.attach_id:
            self.attach()

    def _drop_history(self) -> None:
        self._dialer.settle(self.history_id)
        self.history_id = ""

    def _next_id(self) -> str:
        self._serial += 1
        return f"q{self._serial}"
