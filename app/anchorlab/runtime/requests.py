"""Requests that change something: each takes effect once, in its sender's order."""

from contextlib import suppress

from anchorlab.protocol import frames
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.refusals import Refusal, Refused
from anchorlab.protocol.values import message_id_of
from anchorlab.runtime.anchors import check_name
from anchorlab.runtime.conversation import Conversation
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import Sender

_REFUSED_OPENS = 32
_REFUSALS = 1_024  # far more than a client has in flight


class NumberedRequests:
    def __init__(self, services: Services) -> None:
        self._services, self._store, self._anchors = services, services.store, services.anchors

    def sender(self, name: str) -> Sender:
        return self._store.senders.get(name) or Sender()

    def take(self, channel: Channel, request: frames.Numbered) -> None:
        """Raises the refusal, if that is the answer."""
        sender = self.sender(channel.sender)
        if request.number > max(sender.last_number + 1, request.oldest):
            return  # one before it was lost, and both will come again
        if request.number > sender.last_number:
            sender = self._decide(channel, request, sender)
        if refusal := sender.refusals.get(request.number):
            raise Refused(refusal)
        head = None
        with suppress(Refused):  # a number that was used up for another conversation
            head = self._anchors.resolve(channel, request.conversation).feed.cursor
        channel.send(frames.Ack(request.request_id, head))

    def _decide(self, channel: Channel, request: frames.Numbered, sender: Sender) -> Sender:
        try:
            if refusal := sender.refused_opens.get(request.opened_by):
                raise Refused(refusal)
            is_open = isinstance(request, frames.Open)
            conversation = None if is_open else self._anchors.resolve(channel, request.conversation)
            with self._store.workspace.transaction():
                decided = self._use_number(channel.sender, request, sender, None)
                if conversation is not None:
                    self._perform(conversation, channel.sender, request)
                elif isinstance(request, frames.Open):
                    self._anchors.open(channel, request.conversation, request.title)
        except Refused as refused:
            with self._store.workspace.transaction():
                decided = self._use_number(channel.sender, request, sender, refused.refusal)
        return decided

    def _perform(self, conversation: Conversation, sender: str, request: frames.Numbered) -> None:
        match request:
            case frames.Say():
                conversation.turns.say(message_id_of(sender, request.number), request.text, sender, request.script)
            case frames.Stop():
                check_name(request.message_id)
                conversation.turns.stop(request.message_id, request.attempt)
            case frames.Retry():
                conversation.turns.retry(sender)
            case frames.Forget():
                check_name(request.key)
                conversation.memory.write(request.key, None, sender)
            case frames.Resolve():
                conversation.memory.resolve(request.key, request.keep)
            case frames.Close():
                conversation.transcript.close()

    def _use_number(self, name: str, request: frames.Numbered, sender: Sender, refusal: Refusal | None) -> Sender:
        oldest = max(min(request.oldest, request.number), request.number - _REFUSALS)
        refusals = {number: kept for number, kept in sender.refusals.items() if number >= oldest}
        refused_opens = sender.refused_opens
        if refusal is not None:
            refusals[request.number] = refusal
            if isinstance(request, frames.Open):
                refused_opens = dict([*refused_opens.items(), (request.number, refusal)][-_REFUSED_OPENS:])
        sender = Sender(request.number, refusals, refused_opens)
        self._store.senders.put((name,), sender)
        for hook in self._services.hooks.decided:
            self._store.workspace.after_commit(hook, name, request, refusal)
        return sender
