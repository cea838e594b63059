"""What the runtime must ask of Realm, what it must do with the answers, and what it must keep meanwhile."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from anchorlab.protocol import events, frames, refusals, search
from anchorlab.protocol.content import pictures_in
from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.events import Frame
from anchorlab.protocol.realm_frames import Append, Erase, MemoryNotice, Replicate, Verdict
from anchorlab.protocol.transfer import chunk_of
from anchorlab.protocol.values import Hit, Key, Message
from anchorlab.sim.audits.asking import Asking, unnamed
from anchorlab.sim.audits.conversations import Conversations
from anchorlab.sim.audits.mismatch import Mismatch, require_equal, shown
from anchorlab.sim.audits.outgoing import Outgoing
from anchorlab.sim.audits.record import ConversationRecord
from anchorlab.sim.links import End

if TYPE_CHECKING:
    from anchorlab.sim.world import World

_LOOKUPS = (frames.History, frames.Search, frames.Fetch)


class ReplicationRules:
    def __init__(self, world: "World", conversations: Conversations, outgoing: Outgoing) -> None:
        self.pictures: dict[str, bytes] = {}  # all that anyone has sent or shown, by id
        self.is_checked = False  # whether nothing has happened since the last `check`
        self._world, self._conversations, self._outgoing = world, conversations, outgoing
        self._unerased: list[Key] = []
        self._attempts: Counter[tuple[Key, str, int]] = Counter()
        self.restart()

    def restart(self) -> None:
        self.is_checked = False
        self._asking = Asking("durable", "runtime")
        self._lookups: dict[str, tuple[End, frames.Request]] = {}  # by the id of the request to Realm
        self._new_lookup: tuple[End, frames.Request] | None = None
        self._last_notice = 0

    @property
    def _dialer(self) -> Dialer:
        assert self._world.runtime is not None
        return self._world.runtime.replicator.dialer

    @property
    def _realm_is_away(self) -> bool:
        return not self._dialer.live and self._dialer.failures > 0

    def dialled(self) -> None:
        self._last_notice = 0

    def deleted(self, key: Key) -> None:
        self._unerased.append(key)
        for name, (end, request) in list(self._lookups.items()):
            if request.conversation == key:
                del self._lookups[name]
                self._outgoing.expect(end, frames.Error(request.request_id, refusals.DELETED))

    def sending(self, write: Replicate) -> None:
        key = write.conversation, write.key, write.version
        self._attempts[key] += 1
        entry = self._world.runtime_store.backlog.get(*write.conversation, write.key, write.version)
        what = f"the count of attempts to send {shown(write.key)}"
        require_equal("replication", "runtime", what, entry and entry.attempts, self._attempts[key])

    def receiving(self, end: End, frame: Frame) -> None:
        if isinstance(frame, frames.Pong | frames.Wanted):
            return
        self.check()
        self.is_checked = False
        if isinstance(frame, MemoryNotice):
            self._take_notice(end, frame)
        elif isinstance(frame, frames.Answer) and frame.request_id in self._lookups:
            self._pass_on(*self._lookups.pop(frame.request_id), frame)
        elif isinstance(frame, frames.Answer) and (request := self._asking.by_id.pop(frame.request_id, None)):
            if isinstance(request, Append):
                stored = request.message.position
                self._conversations.rules[request.conversation].expect(events.MessageStored, position=stored)
            elif isinstance(request, Replicate) and isinstance(frame, Verdict):
                self._conversations.memory(request.conversation)[request.key].judged(frame)
            else:
                self._unerased.remove(request.conversation)

    def check(self) -> None:
        """Compare what the runtime is asking and holding, if anything has happened."""
        if self.is_checked:
            return
        self.is_checked = True
        wanted: list[frames.Request] = [Erase("", *key) for key in self._unerased]
        for key, rules in self._conversations.rules.items():
            wanted += (Append("", *key, message=rules.record.messages[at]) for at in rules.record.unstored)
            wanted += rules.memory.on_their_way()
        self._asking.become(wanted)
        pending = self._dialer.pending.values()
        self._asking.check(request for request in pending if not isinstance(request, _LOOKUPS))
        self._check_lookups({request.request_id: request for request in pending if isinstance(request, _LOOKUPS)})

    def check_tables(self) -> None:
        """Check that the runtime stores a bounded tail, and all that Realm lacks."""
        store = self._world.runtime_store
        for key, rules in self._conversations.rules.items():
            record = rules.record
            held = {row.position: (row.message.text, row.stored) for row in store.messages.rows(*key)}
            due = {each.position: (each.text, each.position not in record.unstored) for each in record.held()}
            require_equal("durable", "runtime", f"what it holds of {shown(key[1])}", held, due)
            head = store.heads.get(*key)
            kept = head and [head.anchor, head.read, head.reply]
            require_equal(
                "durable", "runtime", f"its row for {shown(key[1])}", kept, [record.anchor, record.read, record.reply]
            )
            unfinished = {
                "turns": {row.turn for row in store.turns.rows(*key) if not row.ended},
                "calls": {row.call for row in store.calls.rows(*key) if row.is_open},
                "writes": {(entry.key, entry.version) for entry in store.backlog.rows(*key)},
                "follow-ups": len(store.follow_ups.rows(*key)),
            }
            to_resume = {
                "turns": set(record.unfinished),
                "calls": {call for call in record.calls.values() if call.is_open},
                "writes": {name for name, write in record.records.items() if write.is_open},
                "follow-ups": rules.follow_ups_due,
            }
            require_equal(
                "durable", "runtime", f"what a restart would resume in {shown(key[1])}", unfinished, to_resume
            )
            for _, _, position, _ in store.pictures.row_keys(*key):
                if position in record.messages and position not in record.unstored:
                    raise Mismatch("durable", "runtime", "it holds a picture", "Realm has its message")

    def _take_notice(self, end: End, notice: MemoryNotice) -> None:
        if notice.number > max(self._last_notice + 1, notice.oldest):
            return  # it must wait for those before it
        self._last_notice = max(self._last_notice, notice.number)
        fact = self._conversations.memory(notice.conversation)[notice.key]
        fact.hear(notice.version, notice.value, notice.barred)
        if notice.conversation in self._conversations.rules:
            fact.catch_up()
        self._outgoing.expect(end, frames.Ack(notice.request_id))

    # History, searches and pictures

    def look_up(self, end: End, request: frames.Request) -> None:
        self.is_checked = False
        if isinstance(request, frames.Fetch) and self._holds(self._record(request), request.picture_id):
            data = chunk_of(self.pictures[request.picture_id], request.index)
            self._outgoing.expect(end, frames.Fetched(request.request_id, data))
        elif self._realm_is_away:
            self._answer_alone(end, request)
        elif (end, request.request_id) not in ((asker, asked.request_id) for asker, asked in self._lookups.values()):
            self._new_lookup = end, request

    def give_up_if_away(self) -> None:
        if self._lookups and self._realm_is_away:
            lookups, self._lookups, self.is_checked = self._lookups, {}, False
            for end, request in lookups.values():
                self._answer_alone(end, request)

    def _check_lookups(self, pending: dict[str, frames.Request]) -> None:
        if self._new_lookup is not None:
            self._lookups[min(pending.keys() - self._lookups.keys(), default="")] = self._new_lookup
            self._new_lookup = None
        asked = {name: unnamed(request) for name, request in pending.items()}
        due = {name: unnamed(request) for name, (_, request) in self._lookups.items()}
        require_equal("agreement", "runtime", "what it looks up in Realm", asked, due)

    def _pass_on(self, end: End, request: frames.Request, answer: frames.Answer) -> None:
        if isinstance(request, frames.History):
            answer = self._record(request).page("", request.before)
        elif isinstance(request, frames.Search) and isinstance(answer, frames.Found):
            answer = frames.Found("", self._search(end, request, answer.hits))
        self._outgoing.expect(end, replace(answer, request_id=request.request_id))

    def _answer_alone(self, end: End, request: frames.Request) -> None:
        if isinstance(request, frames.History):
            self._outgoing.expect(end, frames.Error(request.request_id, refusals.REALM_AWAY))
        elif isinstance(request, frames.Search):
            self._outgoing.expect(end, frames.Found(request.request_id, self._search(end, request, None), partial=True))

    def _search(self, end: End, request: frames.Search, from_realm: list[Hit] | None) -> list[Hit]:
        """Realm's hits, with the messages that it lacks. Without Realm, all that the runtime holds is searched."""
        found = []
        for key, rules in self._conversations.rules.items():
            record = rules.record
            held = [each for each in record.held() if from_realm is None or each.position in record.unstored]
            hits = [*(hit for hit in from_realm or () if hit.conversation == key), *newest_hit(key, held, request.text)]
            if hits and record.anchor.subject_user_id == end.user_id:
                found.append(max(hits, key=lambda hit: hit.position))
        return found

    def _holds(self, record: ConversationRecord, picture_id: str) -> bool:
        parts = [part for position in record.unstored for part in record.messages[position].parts]
        parts += record.stream.parts if record.stream else ()
        return any(picture.id == picture_id for picture in pictures_in(parts))

    def _record(self, request: frames.Request) -> ConversationRecord:
        return self._conversations.rules[request.conversation].record


def newest_hit(key: Key, messages: Iterable[Message], query: str) -> list[Hit]:
    """The newest of the messages that matches, if any does."""
    terms = search.terms_of(query)
    matching = [message for message in messages if terms and search.matches(terms, search.searchable(message))]
    return [search.hit_in(key, max(matching, key=lambda message: message.position), terms)] if matching else []
