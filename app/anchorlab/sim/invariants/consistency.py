"""`freshness` and `agreement`: a surface shows what the others show, and soon."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from anchorlab.protocol import events, frames, limits, positions
from anchorlab.protocol.content import Part, ToolStep
from anchorlab.sim import actions
from anchorlab.sim.invariants.base import Invariant, on_applied, quote
from anchorlab.sim.invariants.ledger import GLANCE_PARTS, Ledger, as_of, glance_at
from anchorlab.sim.invariants.phrases import _
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.thread import Thread

if TYPE_CHECKING:
    from anchorlab.sim.invariants.monitor import Monitor

FRESH_MS = 15_000


class Freshness(Invariant):
    """Checks that no surface lags for long.

    Audits at the first instant at which any surface could be stale, and not at all while nothing is emitted.
    """

    name = "freshness"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._restarted_ms: dict[str, int] = {}
        self._auditing = False

    def emitted(self, event: events.Event) -> None:
        if not self._auditing:
            self._audit_at(self.world.clock.now_ms + FRESH_MS + 1)

    def attaching(self, surface: str) -> None:
        self._restarted_ms[surface] = self.world.clock.now_ms
        if not self._auditing:
            self._audit_at(self.world.clock.now_ms + FRESH_MS + 1)

    def acted(self, action: Any) -> None:
        if isinstance(action, actions.Thaw):
            self.attaching(action.surface)

    def _audit_at(self, due_ms: int) -> None:
        self._auditing = True
        self.world.clock.call_at(due_ms, self._audit, ())

    def _audit(self) -> None:
        now_ms, self._auditing = self.world.clock.now_ms, False
        deadlines = []
        for client, ledger in self.viewers():
            missed_ms = ledger.next_after_ms(client.thread.cursor) if client.thread else None
            if missed_ms is None or not client.live:  # it attaches as it becomes live again
                continue
            deadline_ms = max(missed_ms, self._restarted_ms.get(client.name, 0)) + FRESH_MS + 1
            if deadline_ms > now_ms:
                deadlines.append(deadline_ms)
            else:
                happened = _("it says that it is live and lacks an event from {seconds} s ago").fill(
                    seconds=(now_ms - missed_ms) // 1000
                )
                self.fail(client.name, happened, _("it should have caught up or said that it is reconnecting"))
        recent_ms = max(self._restarted_ms.values(), default=0) + FRESH_MS + 1
        if deadlines or recent_ms > now_ms:
            self._audit_at(min(deadlines, default=recent_ms))


class Agreement(Invariant):
    name = "agreement"

    @on_applied(events.Event)
    def _agrees_at_a_glance(self, client: SurfaceClient, ledger: Ledger, event: object) -> None:
        thread = client.follower.thread
        assert thread is not None
        shown, expected = glance_at(thread), ledger.glance(thread.epoch, thread.sequence)
        if shown == expected:
            return
        if not ledger.reached(*thread.cursor):
            self._differs(client, thread, _("it is at that cursor"), _("the runtime never was"))
        elif expected is not None:
            part, here, there = next(
                parts for parts in zip(GLANCE_PARTS, shown, expected, strict=True) if parts[1] != parts[2]
            )
            self._differs(
                client,
                thread,
                _("{what} is {here}").fill(what=part, here=_word(here)),
                _("an always-connected surface had {there}").fill(there=_word(there)),
            )

    def took(self, client: SurfaceClient, ledger: Ledger | None, answer: frames.Answer) -> None:
        thread = client.thread
        if ledger is None or thread is None:
            return
        if isinstance(answer, frames.Snapshot):
            self._agrees_in_full(client, thread, ledger)
        elif isinstance(answer, frames.Page):
            self._has_no_hole(client, thread, ledger, thread.messages[: len(answer.messages) + 1])
        elif isinstance(answer, frames.Ack):
            self._agrees_at_a_glance(client, ledger, answer)

    def at_rest(self) -> None:
        for client, ledger in self.viewers():
            assert client.thread is not None
            self._agrees_in_full(client, client.thread, ledger)

    def _agrees_in_full(self, client: SurfaceClient, thread: Thread, ledger: Ledger) -> None:
        self._agrees_at_a_glance(client, ledger, None)
        self._has_no_hole(client, thread, ledger, thread.messages)
        if thread.has_older and len(thread.messages) < self.world.setup.sizes.page and not _is_full(thread):
            self._differs(
                client,
                thread,
                _("it has {count} messages").fill(count=len(thread.messages)),
                _("it should have a whole page"),
            )
        for what, here, there in _details(thread, ledger):
            if here != there:
                self._differs(
                    client,
                    thread,
                    _("{what} is {here}").fill(what=what, here=_word(here)),
                    _("an always-connected surface had {there}").fill(there=_word(there)),
                )

    def _has_no_hole(self, client: SurfaceClient, thread: Thread, ledger: Ledger, messages: list[Any]) -> None:
        shown = [message.position for message in messages]
        loaded = set(shown)
        if shown != sorted(loaded):
            self._differs(
                client, thread, _("its messages repeat or are out of order"), _("a thread is ordered by turn")
            )
        for position in range(shown[0], shown[-1]) if shown else ():
            born, message = ledger.messages.get(position, (None, None))
            turn = thread.turns.get(position)
            is_said = positions.is_user(position) and not (turn and turn.follow_up)
            if position not in loaded and (is_said or (born is not None and born <= thread.cursor)):
                text = quote(message.text) if message else _("message {position}").fill(position=position)
                self._differs(
                    client, thread, _("{text} is missing").fill(text=text), _("an always-connected surface had it")
                )

    def _differs(self, client: SurfaceClient, thread: Thread, happened: str, should: str) -> None:
        self.fail(
            client.name,
            _("at event {sequence} of epoch {epoch}, {happened}").fill(
                sequence=thread.sequence, epoch=thread.epoch, happened=happened
            ),
            should,
        )


def _details(thread: Thread, ledger: Ledger) -> Iterator[tuple[str, object, object]]:
    cursor = thread.cursor
    for message in thread.messages:
        position = message.position
        if position >= ledger.known_from:
            born, known = ledger.messages.get(position, (cursor, None))
            yield _("a message"), message, known if born <= cursor else None
            stored = position in ledger.stored and ledger.stored[position] <= cursor
            yield _("whether a message is stored"), position in thread.stored, stored
            asked = positions.turn_of(position)
            yield _("a turn"), thread.turns.get(asked), as_of(ledger.turns.get(asked, []), cursor)
            yield from _calls(message.parts, thread, ledger)
    yield from _calls(thread.stream.parts if thread.stream else (), thread, ledger)
    yield _("the title"), thread.anchor.metadata.title, as_of(ledger.titles, cursor)
    for key in {**ledger.newest, **thread.facts}:
        yield _("a fact"), thread.facts.get(key), as_of(ledger.newest.get(key, []), cursor)


def _calls(parts: tuple[Part, ...], thread: Thread, ledger: Ledger) -> Iterator[tuple[str, object, object]]:
    for part in parts:
        if isinstance(part, ToolStep):
            yield _("a call"), thread.calls.get(part.call_id), as_of(ledger.calls.get(part.call_id, []), thread.cursor)


def _is_full(thread: Thread) -> bool:
    """Whether one more long message might not have fitted in the snapshot."""
    return len(msgspec.json.encode(thread.messages)) > limits.ANSWER_BYTES - 6 * limits.MESSAGE_CHARACTERS


def _word(value: object) -> str:
    return _("none") if value is None else str(value)
