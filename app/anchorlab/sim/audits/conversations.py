"""Every conversation that the runtime must hold, and which requests it must refuse."""

from typing import TYPE_CHECKING

from anchorlab.protocol import frames, limits, refusals
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Anchor, AnchorMetadata, Key, turn_id_of
from anchorlab.sim.audits.memory_rules import MemoryRules
from anchorlab.sim.audits.record import ConversationRecord
from anchorlab.sim.audits.turn_rules import TurnRules

if TYPE_CHECKING:
    from anchorlab.sim.world import World


class Conversations:
    def __init__(self, world: "World") -> None:
        """The world has its preloaded threads, and nothing has run."""
        self.rules: dict[Key, TurnRules] = {}
        self.by_anchor: dict[str, TurnRules] = {}
        self.deleted: dict[Key, str] = {}  # each one's user
        self.epoch = 0
        self._world, self._setup = world, world.setup
        self._memories: dict[Key, MemoryRules] = {}  # Realm may edit a conversation before it is opened
        for head in world.runtime_store.heads.rows():
            record = self._add(head.anchor).record
            record.next_position, record.floor, record.read, record.reply = (
                head.next_position,
                head.floor,
                head.read,
                head.reply,
            )
            record.messages = {message.position: message for message in world.realm_store.messages.rows(*record.key)}
            record.turns = {row.position: row.turn for row in world.runtime_store.turns.rows(*record.key)}

    def memory(self, key: Key) -> MemoryRules:
        return self._memories.setdefault(key, MemoryRules(key))

    def restart(self) -> None:
        self.epoch += 1
        for rules in self.rules.values():
            rules.restart(self.epoch)

    def open(self, request: frames.Open, user_id: str) -> None:
        ordinal, now_ms = len(self.by_anchor), self._world.clock.now_ms
        metadata = AnchorMetadata(request.title or request.conversation_id, ordinal, untitled=request.untitled)
        rules = self._add(Anchor(*request.conversation, f"anchor-{ordinal + 1}", user_id, now_ms, now_ms, metadata))
        rules.record.begin_epoch(self.epoch)
        for fact in rules.memory.facts.values():
            fact.catch_up()

    def delete(self, key: Key) -> None:
        self.deleted[key] = self.rules.pop(key).record.anchor.subject_user_id

    def _add(self, anchor: Anchor) -> TurnRules:
        record, memory = ConversationRecord(anchor, self._setup.sizes), self.memory(anchor.conversation)
        rules = TurnRules(record, memory, self._setup.busy, self._world.clock)
        self.rules[anchor.conversation] = self.by_anchor[anchor.conversation_anchor_id] = rules
        return rules

    # Refusals. Each of these returns None for a request that must be accepted.

    def refusal_to_reach(self, key: Key, user_id: str) -> Refusal | None:
        if key in self.rules:
            return None if self.rules[key].record.anchor.subject_user_id == user_id else refusals.OTHER_USER
        if key in self.deleted:
            return refusals.DELETED
        return _bad_name(*key) or self._unknown_agent(key) or refusals.UNKNOWN_CONVERSATION

    def refusal_of(self, request: frames.Numbered, user_id: str) -> Refusal | None:
        key = request.conversation
        if not isinstance(request, frames.Open):
            return self.refusal_to_reach(key, user_id) or self._refusal_in(self.rules[key], request)
        taken = refusals.EXISTS if key in self.rules else refusals.NAME_OF_DELETED if key in self.deleted else None
        return _bad_name(*key, request.title or key[1]) or self._unknown_agent(key) or taken

    def _refusal_in(self, rules: TurnRules, request: frames.Numbered) -> Refusal | None:
        record = rules.record
        match request:
            case frames.Say():
                return too_many_pictures(request) or _bad_message(request) or self._no_room(record, request)
            case frames.Retry():
                last = record.last(1)
                if not last or not last[0].from_user or any(t.position >= last[0].position for t in record.unfinished):
                    return refusals.NOTHING_TO_RETRY
                return self._no_room(record, request)
            case frames.Stop():
                return _bad_name(request.message_id) or self._foreign_turn(record, request)
            case frames.Forget():
                return _bad_name(request.key)
            case frames.Resolve() if not rules.memory[request.key].conflict:
                return refusals.NO_CONFLICT
            case frames.Close() if record.is_closed:
                return refusals.CLOSED
            case frames.Reopen() if not record.is_closed:
                return refusals.NOT_CLOSED
            case frames.Rename():
                title = " ".join(request.title.split())
                return _bad_name(title) if title else refusals.EMPTY_TITLE
            case frames.Decide():
                return _late_answer(record, request)
        return None

    def _no_room(self, record: ConversationRecord, request: frames.Say | frames.Retry) -> Refusal | None:
        if record.is_closed:
            return refusals.CLOSED
        ends_a_question = record.question and isinstance(request, frames.Say)
        if self._setup.busy == "reject" and record.stream and not ends_a_question:
            return refusals.BUSY
        waiting = [turn for turn in record.queue if not turn.follow_up]
        return refusals.QUEUE_FULL if len(waiting) >= limits.QUEUED_TURNS else None

    def _foreign_turn(self, record: ConversationRecord, stop: frames.Stop) -> Refusal | None:
        if any(turn.turn_id == turn_id_of(stop.message_id, stop.attempt) for turn in record.unfinished):
            return None
        others = (rules.record for rules in self.rules.values() if rules.record is not record)
        is_foreign = any(turn.message_id == stop.message_id for other in others for turn in other.turns.values())
        return refusals.FOREIGN_TURN if is_foreign else None

    def _unknown_agent(self, key: Key) -> Refusal | None:
        return None if key[0] in self._world.profiles else refusals.UNKNOWN_AGENT


def too_many_pictures(say: frames.Say) -> Refusal | None:
    sizes = [picture.size for picture in say.pictures]
    if max(sizes, default=0) > limits.PICTURE_BYTES:
        return refusals.PICTURE_TOO_LARGE
    is_too_many = len(sizes) > limits.PICTURES or sum(sizes) > limits.MESSAGE_PICTURE_BYTES
    return refusals.TOO_MANY_PICTURES if is_too_many else None


def _bad_name(*names: str) -> Refusal | None:
    for name in names:
        if len(name) > limits.NAME_CHARACTERS:
            return refusals.NAME_TOO_LONG
        if not name.strip():
            return refusals.MISSING_ID
    return None


def _bad_message(say: frames.Say) -> Refusal | None:
    if len(say.text) > limits.MESSAGE_CHARACTERS:
        return refusals.MESSAGE_TOO_LONG
    return None if say.text.strip() or say.pictures else refusals.EMPTY_MESSAGE


def _late_answer(record: ConversationRecord, answer: frames.Decide) -> Refusal | None:
    call = record.calls.get(answer.call_id)
    if call is None:
        return refusals.UNKNOWN_CALL
    is_the_same = call.answered_on and (call.state == "declined") == isinstance(answer, frames.Decline)
    return None if call.state == "asking" or is_the_same else refusals.ALREADY_DECIDED
