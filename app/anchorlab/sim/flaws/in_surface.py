"""Flawed parts of a surface."""

from typing import Any

from msgspec.structs import replace

from anchorlab.protocol import frames
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.events import Event
from anchorlab.protocol.values import Key
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.follower import Follower
from anchorlab.surface.lister import Lister
from anchorlab.surface.thread import Thread


class ApplyDuplicates(Follower):
    def _take_out_of_turn(self, thread: Thread, event: Event) -> None:
        if event.cursor == thread.cursor:
            thread.sequence -= 1
            self.take_event(event)
        else:
            super()._take_out_of_turn(thread, event)


class FollowAnyEpoch(Follower):
    def take_event(self, event: Event) -> None:
        if self.thread is not None and event.conversation_anchor_id == self.thread.anchor_id:
            self.thread.epoch = event.epoch
        super().take_event(event)

    def take_replay_end(self, ack: frames.Ack) -> None:
        if self.thread is not None and ack.head is not None:
            self.thread.epoch = ack.head[0]
        super().take_replay_end(ack)


class NoPings(Dialer):
    def _beat(self, channel: Channel) -> None:
        pass


class ResendAsNew(SurfaceClient):
    _highest_sent = 0

    def on_sending(self, request: frames.Request) -> frames.Request:
        if isinstance(request, frames.Say):
            if request.number <= self._highest_sent:
                self.dialer.pending[request.request_id] = request = self._renumber(request)
            self._highest_sent = request.number
        return super().on_sending(request)

    def _renumber(self, old: frames.Say) -> frames.Say:
        """Give a request a new number. The number is what the runtime knows a message by, so this is a new message."""
        request = replace(old, number=self.store.last_number + 1, opened_by=0)
        with self.store.workspace.transaction():
            self.store.add(replace(self.store.outbox[old.number], number=request.number, request=request))
            self.store.remove(old.number)
        return request


class NoOutbox(SurfaceClient):
    def say(self, text: str, *more: Any, **named: Any) -> None:
        if self.dialer.failures:
            self.set_draft("")
        else:
            super().say(text, *more, **named)

    def on_dialled(self) -> None:
        for outgoing in self.outbox:
            with self.store.workspace.transaction():
                self.store.remove(outgoing.number)
            self.dialer.settle(outgoing.request.request_id)
        super().on_dialled()


class ReadPerSurface(Lister):
    def _report_read(self, conversation: Key, position: int) -> None:
        pass


class NeverSilenced(Thread):
    def _silence(self) -> None:
        pass


class NeverHushed(SurfaceClient):
    def _hush(self, turn_id: str) -> None:
        pass
