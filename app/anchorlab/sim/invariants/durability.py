"""`once`, `durable` and `replication`: what was sent, acknowledged or remembered is kept, and kept right."""

from collections import deque
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from anchorlab.protocol import events, frames, refusals
from anchorlab.protocol.agent import Prompt
from anchorlab.protocol.content import pictures_in
from anchorlab.protocol.lifecycles import WRITE_TRANSITIONS
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Key, Record
from anchorlab.runtime.store import END, Sender
from anchorlab.sim import actions
from anchorlab.sim.invariants.base import Invariant, on_emitted, quote
from anchorlab.sim.invariants.ledger import Ledger
from anchorlab.sim.invariants.phrases import _
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.store import SurfaceStore

if TYPE_CHECKING:
    from anchorlab.sim.invariants.monitor import Monitor


class Once(Invariant):
    name = "once"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._undecided: dict[str, deque[str]] = {}  # by surface: the texts that a person sent, in order
        self._last_said: dict[str, int] = {}
        self._last_decided: dict[str, int] = {}
        self._due: str | None = None  # accepted, and about to be in the thread

    def acted(self, action: Any) -> None:
        if isinstance(action, actions.Say) and (client := self.client_of(action.surface)):
            self._said(client, action.text)
        elif isinstance(action, actions.Launch) and (client := self.client_of(action.node)):
            if client.name not in self._undecided:
                decided = (self.world.runtime_store.senders.get(client.name) or Sender()).last_number
                self._undecided[client.name] = deque(sent.text for sent in client.outbox if sent.number > decided)
            self._last_said[client.name] = client.store.last_number
            self._still_waits(client)

    def decided(self, sender: str, request: frames.Numbered, refusal: Refusal | None) -> None:
        self._check_due()
        if request.number <= self._last_decided.get(sender, 0):
            self.fail(
                "runtime",
                _("request {number} of {sender} took effect again").fill(number=request.number, sender=sender),
                _("each does so once"),
            )
        self._last_decided[sender] = request.number
        if isinstance(request, frames.Say):
            self._due = request.text if refusal is None else None
            undecided = self._undecided.get(sender)
            if undecided and undecided[0] == request.text:
                undecided.popleft()
            elif undecided:
                self.fail(
                    sender,
                    _("the runtime took {text}").fill(text=quote(request.text)),
                    _("{text} was next").fill(text=quote(undecided[0])),
                )
            elif undecided is not None:
                self.fail(sender, _("{text} arrived twice").fill(text=quote(request.text)), _("it was sent once"))

    @on_emitted(events.TurnAccepted)
    def _adds_what_was_accepted(self, ledger: Ledger, event: events.TurnAccepted) -> None:
        text, due, self._due = event.message.text if event.message else None, self._due, None
        if text != due:
            self.fail(
                "runtime",
                _("{text} entered the thread").fill(text=quote(text)),
                _("{due} was accepted").fill(due=quote(due)),
            )

    def took(self, client: SurfaceClient, ledger: Ledger | None, answer: frames.Answer) -> None:
        self._still_waits(client)

    def at_rest(self) -> None:
        self._check_due()
        for name, undecided in self._undecided.items():
            if undecided and self.client_of(name):
                self.fail(
                    name,
                    _("{text} never arrived").fill(text=quote(undecided[0])),
                    _("it should be in the thread or refused"),
                )

    def _said(self, client: SurfaceClient, text: str) -> None:
        store, number = client.store, client.store.last_number
        sent = store.outbox.get(number) or store.refused.get(number)
        if sent is not None and number > self._last_said[client.name] and sent.text == text:
            self._last_said[client.name] = number
            if sent.refusal is None:
                self._undecided[client.name].append(text)
        elif client.draft != text or client.error != refusals.STORAGE:
            self._vanished(client, text)

    def _still_waits(self, client: SurfaceClient) -> None:
        undecided = self._undecided[client.name]
        if len(client.store.outbox) < len(undecided):
            self._vanished(client, undecided[0])

    def _vanished(self, client: SurfaceClient, text: str) -> None:
        self.fail(
            client.name,
            _("{text} vanished").fill(text=quote(text)),
            _("it should be in the thread, waiting or refused"),
        )

    def _check_due(self) -> None:
        if self._due is not None:
            self.fail("runtime", _("{text} is not in the thread").fill(text=quote(self._due)), _("it was accepted"))
            self._due = None


class Durable(Invariant):
    """Checks that what was acknowledged is stored. Reads the tables, which are all that a crash leaves."""

    name = "durable"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._stores: dict[str, SurfaceStore] = {}  # by surface: what it held in memory

    @on_emitted(events.TurnAccepted, events.MessageCommitted)
    def _message_is_committed(self, ledger: Ledger, event: events.TurnAccepted | events.MessageCommitted) -> None:
        if (message := event.message) is not None:
            row = self.world.runtime_store.messages.get(*ledger.conversation, message.position)
            if row is None or row.message != message:
                self._lost("runtime", quote(message.text))

    @on_emitted(events.MessageStored)
    def _realm_has_it(self, ledger: Ledger, event: events.MessageStored) -> None:
        message = ledger.message_at(event.position)
        if self.world.realm_store.messages.get(*ledger.conversation, event.position) != message:
            self._lost("realm", quote(message.text if message else None))
        for picture in pictures_in(message.parts) if message else ():
            data = self.world.realm_store.picture(ledger.conversation, picture.id)
            if sha256(data or b"").hexdigest() != picture.id:
                self._lost("realm", _("a message's picture"))

    @on_emitted(events.ReplicationUpdated)
    def _write_is_committed(self, ledger: Ledger, event: events.ReplicationUpdated) -> None:
        record = event.record
        if not self.world.runtime_store.records.get(*ledger.conversation, record.position, record.key, record.version):
            self._lost("runtime", _("the write to {key}").fill(key=quote(record.key)))
        remote = self.world.realm_store.facts.get(*ledger.conversation, record.key)
        if record.state == "synced" and (remote is None or remote.version < record.remote_version):
            self._lost("realm", _("the write to {key}").fill(key=quote(record.key)))

    def acted(self, action: Any) -> None:
        if action == actions.Launch("runtime"):
            for ledger in self.monitor.by_conversation.values():
                self._survived_restart(ledger)
        elif isinstance(action, actions.DeleteConversation):  # it erases from surfaces that are not running
            self._stores = {name: store for name, store in self._stores.items() if self.client_of(name)}
        elif isinstance(action, actions.Launch) and (client := self.client_of(action.node)):
            before, now = self._stores.get(client.name), client.store
            self._stores[client.name] = now
            if before is not None and not self.world.workspace.failure and _kept(before) != _kept(now):
                self._lost(client.name, _("its draft, its outbox or its conversation"))

    def at_rest(self) -> None:
        for ledger in self.monitor.by_conversation.values():
            thread = self.world.realm_store.messages.between(ledger.conversation, ledger.known_from, END)
            in_realm = {message.position: message for message in thread}
            for position, (_born, message) in ledger.messages.items():
                if position >= ledger.known_from and in_realm.get(position) != message:
                    self._lost("realm", quote(message.text))

    def _survived_restart(self, ledger: Ledger) -> None:
        store, key = self.world.runtime_store, ledger.conversation
        if store.heads.get(*key) is None:
            self._lost("runtime", _("the anchor of {title}").fill(title=quote(ledger.title)))
        for position in ledger.unstored:
            if store.messages.get(*key, position) is None:
                self._lost("runtime", quote(ledger.messages[position][1].text))
        for fact_key, version in ledger.open_writes:
            if store.backlog.get(*key, fact_key, version) is None:
                self._lost("runtime", _("the write to {key}").fill(key=quote(fact_key)))

    def _lost(self, node: str, what: str) -> None:
        self.fail(
            node, _("{what} is not in its tables").fill(what=what), _("it was acknowledged and should outlast a crash")
        )


def _kept(store: SurfaceStore) -> object:
    drafts = {conversation: text for conversation, text in store.drafts.items() if text}
    pictures = {conversation: held for conversation, held in store.draft_pictures.items() if held}
    return drafts, pictures, store.picture_ids, store.outbox, store.refused, store.choices, store.last_number


class Replication(Invariant):
    name = "replication"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        # Remote edits that the runtime has neither adopted nor been told to overrule: version and value.
        self._unseen: dict[tuple[Key, str], deque[tuple[int, str]]] = {}

    def acted(self, action: Any) -> None:
        if isinstance(action, actions.EditRemote):
            conversation = action.agent, action.conversation
            if fact := self.world.realm_store.facts.get(*conversation, action.key):  # a deleted conversation has none
                self._unseen.setdefault((conversation, action.key), deque()).append((fact.version, action.value))

    @on_emitted(events.ReplicationUpdated)
    def _moves_legally(self, ledger: Ledger, event: events.ReplicationUpdated) -> None:
        record = event.record
        before, changes = ledger.open_writes.get((record.key, record.version)), ledger.newest.get(record.key)
        if before is not None:
            was, legal = (
                str(before.state),
                record.state in WRITE_TRANSITIONS[before.state] or record.state == before.state,
            )
        elif changes and record.version <= changes[-1][1].version:
            was, legal = "final", False
        else:
            was, legal = "new", record.state in ("pending", "invalidated") or record.origin == "realm"
        if not legal:
            self.fail(
                "runtime",
                _("the write to {key} became {state}").fill(key=quote(record.key), state=record.state),
                _("it was {state}").fill(state=was),
            )

    @on_emitted(events.ReplicationUpdated)
    def _overwrites_nothing_unseen(self, ledger: Ledger, event: events.ReplicationUpdated) -> None:
        record = event.record
        unseen = self._unseen.get((ledger.conversation, record.key))
        while (record.state == "synced" or record.keeping_local) and unseen and unseen[0][0] <= record.remote_version:
            _version, value = unseen.popleft()
            if record.state == "synced" and record.origin != "realm":
                happened = _("{value} overwrote {other} for {key}").fill(
                    value=quote(record.value), other=quote(value), key=quote(record.key)
                )
                self.fail("realm", happened, _("that should have been a conflict"))

    def prompted(self, prompt: Prompt) -> None:
        ledger = self.monitor.by_conversation[prompt.anchor.conversation]
        if not ledger.recalls(prompt.facts):
            recall = ledger.recall()
            key = min(key for key in recall.keys() | prompt.facts.keys() if recall.get(key) != prompt.facts.get(key))
            happened = _("a prompt recalls {value} for {key}").fill(value=quote(prompt.facts.get(key)), key=quote(key))
            self.fail("runtime", happened, _("its newest record gives {value}").fill(value=quote(recall.get(key))))

    def at_rest(self) -> None:
        for ledger in self.monitor.by_conversation.values():
            in_conflict = {record.key for record in ledger.open_writes.values() if record.state == "conflict"}
            for key, changes in ledger.newest.items():
                if key not in in_conflict:
                    self._matches_realm(ledger, changes[-1][1])

    def _matches_realm(self, ledger: Ledger, record: Record) -> None:
        remote = self.world.realm_store.facts.get(*ledger.conversation, record.key)
        theirs = remote.value if remote is not None and remote.barred is None else None
        if record.is_open or theirs != (record.value if record.recallable else None):
            happened = _("{key} is {value} and {state}").fill(
                key=quote(record.key), value=quote(record.value), state=record.state
            )
            self.fail("runtime", happened, _("all is healed and Realm has {theirs}").fill(theirs=quote(theirs)))
