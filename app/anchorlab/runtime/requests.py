"""Requests that change something: each takes effect once, in its sender's order."""

from contextlib import suppress

from anchorlab.protocol import frames
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.refusals import Refusal, Refused
from anchorlab.protocol.transfer import Assembler
from anchorlab.protocol.values import Message, message_id_of
from anchorlab.runtime.anchors import check_name
from anchorlab.runtime.attachments import attachments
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

    def take(self, channel: Channel, request: frames.Numbered, assembler: Assembler) -> None:
        """Carry out a request once, or repeat its earlier answer.

        Raises the refusal, if that is the answer; or `ChunksMissing`, which uses up nothing.
        """
        sender = self.sender(channel.sender)
        if request.number > max(sender.last_number + 1, request.oldest):
            return  # one before it was lost, and both will come again
        if request.number > sender.last_number:
            sender = self._decide(channel, request, sender, assembler)
            if isinstance(request, frames.Say):
                assembler.release(list(request.pictures))
        if refusal := sender.refusals.get(request.number):
            raise Refused(refusal)
        head = None
        with suppress(Refused):  # a number that was used up for another conversation
            head = self._anchors.resolve(channel, request.conversation).feed.cursor
        channel.send(frames.Ack(request.request_id, head))

    def _decide(self, channel: Channel, request: frames.Numbered, sender: Sender, assembler: Assembler) -> Sender:
        try:
            if refusal := sender.refused_opens.get(request.opened_by):
                raise Refused(refusal)
            is_open = isinstance(request, frames.Open)
            conversation = None if is_open else self._anchors.resolve(channel, request.conversation)
            with self._store.workspace.transaction():
                decided = self._use_number(channel.sender, request, sender, None)
                if conversation is not None:
                    self._perform(conversation, channel.sender, request, assembler)
                elif isinstance(request, frames.Open):
                    self._anchors.open(channel, request.conversation, request.title, request.untitled)
        except Refused as refused:
            with self._store.workspace.transaction():
                decided = self._use_number(channel.sender, request, sender, refused.refusal)
        return decided

    def _perform(self, conversation: Conversation, sender: str, request: frames.Numbered, assembler: Assembler) -> None:
        match request:
            case frames.Say():
                parts, pictures = attachments(list(request.pictures), assembler) if request.pictures else ((), {})
                message_id, now_ms = message_id_of(sender, request.number), self._services.timers.clock.now_ms
                message = Message(message_id, 0, request.text, sender, now_ms, parts=parts, spoken=request.spoken)
                conversation.turns.say(message, pictures, request.script)
            case frames.Stop():
                check_name(request.message_id)
                conversation.turns.stop(request.message_id, request.attempt)
            case frames.Retry():
                conversation.turns.retry(sender)
            case frames.Forget():
                if not self._store.facts.get(*conversation.key, request.key):  # an old workspace may hold a blank key
                    check_name(request.key)
                conversation.memory.write(request.key, None, sender)
            case frames.Resolve():
                conversation.memory.resolve(request.key, request.keep)
            case frames.Close():
                conversation.turns.close()
            case frames.Reopen():
                conversation.transcript.reopen()
            case frames.Rename():
                conversation.transcript.rename(request.title)
            case frames.Delete():
                self._anchors.delete(conversation)
            case frames.Decide():
                conversation.turns.decide(request.call_id, isinstance(request, frames.Approve), sender)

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
