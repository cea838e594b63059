"""How the runtime must answer each frame from a surface."""

from typing import TYPE_CHECKING

from anchorlab.protocol import events, frames, limits, refusals
from anchorlab.protocol.events import Frame
from anchorlab.protocol.refusals import Refusal
from anchorlab.sim import console
from anchorlab.sim.audits.conversations import Conversations, too_many_pictures
from anchorlab.sim.audits.mismatch import Mismatch, require_equal, shown
from anchorlab.sim.audits.outgoing import Outgoing
from anchorlab.sim.audits.replication_rules import ReplicationRules
from anchorlab.sim.audits.sessions import ExpectedSession, SessionRules
from anchorlab.sim.links import End

if TYPE_CHECKING:
    from anchorlab.sim.world import World

_LISTED = (
    *(events.TurnAccepted, events.TurnStarted, events.TurnEnded, events.MessageCommitted, events.CallUpdated),
    *(events.AnchorClosed, events.AnchorReopened, events.AnchorRenamed, events.AnchorDeleted),
)


class Sender:
    """What has become of one sender's numbered requests."""

    def __init__(self) -> None:
        self.last_number = 0
        self.refusals: dict[int, Refusal] = {}  # of those that it may still send again
        self.refused_opens: dict[int, Refusal] = {}


class RuntimeRules:
    def __init__(self, world: "World") -> None:
        self.conversations = Conversations(world)
        self.outgoing = Outgoing("runtime")
        self.sessions = SessionRules(world, self.conversations)
        self.replication = ReplicationRules(world, self.conversations, self.outgoing)
        self._world = world
        self._senders: dict[str, Sender] = {}
        self._to_decide: frames.Numbered | None = None  # the request that is being handled, if its turn has come
        self._to_answer: tuple[ExpectedSession, frames.Numbered] | None = None
        self._replaced: End | None = None

    def restart(self) -> None:
        self.sessions = SessionRules(self._world, self.conversations)
        self.conversations.restart()
        self.replication.restart()

    def check_nothing_overdue(self) -> None:
        self.outgoing.check()
        for rules in self.conversations.rules.values():
            rules.check_nothing_overdue()
        self.sessions.check_all_pushed()

    def receiving(self, end: End, frame: Frame) -> None:
        before = self.sessions.by_sender.get(end.sender)
        session = self.sessions.heard(end)
        if session is None:
            return
        self._replaced = before.end if before and before is not session else None
        if isinstance(frame, frames.Ping):
            pong = frames.Pong(frame.serial, "", None, session.revision or 0)
            if session.attached:
                record = self.conversations.rules[session.attached].record
                pong = frames.Pong(
                    frame.serial, record.anchor.conversation_anchor_id, record.cursor, session.revision or 0
                )
            self.outgoing.expect(end, pong)
        elif isinstance(frame, frames.PictureChunk):
            session.chunks.take(frame)
        elif isinstance(frame, frames.Request) and (refusal := self._take_request(session, frame)):
            self.outgoing.expect(end, frames.Error(frame.request_id, refusal))

    def received(self) -> None:
        if self._to_decide is not None:
            raise Mismatch("once", "runtime", f"{shown(self._to_decide)} was passed over", "its turn had come")
        if self._replaced is not None and self._replaced.peer is not None:
            raise Mismatch(
                "freshness", "runtime", f"{self._replaced.sender} has two connections", "one replaced the other"
            )
        if self._to_answer is not None:
            (session, request), self._to_answer = self._to_answer, None
            self.outgoing.expect(session.end, self._answer_to(session.end, request))

    def decided(self, name: str, request: frames.Numbered, refusal: Refusal | None) -> None:
        sender, conversations = self._sender(name), self.conversations
        if name == console.SENDER:
            user_id = conversations.rules[request.conversation].record.anchor.subject_user_id
        elif request is self._to_decide:
            user_id, self._to_decide = self.sessions.by_sender[name].end.user_id, None
        else:
            raise Mismatch("once", "runtime", f"{shown(request)} of {name} took effect", "it is not its turn")
        expected = sender.refused_opens.get(request.opened_by) or conversations.refusal_of(request, user_id)
        what = f"the refusal of {shown(request)} from {name}"
        require_equal("once", "runtime", what, refusal and refusal.reason, expected and expected.reason)
        sender.last_number = request.number
        sender.refusals = {number: kept for number, kept in sender.refusals.items() if number >= request.oldest}
        if refusal is not None:
            sender.refusals[request.number] = refusal
            if isinstance(request, frames.Open):
                sender.refused_opens[request.number] = refusal
        elif isinstance(request, frames.Open):
            conversations.open(request, user_id)
            self.sessions.changed.add(request.conversation)
        else:
            conversations.rules[request.conversation].perform(name, request)

    def emitted(self, event: events.Event) -> None:
        rules = self.conversations.by_anchor[event.conversation_anchor_id]
        key = rules.record.key
        if key in self.conversations.deleted:
            raise Mismatch("erased", "runtime", f"{shown(event)} came", "its conversation is deleted")
        rules.take(event)
        for session in self.sessions.followers.get(key, ()):
            self.outgoing.expect(session.end, event)
        if isinstance(event, _LISTED):
            self.sessions.changed.add(key)
        if isinstance(event, events.AnchorDeleted):
            rules.check_nothing_due()
            for session in list(self.sessions.followers.get(key, ())):
                self.sessions.attach(session, None)
            self.conversations.delete(key)
            self.replication.deleted(key)

    def _take_request(self, session: ExpectedSession, request: frames.Request) -> Refusal | None:
        end, key = session.end, request.conversation
        if not request.request_id:
            return refusals.MISSING_ID
        match request:
            case frames.Numbered():
                return self._take_numbered(session, request)
            case frames.Attach() | frames.Detach() if request.serial < session.serial:
                self.outgoing.expect(end, frames.Ack(request.request_id))
            case frames.Attach():
                session.serial = request.serial
                return self._attach(session, request)
            case frames.Detach():
                session.serial = request.serial
                self.sessions.attach(session, None)
                self.outgoing.expect(end, frames.Ack(request.request_id))
            case frames.List():
                self.outgoing.expect(end, self.sessions.directory(session, request.request_id))
            case frames.Search() if len(request.text) > limits.NAME_CHARACTERS:
                return refusals.NAME_TOO_LONG
            case frames.Search():
                self.replication.look_up(end, request)
            case _ if refusal := self.conversations.refusal_to_reach(key, end.user_id):
                return refusal
            case frames.Read():
                record = self.conversations.rules[key].record
                if record.reply and (mark := min(request.position, record.reply.position)) > record.read:
                    record.read = mark
                    self.sessions.changed.add(key)
                self.outgoing.expect(end, frames.Marked(request.request_id))
            case _:
                self.replication.look_up(end, request)
        return None

    def _take_numbered(self, session: ExpectedSession, request: frames.Numbered) -> Refusal | None:
        sender = self._sender(session.end.sender)
        if request.number <= 0:
            return refusals.MALFORMED
        if request.number > max(sender.last_number + 1, request.oldest):
            return None  # it must wait for those before it
        if request.number > sender.last_number:
            if isinstance(request, frames.Say) and request.pictures:
                unreachable = self.conversations.refusal_to_reach(request.conversation, session.end.user_id)
                is_refused = request.opened_by in sender.refused_opens or unreachable or too_many_pictures(request)
                if not is_refused and (missing := session.chunks.missing(list(request.pictures))):
                    self.outgoing.expect(session.end, frames.Wanted(request.request_id, missing))
                    return None
                session.chunks.use(list(request.pictures))
            self._to_decide = request
        self._to_answer = session, request
        return None

    def _answer_to(self, end: End, request: frames.Numbered) -> frames.Answer:
        """A request that is sent again gets the same answer again."""
        if refusal := self._sender(end.sender).refusals.get(request.number):
            return frames.Error(request.request_id, refusal)
        if self.conversations.refusal_to_reach(request.conversation, end.user_id):
            return frames.Ack(request.request_id)
        return frames.Ack(request.request_id, self.conversations.rules[request.conversation].record.cursor)

    def _attach(self, session: ExpectedSession, request: frames.Attach) -> Refusal | None:
        sender, key = self._sender(session.end.sender), request.conversation
        if request.opened_by > sender.last_number:
            return None  # it must wait for its `open`
        unreachable = self.conversations.refusal_to_reach(key, session.end.user_id)
        if refusal := sender.refused_opens.get(request.opened_by) or unreachable:
            return refusal
        self.sessions.attach(session, key)
        record = self.conversations.rules[key].record
        if (missed := record.missed(request.cursor)) is None:
            self.outgoing.expect(session.end, record.snapshot(request.request_id))
        else:
            self.outgoing.expect(session.end, *missed, frames.Ack(request.request_id, record.cursor, len(missed)))
        return None

    def _sender(self, name: str) -> Sender:
        return self._senders.setdefault(name, Sender())
